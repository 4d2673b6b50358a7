"""Options of the commands that can spread their work."""

from typing import Annotated

import typer

Workers = Annotated[
    int, typer.Option(help="How many processes share the work, as a Dask cluster on loopback.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster, such as tcp://10.0.0.5:8786.")
]
BeamOptions = Annotated[
    list[str] | None,
    typer.Argument(metavar="[BEAM OPTIONS]", help="Other options are passed to Beam.", show_default=False),
]
