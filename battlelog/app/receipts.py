"""Signed receipts for stored games and tournaments."""

from battlelog.app.data_folder import DataFolder, data_folder
from battlelog.app.game_repository import GameRepository
from battlelog.app.tournament_repository import TournamentRepository
from battlelog_events.integrity import receipts
from battlelog_events.store.ledger import read_ledger
from battlelog_events.store.sqlite import Store
from battlelog_schemas.errors import BadInput, NotFound


def receipt(game: str, *, data: DataFolder = None) -> receipts.Receipt:
    """Sign a stored game's or tournament's log as it stands, so that a later change to it can be shown."""
    with Store(data_folder(data), create=False) as store:
        return receipts.issue(store.folder, _bodies(store, game))


def _bodies(store: Store, reference: str) -> list[bytes]:
    try:
        game = GameRepository(store).load_named(reference)
    except NotFound as no_game:
        tournaments = TournamentRepository(store)
        try:
            event = tournaments.find(reference).id
        except NotFound:
            raise no_game from None
        return _unless_a_copy(store, event, tournaments.bodies(event))
    return _unless_a_copy(store, game.id, game.bodies)


def _unless_a_copy(store: Store, stream_id: str, bodies: list[bytes]) -> list[bytes]:
    """Refuses to sign a copy that does not count, since its receipt would then displace the one that does."""
    if (stream := store.stream(stream_id)) and read_ledger(store).current(stream).diverges_from:
        raise BadInput(
            "this copy differs from the log that counts, so no receipt is given for it.", stream_id
        )
    return bodies
