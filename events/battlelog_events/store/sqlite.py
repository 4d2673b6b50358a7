"""The append-only SQLite store. A stream is a game, a tournament, a campaign or the ledger."""

import os
import sqlite3
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Self
from urllib.parse import quote

from battlelog_events.store import chain
from battlelog_events.store.chain import Break, Log
from battlelog_events.store.streams import Stream
from battlelog_schemas import limits
from battlelog_schemas.errors import BadInput, Conflict, NotFound, StorageError, refuse_newer

STORE_VERSION = 2
FILE_NAME = "events.sqlite"

# SQLite makes a second writer sleep and try again. Within a process, a lock hands over at once.
_WRITER = threading.RLock()

_STREAM = "SELECT id, kind, label, diverges_from, events, head FROM streams"
# These two repeat the conditions of their indexes in store.sql word for word, so that no event is read.
_SIMULATED = (
    "SELECT stream FROM events WHERE seq = 1 AND 'simulated' = "
    "CASE WHEN json_valid(CAST(body AS TEXT)) THEN json_extract(CAST(body AS TEXT), '$.event.origin') END"
)
_DISPUTED = """SELECT stream FROM events WHERE instr(body, CAST('"disputed"' AS BLOB))"""
_CANNOT_WRITE = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL)


class Store:
    """A connection for one thread. With `create=False`, a missing store reads as empty and is not made.

    On a full or write-protected disk it opens `read_only`, and only writing fails.
    """

    def __init__(self, folder: Path, *, create: bool = True) -> None:
        self.folder = folder
        self.path = folder / FILE_NAME
        self.read_only = False
        self._format = STORE_VERSION
        with self._storage_errors():
            if create and not self.path.exists():
                _create(self.path)
            if not self.path.exists():
                self._db = sqlite3.connect(":memory:", isolation_level=None)
                self._db.executescript(_tables())
            elif not self.path.stat().st_size:
                # SQLite would take it for a new store, and delete the recent events that lie beside it.
                cause = "the store is cut to 0 bytes. Use a backup, or delete this file to start afresh."
                raise StorageError(cause, str(self.path))
            else:
                self._open()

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
            if self._format < STORE_VERSION:
                # The tables are the same, but an earlier release would count what the ledger withdraws.
                self._db.execute(f"PRAGMA user_version = {STORE_VERSION}")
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

    def is_unchanged(self, stream: str, bodies: list[bytes], digests: bytes) -> bool:
        """Whether a stream is still, byte for byte, a log verified earlier. Much quicker than `read`."""
        # The last column sums the numbers that the events are filed under, which should be 1 to `count`.
        (found,) = self._rows(
            "SELECT CAST(group_concat(body, char(10)) AS BLOB), CAST(group_concat(hash, '') AS BLOB), "
            "events, head, sum((2 * seq + length(hash) / 32 - 1) * (length(hash) / 32) / 2) "
            "FROM streams JOIN events ON stream = key WHERE id = ?",
            stream,
        )
        count = len(bodies)
        return tuple(found) == (b"\n".join(bodies), digests, count, digests[-32:], count * (count + 1) // 2)

    def damage(self) -> list[str]:
        """What SQLite finds wrong with the file itself, such as an index that has lost rows."""
        return [row[0] for row in self._rows("PRAGMA integrity_check(3)") if row[0] != "ok"]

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
        """The streams of one kind, in the order that they were stored."""
        return self._streams("kind = ? ORDER BY key", kind)

    def all_streams(self) -> list[Stream]:
        return self._streams("true ORDER BY key")

    def latest(self, count: int) -> list[Stream]:
        return self._streams("kind = 'game' ORDER BY key DESC LIMIT ?", count)

    def game_ids(self, *, simulated: bool) -> list[str]:
        """The real or the simulated games, latest first. One that cannot be read counts as real."""
        return self._game_ids(f"key {'IN' if simulated else 'NOT IN'} ({_SIMULATED})")

    def total_events(self) -> int:
        """The number of stored events, which tells cheaply whether anything has changed."""
        return int(self._rows("SELECT total(events) FROM streams")[0][0])

    def labelled(self, label: str, kind: str = "game") -> list[Stream]:
        return self._streams("label = ? COLLATE NOCASE AND kind = ? ORDER BY key", label, kind)

    def starting(self, prefix: str) -> list[Stream]:
        return self._streams("id > ? AND id < ? ORDER BY key", prefix, prefix + "\U0010ffff")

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

    def _open(self) -> None:
        try:
            self._connect("mode=rw")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF not in _CANNOT_WRITE:
                raise
            self.read_only = True
            self._connect_read_only()

    def _connect_read_only(self) -> None:
        """Even a reader writes an index (-shm) to the recent events (-wal), unless it is told otherwise."""
        recent, index = Path(f"{self.path}-wal"), Path(f"{self.path}-shm")
        if not recent.exists() or not recent.stat().st_size:
            self._connect("immutable=1")
        elif index.exists():
            self._connect("mode=ro&readonly_shm=1")
        else:
            no_locks = "win32-none" if sys.platform == "win32" else "unix-none"
            self._connect(f"mode=ro&vfs={no_locks}", "PRAGMA locking_mode = EXCLUSIVE;")

    def _connect(self, options: str, pragmas: str = "") -> None:
        name = quote(os.fsencode(self.path), safe="")
        self._db = sqlite3.connect(f"file:{name}?{options}", uri=True, isolation_level=None, timeout=30)
        try:
            self._db.executescript(f"{pragmas} PRAGMA synchronous = FULL")
            self._format = self._db.execute("PRAGMA user_version").fetchone()[0]
            refuse_newer("store", self._format, STORE_VERSION, str(self.path))
        except (sqlite3.Error, BadInput):
            self._db.close()
            raise

    @contextmanager
    def _storage_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            cause = f"the store cannot be used: {error}. Nothing was changed."
            raise StorageError(cause, str(self.path)) from error


def _tables() -> str:
    tables = Path(__file__).with_name("store.sql").read_text()
    return f"BEGIN IMMEDIATE; {tables} PRAGMA user_version={STORE_VERSION}; COMMIT;"


def _create(path: Path) -> None:
    """Makes a store under another name first, so that an empty file always means damage."""
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name("store.lock")):
        if not path.exists():
            draft = path.with_suffix(".new")
            draft.unlink(missing_ok=True)
            with closing(sqlite3.connect(draft, isolation_level=None)) as db:
                db.executescript(f"{_tables()} PRAGMA journal_mode = WAL")
            # SQLite would apply a deleted store's recent events to the new one, and so corrupt it.
            with suppress(FileNotFoundError):
                Path(f"{path}-wal").replace(f"{path}-wal.orphaned")
            draft.replace(path)


def stale(kind: str, version: int) -> Conflict:
    """The error for a writer who expected an earlier version of a stream."""
    return Conflict(f"Someone else wrote first: the {kind} now has {version} events.", version=version)
