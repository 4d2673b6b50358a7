"""The command that checks a log's hash chain."""

from typing import Annotated

from typer import Exit, Option

from battlelog.app import verification as use_cases
from battlelog.cli.common import FOUND_SOMETHING, Data, Game, Json, print_result


def verify(
    game: Game,
    receipt: Annotated[str | None, Option(metavar="CODE", help="A player's receipt.")] = None,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Check the hash chain, and name the first bad event."""
    verification = use_cases.verify(game, receipt=receipt, data=data)
    print_result(verification, verification.message, as_json)
    if not verification.ok:
        raise Exit(FOUND_SOMETHING)
