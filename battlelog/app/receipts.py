"""Signed receipts for stored games."""

from battlelog.app.data_folder import DataFolder, data_folder
from battlelog.app.game_repository import GameRepository
from battlelog_events.integrity import receipts
from battlelog_events.store.sqlite import Store


def receipt(game: str, *, data: DataFolder = None) -> receipts.Receipt:
    """Sign a stored game's log as it stands, so that a later change to it can be shown."""
    with Store(data_folder(data), create=False) as store:
        return receipts.issue(store.folder, GameRepository(store).load_named(game).bodies)
