"""One build, from the store to a published manifest."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import pyarrow as pa
from filelock import FileLock

from battlelog_events.store.ledger import read_ledger
from battlelog_events.store.reader import Reader
from battlelog_events.store.segments import BROKEN_CHAIN
from battlelog_events.store.sqlite import Store
from battlelog_events.store.streams import Stream
from battlelog_pipelines.build import packing, planning, pooling, publishing, segment_files
from battlelog_pipelines.build.filesystem import Directory, not_shared_error
from battlelog_pipelines.build.partitions import (
    MARKERS,
    Task,
    marker_file,
    read_marker,
    to_arrow,
    write_tables,
)
from battlelog_pipelines.build.result_matching import without_logged
from battlelog_pipelines.build.rows import result_rows
from battlelog_pipelines.build.runners import Runner, polling
from battlelog_pipelines.build.segment_files import SegmentFile
from battlelog_pipelines.build.storage_config import StorageConfig, read_storage_config
from battlelog_pipelines.tournaments.loading import tournament_type
from battlelog_pipelines.warehouse.manifest import STREAM_KINDS, Manifest, Partition, digest, head_prefix
from battlelog_projections.tournament.results import PlayedGame, played_games
from battlelog_schemas.errors import BadInput, BrokenChain
from battlelog_schemas.tables import TABLES_VERSION

Progress = Callable[[int, int], None]
"""Called with the number of games replayed and the total, possibly from another thread."""

STORED_FROM_GAMES = 1000
"""With fewer games than this, statistics are quick enough to work out when they are asked for."""
_RESULTS_IN_A_PARTITION = 20_000


class BuildReport(msgspec.Struct, frozen=True):
    """What a build did. `games` counts all in the warehouse, and `replayed` the logs read this time.

    `set_aside` gives a reason for each game left out, and `damaged` for each damaged segment. `broken` lists
    the games and tournaments that were set aside because a hash chain is broken.
    """

    games: int
    replayed: int
    set_aside: dict[str, str]
    damaged: dict[str, str]
    broken: list[str]


def build(
    folder: Path, runner: Runner, *, full: bool = False, progress: Progress | None = None
) -> BuildReport:
    """Bring the warehouse up to date. A second build of the same folder waits for the first."""
    storage = read_storage_config(folder, runner.options)
    runner = replace(runner, options=storage.beam_options)
    with _build_lock(folder):
        with Store(folder, create=False) as store:
            report = _build_tables(store, storage, runner, full, progress)
        if report.games >= STORED_FROM_GAMES:
            from battlelog_pipelines.statistics.defaults import store_default_answers

            pa.default_memory_pool().release_unused()  # Makes room for the statistics.
            store_default_answers(folder, STORED_FROM_GAMES)
    return report


def _build_tables(
    store: Store, storage: StorageConfig, runner: Runner, full: bool, progress: Progress | None
) -> BuildReport:
    began, warehouse = datetime.now(UTC), storage.warehouse
    published = publishing.current(warehouse)  # Refuses a newer format before anything is written.
    streams = {kind: store.streams(kind) for kind in STREAM_KINDS}
    ledger = read_ledger(store)
    games, tournaments = ledger.listed(streams["game"]), ledger.listed(streams["tournament"])
    played, unreadable = _played(store, tournaments)
    packed, others, damaged, leftovers = _segments(store, games, storage, published, full=full)
    repeated = pooling.repeated(packed.own, others, storage.local, ledger.withdrawn)

    chosen = segment_files.choose(packed.own, others, {*ledger.withdrawn, *repeated})
    tasks = planning.tasks(chosen, played, warehouse)
    kept, due = ([], tasks) if full else planning.still_to_do(tasks, published, warehouse)
    made = _run(runner, due, warehouse, progress)
    parts = sorted(kept + made, key=lambda partition: partition.name)

    failed = {game: reason for partition in parts for game, reason in partition.set_aside.items()}
    logged = {game for task in tasks for game in task.games} - failed.keys()
    unlogged = [game for game in played if game.game not in logged]
    unlogged = without_logged(unlogged, [key for partition in parts for key in partition.result_keys])
    left_out = _diverging([*games, *tournaments]) | {name: str(error) for name, error in unreadable.items()}
    left_out |= repeated | leftovers
    parts += _unlogged_partitions(warehouse, unlogged, left_out)

    stored = [stream for kind in streams.values() for stream in kind]
    marks, events = b"".join(map(head_prefix, stored)), sum(stream.events for stream in stored)
    publishing.publish(warehouse, storage.local, Manifest(TABLES_VERSION, began, tuple(parts), marks, events))
    _remove_replaced(packed, set(failed))
    return BuildReport(
        games=sum(partition.games for partition in parts),
        replayed=sum(partition.games + len(partition.set_aside) for partition in made),
        set_aside=failed | left_out,
        damaged=damaged,
        broken=[game for game, reason in failed.items() if reason == BROKEN_CHAIN]
        + [name for name, error in unreadable.items() if isinstance(error, BrokenChain)],
    )


def _build_lock(folder: Path) -> AbstractContextManager[object]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return FileLock(folder / "build.lock").acquire()
    except OSError as error:
        raise BadInput(f"cannot be used as a data folder: {error.strerror}", str(folder)) from error


def _played(store: Store, tournaments: list[Stream]) -> tuple[list[PlayedGame], dict[str, BadInput]]:
    """Every tournament's games, and the error of each tournament that cannot be read."""
    played: list[PlayedGame] = []
    unreadable = {}
    for stream in tournaments:
        if stream.diverges_from is None:
            try:
                played += played_games(Reader(store, tournament_type(store)).load(stream.id))
            except BadInput as error:
                unreadable[stream.id] = error
    return played, unreadable


def _segments(
    store: Store, games: list[Stream], storage: StorageConfig, published: Manifest | None, *, full: bool
) -> tuple[packing.Packed, list[SegmentFile], dict[str, str], dict[str, str]]:
    """Our own segments brought up to date, other clubs' segments, the damaged and the left over."""
    scanner = segment_files.SegmentScanner(storage.local)
    if not full:
        scanner.load_indexes()
    merged = [segment for directory in storage.merged for segment in scanner.scan(directory, ours=False)]
    found, leftovers = pooling.retire_leftovers(store, scanner.scan(storage.segments, ours=True), published)
    scanner.save_indexes([*found, *merged])
    originals = [game for game in games if game.diverges_from is None]
    packed = packing.pack(store, originals, storage.segments, found, full=full)
    return packed, [*packed.foreign, *merged], scanner.damaged, leftovers


def _run(runner: Runner, due: list[Task], warehouse: Directory, progress: Progress | None) -> list[Partition]:
    """Run the pipeline, following its progress by the marker files, and return the new partitions."""
    if not due:
        return []
    from battlelog_pipelines.build.pipeline import stages

    markers = {marker_file(task.name): len(task.games) for task in due}

    def arrived() -> set[str]:
        return markers.keys() & warehouse.listing(MARKERS).keys()

    def report() -> None:
        if progress:
            progress(sum(markers[file] for file in arrived()), sum(markers.values()))

    warehouse.delete(arrived())
    report()
    with polling(report):
        runner.run(due, stages())
    report()
    if len(arrived()) < len(markers):
        raise not_shared_error(warehouse)
    return [part for task in due for part in read_marker(warehouse, task.name) if part not in task.kept]


def _diverging(streams: list[Stream]) -> dict[str, str]:
    return {
        stream.id: f"it is a diverging copy of {stream.diverges_from}, which is counted instead"
        for stream in streams
        if stream.diverges_from is not None
    }


def _unlogged_partitions(
    warehouse: Directory, played: list[PlayedGame], set_aside: dict[str, str]
) -> list[Partition]:
    """Write the results that have no log. They need no replay, so no worker is used."""
    parts = []
    for start in range(0, len(played), _RESULTS_IN_A_PARTITION):
        rows = [result_rows(game) for game in played[start : start + _RESULTS_IN_A_PARTITION]]
        results = Partition(digest(TABLES_VERSION, rows), len(rows), {})
        parts.append(write_tables(warehouse, results, to_arrow(rows)))
    if set_aside:
        listed = Partition(digest(TABLES_VERSION, set_aside), 0, {}, set_aside)
        parts.append(write_tables(warehouse, listed, to_arrow([{"set_aside": list(set_aside.items())}])))
    return parts


def _remove_replaced(packed: packing.Packed, broken: set[str]) -> None:
    for segment in packed.replaced:
        # If the store's copy has since been corrupted, this may be the last valid one.
        if any(entry.id in broken for entry in segment.entries):
            segment_files.quarantine(segment.directory, segment.file, "replaced")
        else:
            segment.directory.delete([segment.file])
