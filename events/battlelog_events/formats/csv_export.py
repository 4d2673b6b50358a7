"""Writes CSV in which a spreadsheet never runs users' text as a formula."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Sequence

_ESCAPE = "'"


def _is_formula(text: str) -> bool:
    start = unicodedata.normalize("NFKC", text.lstrip(_ESCAPE)[:1] or " ")
    return start in "\t\r\n" or unicodedata.normalize("NFKC", text).lstrip("' ").startswith(tuple("=+-@"))


def escape_formula(value: object) -> object:
    """Puts an apostrophe before text that a spreadsheet would evaluate. Numbers are left alone."""
    return _ESCAPE + value if isinstance(value, str) and _is_formula(value) else value


def unescape_formula(text: str) -> str:
    """Removes the apostrophe that `escape_formula` added."""
    return text[1:] if text.startswith(_ESCAPE) and _is_formula(text) else text


def write(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Writes UTF-8, with the byte-order mark that Excel needs unless it is all ASCII. None is a blank."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(map(escape_formula, columns))
    writer.writerows(map(escape_formula, row) for row in rows)
    content = buffer.getvalue()
    return content.encode("ascii" if content.isascii() else "utf-8-sig")
