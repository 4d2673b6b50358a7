"""Finding stored games. Each game's opening is read once, so a search costs no reading."""

import threading
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from battlelog_events import chain
from battlelog_events.store import Store, Stream
from battlelog_events.text import fold
from battlelog_projections.disputes.review import Review
from battlelog_projections.games import find, game_from_log, opening_of
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import Origin


@dataclass(frozen=True, slots=True)
class Entry:
    id: str
    title: str
    origin: Origin
    diverging: bool
    words: str


class GameIndex:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._events = 0
        self._entries: dict[str, Entry] = {}
        self._by_origin: dict[Origin, list[Entry]] = {"real": [], "simulated": []}

    def by_origin(self) -> dict[Origin, list[Entry]]:
        """The games stored now, the latest first."""
        with self._lock, Store(self._folder, create=False) as store:
            if (events := store.total_events()) != self._events:
                known = self._entries
                self._entries = {s.id: known.get(s.id) or _entry(store, s) for s in reversed(store.streams())}
                self._by_origin = {
                    origin: [entry for entry in self._entries.values() if entry.origin == origin]
                    for origin in self._by_origin
                }
                self._events = events
            return self._by_origin


@cache
def index_for(folder: Path) -> GameIndex:
    return GameIndex(folder)


def search(entries: list[Entry], typed: str) -> list[Entry]:
    """The games in whose label, id, rules, event, date, players, gangs or fighters every word is found."""
    for word in fold(typed).split():
        entries = [entry for entry in entries if word in entry.words]
    return entries


def _entry(store: Store, stream: Stream) -> Entry:
    title, diverging = stream.label or stream.id, stream.diverges_from is not None
    try:
        opened = opening_of(store, stream.id)
    except BadInput:
        # Listed all the same, so that its row can say what is wrong.
        return Entry(stream.id, title, "real", diverging, fold(f"{title} {stream.id}"))
    words = [title, stream.id, opened.rules, opened.event, opened.scenario, opened.date]
    for side in opened.sides:
        words += [side.name, side.player, side.gang, *(model.name for model in side.models)]
    return Entry(stream.id, title, opened.origin, diverging, fold(" ".join(filter(None, words))))


def review_of(folder: Path, reference: str) -> Review:
    """A stored game by id or label, and never a file. Its chain is verified every time, but not its audit."""
    with Store(folder, create=False) as store:
        stream = find(store, reference).id
        log = store.read(stream)
    return _review(stream, tuple(log.bodies), log.broken)


@lru_cache(maxsize=64)
def _review(stream: str, bodies: tuple[bytes, ...], broken: chain.Break | None) -> Review:
    return Review(game_from_log(chain.Log(list(bodies), broken), stream, stream))
