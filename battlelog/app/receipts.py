"""Signed receipts for stored games and tournaments."""

from battlelog.app.data_folder import DataFolder, data_folder
from battlelog.app.game_repository import GameRepository
from battlelog.app.tournament_repository import TournamentRepository
from battlelog_events.integrity import receipts
from battlelog_events.store.sqlite import Store
from battlelog_schemas.errors import NotFound


def receipt(game: str, *, data: DataFolder = None) -> receipts.Receipt:
    """Sign a stored game's or tournament's log as it stands, so that a later change to it can be shown."""
    with Store(data_folder(data), create=False) as store:
        return receipts.issue(store.folder, _bodies(store, game))


def _bodies(store: Store, reference: str) -> list[bytes]:
    try:
        return GameRepository(store).load_named(reference).bodies
    except NotFound as no_game:
        tournaments = TournamentRepository(store)
        try:
            return tournaments.bodies(tournaments.find(reference).id)
        except NotFound:
            raise no_game from None
