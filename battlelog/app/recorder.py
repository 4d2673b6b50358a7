"""Records live games, for many threads at once."""

import secrets
import threading
from collections.abc import Iterable
from pathlib import Path

from cachetools import LRUCache, TTLCache

from battlelog.app import clock
from battlelog_events.integrity.grants import Grant
from battlelog_events.store.reader import Cache
from battlelog_events.store.repository import Changed, Repository
from battlelog_events.store.sqlite import FILE_NAME, Store
from battlelog_projections.recorder.commands import decide
from battlelog_projections.recorder.moves import Move
from battlelog_projections.recorder.recording import RECORDED_GAME, Recording
from battlelog_projections.recorder.view import GAMES_CACHED
from battlelog_schemas.events import GameEvent

_IDLE_SECONDS = 120


class Recorder:
    """Caches each game's judged log, so that a move audits only its own step."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._cache: Cache[GameEvent, Recording] = LRUCache(GAMES_CACHED)
        self._thread = threading.local()
        self._entering: TTLCache[tuple[str, Grant], tuple[int, str]] = TTLCache(
            4 * GAMES_CACHED, _IDLE_SECONDS
        )
        self._entering_lock = threading.Lock()

    def _games(self) -> Repository[GameEvent, Recording]:
        """Each thread keeps a connection of its own. Reading never creates a data folder."""
        store = getattr(self._thread, "store", None)
        if store is None:
            exists = (self.folder / FILE_NAME).exists()
            store = Store(self.folder, create=False)
            self._thread.store = store if exists and not store.read_only else None
        return Repository(store, RECORDED_GAME, self._cache)

    def is_open(self, game: str) -> bool:
        return self._games().store.stream(game) is not None

    def version(self, game: str) -> int:
        """The number of the game's last event."""
        return self._games().stream(game).events

    def recording(self, game: str) -> Recording:
        return self._games().load(game)

    def announce(self, game: str, writer: Grant, played: int, text: str) -> None:
        """Tells the table's other phones what this one is entering after event `played`. It is not stored."""
        with self._entering_lock:
            self._entering[game, writer] = played, text

    def entering(self, game: str, reader: Grant, played: int, writers: Iterable[Grant]) -> dict[str, str]:
        """What the other writers have announced since event `played`, by their names."""
        with self._entering_lock:
            latest = {each: self._entering.get((game, each), (0, "")) for each in writers if each != reader}
        return {w.name or "The referee": text for w, (at, text) in latest.items() if text and at == played}

    def record(self, game: str, writer: Grant, move: Move, *, expected: int, key: str) -> Changed[Recording]:
        """Stores the events of one move. Of two moves made at once in a game, one is a `Conflict`."""
        return self._games().change(
            game,
            lambda now: decide(now, writer, move, clock.now(), secrets.token_hex(32)),
            expected=expected,
            key=key,
        )
