"""Reading the warehouse: DuckDB views over the Parquet files of the last finished build.

with Warehouse(folder) as warehouse:
    table = warehouse.query(Path(__file__).with_name("gangs.sql"), rules="necromunda")
"""

from battlelog_pipelines.warehouse.connection import DamagedFile, Warehouse
from battlelog_pipelines.warehouse.manifest import Freshness, freshness, is_outdated, version
from battlelog_pipelines.warehouse.sql_sandbox import Answer, select

__all__ = ["Answer", "DamagedFile", "Freshness", "Warehouse", "freshness", "is_outdated", "select", "version"]
