"""The command that prints the JSON Schema of events."""

from typing import Annotated

import msgspec
from typer import Option

from battlelog.app import schema as use_cases
from battlelog.cli.common import Data, Json, print_bytes


def schema(
    tournament: Annotated[bool, Option("--tournament", help="A tournament's events, not a game's.")] = False,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Print the JSON Schema of one event in a log."""
    document = msgspec.json.encode(use_cases.schema("tournament" if tournament else "game"))
    print_bytes((document if as_json else msgspec.json.format(document)) + b"\n")
