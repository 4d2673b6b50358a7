"""Turns the bytes of a user's file into text, within the size limits."""

import unicodedata

from battlelog_schemas import limits
from battlelog_schemas.errors import BadInput

# What spreadsheets and text editors save. A short file holds few accented letters, so each rare encoding
# that is added here makes the common ones likelier to be misread.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "mac-roman", "cp932", "cp949", "gb18030"),
)


def check_size(data: bytes, source: str) -> None:
    if len(data) > limits.FILE_BYTES:
        raise BadInput(f"is larger than the limit of {limits.FILE_BYTES // 2**20} MB", source)


def check_lines(count: int, source: str) -> None:
    if count > limits.LINES_IN_A_FILE:
        raise BadInput(f"has more than the limit of {limits.LINES_IN_A_FILE:,} lines", source)


def decode(data: bytes, source: str) -> str:
    """Decodes a file in the encoding that chardet detects. Lines end in `\\n` and accents are composed."""
    import chardet

    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=limits.UNPACKED_BYTES)["encoding"]
    try:
        text = data.decode(encoding) if encoding else None
    except UnicodeDecodeError as error:
        raise BadInput(
            f"is not valid {encoding} at byte {error.start:,}. Save it as UTF-8.", source
        ) from error
    if text is None or "\x00" in text:
        raise BadInput("is not a text file", source)
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text.replace("\ufeff", "").rstrip("\x1a"))
