"""Sums a partition's attacks, kit and rolls by game, so that statistics need not read each one."""

from collections.abc import Mapping

import pyarrow as pa

from battlelog_pipelines.statistics.selection import sql_files
from battlelog_pipelines.statistics.stakes import stakes
from battlelog_pipelines.warehouse.connection import connect, read_sql, run_sql
from battlelog_schemas.tables import ROLLUPS

_QUERIES = {"item_totals": ("item_totals",), "side_luck": ("lucky", "side_luck")}


def rollups(tables: Mapping[str, pa.Table]) -> dict[str, pa.Table]:
    """The rollups of some games' tables."""
    parameters = {"game": None, "stakes": stakes(*sorted(tables["games"]["rules"].unique().to_pylist()))}
    with connect() as connection:
        # One thread adds up in one order, so a task that is run twice writes the same bytes.
        connection.execute("SET threads = 1")
        for name, table in tables.items():
            connection.register(name, table)
        return {
            name: run_sql(connection, read_sql(sql_files(*_QUERIES[name])), parameters)
            .select(schema.names)
            .cast(schema)
            for name, schema in ROLLUPS.items()
        }
