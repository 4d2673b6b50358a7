"""CSV for spreadsheets, in which users' text stays text and is never run as a formula."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Sequence

_GUARD = "'"


def _is_risky(text: str) -> bool:
    start = unicodedata.normalize("NFKC", text.lstrip(_GUARD)[:1] or " ")
    return start in "\t\r\n" or unicodedata.normalize("NFKC", text).lstrip("' ").startswith(tuple("=+-@"))


def guard(value: object) -> object:
    """Text that a spreadsheet would evaluate gets a leading apostrophe. Numbers are left alone."""
    return _GUARD + value if isinstance(value, str) and _is_risky(value) else value


def unguard(text: str) -> str:
    """The text as it was before `guard`."""
    return text[1:] if text.startswith(_GUARD) and _is_risky(text) else text


def write(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """UTF-8, with the byte-order mark that Excel needs for anything but ASCII. None is an empty cell."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(map(guard, columns))
    writer.writerows(map(guard, row) for row in rows)
    content = buffer.getvalue()
    return content.encode("ascii" if content.isascii() else "utf-8-sig")
