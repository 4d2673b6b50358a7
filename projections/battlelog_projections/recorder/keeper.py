"""The games being recorded, kept in memory beside the store and shared between threads."""

import sqlite3
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from weakref import WeakValueDictionary

from battlelog_events.store.sqlite import FILE_NAME, Conflict, Store
from battlelog_projections import limit_checks
from battlelog_projections.games import stored_game
from battlelog_projections.recorder.recording import Recording
from battlelog_schemas.envelope import encode
from battlelog_schemas.errors import BadInput

GAMES_KEPT = 200


class NoSuchGame(Exception):
    """No game is stored under an id."""


class StoreFailed(BadInput):
    """A write did not reach the disk, so it may be sent again later."""


@contextmanager
def saving() -> Iterator[None]:
    try:
        yield
    except (BadInput, OSError) as error:
        cause = error if isinstance(error, OSError) else error.__cause__
        if not isinstance(cause, OSError | sqlite3.Error):
            raise
        raise StoreFailed(
            f"The laptop could not save this ({cause}). Is its disk full? Nothing was stored."
        ) from error


class Keeper:
    """Other programs write to the store too, so it is asked for a game's length at every use."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._kept: OrderedDict[str, Recording] = OrderedDict()
        self._keeping = threading.Lock()
        self._writing = threading.Lock()
        self._turns: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._threads = threading.local()

    def store(self) -> Store:
        """This thread's connection. Reading never creates a data folder."""
        if not hasattr(self._threads, "store"):
            if not (self.folder / FILE_NAME).exists():
                return Store(self.folder, create=False)
            self._threads.store = Store(self.folder)
        store: Store = self._threads.store
        return store

    def length(self, game: str) -> int:
        stream = self.store().stream(game)
        if stream is None or stream.kind != "game":
            raise NoSuchGame(game)
        return stream.events

    def recording(self, game: str) -> Recording:
        length, kept = self.length(game), self._kept.get(game)
        if kept is None or kept.seq < length:
            kept = Recording(stored_game(self.store(), game).records, kept)
        return self._keep(game, kept)

    def append(
        self, game: str, expected: int, key: str, decide: Callable[[Recording], Recording]
    ) -> tuple[int, bool]:
        """Store what `decide` adds. Returns its last event, and whether `key` had been used already."""
        store = self.store()
        with self._keeping:
            turn = self._turns.setdefault(game, threading.Lock())
        with turn:
            before = self.recording(game)
            if (earlier := store.appended(game, key)) is not None:
                return earlier, True
            if before.seq != expected:
                raise Conflict(game, expected, before.seq)
            after = decide(before)
            limit_checks.check_log(after.records)
            bodies = list(map(encode, after.records[expected:]))
            # SQLite makes a second writer sleep and try again; a lock hands over at once.
            with self._writing, saving():
                store.append(game, bodies, expected=expected, idempotency_key=key)
            self._keep(game, after)
            return after.seq, False

    def _keep(self, game: str, recording: Recording) -> Recording:
        with self._keeping:
            newest = max(self._kept.pop(game, recording), recording, key=lambda each: each.seq)
            self._kept[game] = newest
            if len(self._kept) > GAMES_KEPT:
                self._kept.popitem(last=False)
        return newest
