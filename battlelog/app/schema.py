"""The published JSON Schema of events."""

from typing import Literal

import msgspec

from battlelog_schemas.envelope import json_schema
from battlelog_schemas.tournament import TournamentRecord


def schema(kind: Literal["game", "tournament"] = "game") -> dict[str, object]:
    """The JSON Schema of one event in a log."""
    if kind == "game":
        return json_schema()
    return {"$schema": json_schema()["$schema"], **msgspec.json.schema(TournamentRecord)}
