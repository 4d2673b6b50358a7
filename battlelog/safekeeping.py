"""Backups, tokens and the published schema."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

from battlelog.folders import DataFolder, data_folder

if TYPE_CHECKING:
    from battlelog_events.backups import Backup


def backup(target: str | Path, *, with_key: bool = False, data: DataFolder = None) -> "Backup":
    """Copy a data folder, even one in use, into a new folder that battlelog can open as it is."""
    from battlelog_events.backups import back_up

    return back_up(data_folder(data), Path(target).expanduser(), with_key=with_key)


def schema(kind: Literal["game", "tournament"] = "game") -> dict[str, object]:
    """The JSON Schema of one event in a log."""
    import msgspec

    from battlelog_schemas.envelope import json_schema
    from battlelog_schemas.tournament import TournamentRecord

    if kind == "game":
        return json_schema()
    return {"$schema": json_schema()["$schema"], **msgspec.json.schema(TournamentRecord)}
