"""Directories of files that are read and written whole, on a disk or in an object store, via pyarrow.fs."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
from pyarrow import fs

from battlelog_pipelines.build.runners import s3_settings
from battlelog_schemas.errors import BadInput

_OBJECT_STORES = ("s3://", "gs://", "abfs://", "abfss://")


class FileStat(NamedTuple):
    size: int
    modified: float


@dataclass(frozen=True)
class Directory:
    """A directory at a URL. It carries Beam's `options`, because Dask workers are not given them."""

    root: Path | str
    options: tuple[str, ...] = ()

    def url(self, name: str) -> str:
        return f"{self.root}/{name}"

    def listing(self, folder: str = "") -> dict[str, FileStat]:
        """Every file under `folder`, by its path from the root."""
        with self._locate(folder) as (system, path):
            files = system.get_file_info(fs.FileSelector(path, allow_not_found=True, recursive=True))
        return {
            f"{folder}{file.path.removeprefix(path)}".lstrip("/"): FileStat(file.size, file.mtime_ns / 1e9)
            for file in files
            if file.is_file
        }

    def read(self, name: str) -> bytes:
        with self._locate(name) as (system, path), system.open_input_file(path) as file:
            return bytes(file.read())

    def write(self, name: str, data: bytes) -> None:
        """Write a file. An object store shows it only once it is whole."""
        with self._locate(name) as (system, path), system.open_output_stream(path, compression=None) as file:
            file.write(data)

    def delete(self, names: Iterable[str]) -> None:
        for name in names:
            with self._locate(name) as (system, path), suppress(FileNotFoundError):
                system.delete_file(path)

    @contextmanager
    def _locate(self, name: str) -> Iterator[tuple[fs.FileSystem, str]]:
        """Yield the file system and the path of `name` in it, and report its errors as BadInput."""
        try:
            system, root = _file_system(self.root, self.options)
            yield system, f"{root}/{name}".rstrip("/")
        except (OSError, pa.ArrowException) as error:
            raise BadInput(f"cannot be used: {error}", self.url(name)) from error


class LocalDirectory(Directory):
    """A directory on this machine."""

    root: Path

    def url(self, name: str) -> str:
        return str(self.root / name)

    def write(self, name: str, data: bytes) -> None:
        """Write atomically: readers see the old file or the new one, even after a power cut."""
        draft = f"{name}.{secrets.token_hex(4)}.tmp"
        with self._locate(name) as (system, path):
            system.create_dir(path.rpartition("/")[0])
            try:
                super().write(draft, data)
                with (self.root / draft).open("r+b") as file:
                    os.fsync(file.fileno())
                system.move(self.url(draft), path)
            finally:
                self.delete([draft])

    def delete(self, names: Iterable[str]) -> None:
        for name in names:
            # Windows refuses while a reader has the file open. The next build tries again.
            with suppress(BadInput):
                super().delete([name])


def not_shared_error(directory: Directory) -> BadInput:
    """The error for workers that wrote to a directory which this machine does not share."""
    return BadInput("the workers' files did not arrive. Every worker must see this place.", directory.url(""))


@cache
def _file_system(root: Path | str, options: tuple[str, ...]) -> tuple[fs.FileSystem, str]:
    if isinstance(root, Path):
        return fs.LocalFileSystem(), root.absolute().as_posix()
    if root.startswith("s3://") and (settings := s3_settings(options)):
        return fs.S3FileSystem(**settings), root.removeprefix("s3://")
    if not root.startswith(_OBJECT_STORES):
        raise BadInput(f"cannot be used: a URL must begin with one of {', '.join(_OBJECT_STORES)}", root)
    system, path = fs.FileSystem.from_uri(root)
    return system, path
