"""The manifest, which lists the files of one finished build, and how far the store has moved on since."""

from datetime import datetime
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec import Struct

from battlelog_events.store.sqlite import Store
from battlelog_events.store.streams import Stream
from battlelog_schemas.errors import BadInput, refuse_newer
from battlelog_schemas.tables import TABLES_VERSION

FOLDER = "warehouse"
FILE_NAME = "manifest.json"
_PREFIX_BYTES = 8


class Partition(Struct, frozen=True):
    """A partition: the rows made from one batch of games.

    `files` gives the size of each table's file, if it has rows. `result_keys` match its games to
    tournament results.
    """

    name: str
    games: int
    files: dict[str, int]
    set_aside: dict[str, str] = {}
    result_keys: tuple[tuple[str, str], ...] = msgspec.field(default=(), name="meetings")

    def file(self, table: str) -> str:
        return f"{table}/{self.name}.parquet"


class Manifest(Struct, frozen=True):
    """One finished build.

    `marks` joins the head prefixes of the streams that were stored when it began. `retired` says when each
    leftover file fell out of use, since a reader may still have an older build open.
    """

    format: int
    built_at: datetime
    parts: tuple[Partition, ...]
    marks: bytes
    retired: dict[str, datetime] = {}

    @property
    def version(self) -> str:
        return sha256(msgspec.json.encode(self.parts)).hexdigest()[:20]


class _Format(Struct):
    format: int


def decode(data: bytes, source: str) -> Manifest | None:
    """Decode a manifest. Returns None if it is damaged or of an older format, so that a build replaces it."""
    try:
        found = msgspec.json.decode(data, type=_Format).format
        advice = "Upgrade battlelog, or delete the folder and build again."
        refuse_newer("warehouse", found, TABLES_VERSION, source, advice=advice)
        return msgspec.json.decode(data, type=Manifest) if found == TABLES_VERSION else None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None


def read(folder: Path) -> Manifest | None:
    """The manifest in a data folder, or None if nothing usable is built."""
    path = folder / FOLDER / FILE_NAME
    try:
        return decode(path.read_bytes(), str(path))
    except FileNotFoundError:
        return None
    except OSError as error:
        raise BadInput(f"cannot be read: {error.strerror}", str(path)) from error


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
        newer = _count_changed(folder.resolve(), manifest.marks if manifest else b"", store.total_events())
    return Freshness(manifest.built_at if manifest else None, *newer)


@lru_cache(maxsize=4)
def _count_changed(folder: Path, marks: bytes, _total_events: int) -> tuple[int, int]:
    """Count the games and tournaments changed since a build. `_total_events` is only a cache key."""
    seen = {marks[start : start + _PREFIX_BYTES] for start in range(0, len(marks), _PREFIX_BYTES)}
    with Store(folder, create=False) as store:
        games = sum(head_prefix(stream) not in seen for stream in store.streams("game"))
        return games, sum(head_prefix(stream) not in seen for stream in store.streams("tournament"))
