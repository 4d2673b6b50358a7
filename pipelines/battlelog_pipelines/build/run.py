"""One build, from the store to a published manifest."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from filelock import FileLock

from battlelog_events.store.sqlite import Store, Stream
from battlelog_pipelines.build import archive, packing, publishing
from battlelog_pipelines.build.archive import Shelved
from battlelog_pipelines.build.filesystem import Shelf, Stamp, unshared
from battlelog_pipelines.build.partitions import (
    RECEIPTS,
    Task,
    build_part,
    edition,
    part_name,
    receipt_of,
    write_part,
)
from battlelog_pipelines.build.result_matching import without_logged
from battlelog_pipelines.build.rows import result_rows
from battlelog_pipelines.build.runners import Runner, meanwhile
from battlelog_pipelines.build.storage_config import Places, places_of
from battlelog_pipelines.warehouse.manifest import Manifest, Part, mark
from battlelog_projections.tournament.results import PlayedGame, played_games
from battlelog_projections.tournament.streams import records_of
from battlelog_schemas.errors import BadInput
from battlelog_schemas.tables import TABLES_VERSION

Progress = Callable[[int, int], None]
"""Told how many games have been replayed, and how many are to be. It may be called from another thread."""

_RESULTS_IN_A_PART = 20_000


class BuildReport(msgspec.Struct, frozen=True):
    """`games` are in the warehouse, and `replayed` is how many logs this build had to go through.

    `set_aside` gives a reason for each game left out, and `damaged` for each segment.
    """

    games: int
    replayed: int
    set_aside: dict[str, str]
    damaged: dict[str, str]


def build(
    folder: Path, runner: Runner, *, full: bool = False, progress: Progress | None = None
) -> BuildReport:
    """Bring the warehouse up to date. A second build of the same folder waits for the first."""
    places = places_of(folder, runner.options)
    runner = replace(runner, options=places.beam_options)
    with _alone(folder), Store(folder, create=False) as store:
        began = datetime.now(UTC)
        games, tournaments = store.streams("game"), store.streams("tournament")
        played, unreadable = _played(store, tournaments)
        listing = places.warehouse.listing()
        publishing.current(places.warehouse, listing)  # Refuses a newer format before anything is written.

        packed, others, damaged = _segments(store, games, places, full=full)
        tasks = _tasks(archive.choose(packed.own, others), played, places.warehouse)
        ready = {} if full else _ready(places.warehouse, listing, [task.name for task in tasks])
        due = [task for task in tasks if task.name not in ready]
        ready |= _run(runner, due, places.warehouse, progress)
        parts = [ready[task.name] for task in tasks]

        broken = {game for part in parts for game in part.set_aside}
        logged = {game for task in tasks for game in task.games} - broken
        unlogged = [game for game in played if game.game not in logged]
        unlogged = without_logged(unlogged, [meeting for part in parts for meeting in part.meetings])
        parts += _unlogged_parts(
            places.warehouse, unlogged, {**_diverging([*games, *tournaments]), **unreadable}
        )

        built = Manifest(TABLES_VERSION, began, tuple(parts), b"".join(map(mark, [*games, *tournaments])))
        publishing.publish(places.warehouse, built)
        if places.warehouse != places.local:
            publishing.mirror(places.warehouse, places.local, built, full=full)
        _retire(packed, broken)
    return BuildReport(
        games=sum(part.games for part in parts),
        replayed=sum(len(task.games) for task in due),
        set_aside={game: reason for part in parts for game, reason in part.set_aside.items()},
        damaged=damaged,
    )


@contextmanager
def _alone(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / "build.lock")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except OSError as error:
        raise BadInput(f"cannot be used as a data folder: {error.strerror}", str(folder)) from error
    try:
        yield
    finally:
        lock.release()


def _played(store: Store, tournaments: list[Stream]) -> tuple[list[PlayedGame], dict[str, str]]:
    """Every tournament's games, and the reason for each tournament that cannot be read."""
    played: list[PlayedGame] = []
    unreadable = {}
    for stream in tournaments:
        if stream.diverges_from is None:
            try:
                played += played_games(records_of(store.read(stream.id), "tournament"), store)
            except BadInput as error:
                unreadable[stream.id] = str(error)
    return played, unreadable


def _segments(
    store: Store, games: list[Stream], places: Places, *, full: bool
) -> tuple[packing.Packed, list[Shelved], dict[str, str]]:
    """Our own segments brought up to date, other clubs' segments, and the damaged ones."""
    survey = archive.Survey(places.local)
    if not full:
        survey.recall()
    merged = [segment for shelf in places.merged for segment in survey.scan(shelf, ours=False)]
    found = survey.scan(places.segments, ours=True)
    survey.remember([*found, *merged])
    originals = [game for game in games if game.diverges_from is None]
    packed = packing.pack(store, originals, places.segments, found, full=full)
    return packed, [*packed.foreign, *merged], survey.damaged


def _tasks(
    chosen: list[tuple[Shelved, tuple[str, ...]]], played: list[PlayedGame], warehouse: Shelf
) -> list[Task]:
    linked = {game.game: game for game in played if game.game}
    ours = edition()
    tasks = []
    for segment, games in chosen:
        theirs = {game: linked[game] for game in games if game in linked}
        name = part_name(ours, segment.name, games, theirs)
        tasks.append(Task(name, ours, segment.shelf, segment.file, games, theirs, warehouse))
    return sorted(tasks, key=lambda task: (-len(task.games), task.name))


def _ready(warehouse: Shelf, listing: dict[str, Stamp], names: list[str]) -> dict[str, Part]:
    """The parts that are already whole, whether published or left by a build that was killed."""
    before = publishing.current(warehouse, listing)
    parts = {part.name: part for part in before.parts} if before else {}
    for name in names:
        if name not in parts and receipt_of(name) in listing:
            with suppress(msgspec.DecodeError, UnicodeDecodeError):
                parts[name] = msgspec.json.decode(warehouse.read(receipt_of(name)), type=Part)
    return {
        name: parts[name] for name in names if name in parts and publishing.is_whole(parts[name], listing)
    }


def _run(runner: Runner, due: list[Task], warehouse: Shelf, progress: Progress | None) -> dict[str, Part]:
    if not due:
        return {}
    receipts = {receipt_of(task.name): len(task.games) for task in due}

    def arrived() -> set[str]:
        return receipts.keys() & warehouse.listing(RECEIPTS).keys()

    def report() -> None:
        if progress:
            progress(sum(receipts[file] for file in arrived()), sum(receipts.values()))

    warehouse.delete(arrived())
    report()
    with meanwhile(report):
        runner.run(build_part, due)
    report()
    if len(arrived()) < len(receipts):
        raise unshared(warehouse)
    return {task.name: msgspec.json.decode(warehouse.read(receipt_of(task.name)), type=Part) for task in due}


def _diverging(games: list[Stream]) -> dict[str, str]:
    return {
        game.id: f"it is a diverging copy of {game.diverges_from}, which is counted instead"
        for game in games
        if game.diverges_from is not None
    }


def _unlogged_parts(warehouse: Shelf, played: list[PlayedGame], set_aside: dict[str, str]) -> list[Part]:
    """Results need no replay, so they are written here and not by the workers."""
    batches = [
        played[start : start + _RESULTS_IN_A_PART] for start in range(0, len(played), _RESULTS_IN_A_PART)
    ]
    parts = [
        write_part(warehouse, part_name(edition(), batch), {game.id: result_rows(game) for game in batch}, {})
        for batch in batches
    ]
    if set_aside:
        parts.append(write_part(warehouse, part_name(edition(), set_aside), {}, set_aside))
    return parts


def _retire(packed: packing.Packed, broken: set[str]) -> None:
    for segment in packed.replaced:
        # If the store has been corrupted since, this may be the last sound copy of the game.
        if any(entry.id in broken for entry in segment.entries):
            archive.put_away(segment.shelf, segment.file, "replaced")
        else:
            segment.shelf.delete([segment.file])
