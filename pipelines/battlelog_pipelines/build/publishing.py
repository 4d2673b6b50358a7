"""Publishing a build by replacing the manifest, and deleting the files that no reader still needs."""

import re
from datetime import timedelta

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq
from msgspec.structs import replace

from battlelog_pipelines.build.filesystem import Directory, FileStat, LocalDirectory
from battlelog_pipelines.build.partitions import PARQUET_OPTIONS, marker_file
from battlelog_pipelines.warehouse import manifest
from battlelog_pipelines.warehouse.manifest import Checksum, Manifest, Partition
from battlelog_schemas.errors import BadInput
from battlelog_schemas.tables import ROLLUPS, SCHEMAS

GRACE = timedelta(minutes=10)
_MERGED_TABLES = ("games", "sides", *ROLLUPS)
_FILES_IN_A_ROW_GROUP = 20
# Only files that a build wrote are ever deleted, whatever else shares the folder.
_BUILD_FILE = re.compile(r"\w+/[0-9a-f]{24}\.(parquet|json)(\.\w+\.tmp)?|manifest\.json\.\w+\.tmp")


def current(directory: Directory) -> Manifest | None:
    if manifest.FILE_NAME not in directory.listing():
        return None
    return manifest.decode(directory.read(manifest.FILE_NAME), directory.url(manifest.FILE_NAME))


def is_intact(partition: Partition, directory: Directory, listing: dict[str, FileStat]) -> bool:
    """Whether all of a partition's files are as written. Remote files are judged by their size alone."""
    for table, checksum in partition.files.items():
        file = partition.file(table)
        if file not in listing or listing[file].size != checksum.size:
            return False
        if isinstance(directory, LocalDirectory) and Checksum.of(directory.read(file)) != checksum:
            return False
    return True


def publish(warehouse: Directory, local: LocalDirectory, built: Manifest) -> None:
    """Make a build the current one. If it lives elsewhere, copy it to where DuckDB needs no network."""
    if warehouse != local:
        _replace_manifest(warehouse, built)
        _copy(warehouse, local, built)
    _replace_manifest(local, replace(built, merged=_merged(local, built)))


def _replace_manifest(directory: Directory, built: Manifest) -> None:
    """Replace the manifest, and delete the files that have been unused for longer than GRACE."""
    before = current(directory)
    used = {part.file(table) for part in (*built.parts, built.merged) if part for table in part.files}
    used |= {marker_file(part.task) for part in built.parts}
    since = before.retired if before else {}
    unused = {
        file: since.get(file, built.built_at)
        for file in directory.listing().keys() - used
        if _BUILD_FILE.fullmatch(file)
    }
    directory.write(manifest.FILE_NAME, msgspec.json.encode(replace(built, retired=unused)))
    directory.delete(file for file, retired in unused.items() if built.built_at - retired >= GRACE)


def _copy(source: Directory, target: LocalDirectory, built: Manifest) -> None:
    listing = target.listing()
    for partition in built.parts:
        if not is_intact(partition, target, listing):
            for table, checksum in partition.files.items():
                data = source.read(file := partition.file(table))
                if Checksum.of(data) != checksum:
                    raise BadInput("it is damaged. Run `battlelog build --full`.", source.url(file))
                target.write(file, data)


def _merged(directory: LocalDirectory, built: Manifest) -> Partition:
    """Join each table that every statistic reads into one file, as DuckDB pays for each file it opens."""
    merged = Partition(built.version, 0, {})
    for table in _MERGED_TABLES:
        files = list(built.files(table))
        if len(files) > 1:
            sink = pa.BufferOutputStream()
            with pq.ParquetWriter(sink, SCHEMAS[table], **PARQUET_OPTIONS) as writer:
                for start in range(0, len(files), _FILES_IN_A_ROW_GROUP):
                    group = map(directory.read, files[start : start + _FILES_IN_A_ROW_GROUP])
                    read = [pq.ParquetFile(pa.py_buffer(data)).read(use_threads=False) for data in group]
                    writer.write_table(pa.concat_tables(read))
            data = sink.getvalue().to_pybytes()
            directory.write(merged.file(table), data)
            merged.files[table] = Checksum.of(data)
    return merged
