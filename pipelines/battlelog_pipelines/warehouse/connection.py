"""A DuckDB connection that can read one build's files and nothing else."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Self

import duckdb
import pyarrow as pa

from battlelog_pipelines.warehouse import manifest
from battlelog_pipelines.warehouse.answers import AnswerFiles
from battlelog_pipelines.warehouse.manifest import Checksum
from battlelog_schemas.errors import BadInput
from battlelog_schemas.tables import SCHEMAS, TABLES

_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_community_extensions": False,
    "python_enable_replacements": False,
    "temp_directory": "",
    # The other cores are left to the games being played.
    "threads": max((os.cpu_count() or 1) // 2, 1),
}
_GLOB_AS_TEXT = str.maketrans({character: f"[{character}]" for character in "*?["})
_TABLE_READ = re.compile(r"\b(?:FROM|JOIN)\s+(\w+)")


def connect(memory_limit: str | None = None) -> duckdb.DuckDBPyConnection:
    """An empty database in memory, which never uses the network."""
    connection = duckdb.connect(config=_SETTINGS | ({"memory_limit": memory_limit} if memory_limit else {}))
    return connection.execute("SET enable_progress_bar = false")


def read_sql(files: Iterable[Path]) -> str:
    """Join .sql files in order, so that queries can share a `WITH` clause."""
    return "\n".join(file.read_text("utf-8") for file in files)


def run_sql(connection: duckdb.DuckDBPyConnection, sql: str, parameters: Mapping[str, object]) -> pa.Table:
    """Run one statement, binding each `$name` that it uses. Other parameters are ignored."""
    (statement,) = connection.extract_statements(sql)
    used = {name: parameters[name] for name in statement.named_parameters}
    return plain_numbers(connection.sql(statement, params=used).to_arrow_table())


class Warehouse:
    """A DuckDB view for each table, of the build that was current on opening. Not thread-safe.

    A table's files are checked against their checksums before it is first read. SQL run here can write to
    the warehouse's files, so give users' own queries to `select`.
    """

    def __init__(self, folder: Path, *, memory_limit: str | None = None, store_answers: bool = False) -> None:
        self._root = (folder / manifest.FOLDER).resolve()
        self._manifest = manifest.read(folder)
        self._memory_limit = memory_limit
        self._views: set[str] = set()
        self.version = self._manifest.version if self._manifest else ""
        self.built_at = self._manifest.built_at if self._manifest else None
        self.answers = AnswerFiles(self._root / "answers", writable=store_answers)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._views:
            self._database.close()

    @property
    def connection(self) -> duckdb.DuckDBPyConnection:
        """The connection, with a view of every documented table."""
        return self._with_views(TABLES)

    def query(self, *files: Path, **parameters: object) -> pa.Table:
        """Run .sql files as one query, on the tables that they name after FROM or JOIN."""
        sql = read_sql(files)
        connection = self._with_views(SCHEMAS.keys() & _TABLE_READ.findall(sql))
        try:
            return run_sql(connection, sql, parameters)
        except (duckdb.IOException, duckdb.InvalidInputException) as error:
            if ".parquet" not in str(error):
                raise
            raise _damaged(manifest.FOLDER) from error

    @cached_property
    def _database(self) -> duckdb.DuckDBPyConnection:
        database, root = connect(self._memory_limit), f"{self._root}/"
        database.execute("SET allowed_directories = ?", [[root, root.translate(_GLOB_AS_TEXT)]])
        return database.execute("SET enable_external_access = false; SET lock_configuration = true")

    def _with_views(self, tables: Iterable[str]) -> duckdb.DuckDBPyConnection:
        for table in set(tables) - self._views:
            if files := self._manifest.files(table) if self._manifest else {}:
                patterns = [str(self._checked(*file)).translate(_GLOB_AS_TEXT) for file in files.items()]
                self._database.read_parquet(patterns, hive_partitioning=False).create_view(table)
            else:
                self._database.from_arrow(SCHEMAS[table].empty_table()).create(table)
            self._views.add(table)
        return self._database

    def _checked(self, file: str, checksum: Checksum) -> Path:
        with suppress(OSError):
            if Checksum.of((self._root / file).read_bytes()) == checksum:
                return self._root / file
        raise _damaged(f"{manifest.FOLDER}/{file}")


class DamagedFile(BadInput):
    """A file that the next build will make again."""


def _damaged(name: str) -> DamagedFile:
    """The error for a damaged file. Spectators see it too, so it names no folder of the server."""
    return DamagedFile(
        "a file of the statistics is missing or damaged. Run `battlelog build` to mend it.", name
    )


def plain_numbers(table: pa.Table) -> pa.Table:
    """Cast decimal columns to integers or floats. DuckDB's 128-bit sums would reach Python as Decimal."""
    for index, field in enumerate(table.schema):
        if pa.types.is_decimal(field.type):
            with suppress(pa.ArrowInvalid):
                column = table.column(index).cast(pa.float64() if field.type.scale else pa.int64())
                table = table.set_column(index, field.name, column)
    return table
