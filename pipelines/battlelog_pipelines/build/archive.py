"""Finding the segments on a shelf, and choosing one copy of each game from among them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

import msgspec

from battlelog_events.store import chain, segments
from battlelog_events.store.segments import Entry
from battlelog_pipelines.build.filesystem import BeamShelf, LocalShelf, Shelf, Stamp
from battlelog_schemas.errors import BadInput

_INDEXES = "segment-indexes.msgpack"
_Index = tuple[Stamp, str, tuple[Entry, ...]]


@dataclass(frozen=True)
class Shelved:
    """A sound segment. `name` is its identity, and `file` is what it is called on its shelf."""

    shelf: Shelf
    file: str
    name: str
    entries: tuple[Entry, ...]


@dataclass
class Survey:
    """Checks segments against their checksums. One on another machine is fetched only if it has changed."""

    local: LocalShelf
    known: dict[str, _Index] = field(default_factory=dict)
    damaged: dict[str, str] = field(default_factory=dict)

    def recall(self) -> None:
        with suppress(BadInput, msgspec.DecodeError):
            self.known = msgspec.msgpack.decode(self.local.read(_INDEXES), type=dict[str, _Index])

    def remember(self, found: Iterable[Shelved]) -> None:
        urls = {segment.shelf.url(segment.file) for segment in found}
        if indexes := {url: index for url, index in self.known.items() if url in urls}:
            self.local.write(_INDEXES, msgspec.msgpack.encode(indexes))

    def scan(self, shelf: Shelf, *, ours: bool) -> list[Shelved]:
        found = []
        for file, stamp in sorted(shelf.listing().items()):
            if not file.endswith(segments.SUFFIX) or file.rpartition("/")[2].startswith("."):
                continue
            try:
                found.append(self._checked(shelf, file, stamp))
            except segments.Damaged as error:
                self.damaged[shelf.url(file)] = error.cause
                if ours:
                    put_away(shelf, file, "damaged")
        return found

    def _checked(self, shelf: Shelf, file: str, stamp: Stamp) -> Shelved:
        url = shelf.url(file)
        if url in self.known and self.known[url][0] == stamp:
            return Shelved(shelf, file, *self.known[url][1:])
        segment = segments.read(shelf.read(file), url)
        if isinstance(shelf, BeamShelf):
            self.known[url] = (stamp, segment.name, segment.entries)
        return Shelved(shelf, file, segment.name, segment.entries)


def put_away(shelf: Shelf, file: str, why: str) -> None:
    """Take a segment out of use without destroying what may be the last copy of a game."""
    shelf.write(f"{file}.{why}", shelf.read(file))
    shelf.delete([file])


def choose(own: list[Shelved], others: list[Shelved]) -> list[tuple[Shelved, tuple[str, ...]]]:
    """The ids to count from each segment, so that every game counts once.

    Our own copy stands unless another carries it further. Between other clubs', the longest does.
    """
    ours = {entry.id: entry for segment in own for entry in segment.entries}
    best = {entry.id: (entry, segment) for segment in own for entry in segment.entries}
    for segment in sorted(others, key=lambda other: other.name):
        longer = [e for e in segment.entries if e.id not in best or e.events > best[e.id][0].events]
        diverging = _diverging(segment, {e.id: ours[e.id] for e in longer if e.id in ours})
        best.update({entry.id: (entry, segment) for entry in longer if entry.id not in diverging})
    chosen = [
        (segment, tuple(entry.id for entry in segment.entries if best[entry.id][1] is segment))
        for segment in (*own, *others)
    ]
    return [(segment, ids) for segment, ids in chosen if ids]


def _diverging(segment: Shelved, ours: dict[str, Entry]) -> set[str]:
    """Those of these games that the segment tells differently from the start."""
    if not ours:
        return set()
    games = segments.read(segment.shelf.read(segment.file), segment.shelf.url(segment.file)).games()
    return {
        entry.id
        for entry, joined in games
        if (mine := ours.get(entry.id))
        and chain.head(joined.split(b"\n", mine.events)[: mine.events]) != mine.head
    }
