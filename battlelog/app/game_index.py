"""Finds stored games for the pages. Opening events are read only for a search, and then cached."""

from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import get_args

from cachetools import LRUCache

from battlelog.app.game_repository import GameRepository
from battlelog_events.formats.text import fold
from battlelog_events.store.ledger import read_ledger
from battlelog_events.store.reader import Cache, Reader
from battlelog_events.store.sqlite import Store
from battlelog_projections.disputes.review import REVIEWED_GAME, Review
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import GameEvent, GameOpened, Origin


def by_origin(folder: Path) -> dict[Origin, list[str]]:
    """The ids of the games stored now, the latest first."""
    with Store(folder, create=False) as store:
        return _by_origin(folder, store.total_events())


@lru_cache(maxsize=2)
def _by_origin(folder: Path, _total_events: int) -> dict[Origin, list[str]]:
    with Store(folder, create=False) as store:
        gone = read_ledger(store).withdrawn
        return {
            origin: [game for game in store.game_ids(simulated=origin == "simulated") if game not in gone]
            for origin in get_args(Origin)
        }


def titles(folder: Path, games: list[str]) -> dict[str, str]:
    with Store(folder, create=False) as store:
        return {game: GameRepository(store).find(game).label or game for game in games}


def search(folder: Path, games: list[str], typed: str) -> list[str]:
    """The games in whose label, id, rules, event, date, players, gangs or fighters every word is found."""
    if not (wanted := fold(typed).split()):
        return games
    words = _words_read(folder)
    with Store(folder, create=False) as store:
        words.update({game: _words(store, game) for game in games if game not in words})
    for word in wanted:
        games = [game for game in games if word in words[game]]
    return games


@cache
def _words_read(_folder: Path) -> dict[str, str]:
    return {}


def _words(store: Store, game: str) -> str:
    words = [game, GameRepository(store).find(game).label]
    with suppress(BadInput):
        opened = GameRepository(store).opening(game)
        words += [opened.rules, opened.event, opened.scenario, opened.date]
        for side in opened.sides:
            words += [side.name, side.player, side.gang, *(model.name for model in side.models)]
    return fold(" ".join(filter(None, words)))


def latest_labels(folder: Path, count: int) -> dict[str, str | None]:
    with Store(folder, create=False) as store:
        ledger = read_ledger(store)
        latest = ledger.listed(store.latest(count + len(ledger.withdrawn)))
        return {stream.id: stream.label for stream in latest[:count]}


def opening_of(folder: Path, reference: str) -> GameOpened:
    with Store(folder, create=False) as store:
        games = GameRepository(store)
        return games.opening(games.find(reference).id)


_reviews: Cache[GameEvent, Review] = LRUCache(64)


def review_of(folder: Path, reference: str) -> Review:
    """A stored game by id or label, and never a file. Its audit is cached."""
    with Store(folder, create=False) as store:
        return Reader(store, REVIEWED_GAME, _reviews).load(GameRepository(store).find(reference).id)
