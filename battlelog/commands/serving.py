"""`serve`, `demo` and `token`."""

from typing import Annotated

import typer

from battlelog import serving
from battlelog.commands.common import Data, say

Port = Annotated[int, typer.Option(help="The port to listen on. 0 is any free one.")]


def serve(
    port: Port = serving.DEFAULT_PORT,
    share: Annotated[
        bool, typer.Option("--share", help="Let other devices on this network connect.")
    ] = False,
    host: Annotated[str | None, typer.Option(help="Listen at this one IP address of this computer.")] = None,
    data: Data = None,
) -> None:
    """Serve the dashboard and the HTTP API, to this computer only unless you share it."""
    serving.serve(port, share=share, host=host, announce=say, data=data)
