"""Where a data folder's segments and warehouse live: beside the store, unless storage.toml says otherwise."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from battlelog_events.formats import decoding, files
from battlelog_pipelines.build.filesystem import Directory, LocalDirectory
from battlelog_pipelines.warehouse import manifest
from battlelog_schemas.errors import BadInput

FILE_NAME = "storage.toml"
_Location = Annotated[str, msgspec.Meta(min_length=1)]


class _Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    segments: _Location = "segments"
    warehouse: _Location = manifest.FOLDER
    merge: tuple[_Location, ...] = ()
    beam_options: tuple[str, ...] = ()


@dataclass(frozen=True)
class StorageConfig:
    """A build's directories. `merged` hold other clubs' segments, and `local` is what DuckDB reads."""

    segments: Directory
    merged: tuple[Directory, ...]
    warehouse: Directory
    local: LocalDirectory
    beam_options: tuple[str, ...]


def read_storage_config(folder: Path, beam_options: tuple[str, ...] = ()) -> StorageConfig:
    """Read a data folder's storage.toml, if it has one."""
    path = folder / FILE_NAME
    settings = _read(path) if path.exists() else _Settings()
    options = (*settings.beam_options, *beam_options)

    def directory(location: str) -> Directory:
        if "://" in location:
            return Directory(location.rstrip("/"), options)
        return LocalDirectory((folder / Path(location).expanduser()).resolve())

    merged = tuple(map(directory, settings.merge))
    for other in merged:
        if isinstance(other, LocalDirectory) and not other.root.is_dir():
            raise BadInput(f"there is no folder {other.root} to merge", str(path))
    local = LocalDirectory((folder / manifest.FOLDER).resolve())
    return StorageConfig(directory(settings.segments), merged, directory(settings.warehouse), local, options)


def _read(path: Path) -> _Settings:
    try:
        return msgspec.convert(tomllib.loads(decoding.decode(files.read_bytes(path), str(path))), _Settings)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, RecursionError) as error:
        raise BadInput(str(error), str(path)) from error
