"""Loads streams from the store, verifying each one's hash chain every time."""

import threading
from collections.abc import Callable, Iterable, Iterator, MutableMapping
from contextlib import suppress
from typing import Any, Generic, TypeVar

from msgspec.structs import replace

from battlelog_events.store import chain
from battlelog_events.store.chain import Break, Log
from battlelog_events.store.sqlite import Store
from battlelog_events.store.streams import E, History, S, Stream, StreamType, intact
from battlelog_schemas.envelope import decode_all
from battlelog_schemas.errors import BadInput, NotFound, StorageError

T = TypeVar("T")
Cache = MutableMapping[str, tuple[History[E], S]]

_CACHE_LOCK = threading.Lock()


class Reader(Generic[E, S]):
    """Reads the streams of one type. Threads may share a `cache`, so a cached `S` must never change."""

    def __init__(self, store: Store, stream_type: StreamType[E, S], cache: Cache[E, S] | None = None) -> None:
        self.store = store
        self.type = stream_type
        self._cache = cache

    def streams(self) -> list[Stream]:
        return self.store.streams(self.type.kind)

    def stream(self, stream_id: str) -> Stream:
        stream = self.store.stream(stream_id)
        if stream is None or stream.kind != self.type.kind:
            raise NotFound(f'no {self.type.kind} is stored as "{stream_id}".')
        return stream

    def log(self, stream_id: str) -> Log:
        """A stream's bytes, broken or not. A valid log under another's id or label counts as broken."""
        stream, log = self.stream(stream_id), self.store.read(stream_id)
        return log if log.broken else Log(log.bodies, self._misfiled(stream, log))

    def load(self, stream_id: str) -> S:
        return self._load(stream_id)[1]

    def _load(self, stream_id: str) -> tuple[History[E], S]:
        # The cache is read first, so that its entry is never newer than the log.
        with _CACHE_LOCK:
            cached = self._cache.get(stream_id) if self._cache else None
        if cached and self._is_current(cached[0]):
            return cached
        log = self.log(stream_id)
        bodies, earlier = intact(log, stream_id), None
        if cached and bodies == cached[0].bodies:
            return cached
        if cached and bodies[: len(cached[0].bodies)] == cached[0].bodies:
            earlier = cached[1]
        return self._remember(*self.type.read(log, stream_id, earlier))

    def _is_current(self, known: History[E]) -> bool:
        stream = self.stream(known.source)
        unchanged = self.store.is_unchanged(stream.id, known.bodies, known.digests)
        return unchanged and not self._misfiled(stream, Log(known.bodies))

    def _remember(self, history: History[E], state: S) -> tuple[History[E], S]:
        if self._cache is not None:
            size, hashed = len(chain.GENESIS), history.digests
            added = chain.hashes(history.bodies[len(hashed) // size :], hashed[-size:] or chain.GENESIS)
            history = replace(history, digests=hashed + b"".join(added))
            with _CACHE_LOCK:
                self._cache[history.source] = history, state
        return history, state

    def _misfiled(self, stream: Stream, log: Log) -> Break | None:
        filed_id = (self.type.copies_keep_id and stream.diverges_from) or stream.id
        # A first event that cannot be read is reported when the log is decoded.
        with suppress(BadInput, AttributeError, IndexError):
            opened: Any = decode_all(log.bodies[:1], self.type.decoder)[0].event
            wrong_id = opened.id not in (filed_id, stream.diverges_from)
            if wrong_id or stream.label not in (opened.label, None):
                own, filed = (opened.id, filed_id) if wrong_id else (opened.label or opened.id, stream.label)
                return Break(1, f'it opens the {stream.kind} "{own}", but is filed as "{filed}"')
        return None


def readable(load: Callable[[str], T], stream_ids: Iterable[str]) -> Iterator[T]:
    """Loads each stream for a listing, and skips the damaged ones. A failing disk is still an error."""
    for stream_id in stream_ids:
        try:
            yield load(stream_id)
        except StorageError:
            raise
        except BadInput:
            continue
