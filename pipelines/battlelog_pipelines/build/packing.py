"""Packing the store's games into segments. A segment is never changed: a new one replaces it."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from battlelog_events.store import chain, segments
from battlelog_events.store.segments import Entry
from battlelog_events.store.sqlite import Store
from battlelog_events.store.streams import Stream
from battlelog_pipelines.build.filesystem import Directory
from battlelog_pipelines.build.segment_files import SegmentFile

GAMES_IN_A_SEGMENT = 250
EVENTS_IN_A_SEGMENT = 200_000
_THREADS = min(4, os.cpu_count() or 1)


@dataclass(frozen=True)
class Packed:
    """The segments after packing.

    `own` hold each stored game once, up to date. `foreign` hold events that the store lacks.
    `replaced` are out of date.
    """

    own: list[SegmentFile]
    foreign: list[SegmentFile]
    replaced: list[SegmentFile]


def pack(
    store: Store, games: list[Stream], directory: Directory, found: list[SegmentFile], *, full: bool
) -> Packed:
    stored = {game.id: game for game in games}
    ours: list[SegmentFile] = []
    foreign: list[SegmentFile] = []
    for segment in found:
        # A withdrawn game is not among `games`, but its old segment is still ours to replace.
        held = all(_holds(store, stored.get(e.id) or store.stream(e.id), e) for e in segment.entries)
        (ours if held else foreign).append(segment)

    kept = [] if full else _segments_to_keep(ours, stored)
    covered = {entry.id for segment in kept for entry in segment.entries}
    batches = _batches([game for game in games if game.id not in covered])
    # SQLite, zstd and SHA-256 all release the interpreter lock.
    with ThreadPoolExecutor(_THREADS) as threads:
        own = [*kept, *threads.map(lambda batch: _write(store.folder, batch, directory), batches)]
    files = {segment.file for segment in own}
    return Packed(own, foreign, [segment for segment in ours if segment.file not in files])


def _holds(store: Store, game: Stream | None, entry: Entry) -> bool:
    """Whether the stored game is this copy, or extends it."""
    if game is None or game.head == entry.head:
        return game is not None
    return chain.head(store.read(game.id).bodies[: entry.events]) == entry.head


def _segments_to_keep(ours: list[SegmentFile], stored: dict[str, Stream]) -> list[SegmentFile]:
    """The up-to-date segments, less small ones to merge into the new batch so that files stay few."""
    kept: list[SegmentFile] = []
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


def _write(folder: Path, batch: list[Stream], directory: Directory) -> SegmentFile:
    with Store(folder, create=False) as store:
        joined = [(game, store.joined(game)) for game in batch]
    data = segments.write([(Entry(game.id, game.events, game.head, len(log)), log) for game, log in joined])
    segment = segments.read(data, directory.url(""))
    file = segment.name + segments.SUFFIX
    directory.write(file, data)
    return SegmentFile(directory, file, segment.name, segment.entries)
