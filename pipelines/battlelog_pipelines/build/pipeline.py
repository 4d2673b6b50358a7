"""The build's Beam pipeline, from segments to Parquet. A game that fails a stage is set aside, as data."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

import msgspec
import pyarrow as pa

from battlelog_events.store import segments
from battlelog_events.store.segments import Entry
from battlelog_pipelines.build.partitions import (
    Task,
    check_software_versions,
    marker_file,
    rules_version,
    to_arrow,
    write_tables,
)
from battlelog_pipelines.build.result_matching import logged_result_keys
from battlelog_pipelines.build.rows import Rows, logged_rows
from battlelog_pipelines.build.stages import Stage, batch_type, count
from battlelog_pipelines.statistics.rollups import rollups
from battlelog_pipelines.warehouse.manifest import Partition, digest
from battlelog_schemas.errors import BadInput

T = TypeVar("T")
Log = tuple[Entry, bytes]
"""A game's entry in its segment, and its events joined by line feeds."""

_CONVERSION_ERRORS = (pa.ArrowException, OverflowError)


@dataclass(frozen=True)
class Games(Generic[T]):
    """One ruleset's games on their way to a partition, and the reason for each that was set aside."""

    found: dict[str, T]
    set_aside: dict[str, str]


@batch_type
@dataclass(frozen=True)
class LogBatch:
    task: Task
    by_rules: dict[str, Games[Log]]


@batch_type
@dataclass(frozen=True)
class RowBatch:
    task: Task
    by_rules: dict[str, Games[Rows]]


@batch_type
@dataclass(frozen=True)
class TableBatch:
    task: Task
    partitions: list[tuple[Partition, dict[str, pa.Table]]]


def stages() -> list[Stage]:
    return [ReadSegments(), VerifyChains(), AuditIntoRows(), ToArrow(), RollUp(), WriteParquet()]


class ReadSegments(Stage):
    """Reads a task's games from its segment, except those of rulesets whose partitions are kept."""

    @staticmethod
    def apply(task: Task) -> LogBatch:
        check_software_versions(task.software_versions)
        wanted, kept = set(task.games), {partition.rules for partition in task.kept}
        logs: defaultdict[str, dict[str, Log]] = defaultdict(dict)
        segment = segments.read(task.directory.read(task.file), task.directory.url(task.file))
        for entry, joined in segment.games():
            if entry.id in wanted and (rules := _rules_of(joined)) not in kept:
                logs[rules][entry.id] = entry, joined
        count("games read", sum(map(len, logs.values())))
        return LogBatch(task, {rules: Games(found, {}) for rules, found in logs.items()})


class VerifyChains(Stage):
    """Sets aside each game whose events do not match their hash chain."""

    @staticmethod
    def apply(batch: LogBatch) -> LogBatch:
        def verified(log: Log) -> Log:
            entry, joined = log
            entry.bodies(joined)
            return log

        return LogBatch(batch.task, _each_game(batch.by_rules, verified))


class AuditIntoRows(Stage):
    """Decodes, replays and audits each game, and gives its rows of every table."""

    @staticmethod
    def apply(batch: LogBatch) -> RowBatch:
        def rows(log: Log) -> Rows:
            entry, joined = log
            return logged_rows(entry, joined.split(b"\n"), batch.task.results.get(entry.id))

        return RowBatch(batch.task, _each_game(batch.by_rules, rows))


class ToArrow(Stage):
    """Makes each ruleset's rows into Arrow tables, setting aside a game with a value that does not fit."""

    @staticmethod
    def apply(batch: RowBatch) -> TableBatch:
        make = partial(_partition, batch.task)
        try:
            return TableBatch(batch.task, [make(*group) for group in batch.by_rules.items()])
        except _CONVERSION_ERRORS:
            fitting = _each_game(batch.by_rules, _fitting)
            return TableBatch(batch.task, [make(*group) for group in fitting.items()])


class RollUp(Stage):
    """Adds the sums that the statistics read in place of every attack and roll."""

    @staticmethod
    def apply(batch: TableBatch) -> TableBatch:
        summed = [(part, tables | rollups(tables)) for part, tables in batch.partitions]
        return TableBatch(batch.task, summed)


class WriteParquet(Stage):
    """Writes each partition's files, and last the task's marker file, whose name it gives."""

    @staticmethod
    def apply(batch: TableBatch) -> str:
        task = batch.task
        written = [write_tables(task.warehouse, part, tables) for part, tables in batch.partitions]
        task.warehouse.write(marker_file(task.name), msgspec.json.encode([*task.kept, *written]))
        count("games written", sum(part.games for part in written))
        return marker_file(task.name)


class _Rules(msgspec.Struct):
    rules: str


class _Opening(msgspec.Struct):
    event: _Rules


def _rules_of(joined: bytes) -> str:
    """The rules that a log's first event names, or "" if it cannot be read."""
    try:
        return msgspec.json.decode(joined.partition(b"\n")[0], type=_Opening).event.rules
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return ""


Before = TypeVar("Before")


def _each_game(by_rules: dict[str, Games[Before]], step: Callable[[Before], T]) -> dict[str, Games[T]]:
    """Apply a step to every game, and set aside those on which it fails."""
    after: dict[str, Games[T]] = {}
    for rules, games in by_rules.items():
        done = after[rules] = Games({}, dict(games.set_aside))
        for game, value in games.found.items():
            try:
                done.found[game] = step(value)
            except BadInput as error:
                done.set_aside[game] = str(error)
            except Exception as error:  # noqa: BLE001  (one game must not cost the rest their build)
                done.set_aside[game] = f"battlelog failed on this game: {error!r}"
        count("games set aside", len(games.found) - len(done.found))
    return after


def _fitting(rows: Rows) -> Rows:
    try:
        to_arrow([rows])
    except _CONVERSION_ERRORS as error:
        raise BadInput(f"it holds a value that the tables cannot: {error}") from error
    return rows


def _partition(task: Task, rules: str, games: Games[Rows]) -> tuple[Partition, dict[str, pa.Table]]:
    tables = to_arrow([*games.found.values(), {"set_aside": list(games.set_aside.items())}])
    keys = logged_result_keys(tables["games"], tables["sides"], task.results)
    version = rules_version(rules)
    name = digest(task.name, rules, version, games.set_aside)
    return Partition(name, len(games.found), {}, games.set_aside, keys, task.name, rules, version), tables
