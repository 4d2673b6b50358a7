"""Builds the statistics warehouse, and runs SQL queries on it."""

import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from battlelog.app.data_folder import DataFolder, data_folder
from battlelog_schemas import limits

if TYPE_CHECKING:
    from battlelog_pipelines.build.run import BuildReport


def build(
    *,
    full: bool = False,
    workers: int = 1,
    scheduler: str | None = None,
    beam_options: Sequence[str] = (),
    progress: Callable[[int, int], None] | None = None,
    data: DataFolder = None,
) -> "BuildReport":
    """Bring the Parquet tables up to date with the stored games, or with `full` make them all again.

    Several `workers` are new processes, so call this under `if __name__ == "__main__":` in a script.
    `scheduler` is the address of a running Dask cluster. `progress` is told the games done and due.
    """
    from battlelog_pipelines.build import run
    from battlelog_pipelines.build.runners import Runner

    runner = Runner(workers, scheduler, tuple(beam_options))
    return run.build(data_folder(data), runner, full=full, progress=progress)


def upgrade(folder: Path) -> None:
    """Build the warehouse again if an earlier version of battlelog built it in an older format."""
    from battlelog_pipelines.warehouse import is_outdated

    if is_outdated(folder):
        build(data=folder)


def sql(
    query: str, *, limit: int = limits.SQL_ROWS, seconds: float = limits.SQL_SECONDS, data: DataFolder = None
) -> list[dict[str, object]]:
    """The rows of one read-only SELECT on the warehouse. It warns if there were more than `limit`."""
    from battlelog_pipelines.warehouse import select

    upgrade(folder := data_folder(data))
    answer = select(folder, query, rows=limit, seconds=seconds)
    if answer.truncated:
        warnings.warn(f"only the first {limit:,} rows were returned", stacklevel=2)
    return answer.rows()
