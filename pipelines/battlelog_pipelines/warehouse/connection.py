"""A DuckDB connection that can read one build's files and nothing else."""

from contextlib import suppress
from pathlib import Path
from typing import Self

import duckdb
import pyarrow as pa

from battlelog_pipelines.warehouse import manifest
from battlelog_schemas.errors import BadInput
from battlelog_schemas.tables import TABLES

_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_community_extensions": False,
    "python_enable_replacements": False,
    "temp_directory": "",
}
_GLOB_AS_TEXT = str.maketrans({character: f"[{character}]" for character in "*?["})


class Warehouse:
    """A DuckDB view for each table, of the build that was current on opening. Not thread-safe.

    SQL run here can write to the warehouse's files, so give users' own queries to `select`.
    """

    def __init__(self, folder: Path, *, memory_limit: str | None = None) -> None:
        self._root = (folder / manifest.FOLDER).resolve()
        current = manifest.read(folder)
        self.version = current.version if current else ""
        self.built_at = current.built_at if current else None
        limit = {"memory_limit": memory_limit} if memory_limit else {}
        self.connection = duckdb.connect(config={**_SETTINGS, **limit})
        try:
            self._create_views(current.parts if current else ())
        except duckdb.Error as error:
            self.close()
            raise self._damaged(error) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.connection.close()

    def query(self, *files: Path, **parameters: object) -> pa.Table:
        """Run .sql files, joined in order, binding each `$name` that they use.

        Several files let queries share a `WITH` clause. Parameters that they do not use are ignored.
        """
        (statement,) = self.connection.extract_statements(
            "\n".join(file.read_text("utf-8") for file in files)
        )
        used = {name: parameters[name] for name in statement.named_parameters}
        try:
            return plain_numbers(self.connection.sql(statement, params=used).to_arrow_table())
        except (duckdb.IOException, duckdb.InvalidInputException) as error:
            if ".parquet" not in str(error):
                raise
            raise self._damaged(error) from error

    def _create_views(self, parts: tuple[manifest.Partition, ...]) -> None:
        for table, schema in TABLES.items():
            files = [str(self._root / part.file(table)) for part in parts if table in part.files]
            if files:
                patterns = [file.translate(_GLOB_AS_TEXT) for file in files]
                self.connection.read_parquet(patterns, hive_partitioning=False).create_view(table)
            else:
                self.connection.from_arrow(schema.empty_table()).create(table)
        root = f"{self._root}/"
        self.connection.execute("SET allowed_directories = ?", [[root, root.translate(_GLOB_AS_TEXT)]])
        self.connection.execute("SET enable_progress_bar = false")
        self.connection.execute("SET enable_external_access = false")
        self.connection.execute("SET lock_configuration = true")

    def _damaged(self, error: duckdb.Error) -> BadInput:
        cause = str(error).splitlines()[0]
        advice = "Run `battlelog build --full`."
        return BadInput(f"a file is missing or damaged ({cause}). {advice}", str(self._root))


def plain_numbers(table: pa.Table) -> pa.Table:
    """Cast decimal columns to integers or floats. DuckDB's 128-bit sums would reach Python as Decimal."""
    for index, field in enumerate(table.schema):
        if pa.types.is_decimal(field.type):
            with suppress(pa.ArrowInvalid):
                column = table.column(index).cast(pa.float64() if field.type.scale else pa.int64())
                table = table.set_column(index, field.name, column)
    return table
