"""Turns the bytes of a user's file into text, within the size limits."""

import re
import tomllib
import unicodedata
from functools import lru_cache
from pathlib import PureWindowsPath

from battlelog_events.formats.text import plain
from battlelog_schemas import limits
from battlelog_schemas.errors import BadInput

# What spreadsheets and text editors save. A short file holds few accented letters, so each rare encoding
# that is added here makes the common ones likelier to be misread.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "mac-roman", "cp932", "cp949", "gb18030"),
)
_CODE_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)


def check_size(data: bytes, source: str) -> None:
    if len(data) > limits.FILE_BYTES:
        raise BadInput(f"is larger than the limit of {limits.FILE_BYTES // 2**20} MB", source)


def check_lines(count: int, source: str) -> None:
    if count > limits.LINES_IN_A_FILE:
        raise BadInput(f"has more than the limit of {limits.LINES_IN_A_FILE:,} lines", source)


@lru_cache(maxsize=1)
def _encoding(data: bytes) -> str | None:
    import chardet

    return chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=limits.UNPACKED_BYTES)["encoding"]


def encoding_notices(data: bytes, source: str) -> list[str]:
    """Shows how the accented words of a file in an old encoding were read, since that can only be a guess."""
    # Workbooks, zips and web archives all hold NUL, which text in an old encoding never does.
    encoding = None if b"\x00" in data else _encoding(data)
    if encoding is None or encoding.lower().startswith(("ascii", "utf")):
        return []
    words = re.split(r'[ \t\r\n,;|":]+', data.decode(encoding, "replace"))
    accented = list(dict.fromkeys(word for word in words if not word.isascii()))
    shown = ", ".join(f'"{word[:40]}"' for word in accented[:5])
    return [
        f"{PureWindowsPath(source).name} is not saved as UTF-8, so its encoding was guessed: {encoding}, "
        f"which gives {shown}. If that is wrong, save it as UTF-8 and bring it in again."
    ]


def decode(data: bytes, source: str) -> str:
    """Decodes a file in the encoding that chardet detects. Lines end in `\\n` and accents are composed.

    The code fence round text that was copied from a forum or a manual becomes blank lines.
    """
    encoding = _encoding(data)
    try:
        text = data.decode(encoding) if encoding else None
    except UnicodeDecodeError as error:
        raise BadInput(
            f"is not valid {encoding} at byte {error.start:,}. Save it as UTF-8.", source
        ) from error
    if text is None or "\x00" in text:
        raise BadInput("is not a text file", source)
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = _CODE_FENCE.sub("", text.replace("\ufeff", "").rstrip("\x1a"))
    return unicodedata.normalize("NFC", text)


def decode_toml(data: bytes, source: str) -> str:
    """As `decode`. If the TOML is not valid, a word processor's quotes and spaces are made plain."""
    text = decode(data, source)
    try:
        tomllib.loads(text)
    except (ValueError, RecursionError):
        return "\n".join(map(plain, text.split("\n")))
    return text
