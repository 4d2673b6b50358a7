"""Finds stored games for the pages. Opening events are read only for a search, and then cached."""

import re
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, get_args

from cachetools import LRUCache

from battlelog.app.game_repository import GameRepository
from battlelog_events.formats.text import fold
from battlelog_events.store.ledger import read_ledger
from battlelog_events.store.reader import Cache, Reader
from battlelog_events.store.sqlite import Store
from battlelog_projections.disputes.review import REVIEWED_GAME, Review
from battlelog_projections.replay.describe import title_of
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import GameEvent, GameOpened, Origin

# A shorter word, such as the 05 of "Player 05", would be found by chance in a date or an id.
_SHORTEST_CODE = 4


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
        return {game: _title(GameRepository(store), game) for game in games}


def _title(games: GameRepository, game: str) -> str:
    with suppress(BadInput):
        return games.find(game).label or title_of(games.opening(game))
    return game


class _Words(NamedTuple):
    """A game's label, rules, event, players, gangs and fighters, a line each, and its id and date."""

    names: str
    codes: str


def search(folder: Path, games: list[str], typed: str) -> list[str]:
    """The games with a name that holds the whole of `typed`, or if there are none, those with each word."""
    if not (wanted := fold(typed).split()):
        return games
    words = _words_read(folder)
    with Store(folder, create=False) as store:
        words.update({game: _words(store, game) for game in games if game not in words})
    phrase = _pattern(" ".join(wanted))
    if len(wanted) > 1 and (named := [game for game in games if phrase.search(words[game].names)]):
        return named
    for word in wanted:
        pattern, is_code = _pattern(word), len(word) >= _SHORTEST_CODE
        games = [g for g in games if pattern.search(words[g].names) or (is_code and word in words[g].codes)]
    return games


def _pattern(text: str) -> re.Pattern[str]:
    """Finds text anywhere, but a number only whole, so that "Bot 1" is not "Bot 12"."""
    return re.compile(r"(?<!\d)" * text[0].isdigit() + re.escape(text) + r"(?!\d)" * text[-1].isdigit())


@cache
def _words_read(_folder: Path) -> dict[str, _Words]:
    return {}


def _words(store: Store, game: str) -> _Words:
    names, date = [GameRepository(store).find(game).label], None
    with suppress(BadInput):
        opened = GameRepository(store).opening(game)
        names, date = [*names, opened.rules, opened.event, opened.scenario], opened.date
        for side in opened.sides:
            names += [side.name, side.player, side.gang, *(model.name for model in side.models)]
    return _Words("\n".join(fold(name) for name in names if name), fold(f"{game} {date or ''}"))


def latest_labels(folder: Path, count: int) -> dict[str, str | None]:
    with Store(folder, create=False) as store:
        ledger = read_ledger(store)
        latest = ledger.listed(store.latest(count + len(ledger.withdrawn)))
        return {stream.id: stream.label for stream in latest[:count]}


def latest_rules(folder: Path) -> str | None:
    """The rules of the game that was stored last, if it is a real one and can be read."""
    with suppress(BadInput):
        for game in latest_labels(folder, 1):
            opened = opening_of(folder, game)
            return opened.rules if opened.origin == "real" else None
    return None


def opening_of(folder: Path, reference: str) -> GameOpened:
    with Store(folder, create=False) as store:
        games = GameRepository(store)
        return games.opening(games.find(reference).id)


_reviews: Cache[GameEvent, Review] = LRUCache(64)


def review_of(folder: Path, reference: str) -> Review:
    """A stored game by id or label, and never a file. Its audit is cached."""
    with Store(folder, create=False) as store:
        return Reader(store, REVIEWED_GAME, _reviews).load(GameRepository(store).find(reference).id)
