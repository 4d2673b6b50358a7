"""Finds games that were recorded after a battle file of what may be the same game was imported.

An import stops and asks about such a pair. A game at the table must not wait, so it is asked about later.
"""

from collections import defaultdict
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from battlelog.app.game_index import by_origin
from battlelog.app.game_repository import GameRepository
from battlelog.app.overlaps import describe_game
from battlelog_events.store.ledger import read_ledger
from battlelog_events.store.reader import readable
from battlelog_events.store.sqlite import Store
from battlelog_events.store.streams import Stream
from battlelog_projections import identity
from battlelog_schemas.events import GameOpened

_CACHED = 20_000


class Repeat(Struct, frozen=True):
    """The ids of two counted games that may be one, and a few lines about each, its title first."""

    imported: str
    recorded: str
    about_imported: list[str]
    about_recorded: list[str]


def repeats(folder: Path) -> list[Repeat]:
    """The pairs that still wait for an answer: to withdraw either game, or to restore the recorded one."""
    with Store(folder, create=False) as store:
        ledger = read_ledger(store)
        if not ledger.files:
            return []
        files_by_date: dict[str | None, list[GameOpened]] = defaultdict(list)
        found = []
        for game in readable(lambda each: _header(folder, each), reversed(by_origin(folder)["real"])):
            if game.id in ledger.files:
                files_by_date[game.date].append(game)
            elif game.id not in ledger.restored:
                files = [file for date in dict.fromkeys([game.date, None]) for file in files_by_date[date]]
                for file in files:
                    if identity.may_be_one_game(file, game, same_file=False):
                        pair = [GameRepository(store).stream(each.id) for each in (file, game)]
                        found += _compared(folder, *pair) if all(map(ledger.counts, pair)) else []
    return found


@lru_cache(maxsize=_CACHED)
def _header(folder: Path, game: str) -> GameOpened:
    """The opening event without its models, which are most of its size."""
    with Store(folder, create=False) as store:
        return identity.without_models(GameRepository(store).filed_opening(game))


@lru_cache(maxsize=_CACHED)
def _compared(folder: Path, imported: Stream, recorded: Stream) -> list[Repeat]:
    """The pair, if the recorded game has a result and may be the other. Cached until either log grows."""
    with Store(folder, create=False) as store:
        logs = list(readable(GameRepository(store).load, (imported.id, recorded.id)))
    if len(logs) < 2 or identity.winners_of(logs[1].records) is None:
        return []
    if identity.two_logs(logs[0].records, logs[1].records) == "different":
        return []
    return [Repeat(imported.id, recorded.id, *map(describe_game, logs))]
