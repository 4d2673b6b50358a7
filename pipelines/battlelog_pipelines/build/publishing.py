"""Publishing a build by replacing the manifest, and clearing away the files that no reader can still need."""

import re
from datetime import timedelta

import msgspec

from battlelog_pipelines.build.filesystem import Shelf, Stamp
from battlelog_pipelines.build.partitions import receipt_of
from battlelog_pipelines.warehouse import manifest
from battlelog_pipelines.warehouse.manifest import Manifest, Part

GRACE = timedelta(minutes=10)
# Only files that a build wrote are ever deleted, whatever else shares the folder.
_OURS = re.compile(r"\w+/[0-9a-f]{24}\.(parquet|json)(\.\w+\.tmp)?|manifest\.json\.\w+\.tmp")


def current(shelf: Shelf, listing: dict[str, Stamp]) -> Manifest | None:
    if manifest.FILE_NAME not in listing:
        return None
    return manifest.decode(shelf.read(manifest.FILE_NAME), shelf.url(manifest.FILE_NAME))


def is_whole(part: Part, listing: dict[str, Stamp]) -> bool:
    stamps = [listing.get(part.file(table)) for table in part.files]
    return [stamp and stamp.size for stamp in stamps] == list(part.files.values())


def publish(shelf: Shelf, built: Manifest) -> None:
    listing = shelf.listing()
    before = current(shelf, listing)
    used = {part.file(table) for part in built.parts for table in part.files}
    used |= {receipt_of(part.name) for part in built.parts}
    since = before.retired if before else {}
    unused = {
        file: since.get(file, built.built_at) for file in listing.keys() - used if _OURS.fullmatch(file)
    }
    shelf.write(manifest.FILE_NAME, msgspec.json.encode(msgspec.structs.replace(built, retired=unused)))
    shelf.delete(file for file, retired in unused.items() if built.built_at - retired >= GRACE)


def mirror(source: Shelf, target: Shelf, built: Manifest, *, full: bool) -> None:
    """Copy a build to where DuckDB can read it without a network."""
    listing = target.listing()
    for part in built.parts:
        if full or not is_whole(part, listing):
            for file in map(part.file, part.files):
                target.write(file, source.read(file))
    publish(target, built)
