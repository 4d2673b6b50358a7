"""Whole `battlelog build` processes against each other and against a plain process pool."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from battlelog_events.store.sqlite import Store
from battlelog_pipelines.warehouse import Warehouse
from battlelog_projections.replay.steps import opening
from battlelog_schemas.envelope import FORMAT_VERSION, GameRecord, Record, encode
from battlelog_schemas.events import Ruled
from battlelog_schemas.tables import TABLES
from benchmarks.log_speed import Games
from benchmarks.measuring import Cost, Figure, check_equal, whole_process


def store_copies(games: Games, folder: Path, numbers: range) -> None:
    """Games are repeated under new ids, as bots would take far longer to play them than a build to read."""
    logs = [(records[0], [encode(record) for record in records[1:]]) for records in games.values()]
    with Store(folder) as store, store.transaction():
        for number in numbers:
            first, rest = logs[number % len(logs)]
            opened = replace(opening([first]), id=f"copy-{number}")
            store.append(opened.id, [encode(replace(first, event=opened)), *rest], expected=0)


def contents(folder: Path) -> dict[str, object]:
    """Each table's row count and a digest of its rows that ignores their order."""
    with Warehouse(folder) as warehouse:
        return {
            table: warehouse.connection.sql(f"SELECT count(*), sum(hash(t)) FROM {table} t").fetchall()
            for table in TABLES
        }


def _build(folder: Path, *options: object) -> Cost:
    return whole_process("-m", "battlelog", "build", "--data", folder, *options)


def _from_nothing(folder: Path, *command: object) -> tuple[Cost, dict[str, object]]:
    for derived in ("segments", "warehouse"):
        shutil.rmtree(folder / derived, ignore_errors=True)
    return whole_process("-m", *command), contents(folder)


def _void_one(folder: Path) -> None:
    with Store(folder) as store:
        game = store.streams()[0]
        ruling: GameRecord = Record(FORMAT_VERSION, game.events + 1, Ruled("void", "a benchmark", "Referee"))
        store.append(game.id, [encode(ruling)], expected=game.events)


def build_figures(games: Games, scratch: Path, size: int) -> Iterator[Figure]:
    small, large = scratch / "small", scratch / "large"
    store_copies(games, small, range(size // 10))
    store_copies(games, large, range(size))
    _build(small)  # Warms the bytecode and the disk cache.

    tenth, _ = _from_nothing(small, "battlelog", "build", "--data", small)
    pool, by_pool = _from_nothing(large, "benchmarks.plain_pool", large, 2)
    two, by_two = _from_nothing(large, "battlelog", "build", "--data", large, "--workers", 2)
    one, by_one = _from_nothing(large, "battlelog", "build", "--data", large)
    check_equal("the tables", by_one, by_two, by_pool)

    def seconds(*costs: Cost) -> str:
        return ", ".join(f"{cost.seconds:.1f} s" for cost in costs)

    built = f"`build` of {size:,} games"
    yield Figure(
        f"{built}, 2 workers ÷ a plain pool, time",
        two.seconds / pool.seconds,
        "at most",
        1.3,
        seconds(two, pool),
    )
    yield Figure(
        f"{built}, 2 workers ÷ 1, speed", one.seconds / two.seconds, "at least", 1.6, seconds(two, one)
    )
    yield Figure("10 times the games, time", one.seconds / tenth.seconds, "at most", 11, seconds(one, tenth))
    memory = f"{one.megabytes:.0f} MB, {tenth.megabytes:.0f} MB"
    yield Figure("10 times the games, peak memory", one.megabytes / tenth.megabytes, "at most", 1.3, memory)

    store_copies(games, large, range(size, size + max(size // 100, 1)))
    more = _build(large)
    _void_one(large)
    ruled = _build(large)
    incremental = contents(large)
    _build(large, "--full", "--workers", 2)
    check_equal("the tables", incremental, contents(large))
    for what, cost in (("1% more games", more), ("one ruling", ruled)):
        yield Figure(
            f"`build` after {what} ÷ a full one, time",
            cost.seconds / one.seconds,
            "at most",
            0.1,
            seconds(cost, one),
        )
