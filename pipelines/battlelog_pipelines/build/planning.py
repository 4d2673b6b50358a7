"""Planning a build: a task for each segment, less the work that earlier builds have done."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from functools import cache

import msgspec

from battlelog_pipelines.build.filesystem import Directory
from battlelog_pipelines.build.partitions import (
    Task,
    marker_file,
    read_marker,
    rules_version,
    software_versions,
)
from battlelog_pipelines.build.publishing import is_intact
from battlelog_pipelines.build.segment_files import SegmentFile
from battlelog_pipelines.warehouse.manifest import Manifest, Partition, digest
from battlelog_projections.tournament.results import PlayedGame
from battlelog_schemas.tables import TABLES_VERSION


def tasks(
    chosen: list[tuple[SegmentFile, tuple[str, ...]]], played: list[PlayedGame], warehouse: Directory
) -> list[Task]:
    """A task for each segment and the games chosen from it, the largest first."""
    linked, software = {game.game: game for game in played if game.game}, software_versions()
    found = []
    for segment, games in chosen:
        results = {game: linked[game] for game in games if game in linked}
        name = digest(TABLES_VERSION, segment.name, games, results)
        found.append(Task(name, software, segment.directory, segment.file, games, results, warehouse))
    return sorted(found, key=lambda task: (-len(task.games), task.name))


def still_to_do(
    tasks: list[Task], published: Manifest | None, warehouse: Directory
) -> tuple[list[Partition], list[Task]]:
    """The partitions to keep, from the last build or from one that was killed, and the tasks to run."""
    listing, version = warehouse.listing(), cache(rules_version)
    built: defaultdict[str, list[Partition]] = defaultdict(list)
    for partition in published.parts if published else ():
        built[partition.task].append(partition)

    def current(parts: list[Partition]) -> list[Partition]:
        return [p for p in parts if p.rules_version == version(p.rules) and is_intact(p, warehouse, listing)]

    kept, due = [], []
    for task in tasks:
        parts = current(built[task.name])
        if not _covers(parts, task) and marker_file(task.name) in listing:
            with suppress(msgspec.DecodeError, UnicodeDecodeError):
                parts = current(read_marker(warehouse, task.name))
        kept += parts
        if not _covers(parts, task):
            due.append(replace(task, kept=tuple(parts)))
    return kept, due


def _covers(parts: list[Partition], task: Task) -> bool:
    return sum(part.games + len(part.set_aside) for part in parts) == len(task.games)
