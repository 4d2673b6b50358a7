"""Receipts, backups, tokens and the published schema."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

from battlelog.app.data_folder import DataFolder, data_folder
from battlelog_schemas.errors import BadInput

if TYPE_CHECKING:
    from battlelog_events.integrity.receipts import Receipt
    from battlelog_events.integrity.tokens import Grant
    from battlelog_events.store.backup import Backup


def receipt(game: str, *, data: DataFolder = None) -> "Receipt":
    """Sign a stored game's log as it stands, so that a later change to it can be shown."""
    from battlelog_events.integrity import receipts
    from battlelog_events.store.sqlite import Store
    from battlelog_projections.disputes.dispute_commands import stored_id
    from battlelog_projections.games import stored_game

    with Store(data_folder(data), create=False) as store:
        return receipts.issue(store.folder, stored_game(store, stored_id(store, game)).bodies)


def token(game: str | None = None, side: str | None = None, *, data: DataFolder = None) -> str:
    """A new token for one side of a stored game, or with neither for the organiser."""
    from battlelog_events.integrity import tokens

    return tokens.issue(data_folder(data), _grant(game, side, data))


def revoke(game: str | None = None, side: str | None = None, *, data: DataFolder = None) -> int:
    """End every token of a side, or of the organiser, and say how many there were."""
    from battlelog_events.integrity import tokens

    return tokens.revoke(data_folder(data), _grant(game, side, data))


def _grant(game: str | None, side: str | None, data: DataFolder) -> "Grant":
    from battlelog_events.formats.text import fold
    from battlelog_events.integrity import tokens
    from battlelog_events.store.sqlite import Store
    from battlelog_projections.disputes.dispute_commands import stored_id
    from battlelog_projections.games import stored_game

    if game is None and side is None:
        return tokens.ORGANISER
    with Store(data_folder(data), create=False) as store:
        stored = stored_game(store, stored_id(store, game or ""))
    names = {fold(each.name): each.name for each in stored.opened.sides}
    if fold(side or "") not in names:
        raise BadInput(f"name one of this game's sides: {', '.join(names.values())}.", game)
    return tokens.side(stored.id, names[fold(side or "")])


def backup(target: str | Path, *, with_key: bool = False, data: DataFolder = None) -> "Backup":
    """Copy a data folder, even one in use, into a new folder that battlelog can open as it is."""
    from battlelog_events.store.backup import back_up

    return back_up(data_folder(data), Path(target).expanduser(), with_key=with_key)


def schema(kind: Literal["game", "tournament"] = "game") -> dict[str, object]:
    """The JSON Schema of one event in a log."""
    import msgspec

    from battlelog_schemas.envelope import json_schema
    from battlelog_schemas.tournament import TournamentRecord

    if kind == "game":
        return json_schema()
    return {"$schema": json_schema()["$schema"], **msgspec.json.schema(TournamentRecord)}
