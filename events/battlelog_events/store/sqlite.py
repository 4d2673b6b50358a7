"""The append-only SQLite store. A stream is one game or one tournament."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import Self

from battlelog_events.store import chain
from battlelog_events.store.chain import Break, Log
from battlelog_events.store.streams import Stream
from battlelog_schemas import limits
from battlelog_schemas.errors import BadInput, Conflict, NotFound, StorageError, refuse_newer

STORE_VERSION = 1
FILE_NAME = "events.sqlite"

# SQLite makes a second writer sleep and try again. Within a process, a lock hands over at once.
_WRITER = threading.RLock()

_STREAM = "SELECT id, kind, label, diverges_from, events, head FROM streams"
# Word for word the condition of its index, so that no event is read.
_SIMULATED = (
    "SELECT stream FROM events WHERE seq = 1 AND 'simulated' = "
    "CASE WHEN json_valid(CAST(body AS TEXT)) THEN json_extract(CAST(body AS TEXT), '$.event.origin') END"
)
_DISPUTED = """SELECT stream FROM events WHERE instr(body, CAST('"disputed"' AS BLOB))"""


class Store:
    """A connection for one thread. With `create=False`, a missing store reads as empty and is not made."""

    def __init__(self, folder: Path, *, create: bool = True) -> None:
        self.folder = folder
        self.path = folder / FILE_NAME
        with self._storage_errors():
            if create:
                folder.mkdir(parents=True, exist_ok=True)
            target = self.path if create or self.path.exists() else ":memory:"
            self._db = sqlite3.connect(target, isolation_level=None, timeout=30)
            self._prepare()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Everything appended inside is stored together, or not at all."""
        if self._db.in_transaction:
            yield
            return
        with _WRITER, self._storage_errors():
            self._db.execute("BEGIN IMMEDIATE")
            with self._db:
                yield

    def append(
        self,
        stream: str,
        bodies: Sequence[bytes],
        *,
        expected: int,
        idempotency_key: str | None = None,
        kind: str = "game",
        label: str | None = None,
        diverges_from: str | None = None,
    ) -> int:
        """Add encoded records after event `expected` (0 opens the stream) and return the last seq.

        Only `Repository` calls this. A repeated idempotency key stores nothing and gives the first answer.
        """
        with self.transaction():
            row = self._db.execute("SELECT key, events, head FROM streams WHERE id = ?", (stream,)).fetchone()
            key, count, head = row or (None, 0, chain.GENESIS)
            if idempotency_key is not None and (last := self.appended(stream, idempotency_key)) is not None:
                return last
            if count != expected:
                raise stale(kind, count)
            if not bodies:
                return expected
            last = expected + len(bodies)
            if last > limits.EVENTS_IN_A_GAME:
                raise BadInput(f"would pass the limit of {limits.EVENTS_IN_A_GAME:,} events", stream)
            digests = chain.hashes(bodies, head)
            if key is None:
                key = self._db.execute(
                    "INSERT INTO streams (id, kind, label, diverges_from, events, head) VALUES (?,?,?,?,?,?)",
                    (stream, kind, label, diverges_from, last, digests[-1]),
                ).lastrowid
            else:
                self._db.execute("UPDATE streams SET events=?, head=? WHERE key=?", (last, digests[-1], key))
            # The opening event has a row to itself, so that a listing reads no more than that.
            split = 0 if expected else 1
            self._insert(key, expected + 1, bodies[:split], digests[:split])
            self._insert(key, expected + 1 + split, bodies[split:], digests[split:])
            if idempotency_key is not None:
                self._db.execute("INSERT INTO appends VALUES (?, ?, ?)", (key, idempotency_key, last))
            return last

    def _insert(self, key: int | None, seq: int, bodies: Sequence[bytes], digests: list[bytes]) -> None:
        if not bodies:
            return
        run = b"\n".join(bodies)
        if run.count(b"\n") >= len(bodies):
            raise ValueError("an encoded event never holds a line feed")
        self._db.execute("INSERT INTO events VALUES (?, ?, ?, ?)", (key, seq, run, b"".join(digests)))

    def appended(self, stream: str, idempotency_key: str) -> int | None:
        """The last seq that an earlier append with this key wrote."""
        query = "SELECT last_seq FROM appends JOIN streams ON stream = key WHERE id = ?"
        rows = self._rows(f"{query} AND idempotency_key = ?", stream, idempotency_key)
        return int(rows[0][0]) if rows else None

    def read(self, stream: str) -> Log:
        """A stream's events, with its chain verified."""
        # One statement, so that a concurrent append cannot look like a break.
        rows = self._rows(
            "SELECT seq, CAST(body AS BLOB), CAST(hash AS BLOB), streams.events, head FROM streams "
            "LEFT JOIN events ON stream = key WHERE id = ? ORDER BY seq",
            stream,
        )
        if not rows:
            raise NotFound(f'nothing is stored as "{stream}"')
        bodies: list[bytes] = []
        claimed: list[bytes] = []
        misplaced = None
        for seq, run, digests, _, _ in (row for row in rows if row[0] is not None):
            if seq != len(bodies) + 1:
                misplaced = misplaced or Break(len(bodies) + 1, f"it is filed as event {seq}")
            in_run = run.split(b"\n")
            bodies += in_run
            claimed += chain.split(digests, len(in_run))
        return Log(bodies, chain.check(bodies, claimed, *rows[0][3:]) or misplaced)

    def joined(self, stream: Stream) -> bytes:
        """The events that `stream` counts, joined by line feeds and not verified, for packing in bulk."""
        rows = self._rows(
            "SELECT CAST(body AS BLOB) FROM events "
            "WHERE stream = (SELECT key FROM streams WHERE id = ?) AND seq <= ? ORDER BY seq",
            stream.id,
            stream.events,
        )
        return b"\n".join(row[0] for row in rows)

    def first(self, stream: str) -> bytes:
        """A stream's opening event, unverified. Empty if it is missing."""
        query = "SELECT CAST(body AS BLOB) FROM events JOIN streams ON stream = key WHERE id = ? AND seq = 1"
        rows = self._rows(query, stream)
        return bytes(rows[0][0]) if rows else b""

    def stream(self, stream: str) -> Stream | None:
        return next(iter(self._streams("id = ?", stream)), None)

    def streams(self, kind: str = "game") -> list[Stream]:
        """In the order they were stored."""
        return self._streams("kind = ? ORDER BY key", kind)

    def latest(self, count: int) -> list[Stream]:
        return self._streams("kind = 'game' ORDER BY key DESC LIMIT ?", count)

    def game_ids(self, *, simulated: bool) -> list[str]:
        """The latest first. A game whose opening cannot be read counts as real, so that it is noticed."""
        return self._game_ids(f"key {'IN' if simulated else 'NOT IN'} ({_SIMULATED})")

    def total_events(self) -> int:
        """It grows with every append, so it tells cheaply whether anything has changed."""
        return int(self._rows("SELECT total(events) FROM streams")[0][0])

    def labelled(self, label: str, kind: str = "game") -> list[Stream]:
        return self._streams("label = ? COLLATE NOCASE AND kind = ? ORDER BY key", label, kind)

    def copies(self, stream: str) -> list[Stream]:
        """The diverging copies kept beside a stream."""
        return self._streams("diverges_from = ? ORDER BY key", stream)

    def disputed(self) -> list[str]:
        """The ids of the games that may hold a dispute, the latest first."""
        return self._game_ids(f"key IN ({_DISPUTED})")

    def back_up(self, target: Path) -> None:
        """Write a consistent copy, even while others are appending."""
        with self._storage_errors(), closing(sqlite3.connect(target)) as copy:
            self._db.backup(copy)

    def _streams(self, where: str, *values: object) -> list[Stream]:
        return [Stream(*row) for row in self._rows(f"{_STREAM} WHERE {where}", *values)]

    def _game_ids(self, where: str) -> list[str]:
        query = f"SELECT id FROM streams WHERE kind = 'game' AND {where} ORDER BY key DESC"
        return [row[0] for row in self._rows(query)]

    def _rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._storage_errors():
            return self._db.execute(query, values).fetchall()

    def _prepare(self) -> None:
        version = self._db.execute("PRAGMA user_version").fetchone()[0]
        refuse_newer("store", version, STORE_VERSION, str(self.path))
        self._db.execute("PRAGMA synchronous = FULL")
        if version == 0:
            from filelock import FileLock

            # SQLite does not wait for a rival when it switches to WAL, so first openings take turns.
            with FileLock(self.folder / "store.lock") if self.path.exists() else nullcontext():
                self._db.execute("PRAGMA journal_mode = WAL")
                tables = Path(__file__).with_name("store.sql").read_text()
                script = f"BEGIN IMMEDIATE; {tables} PRAGMA user_version={STORE_VERSION}; COMMIT"
                self._db.executescript(script)

    @contextmanager
    def _storage_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            cause = f"the store cannot be used: {error}. Nothing was changed."
            raise StorageError(cause, str(self.path)) from error


def stale(kind: str, version: int) -> Conflict:
    """The error for a writer who expected an earlier version of a stream."""
    return Conflict(f"Someone else wrote first: the {kind} now has {version} events.", version=version)
