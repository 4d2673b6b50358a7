"""Tables as CSV and Parquet downloads."""

from collections.abc import Sequence

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from battlelog_events.formats import csv_export


def table_of(rows: Sequence[msgspec.Struct], *, simulated: bool) -> pa.Table:
    """Make a table of the rows, with an `origin` column so that the file says whether it is simulated."""
    origin = "simulated" if simulated else "real"
    return pa.Table.from_pylist([{**_flat(row), "origin": origin} for row in rows])


def _flat(row: msgspec.Struct) -> dict[str, object]:
    return {
        name: msgspec.json.encode(value).decode() if isinstance(value, dict) else value
        for name, value in msgspec.structs.asdict(row).items()
    }


def as_csv(table: pa.Table) -> bytes:
    columns = ([_cell(value) for value in _values(column)] for column in table.columns)
    return csv_export.write(table.column_names, zip(*columns, strict=True))


def _cell(value: object) -> object:
    return ", ".join(map(str, value)) if isinstance(value, list) else value


def as_parquet(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink)
    return bytes(sink.getvalue())


def showable(table: pa.Table) -> pa.Table:
    """Convert to text each column that is not a number, a boolean or text, such as a map or an interval."""
    plain = (pa.types.is_integer, pa.types.is_floating, pa.types.is_string, pa.types.is_boolean)
    for index, column in enumerate(table.columns):
        if not any(test(column.type) for test in plain):
            cells = [None if value is None else str(_cell(value)) for value in _values(column)]
            table = table.set_column(index, table.column_names[index], pa.array(cells, pa.string()))
    return table


def _values(column: pa.ChunkedArray) -> list[object]:
    try:
        return list(column.to_pylist())
    except (OverflowError, ValueError):  # DuckDB's dates run far beyond Python's.
        return ["out of range"] * len(column)
