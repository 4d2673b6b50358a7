"""Keeping the segments in step with the store. A segment is never changed: a new one replaces it."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from battlelog_events.store import chain, segments
from battlelog_events.store.segments import Entry
from battlelog_events.store.sqlite import Store, Stream
from battlelog_pipelines.build.archive import Shelved
from battlelog_pipelines.build.filesystem import Shelf

GAMES_IN_A_SEGMENT = 250
EVENTS_IN_A_SEGMENT = 200_000
_THREADS = min(4, os.cpu_count() or 1)


@dataclass(frozen=True)
class Packed:
    """`own` hold each stored game once, as it is now. `foreign` hold something that the store does not."""

    own: list[Shelved]
    foreign: list[Shelved]
    replaced: list[Shelved]


def pack(store: Store, games: list[Stream], shelf: Shelf, found: list[Shelved], *, full: bool) -> Packed:
    stored = {game.id: game for game in games}
    ours: list[Shelved] = []
    foreign: list[Shelved] = []
    for segment in found:
        held = all(_holds(store, stored.get(entry.id), entry) for entry in segment.entries)
        (ours if held else foreign).append(segment)

    kept = [] if full else _worth_keeping(ours, stored)
    covered = {entry.id for segment in kept for entry in segment.entries}
    batches = _batches([game for game in games if game.id not in covered])
    # SQLite, zstd and SHA-256 all release the interpreter lock.
    with ThreadPoolExecutor(_THREADS) as threads:
        own = [*kept, *threads.map(lambda batch: _write(store.folder, batch, shelf), batches)]
    files = {segment.file for segment in own}
    return Packed(own, foreign, [segment for segment in ours if segment.file not in files])


def _holds(store: Store, game: Stream | None, entry: Entry) -> bool:
    """The store has this copy, or has carried it further."""
    if game is None or game.head == entry.head:
        return game is not None
    return chain.head(store.read(game.id).bodies[: entry.events]) == entry.head


def _worth_keeping(ours: list[Shelved], stored: dict[str, Stream]) -> list[Shelved]:
    """Up-to-date segments. Small ones join a larger new batch, so frequent builds leave few files."""
    kept: list[Shelved] = []
    waiting = {game.id: game.head for game in stored.values()}
    for segment in sorted(ours, key=lambda segment: (-len(segment.entries), segment.name)):
        if all(waiting.get(entry.id) == entry.head for entry in segment.entries):
            kept.append(segment)
            for entry in segment.entries:
                del waiting[entry.id]
    batch = len(waiting)
    while kept and len(kept[-1].entries) <= batch <= GAMES_IN_A_SEGMENT - len(kept[-1].entries):
        batch += len(kept.pop().entries)
    return kept


def _batches(games: list[Stream]) -> Iterator[list[Stream]]:
    batch: list[Stream] = []
    events = 0
    for game in games:
        if len(batch) == GAMES_IN_A_SEGMENT or (batch and events + game.events > EVENTS_IN_A_SEGMENT):
            yield batch
            batch, events = [], 0
        batch.append(game)
        events += game.events
    if batch:
        yield batch


def _write(folder: Path, batch: list[Stream], shelf: Shelf) -> Shelved:
    with Store(folder, create=False) as store:
        joined = [(game, store.joined(game)) for game in batch]
    data = segments.write([(Entry(game.id, game.events, game.head, len(log)), log) for game, log in joined])
    segment = segments.read(data, shelf.url(""))
    file = segment.name + segments.SUFFIX
    shelf.write(file, data)
    return Shelved(shelf, file, segment.name, segment.entries)
