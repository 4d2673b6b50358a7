"""The command that issues and revokes access tokens."""

from typing import Annotated

from typer import Argument, Option

from battlelog.app import tokens as use_cases
from battlelog.cli.common import Data, Json, print_result


def token(
    game: Annotated[
        str | None, Argument(help="A stored game. Without one, the token is the organiser's.")
    ] = None,
    side: Annotated[str | None, Argument(help="One of its sides.")] = None,
    revoke: Annotated[bool, Option("--revoke", help="End all their tokens instead.")] = False,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Make a token for the organiser or for one side of a game. It is shown only once."""
    if revoke:
        count = use_cases.revoke(game, side, data=data)
        print_result({"revoked": count}, f"Tokens revoked: {count}", as_json)
    else:
        made = use_cases.token(game, side, data=data)
        print_result({"token": made}, made, as_json)
