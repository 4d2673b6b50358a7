"""The manifest, which lists the files of one finished build, and how far the store has moved on since."""

from contextlib import suppress
from datetime import datetime
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import msgspec
from msgspec import Struct

from battlelog_events.store.sqlite import Store
from battlelog_events.store.streams import Stream
from battlelog_schemas.errors import BadInput, refuse_newer
from battlelog_schemas.tables import TABLES_VERSION

FOLDER = "warehouse"
FILE_NAME = "manifest.json"
STREAM_KINDS = ("game", "tournament", "ledger")
# Errors give this path and not the data folder's, because spectators see them too.
_PATH = f"{FOLDER}/{FILE_NAME}"
_PREFIX_BYTES = 8
_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class Checksum(NamedTuple):
    """A file's size and CRC-32. DuckDB ignores Parquet's own page checksums, so readers check this."""

    size: int
    crc: int

    @classmethod
    def of(cls, data: bytes) -> "Checksum":
        return cls(len(data), crc32(data))


class Partition(Struct, frozen=True):
    """The rows made from the games of one ruleset in one `task`.

    `files` has each table with rows. `result_keys` match its games to tournament results.
    """

    name: str
    games: int
    files: dict[str, Checksum]
    set_aside: dict[str, str] = {}
    result_keys: tuple[tuple[str, ...], ...] = ()
    task: str = ""
    rules: str = ""
    rules_version: str = ""

    def file(self, table: str) -> str:
        return f"{table}/{self.name}.parquet"


class Manifest(Struct, frozen=True, dict=True):
    """One finished build.

    `marks` joins the head prefixes of the streams that were stored when it began, and `events` is their
    total length. `merged` holds all the partitions' rows of some tables in one file each. `retired` says when
    each leftover file fell out of use, since a reader may still have an older build open.
    """

    format: int
    built_at: datetime
    parts: tuple[Partition, ...]
    marks: bytes
    events: int = 0
    merged: Partition | None = None
    retired: dict[str, datetime] = {}

    @cached_property
    def version(self) -> str:
        return digest([(part.name, part.files) for part in self.parts])

    def has_seen(self, head: bytes) -> bool:
        """Whether a stream had this head hash when the build began."""
        return head[:_PREFIX_BYTES] in self.marks

    def files(self, table: str) -> dict[str, Checksum]:
        """The fewest files that hold all of a table's rows."""
        parts = (self.merged,) if self.merged and table in self.merged.files else self.parts
        return {part.file(table): part.files[table] for part in parts if table in part.files}


def digest(*inputs: object) -> str:
    """Name a file by a hash of its inputs, so that it is made once and a repeated task is harmless."""
    return sha256(msgspec.json.encode(inputs, order="deterministic")).hexdigest()[:24]


class _Format(Struct):
    format: int


def decode(data: bytes, source: str) -> Manifest | None:
    """Decode a manifest. Returns None if it is damaged or of an older format, so that a build replaces it."""
    found = _format_of(data)
    advice = "Upgrade battlelog, or delete the folder and build again."
    refuse_newer("warehouse", found or 0, TABLES_VERSION, source, advice=advice)
    with suppress(*_UNREADABLE):
        return msgspec.json.decode(data, type=Manifest) if found == TABLES_VERSION else None
    return None


def _format_of(data: bytes) -> int | None:
    with suppress(*_UNREADABLE):
        return msgspec.json.decode(data, type=_Format).format
    return None


def read(folder: Path) -> Manifest | None:
    """The manifest in a data folder, or None if nothing usable is built."""
    return _decode_once(_read_bytes(folder))


def is_outdated(folder: Path) -> bool:
    """Whether an earlier version of battlelog built the warehouse, in a format that is no longer read."""
    return read(folder) is None and (_format_of(_read_bytes(folder)) or TABLES_VERSION) < TABLES_VERSION


def _read_bytes(folder: Path) -> bytes:
    try:
        return (folder / _PATH).read_bytes()
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise BadInput(f"cannot be read: {error.strerror}", _PATH) from error


@lru_cache(maxsize=2)
def _decode_once(data: bytes) -> Manifest | None:
    return decode(data, _PATH)


def version(folder: Path) -> str:
    """A key for caches, which changes whenever the warehouse's rows do. Empty if nothing is built."""
    manifest = read(folder)
    return manifest.version if manifest else ""


def head_prefix(stream: Stream) -> bytes:
    """The start of a stream's head hash, which is enough to tell whether it has changed since a build."""
    return stream.head[:_PREFIX_BYTES]


class Freshness(Struct, frozen=True):
    """When the warehouse was built, if ever, and how many games and tournaments have changed since."""

    built_at: datetime | None
    newer_games: int
    newer_tournaments: int

    @property
    def stale(self) -> bool:
        return bool(self.newer_games or self.newer_tournaments)


def freshness(folder: Path) -> Freshness:
    manifest = read(folder)
    with Store(folder, create=False) as store:
        events = store.total_events()
        # The latest game tells this store from another of the same length, such as a restored backup.
        if manifest and manifest.events == events and all(manifest.has_seen(g.head) for g in store.latest(1)):
            return Freshness(manifest.built_at, 0, 0)
    newer = _count_changed(folder.resolve(), manifest.marks if manifest else b"", events)
    return Freshness(manifest.built_at if manifest else None, *newer)


@lru_cache(maxsize=4)
def _count_changed(folder: Path, marks: bytes, _total_events: int) -> tuple[int, int]:
    """Count the games and tournaments changed since a build. `_total_events` is only a cache key."""
    seen = {marks[start : start + _PREFIX_BYTES] for start in range(0, len(marks), _PREFIX_BYTES)}
    with Store(folder, create=False) as store:
        games, tournaments, ledgers = (
            sum(head_prefix(stream) not in seen for stream in store.streams(kind)) for kind in STREAM_KINDS
        )
    # A withdrawal changes only the ledger, and counts as one changed game.
    return games if games or tournaments else ledgers, tournaments
