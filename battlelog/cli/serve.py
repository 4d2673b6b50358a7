"""Commands that start the web server, on a user's data or on a demo."""

from typing import Annotated

from typer import Option

from battlelog.cli.common import Data, printable
from battlelog.cli.progress import progress_bar
from battlelog.server import serve as server
from battlelog.server.demo import demo as run_demo

Port = Annotated[int, Option(help="The port to listen on. 0 is any free one.")]


def serve(
    port: Port = server.DEFAULT_PORT,
    share: Annotated[bool, Option("--share", help="Let other devices on this network connect.")] = False,
    host: Annotated[str | None, Option(help="Listen at this one IP address of this computer.")] = None,
    data: Data = None,
) -> None:
    """Serve the dashboard and the HTTP API, to this computer only unless you share it."""
    server.serve(port, share=share, host=host, announce=_announce, data=data)


def demo(
    port: Port = server.DEFAULT_PORT,
    no_serve: Annotated[bool, Option("--no-serve", help="Stop once the folder is ready.")] = False,
    data: Data = None,
) -> None:
    """Fill an empty folder with simulated games and tournaments, build, and serve."""
    run_demo(port, serve=not no_serve, announce=_announce, progress=progress_bar, data=data)


def _announce(text: str) -> None:
    print(printable(text), flush=True)
