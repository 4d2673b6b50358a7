"""The games being recorded, kept in memory beside the store and shared between threads."""

import threading
from collections import OrderedDict
from pathlib import Path

from battlelog_events.store import FILE_NAME, Store
from battlelog_projections.games import stored_game
from battlelog_projections.recorder.recording import Recording

GAMES_KEPT = 200


class NoSuchGame(Exception):
    """No game is stored under an id."""


class StoreFailed(Exception):
    """A write did not reach the disk, so it may be sent again later."""


class Keeper:
    """Other programs write to the store too, so it is asked for a game's length at every use."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._kept: OrderedDict[str, Recording] = OrderedDict()
        self._keeping = threading.Lock()
        self._threads = threading.local()

    def store(self) -> Store:
        """This thread's connection. Reading never creates a data folder."""
        if not hasattr(self._threads, "store"):
            if not (self.folder / FILE_NAME).exists():
                return Store(self.folder, create=False)
            self._threads.store = Store(self.folder)
        store: Store = self._threads.store
        return store

    def recording(self, game: str) -> Recording:
        store = self.store()
        stream, kept = store.stream(game), self._kept.get(game)
        if stream is None or stream.kind != "game":
            raise NoSuchGame(game)
        if kept is None or kept.seq < stream.events:
            kept = Recording(stored_game(store, game).records, kept.judged if kept else ())
        return self._keep(game, kept)

    def _keep(self, game: str, recording: Recording) -> Recording:
        with self._keeping:
            newest = max(self._kept.pop(game, recording), recording, key=lambda each: each.seq)
            self._kept[game] = newest
            if len(self._kept) > GAMES_KEPT:
                self._kept.popitem(last=False)
        return newest
