"""`serve` and `demo`."""

from typing import Annotated

import typer

from battlelog.cli.common import Data, printable
from battlelog.cli.progress import progress_bar
from battlelog.server import serve as server
from battlelog.server.demo import demo as run_demo

Port = Annotated[int, typer.Option(help="The port to listen on. 0 is any free one.")]


def serve(
    port: Port = server.DEFAULT_PORT,
    share: Annotated[
        bool, typer.Option("--share", help="Let other devices on this network connect.")
    ] = False,
    host: Annotated[str | None, typer.Option(help="Listen at this one IP address of this computer.")] = None,
    data: Data = None,
) -> None:
    """Serve the dashboard and the HTTP API, to this computer only unless you share it."""
    server.serve(port, share=share, host=host, announce=_announce, data=data)


def demo(
    port: Port = server.DEFAULT_PORT,
    no_serve: Annotated[bool, typer.Option("--no-serve", help="Stop once the folder is ready.")] = False,
    data: Data = None,
) -> None:
    """Fill an empty folder with simulated games and tournaments, build, and serve."""
    run_demo(port, serve=not no_serve, announce=_announce, progress=progress_bar, data=data)


def _announce(text: str) -> None:
    print(printable(text), flush=True)
