"""Loads a stored tournament together with the results and rulings of its linked games."""

import threading
from dataclasses import replace

from cachetools import LRUCache, cached
from msgspec import structs

from battlelog_events.store.chain import Log
from battlelog_events.store.ledger import read_ledger
from battlelog_events.store.reader import Reader
from battlelog_events.store.sqlite import Store
from battlelog_events.store.streams import Stream, StreamType, intact
from battlelog_projections.games import GAME
from battlelog_projections.tournament import game_links
from battlelog_projections.tournament.fold import TOURNAMENT
from battlelog_projections.tournament.state import Tournament
from battlelog_schemas.errors import BadInput, StorageError
from battlelog_schemas.tournament import TournamentEvent


def tournament_type(store: Store) -> StreamType[TournamentEvent, Tournament]:
    """The tournament stream, folded so that it follows the games in this store."""
    return replace(TOURNAMENT, fold=lambda history, _: follow_games(TOURNAMENT.fold(history, None), store))


def follow_games(tournament: Tournament, store: Store) -> Tournament:
    """Follows every linked game. It is a `BrokenChain` if one is damaged, as no figure can be trusted."""
    follow_intact_games(tournament, store).require_intact()
    return tournament


def follow_intact_games(tournament: Tournament, store: Store, player: str | None = None) -> Tournament:
    """Verifies and follows the linked games, or only one player's. A damaged one marks its table."""
    ledger = read_ledger(store)
    if name := ledger.names.get(tournament.id):
        tournament.opened = structs.replace(tournament.opened, label=name, unnamed=False)
    for table in tournament.tables():
        if not table.link or not table.link.game or player not in (None, *(p.name for p in table.players)):
            continue
        if table.link.game in ledger.withdrawn:
            table.note = "Its game's log was withdrawn."
            continue
        if (stream := store.stream(table.link.game)) is None:
            table.note = "Its game's log is not stored here."
            continue
        try:
            bodies = intact(Reader(store, GAME).log(stream.id), stream.id)
            game_links.follow(table, _ending(stream, table.link.sides, bodies))
            table.logged = stream.events
        except StorageError:
            raise
        except BadInput as error:
            table.damage = table.note = f"Its linked game is damaged: {error}"
    return tournament


# A stream's entry holds its head hash, so a log that has just been verified against it is replayed once.
@cached(LRUCache(10_000), lambda stream, sides, _: (stream, sides), threading.Lock())
def _ending(stream: Stream, sides: tuple[str, ...], bodies: list[bytes]) -> game_links.GameEnding:
    return game_links.ending_of(GAME.read(Log(bodies[: stream.events]), stream.id)[0].records, sides)
