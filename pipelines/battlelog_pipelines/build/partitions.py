"""A worker's job: verify and audit one segment's games, and write their rows as a partition."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from importlib.metadata import version

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from battlelog_events.store import segments
from battlelog_pipelines.build.filesystem import Directory
from battlelog_pipelines.build.result_matching import logged_result_keys
from battlelog_pipelines.build.rows import Rows, logged_rows
from battlelog_pipelines.warehouse.manifest import Partition
from battlelog_projections.rulesets import RULESETS, ruleset_named
from battlelog_projections.tournament.results import PlayedGame
from battlelog_schemas.errors import BadInput
from battlelog_schemas.tables import TABLES, TABLES_VERSION

MARKERS = "receipts"
_CONVERSION_ERRORS = (pa.ArrowException, OverflowError)


@dataclass(frozen=True)
class Task:
    """One partition to build. `games` are the ids to take, and `results` their tournament results."""

    name: str
    software_versions: str
    directory: Directory
    file: str
    games: tuple[str, ...]
    results: dict[str, PlayedGame]
    warehouse: Directory


def software_versions() -> str:
    """The versions of battlelog, the tables and the rulesets. A change in any of them changes the rows."""
    rules = ", ".join(f"{name} {ruleset_named(name).version}" for name in sorted(RULESETS))
    return f"battlelog {version('battlelog')}, tables {TABLES_VERSION}, {rules}"


def check_software_versions(wanted: str) -> None:
    if wanted != software_versions():
        raise BadInput(f"a worker has {software_versions()}, but this command has {wanted}")


def partition_name(*inputs: object) -> str:
    """Name a partition by a hash of its inputs, so that it is built once and a repeated task is harmless."""
    return sha256(msgspec.json.encode(inputs, order="deterministic")).hexdigest()[:24]


def marker_file(name: str) -> str:
    """The file whose presence says that a partition is complete."""
    return f"{MARKERS}/{name}.json"


def build_partition(task: Task) -> None:
    check_software_versions(task.software_versions)
    wanted = set(task.games)
    rows: dict[str, Rows] = {}
    set_aside: dict[str, str] = {}
    for entry, joined in segments.read(task.directory.read(task.file), task.directory.url(task.file)).games():
        if entry.id not in wanted:
            continue
        try:
            rows[entry.id] = logged_rows(entry, entry.bodies(joined), task.results.get(entry.id))
        except BadInput as error:
            set_aside[entry.id] = str(error)
        except Exception as error:  # noqa: BLE001  (one game must not cost the rest their build)
            set_aside[entry.id] = f"battlelog failed on this game: {error!r}"
    write_partition(task.warehouse, task.name, rows, set_aside, task.results)


def write_partition(
    warehouse: Directory,
    name: str,
    rows: dict[str, Rows],
    set_aside: dict[str, str],
    linked: Iterable[str] = (),
) -> Partition:
    """Write a partition's Parquet files, and last its marker file."""
    try:
        tables = _tables(list(rows.values()))
    except _CONVERSION_ERRORS:
        set_aside = {**set_aside, **dict(_unconvertible(rows))}
        rows = {game: its_rows for game, its_rows in rows.items() if game not in set_aside}
        tables = _tables(list(rows.values()))
    tables["set_aside"] = _table("set_aside", list(set_aside.items()))

    partition = Partition(
        name, len(rows), {}, set_aside, logged_result_keys(tables["games"], tables["sides"], linked)
    )
    for table_name, table in tables.items():
        if table.num_rows:
            partition.files[table_name] = write_table(warehouse, partition.file(table_name), table)
    warehouse.write(marker_file(name), msgspec.json.encode(partition))
    return partition


def write_table(warehouse: Directory, file: str, table: pa.Table) -> int:
    """Write a table as Parquet and return the file's size."""
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd", store_schema=False)
    data = sink.getvalue().to_pybytes()
    warehouse.write(file, data)
    return len(data)


def _unconvertible(rows: dict[str, Rows]) -> Iterable[tuple[str, str]]:
    """Yield each game whose rows Arrow cannot hold, with the reason."""
    for game, its_rows in rows.items():
        try:
            _tables([its_rows])
        except _CONVERSION_ERRORS as error:
            yield game, f"it holds a value that the tables cannot: {error}"


def _tables(games: list[Rows]) -> dict[str, pa.Table]:
    return {name: _table(name, [row for game in games for row in game.get(name, ())]) for name in TABLES}


def _table(name: str, rows: Sequence[object]) -> pa.Table:
    return pa.Table.from_struct_array(pa.array(rows, pa.struct(TABLES[name])))
