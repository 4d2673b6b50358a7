"""`token`."""

from typing import Annotated

import typer

from battlelog.app import tokens as use_cases
from battlelog.cli.common import Data, Json, print_json, say


def token(
    game: Annotated[
        str | None, typer.Argument(help="A stored game. Without one, the token is the organiser's.")
    ] = None,
    side: Annotated[str | None, typer.Argument(help="One of its sides.")] = None,
    revoke: Annotated[bool, typer.Option("--revoke", help="End all their tokens instead.")] = False,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Make a token for the organiser or for one side of a game. It is shown only once."""
    if revoke:
        count = use_cases.revoke(game, side, data=data)
        print_json({"revoked": count}) if as_json else say(f"Tokens revoked: {count}")
    else:
        made = use_cases.token(game, side, data=data)
        print_json({"token": made}) if as_json else say(made)
