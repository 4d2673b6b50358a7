"""One build, from the store to a published manifest."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from filelock import FileLock

from battlelog_events.store.reader import Reader
from battlelog_events.store.sqlite import Store
from battlelog_events.store.streams import Stream
from battlelog_pipelines.build import packing, publishing, segment_files
from battlelog_pipelines.build.filesystem import Directory, FileStat, not_shared_error
from battlelog_pipelines.build.partitions import (
    MARKERS,
    Task,
    build_partition,
    marker_file,
    partition_name,
    software_versions,
    write_partition,
)
from battlelog_pipelines.build.result_matching import without_logged
from battlelog_pipelines.build.rows import result_rows
from battlelog_pipelines.build.runners import Runner, polling
from battlelog_pipelines.build.segment_files import SegmentFile
from battlelog_pipelines.build.storage_config import StorageConfig, read_storage_config
from battlelog_pipelines.tournaments.loading import tournament_type
from battlelog_pipelines.warehouse.manifest import Manifest, Partition, head_prefix
from battlelog_projections.tournament.results import PlayedGame, played_games
from battlelog_schemas.errors import BadInput
from battlelog_schemas.tables import TABLES_VERSION

Progress = Callable[[int, int], None]
"""Called with the number of games replayed and the total, possibly from another thread."""

_RESULTS_IN_A_PARTITION = 20_000


class BuildReport(msgspec.Struct, frozen=True):
    """What a build did. `games` counts all in the warehouse, and `replayed` the logs read this time.

    `set_aside` gives a reason for each game left out, and `damaged` for each damaged segment.
    """

    games: int
    replayed: int
    set_aside: dict[str, str]
    damaged: dict[str, str]


def build(
    folder: Path, runner: Runner, *, full: bool = False, progress: Progress | None = None
) -> BuildReport:
    """Bring the warehouse up to date. A second build of the same folder waits for the first."""
    storage = read_storage_config(folder, runner.options)
    runner = replace(runner, options=storage.beam_options)
    with _build_lock(folder), Store(folder, create=False) as store:
        began = datetime.now(UTC)
        games, tournaments = store.streams("game"), store.streams("tournament")
        played, unreadable = _played(store, tournaments)
        listing = storage.warehouse.listing()
        publishing.current(storage.warehouse, listing)  # Refuses a newer format before anything is written.

        packed, others, damaged = _segments(store, games, storage, full=full)
        tasks = _tasks(segment_files.choose(packed.own, others), played, storage.warehouse)
        ready = (
            {} if full else _complete_partitions(storage.warehouse, listing, [task.name for task in tasks])
        )
        due = [task for task in tasks if task.name not in ready]
        ready |= _run(runner, due, storage.warehouse, progress)
        parts = [ready[task.name] for task in tasks]

        broken = {game for partition in parts for game in partition.set_aside}
        logged = {game for task in tasks for game in task.games} - broken
        unlogged = [game for game in played if game.game not in logged]
        unlogged = without_logged(
            unlogged, [result_key for partition in parts for result_key in partition.result_keys]
        )
        parts += _unlogged_partitions(
            storage.warehouse, unlogged, {**_diverging([*games, *tournaments]), **unreadable}
        )

        built = Manifest(
            TABLES_VERSION, began, tuple(parts), b"".join(map(head_prefix, [*games, *tournaments]))
        )
        publishing.publish(storage.warehouse, built)
        if storage.warehouse != storage.local:
            publishing.mirror(storage.warehouse, storage.local, built, full=full)
        _remove_replaced(packed, broken)
    return BuildReport(
        games=sum(partition.games for partition in parts),
        replayed=sum(len(task.games) for task in due),
        set_aside={game: reason for partition in parts for game, reason in partition.set_aside.items()},
        damaged=damaged,
    )


def _build_lock(folder: Path) -> AbstractContextManager[object]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return FileLock(folder / "build.lock").acquire()
    except OSError as error:
        raise BadInput(f"cannot be used as a data folder: {error.strerror}", str(folder)) from error


def _played(store: Store, tournaments: list[Stream]) -> tuple[list[PlayedGame], dict[str, str]]:
    """Every tournament's games, and the reason for each tournament that cannot be read."""
    played: list[PlayedGame] = []
    unreadable = {}
    for stream in tournaments:
        if stream.diverges_from is None:
            try:
                played += played_games(Reader(store, tournament_type(store)).load(stream.id))
            except BadInput as error:
                unreadable[stream.id] = str(error)
    return played, unreadable


def _segments(
    store: Store, games: list[Stream], storage: StorageConfig, *, full: bool
) -> tuple[packing.Packed, list[SegmentFile], dict[str, str]]:
    """Our own segments brought up to date, other clubs' segments, and the damaged ones."""
    scanner = segment_files.SegmentScanner(storage.local)
    if not full:
        scanner.load_indexes()
    merged = [segment for directory in storage.merged for segment in scanner.scan(directory, ours=False)]
    found = scanner.scan(storage.segments, ours=True)
    scanner.save_indexes([*found, *merged])
    originals = [game for game in games if game.diverges_from is None]
    packed = packing.pack(store, originals, storage.segments, found, full=full)
    return packed, [*packed.foreign, *merged], scanner.damaged


def _tasks(
    chosen: list[tuple[SegmentFile, tuple[str, ...]]], played: list[PlayedGame], warehouse: Directory
) -> list[Task]:
    linked = {game.game: game for game in played if game.game}
    ours = software_versions()
    tasks = []
    for segment, games in chosen:
        theirs = {game: linked[game] for game in games if game in linked}
        name = partition_name(ours, segment.name, games, theirs)
        tasks.append(Task(name, ours, segment.directory, segment.file, games, theirs, warehouse))
    return sorted(tasks, key=lambda task: (-len(task.games), task.name))


def _complete_partitions(
    warehouse: Directory, listing: dict[str, FileStat], names: list[str]
) -> dict[str, Partition]:
    """The partitions that need no building: published ones, and those finished by a killed build."""
    before = publishing.current(warehouse, listing)
    parts = {partition.name: partition for partition in before.parts} if before else {}
    for name in names:
        if name not in parts and marker_file(name) in listing:
            with suppress(msgspec.DecodeError, UnicodeDecodeError):
                parts[name] = msgspec.json.decode(warehouse.read(marker_file(name)), type=Partition)
    return {
        name: parts[name] for name in names if name in parts and publishing.is_complete(parts[name], listing)
    }


def _run(
    runner: Runner, due: list[Task], warehouse: Directory, progress: Progress | None
) -> dict[str, Partition]:
    """Run the tasks, following their progress by the marker files that they write."""
    if not due:
        return {}
    markers = {marker_file(task.name): len(task.games) for task in due}

    def arrived() -> set[str]:
        return markers.keys() & warehouse.listing(MARKERS).keys()

    def report() -> None:
        if progress:
            progress(sum(markers[file] for file in arrived()), sum(markers.values()))

    warehouse.delete(arrived())
    report()
    with polling(report):
        runner.run(build_partition, due)
    report()
    if len(arrived()) < len(markers):
        raise not_shared_error(warehouse)
    return {
        task.name: msgspec.json.decode(warehouse.read(marker_file(task.name)), type=Partition) for task in due
    }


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
    batches = [
        played[at : at + _RESULTS_IN_A_PARTITION] for at in range(0, len(played), _RESULTS_IN_A_PARTITION)
    ]
    parts = [
        write_partition(
            warehouse,
            partition_name(software_versions(), batch),
            {game.id: result_rows(game) for game in batch},
            {},
        )
        for batch in batches
    ]
    if set_aside:
        parts.append(
            write_partition(warehouse, partition_name(software_versions(), set_aside), {}, set_aside)
        )
    return parts


def _remove_replaced(packed: packing.Packed, broken: set[str]) -> None:
    for segment in packed.replaced:
        # If the store's copy has since been corrupted, this may be the last valid one.
        if any(entry.id in broken for entry in segment.entries):
            segment_files.quarantine(segment.directory, segment.file, "replaced")
        else:
            segment.directory.delete([segment.file])
