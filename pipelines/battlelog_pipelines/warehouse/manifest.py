"""The manifest names the files of one finished build. Replacing it is what publishes a build."""

from datetime import datetime
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec import Struct

from battlelog_events.store.sqlite import Store, Stream
from battlelog_schemas.errors import BadInput, refuse_newer
from battlelog_schemas.tables import TABLES_VERSION

FOLDER = "warehouse"
FILE_NAME = "manifest.json"
_MARK_BYTES = 8


class Part(Struct, frozen=True):
    """The rows made from one batch of games. `files` gives the size of each table's file, if it has rows.

    `meetings` let a build see that a tournament's result is one of these games.
    """

    name: str
    games: int
    files: dict[str, int]
    set_aside: dict[str, str] = {}
    meetings: tuple[tuple[str, str], ...] = ()

    def file(self, table: str) -> str:
        return f"{table}/{self.name}.parquet"


class Manifest(Struct, frozen=True):
    """`marks` stands for the streams that were stored when the build began.

    `retired` says since when each leftover file has been unused, as a reader may still hold an older build.
    """

    format: int
    built_at: datetime
    parts: tuple[Part, ...]
    marks: bytes
    retired: dict[str, datetime] = {}

    @property
    def version(self) -> str:
        return sha256(msgspec.json.encode(self.parts)).hexdigest()[:20]


class _Format(Struct):
    format: int


def decode(data: bytes, source: str) -> Manifest | None:
    """None for a manifest that is damaged or older than these tables, which a build replaces."""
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


def mark(stream: Stream) -> bytes:
    """Enough of a head hash to tell whether a build saw this stream as it is now."""
    return stream.head[:_MARK_BYTES]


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
        newer = _newer(folder.resolve(), manifest.marks if manifest else b"", store.total_events())
    return Freshness(manifest.built_at if manifest else None, *newer)


@lru_cache(maxsize=4)
def _newer(folder: Path, marks: bytes, _total_events: int) -> tuple[int, int]:
    """Every page of the dashboard asks, so the store is gone through only when it has grown."""
    seen = {marks[start : start + _MARK_BYTES] for start in range(0, len(marks), _MARK_BYTES)}
    with Store(folder, create=False) as store:
        games = sum(mark(stream) not in seen for stream in store.streams("game"))
        return games, sum(mark(stream) not in seen for stream in store.streams("tournament"))
