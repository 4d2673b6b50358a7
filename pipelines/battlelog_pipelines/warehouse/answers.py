"""Answers that a build worked out ahead of time, kept beside the warehouse. Any of them may be missing."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import zstandard

from battlelog_pipelines.warehouse.manifest import digest


class AnswerFiles:
    """A folder of values by key. Only a build's is `writable`."""

    def __init__(self, folder: Path, *, writable: bool) -> None:
        self._folder = folder
        self._writable = writable
        self._used: set[Path] = set()

    def get(self, key: object, shape: Any) -> Any:
        """The value stored under a key, or None. A damaged or half-written file fails its checksum."""
        with suppress(OSError, zstandard.ZstdError, msgspec.DecodeError):
            with self._file(key).open("rb") as file:
                unpacker = zstandard.ZstdDecompressor().decompressobj()
                data = unpacker.decompress(file.read())
            return msgspec.msgpack.decode(data, type=shape) if unpacker.eof else None
        return None

    def put(self, key: object, value: object) -> None:
        if self._writable:
            self._folder.mkdir(exist_ok=True)
            packer = zstandard.ZstdCompressor(write_checksum=True)
            self._file(key).write_bytes(packer.compress(msgspec.msgpack.encode(value)))

    def keep(self, key: object) -> None:
        """Spare a value from `delete_unused` without reading it."""
        self._file(key)

    def delete_unused(self) -> None:
        for file in set(self._folder.glob("*.answer")) - self._used:
            with suppress(OSError):
                file.unlink()

    def _file(self, key: object) -> Path:
        file = self._folder / f"{digest(key)}.answer"
        self._used.add(file)
        return file
