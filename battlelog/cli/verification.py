"""`verify`."""

from typing import Annotated

import typer

from battlelog.app import verification as use_cases
from battlelog.cli.common import FOUND_SOMETHING, Data, Game, Json, print_json, say


def verify(
    game: Game,
    receipt: Annotated[str | None, typer.Option(metavar="CODE", help="A player's receipt.")] = None,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Check the hash chain, and name the first bad event."""
    verification = use_cases.verify(game, receipt=receipt, data=data)
    if as_json:
        print_json(verification)
    else:
        say(verification.message)
    if not verification.ok:
        raise typer.Exit(FOUND_SOMETHING)
