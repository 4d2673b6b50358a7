"""Whole `battlelog build` processes against each other and against a plain process pool."""

import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from random import Random

from msgspec.structs import replace

from battlelog_events.store.sqlite import Store
from battlelog_pipelines.warehouse import Warehouse, manifest
from battlelog_projections.replay.steps import opening
from battlelog_schemas.envelope import FORMAT_VERSION, GameRecord, Record, encode
from battlelog_schemas.events import Ruled
from battlelog_schemas.tables import TABLES
from benchmarks.archive import FIRST_DAY, GAMES_AN_EVENT
from benchmarks.log_speed import Games
from benchmarks.measuring import Cost, Figure, check_equal, whole_process


def store_copies(games: Games, folder: Path, numbers: range, players: int = 1000) -> None:
    """Games are repeated under new ids, as bots would take far longer to play them than a build to read.

    They are stored as real, with players, dates and events, so that the build has the full model to fit.
    """
    logs = [(records[0], [encode(record) for record in records[1:]]) for records in games.values()]
    with Store(folder) as store, store.transaction():
        for number in numbers:
            first, rest = logs[number % len(logs)]
            names = (f"Player {player}" for player in Random(number).sample(range(players), 2))
            opened = replace(
                opening([first]),
                id=f"copy-{number}",
                origin="real",
                sides=tuple(replace(side, player=next(names)) for side in opening([first]).sides),
                event=f"Event {number // GAMES_AN_EVENT}",
                date=str(FIRST_DAY + timedelta(number // GAMES_AN_EVENT)),
            )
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


def _seconds(*costs: Cost) -> str:
    return ", ".join(f"{cost.seconds:.1f} s" for cost in costs)


@dataclass
class Builds:
    """Measurements that share one store of `size` games, and one full build of it on one worker."""

    games: Games
    scratch: Path
    size: int

    @cached_property
    def large(self) -> Path:
        store_copies(self.games, self.scratch / "large", range(self.size))
        return self.scratch / "large"

    @cached_property
    def full(self) -> tuple[Cost, dict[str, object]]:
        return _from_nothing(self.large, "battlelog", "build", "--data", self.large)

    def growth_figures(self) -> Iterator[Figure]:
        small = self.scratch / "small"
        store_copies(self.games, small, range(self.size // 10))
        tenth, one = _build(small), self.full[0]
        yield Figure(
            "10 times the games, time", one.seconds / tenth.seconds, "at most", 11, _seconds(one, tenth)
        )
        memory = f"{one.megabytes:.0f} MB, {tenth.megabytes:.0f} MB"
        yield Figure(
            "10 times the games, peak memory", one.megabytes / tenth.megabytes, "at most", 1.3, memory
        )

    def worker_figures(self) -> Iterator[Figure]:
        large, (one, by_one) = self.large, self.full
        pool, by_pool = _from_nothing(large, "benchmarks.plain_pool", large, 2)
        two, by_two = _from_nothing(large, "battlelog", "build", "--data", large, "--workers", 2)
        check_equal("the tables", by_one, by_two, by_pool)
        what = f"`build` of {self.size:,} games, 2 workers ÷"
        yield Figure(
            f"{what} a plain pool, time", two.seconds / pool.seconds, "at most", 1.3, _seconds(two, pool)
        )
        yield Figure(f"{what} 1, speed", one.seconds / two.seconds, "at least", 1.6, _seconds(two, one))

    def update_figures(self) -> Iterator[Figure]:
        full, more = self.full[0], max(self.size // 100, 1)
        store_copies(self.games, self.large, range(self.size, self.size + more))
        yield self._update("1% more games", full, 0.05)
        _void_one(self.large)
        yield self._update("one ruling", full, 0.1)
        with Warehouse(self.large) as warehouse:
            built = warehouse.connection.sql("SELECT count(*), count_if(void) FROM games").fetchall()
        check_equal("the games built", built, [(self.size + more, 1)])

    def _update(self, change: str, full: Cost, target: float) -> Figure:
        """Games can be queried once the manifest is replaced. Statistics are stored after that."""
        began = time.time()
        whole = _build(self.large)
        seconds = (self.large / manifest.FOLDER / manifest.FILE_NAME).stat().st_mtime - began
        basis = f"{seconds:.1f} s, {full.seconds:.1f} s; {whole.seconds:.1f} s with its statistics"
        what = f"`build` after {change}, until it can be queried ÷ a full one of {self.size:,}, time"
        return Figure(what, seconds / full.seconds, "at most", target, basis)
