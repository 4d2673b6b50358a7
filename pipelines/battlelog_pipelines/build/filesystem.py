"""A folder of whole files, on this machine or on any Beam file system."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from battlelog_pipelines.build.runners import quietly
from battlelog_schemas.errors import BadInput

if TYPE_CHECKING:
    from apache_beam.io.filesystem import FileSystem


class Stamp(NamedTuple):
    size: int
    modified: float


@dataclass(frozen=True)
class LocalShelf:
    root: Path

    def url(self, name: str) -> str:
        return str(self.root / name)

    def listing(self, folder: str = "") -> dict[str, Stamp]:
        found = {}
        with _explained(self.url(folder)):
            for directory, _, files in os.walk(self.root / folder):
                for path in (Path(directory, file) for file in files):
                    with suppress(FileNotFoundError):
                        status = path.stat()
                        found[path.relative_to(self.root).as_posix()] = Stamp(status.st_size, status.st_mtime)
        return found

    def read(self, name: str) -> bytes:
        with _explained(self.url(name)):
            return (self.root / name).read_bytes()

    def write(self, name: str, data: bytes) -> None:
        """Readers see the old file or the new one, even after a power cut."""
        path = self.root / name
        draft = path.with_name(f"{path.name}.{secrets.token_hex(4)}.tmp")
        with _explained(str(path)):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                with draft.open("wb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)

    def delete(self, names: Iterable[str]) -> None:
        for name in names:
            # Windows refuses while a reader has the file open. The next build tries again.
            with suppress(OSError):
                (self.root / name).unlink()


@dataclass(frozen=True)
class BeamShelf:
    """`options` are Beam's flags. They travel with the shelf, as Dask workers are not given them."""

    root: str
    options: tuple[str, ...]

    def url(self, name: str) -> str:
        return f"{self.root}/{name}"

    def listing(self, folder: str = "") -> dict[str, Stamp]:
        with self._system(folder) as ruleset:
            (match,) = ruleset.match([self.url(f"{folder}**")])
        return {
            file.path.removeprefix(self.url("")): Stamp(file.size_in_bytes, file.last_updated_in_seconds)
            for file in match.metadata_list
        }

    def read(self, name: str) -> bytes:
        with self._system(name) as ruleset, ruleset.open(self.url(name)) as file:
            return bytes(file.read())

    def write(self, name: str, data: bytes) -> None:
        with self._system(name) as ruleset:
            # An object store shows a file only once it is whole; a system with folders needs a rename.
            draft = f"{name}.{secrets.token_hex(4)}.tmp" if ruleset.has_dirs() else name
            with ruleset.create(self.url(draft)) as file:
                file.write(data)
            if draft != name:
                if ruleset.exists(self.url(name)):
                    ruleset.delete([self.url(name)])
                ruleset.rename([self.url(draft)], [self.url(name)])

    def delete(self, names: Iterable[str]) -> None:
        if urls := [self.url(name) for name in names]:
            with self._system("") as ruleset:
                ruleset.delete(urls)

    @contextmanager
    def _system(self, name: str) -> Iterator["FileSystem"]:
        try:
            yield _file_system(self)
        except Exception as error:
            # Each file system's client raises errors of its own.
            raise BadInput(f"cannot be used: {error}", self.url(name)) from error


Shelf = LocalShelf | BeamShelf


def unshared(shelf: Shelf) -> BadInput:
    return BadInput("the workers' files did not arrive. Every worker must see this place.", shelf.url(""))


@cache
def _file_system(shelf: BeamShelf) -> "FileSystem":
    with quietly():
        from apache_beam.io.filesystems import FileSystems
        from apache_beam.options.pipeline_options import PipelineOptions

    return type(FileSystems.get_filesystem(shelf.root))(PipelineOptions(list(shelf.options)))


@contextmanager
def _explained(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"cannot be used: {error.strerror}", path) from error
