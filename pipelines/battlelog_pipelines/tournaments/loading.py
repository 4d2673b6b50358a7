"""Loads a stored tournament together with the results and rulings of its linked games."""

import threading
from dataclasses import replace

from cachetools import TTLCache, cached

from battlelog_events.store.reader import Reader
from battlelog_events.store.sqlite import Store
from battlelog_events.store.streams import Stream, StreamType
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
    for table in tournament.tables():
        if table.link and table.link.game and (stream := store.stream(table.link.game)):
            try:
                game_links.follow(table, _ending(store, stream, table.link.sides))
                table.logged = stream.events
            except StorageError:
                raise
            except BadInput as error:
                table.note = f"The linked game is ignored. {error}"
        elif table.link and table.link.game:
            table.note = "Its game's log is not stored here."
    return tournament


# Every phone asks for the standings every few seconds, so an unchanged game is verified only once a minute.
@cached(TTLCache(10_000, ttl=60), lambda store, stream, sides: (store.path, stream, sides), threading.Lock())
def _ending(store: Store, stream: Stream, sides: tuple[str, ...]) -> game_links.GameEnding:
    return game_links.ending_of(Reader(store, GAME).load(stream.id).records[: stream.events], sides)
