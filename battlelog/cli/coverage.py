"""The command that lists which of a game system's rules the audit enforces."""

from typing import Annotated

from typer import Option

from battlelog.app import coverage as use_cases
from battlelog.cli.common import Data, Json, print_bytes, print_json
from battlelog_projections.rulesets import DEFAULT_RULES


def coverage(
    rules: Annotated[str, Option("--rules", help="The game system.")] = DEFAULT_RULES,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """List a game's named rules, how far the audit enforces each, and the words of its notation."""
    found = use_cases.coverage(rules)
    if as_json:
        print_json(found)
    else:
        print_bytes(f"{found.markdown()}\n".encode())
