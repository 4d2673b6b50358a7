"""Finding the segment files in a directory, and choosing one copy of each game from them."""

from collections.abc import Container, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

import msgspec

from battlelog_events.store import chain, segments
from battlelog_events.store.segments import Entry
from battlelog_pipelines.build.filesystem import Directory, FileStat, LocalDirectory
from battlelog_schemas.errors import BadInput

_INDEXES = "segment-indexes.msgpack"
_Index = tuple[FileStat, str, tuple[Entry, ...]]


@dataclass(frozen=True)
class SegmentFile:
    """A segment that passed its checksum. `name` identifies its contents, and `file` is its path."""

    directory: Directory
    file: str
    name: str
    entries: tuple[Entry, ...]


@dataclass
class SegmentScanner:
    """Verifies segment files. It saves remote segments' indexes, to fetch them again only if they change."""

    local: LocalDirectory
    known: dict[str, _Index] = field(default_factory=dict)
    damaged: dict[str, str] = field(default_factory=dict)

    def load_indexes(self) -> None:
        with suppress(BadInput, msgspec.DecodeError):
            self.known = msgspec.msgpack.decode(self.local.read(_INDEXES), type=dict[str, _Index])

    def save_indexes(self, found: Iterable[SegmentFile]) -> None:
        urls = {segment.directory.url(segment.file) for segment in found}
        if indexes := {url: index for url, index in self.known.items() if url in urls}:
            self.local.write(_INDEXES, msgspec.msgpack.encode(indexes))

    def scan(self, directory: Directory, *, ours: bool) -> list[SegmentFile]:
        """List the valid segments and note the damaged ones, which are quarantined if they are `ours`."""
        found = []
        for file, stat in sorted(directory.listing().items()):
            if not file.endswith(segments.SUFFIX) or file.rpartition("/")[2].startswith("."):
                continue
            try:
                found.append(self._checked(directory, file, stat))
            except segments.Damaged as error:
                self.damaged[directory.url(file)] = error.cause
                if ours:
                    quarantine(directory, file, "damaged")
        return found

    def _checked(self, directory: Directory, file: str, stat: FileStat) -> SegmentFile:
        url = directory.url(file)
        if url in self.known and self.known[url][0] == stat:
            return SegmentFile(directory, file, *self.known[url][1:])
        segment = segments.read(directory.read(file), url)
        if not isinstance(directory, LocalDirectory):
            self.known[url] = (stat, segment.name, segment.entries)
        return SegmentFile(directory, file, segment.name, segment.entries)


def quarantine(directory: Directory, file: str, why: str) -> None:
    """Rename a segment out of use. It is not deleted, as it may hold the last copy of a game."""
    directory.write(f"{file}.{why}", directory.read(file))
    directory.delete([file])


def choose(
    own: list[SegmentFile], others: list[SegmentFile], withdrawn: Container[str]
) -> list[tuple[SegmentFile, tuple[str, ...]]]:
    """Choose the games to take from each segment, so that every game but the withdrawn counts once.

    Our own copy wins unless another copy extends it. Among other clubs' copies, the longest wins.
    """
    ours = {entry.id: entry for segment in own for entry in segment.entries}
    best = {entry.id: (entry, segment) for segment in own for entry in segment.entries}
    for segment in sorted(others, key=lambda other: other.name):
        longer = [e for e in segment.entries if e.id not in best or e.events > best[e.id][0].events]
        diverging = _diverging(segment, {e.id: ours[e.id] for e in longer if e.id in ours})
        best.update({entry.id: (entry, segment) for entry in longer if entry.id not in diverging})
    chosen = [
        (segment, tuple(e.id for e in segment.entries if best[e.id][1] is segment and e.id not in withdrawn))
        for segment in (*own, *others)
    ]
    return [(segment, ids) for segment, ids in chosen if ids]


def _diverging(segment: SegmentFile, ours: dict[str, Entry]) -> set[str]:
    """The ids of our games whose copy in this segment does not begin with our events."""
    if not ours:
        return set()
    games = segments.read(segment.directory.read(segment.file), segment.directory.url(segment.file)).games()
    return {
        entry.id
        for entry, joined in games
        if (mine := ours.get(entry.id))
        and chain.head(joined.split(b"\n", mine.events)[: mine.events]) != mine.head
    }
