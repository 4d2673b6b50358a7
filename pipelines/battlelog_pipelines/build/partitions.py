"""A build's tasks, and writing the Parquet files of their partitions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq
from msgspec.structs import replace

from battlelog_pipelines.build.filesystem import Directory
from battlelog_pipelines.build.rows import Rows
from battlelog_pipelines.statistics.stakes import stakes
from battlelog_pipelines.warehouse.manifest import Checksum, Partition, digest
from battlelog_projections.rulesets import RULESETS, ruleset_named
from battlelog_projections.tournament.results import PlayedGame
from battlelog_schemas.errors import BadInput
from battlelog_schemas.tables import TABLES, TABLES_VERSION

MARKERS = "receipts"
PARQUET_OPTIONS = {"compression": "zstd", "store_schema": False, "write_page_checksum": True}


@dataclass(frozen=True)
class Task:
    """One segment to build, into a partition for each ruleset.

    `games` are the ids to take, and `results` their tournament results. `kept` partitions are up to date.
    """

    name: str
    software_versions: str
    directory: Directory
    file: str
    games: tuple[str, ...]
    results: dict[str, PlayedGame]
    warehouse: Directory
    kept: tuple[Partition, ...] = ()


def software_versions() -> str:
    """The versions of battlelog, the tables and the rulesets, on which every worker must agree."""
    rules = ", ".join(f"{name} {ruleset_named(name).version}" for name in sorted(RULESETS))
    return f"battlelog {version('battlelog')}, tables {TABLES_VERSION}, {rules}"


def check_software_versions(wanted: str) -> None:
    if wanted != software_versions():
        raise BadInput(f"a worker has {software_versions()}, but this command has {wanted}")


def rules_version(rules: str) -> str:
    """What a ruleset's rows depend on. Games of unknown rules are tried again after any upgrade."""
    try:
        ruleset = ruleset_named(rules)
    except BadInput:
        return software_versions()
    return f"{ruleset.version}, stakes {digest(stakes(ruleset.name))}"


def marker_file(task: str) -> str:
    """The file that lists a task's partitions, once all are complete."""
    return f"{MARKERS}/{task}.json"


def read_marker(warehouse: Directory, task: str) -> list[Partition]:
    return msgspec.json.decode(warehouse.read(marker_file(task)), type=list[Partition])


def to_arrow(games: Sequence[Rows]) -> dict[str, pa.Table]:
    return {
        name: pa.Table.from_struct_array(
            pa.array([row for game in games for row in game.get(name, ())], pa.struct(schema))
        )
        for name, schema in TABLES.items()
    }


def write_tables(warehouse: Directory, partition: Partition, tables: Mapping[str, pa.Table]) -> Partition:
    """Write the tables that have rows, and return the partition with its files."""
    files = {}
    for name, table in tables.items():
        if table.num_rows:
            sink = pa.BufferOutputStream()
            pq.write_table(table, sink, **PARQUET_OPTIONS)
            data = sink.getvalue().to_pybytes()
            warehouse.write(partition.file(name), data)
            files[name] = Checksum.of(data)
    return replace(partition, files=files)
