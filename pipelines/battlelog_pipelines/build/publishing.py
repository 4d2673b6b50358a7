"""Publishing a build by replacing the manifest, and deleting the files that no reader still needs."""

import re
from datetime import timedelta

import msgspec

from battlelog_pipelines.build.filesystem import Directory, FileStat
from battlelog_pipelines.build.partitions import marker_file
from battlelog_pipelines.warehouse import manifest
from battlelog_pipelines.warehouse.manifest import Manifest, Partition

GRACE = timedelta(minutes=10)
# Only files that a build wrote are ever deleted, whatever else shares the folder.
_BUILD_FILE = re.compile(r"\w+/[0-9a-f]{24}\.(parquet|json)(\.\w+\.tmp)?|manifest\.json\.\w+\.tmp")


def current(directory: Directory, listing: dict[str, FileStat]) -> Manifest | None:
    if manifest.FILE_NAME not in listing:
        return None
    return manifest.decode(directory.read(manifest.FILE_NAME), directory.url(manifest.FILE_NAME))


def is_complete(partition: Partition, listing: dict[str, FileStat]) -> bool:
    """Whether all of a partition's files exist, with the recorded sizes."""
    files = {partition.file(table): size for table, size in partition.files.items()}
    return all(file in listing and listing[file].size == size for file, size in files.items())


def publish(directory: Directory, built: Manifest) -> None:
    """Replace the manifest, and delete the files that have been unused for longer than GRACE."""
    listing = directory.listing()
    before = current(directory, listing)
    used = {partition.file(table) for partition in built.parts for table in partition.files}
    used |= {marker_file(partition.name) for partition in built.parts}
    since = before.retired if before else {}
    unused = {
        file: since.get(file, built.built_at) for file in listing.keys() - used if _BUILD_FILE.fullmatch(file)
    }
    directory.write(manifest.FILE_NAME, msgspec.json.encode(msgspec.structs.replace(built, retired=unused)))
    directory.delete(file for file, retired in unused.items() if built.built_at - retired >= GRACE)


def mirror(source: Directory, target: Directory, built: Manifest, *, full: bool) -> None:
    """Copy a build to where DuckDB can read it without a network."""
    listing = target.listing()
    for partition in built.parts:
        if full or not is_complete(partition, listing):
            for file in map(partition.file, partition.files):
                target.write(file, source.read(file))
    publish(target, built)
