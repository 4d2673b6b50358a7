"""Reading users' files however they were saved."""

import codecs
import unicodedata
from pathlib import Path

from battlelog_schemas import limits
from battlelog_schemas.catalogue import ClubFile
from battlelog_schemas.errors import BadInput

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise BadInput(f"cannot be read: {cause}", str(path)) from error
    check_size(data, str(path))
    return data


def read_club_file(folder: Path | None) -> ClubFile | None:
    """Reads the `catalogue.toml` in a data folder, if there is one."""
    if folder is None or not (path := folder / "catalogue.toml").exists():
        return None
    return ClubFile(decode(read_bytes(path), str(path)), str(path))


def check_size(data: bytes, source: str) -> None:
    if len(data) > limits.FILE_BYTES:
        raise BadInput(f"is larger than the limit of {limits.FILE_BYTES // 2**20} MB", source)


def decode(data: bytes, source: str) -> str:
    """Text with `\\n` line ends, from UTF-8, UTF-16, UTF-32 or a Windows code page."""
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        text = _legacy_text(data, source)
    if "\x00" in text:
        raise BadInput("is not a text file", source)
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text.replace("\ufeff", "").rstrip("\x1a"))


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:200]
    if head.count(0) > len(head) // 3:
        return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    return "utf-8"


def _legacy_text(data: bytes, source: str) -> str:
    # Short Western files defeat detection, so the commonest code page comes first.
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        guess = from_bytes(data).best()
    if guess is None:
        raise BadInput("is not a text file, or its encoding is unknown. Save it as UTF-8.", source)
    return str(guess)
