"""The SQL sandbox's child process, which reads a request on stdin and writes an Arrow stream to stdout."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import duckdb
import msgspec
import psutil
import pyarrow as pa

from battlelog_events.formats.text import unique_names
from battlelog_pipelines.warehouse.connection import DamagedFile, Warehouse, plain_numbers
from battlelog_pipelines.warehouse.sql_sandbox import DAMAGED, REFUSED, Request, too_much_memory
from battlelog_schemas.errors import BadInput
from battlelog_schemas.tables import TABLES

ANSWER_MEGABYTES = 64
_BATCH_ROWS = 2048
_ONLY_SELECT = "the warehouse is read-only: give exactly one SELECT"
_READING_NODES = {"SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "CTE_NODE"}
# The others read files, change settings or run SQL given as text.
_TABLE_FUNCTIONS = {
    *("range", "generate_series", "unnest", "json_each", "json_tree", "histogram", "histogram_values"),
    *("duckdb_columns", "duckdb_views", "duckdb_tables", "duckdb_functions", "pragma_table_info"),
}


def check(connection: duckdb.DuckDBPyConnection, query: str) -> None:
    """Refuse all but one SELECT that only reads. DuckDB calls `WITH x AS (COPY ...) SELECT` a SELECT too."""
    (serialized,) = connection.execute("SELECT json_serialize_sql(?)", [query]).fetchall()[0]
    tree = json.loads(serialized)
    if tree["error"] and tree["error_type"] == "parser":
        raise BadInput(f"the query cannot be read: {tree['error_message']}")
    if tree["error"] or len(tree["statements"]) != 1:
        raise BadInput(_ONLY_SELECT)
    for node in _nodes(tree):
        kind, function = node.get("type"), node.get("function")
        if isinstance(kind, str) and kind.endswith("_NODE") and kind not in _READING_NODES:
            raise BadInput(_ONLY_SELECT)
        if kind == "TABLE_FUNCTION" and isinstance(function, dict):
            name = str(function.get("function_name"))
            if name.lower() not in _TABLE_FUNCTIONS:
                raise BadInput(_with_table_list(f"{name}() is not available"))


def _nodes(tree: object) -> Iterator[dict[str, object]]:
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, dict):
            yield node
            waiting.extend(node.values())
        elif isinstance(node, list):
            waiting.extend(node)


def _with_table_list(cause: str) -> str:
    return f"{cause}. A query can read these tables: {', '.join(TABLES)}."


def _first_rows(result: duckdb.DuckDBPyRelation, rows: int) -> pa.Table:
    reader = result.to_arrow_reader(min(rows, _BATCH_ROWS))
    batches = []
    for batch in reader:
        batches.append(batch.slice(0, rows))
        if (rows := rows - batch.num_rows) <= 0:
            break
    return pa.Table.from_batches(batches, reader.schema)


def answer(request: Request) -> pa.Table:
    try:
        with Warehouse(Path(request.folder), memory_limit=f"{request.megabytes * 3 // 4}MiB") as warehouse:
            check(warehouse.connection, request.query)
            table = _first_rows(warehouse.connection.sql(request.query), request.rows)
    except duckdb.OutOfMemoryException as error:
        raise BadInput(too_much_memory(request)) from error
    except duckdb.PermissionException as error:
        raise BadInput(_with_table_list("other files are closed to SQL")) from error
    except (duckdb.Error, pa.ArrowException, OSError) as error:
        raise BadInput(str(error).partition("\n\nLINE")[0]) from error
    except RecursionError as error:
        raise BadInput("the query is nested too deeply") from error
    if table.nbytes > ANSWER_MEGABYTES * 2**20:
        raise BadInput(f"the answer is larger than the limit of {ANSWER_MEGABYTES} MB")
    return plain_numbers(table.rename_columns(unique_names(table.column_names)))


def main() -> None:
    # The same computer may be recording games, which come first. At the very lowest priority a busy
    # computer would leave a query no time at all. DuckDB's threads inherit this.
    psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS if sys.platform == "win32" else 10)
    try:
        table = answer(msgspec.json.decode(sys.stdin.buffer.read(), type=Request))
    except BadInput as error:
        sys.stdout.buffer.write(str(error).encode(errors="replace"))
        sys.exit(DAMAGED if isinstance(error, DamagedFile) else REFUSED)
    with pa.ipc.new_stream(sys.stdout.buffer, table.schema) as stream:
        stream.write_table(table)


if __name__ == "__main__":
    main()
