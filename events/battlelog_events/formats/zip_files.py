"""Unpacks zip files (workbooks, zipped rosters) without trusting the sizes that they claim."""

import io
import lzma
import zipfile
import zlib

from battlelog_schemas import limits
from battlelog_schemas.errors import BadInput

_MEMBERS = 2_000
# RuntimeError is how zipfile reports a password.
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def unpack(data: bytes, source: str) -> dict[str, bytes]:
    """Returns the content of each file in a zip, by name."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _members(archive, source)
    except _DAMAGE as error:
        raise BadInput("is a damaged or password-protected zip file. Export it again.", source) from error


def _members(archive: zipfile.ZipFile, source: str) -> dict[str, bytes]:
    if len(archive.infolist()) > _MEMBERS:
        raise BadInput(f"holds more than the limit of {_MEMBERS:,} files", source)
    files, room = {}, limits.UNPACKED_BYTES
    for member in archive.infolist():
        # Only these two methods stop inflating when asked to, and no exporter uses another.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BadInput("is zipped by an unusual method. Unzip it first.", source)
        with archive.open(member) as file:
            files[member.filename] = content = file.read(room + 1)
        room -= len(content)
        if room < 0:
            raise BadInput(f"unpacks to more than the limit of {limits.UNPACKED_BYTES // 2**20} MB", source)
    return files
