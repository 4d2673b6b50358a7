"""Segments: immutable files of many games' stored bytes, compressed together.

See docs/reference/warehouse.md.
"""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import Annotated

import msgspec
import zstandard
from msgspec import Meta, Struct

from battlelog_events.store import chain
from battlelog_schemas import limits
from battlelog_schemas.errors import BadInput, refuse_newer

SEGMENT_VERSION = 1
SUFFIX = ".segment"
UNPACKED_BYTES = 256 * 2**20
BROKEN_CHAIN = "its events do not match their hash chain; `battlelog verify` names the first"
_MAGIC = b"battlelog segment "
_DIGEST_BYTES = 32
_LENGTH_BYTES = 4


class Damaged(BadInput):
    """The file is not the segment that was written."""


class Entry(Struct, frozen=True, array_like=True, gc=False):
    """One game: its length in events and in bytes, and the head of its chain."""

    id: str
    events: Annotated[int, Meta(ge=0, le=limits.EVENTS_IN_A_GAME)]
    head: bytes
    size: Annotated[int, Meta(ge=0)]

    def bodies(self, joined: bytes) -> list[bytes]:
        """The game's events, with its chain verified."""
        bodies = joined.split(b"\n", self.events)
        if len(bodies) != self.events or chain.head(bodies) != self.head:
            raise BadInput(BROKEN_CHAIN)
        return bodies


class Segment(Struct, frozen=True):
    """`name` comes from the checksum, so it is the same wherever the same games are packed."""

    name: str
    entries: tuple[Entry, ...]
    source: str
    packed: bytes

    def games(self) -> Iterator[tuple[Entry, bytes]]:
        """Each game's events, joined by line feeds, for `Entry.bodies`."""
        data = _unpack(self.packed, self.source)
        start = 0
        for entry in self.entries:
            yield entry, data[start : start + entry.size]
            start += entry.size


def write(games: Sequence[tuple[Entry, bytes]]) -> bytes:
    compress = zstandard.ZstdCompressor(level=3).compress
    index = compress(msgspec.json.encode([entry for entry, _ in games]))
    content = len(index).to_bytes(_LENGTH_BYTES) + index + compress(b"".join(data for _, data in games))
    return b"%s%d\n%s%s" % (_MAGIC, SEGMENT_VERSION, sha256(content).digest(), content)


def read(data: bytes, source: str) -> Segment:
    """Check a segment's checksum and read its index. The games stay packed until they are asked for."""
    line, _, rest = data.partition(b"\n")
    version = line.removeprefix(_MAGIC)
    if not (line.startswith(_MAGIC) and version.isdigit() and len(version) < 9 and int(version)):
        raise Damaged("it does not begin as a segment does", source)
    refuse_newer("segment", int(version), SEGMENT_VERSION, source)
    digest, content = rest[:_DIGEST_BYTES], rest[_DIGEST_BYTES:]
    if sha256(content).digest() != digest:
        raise Damaged("it does not match its checksum", source)
    index_end = _LENGTH_BYTES + int.from_bytes(content[:_LENGTH_BYTES])
    try:
        index = _unpack(content[_LENGTH_BYTES:index_end], source)
        entries = msgspec.json.decode(index, type=tuple[Entry, ...])
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Damaged(f"its index cannot be read ({error})", source) from error
    if len({entry.id for entry in entries}) != len(entries):
        raise Damaged("its index names a game twice", source)
    return Segment(digest.hex()[:24], entries, source, content[index_end:])


def _unpack(frame: bytes, source: str) -> bytes:
    try:
        if not 0 <= zstandard.frame_content_size(frame) <= UNPACKED_BYTES:
            raise Damaged(f"it unpacks to more than the limit of {UNPACKED_BYTES // 2**20} MB", source)
        return zstandard.ZstdDecompressor().decompress(frame)
    except zstandard.ZstdError as error:
        raise Damaged(f"it cannot be unpacked ({error})", source) from error
