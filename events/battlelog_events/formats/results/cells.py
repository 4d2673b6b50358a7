"""Parses names and numbers as people type them into a results file."""

import re
import unicodedata

from battlelog_events.formats import error_cells
from battlelog_events.formats.text import is_blank, keyword
from battlelog_schemas.errors import BadInput
from battlelog_schemas.tournament import NAME_CHARACTERS

LARGEST_NUMBER = 1_000_000
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")


def clean_name(name: str) -> str:
    cleaned = " ".join(unicodedata.normalize("NFC", name).encode(errors="replace").decode().split())
    if len(cleaned) > NAME_CHARACTERS:
        raise BadInput(f'the name "{cleaned[:30]}..." is over {NAME_CHARACTERS} characters long')
    error_cells.refuse(cleaned)
    return cleaned


def is_nobody(cell: str) -> bool:
    """Whether a player's cell is empty or marks a bye."""
    return keyword(cell).strip("()*-[] ") in ("", "bye", "n/a")


def number(cell: str, what: str) -> float | None:
    if is_blank(cell):
        return None
    written = keyword(cell).replace(" ", "").replace("'", "").replace("1⁄2", ".5")
    if grouped := _THOUSANDS.fullmatch(written):
        whole, fraction = written.replace(grouped[1], ""), written.replace(",", ".").rstrip("0").rstrip(".")
        raise BadInput(f'the {what} "{cell}" could be {whole} or {fraction}. Write it with no separator.')
    written = written.replace(",", ".")
    if not _NUMBER.fullmatch(written) or abs(float(written)) > LARGEST_NUMBER:
        raise BadInput(f'the {what} "{cell[:40]}" is not a number, up to {LARGEST_NUMBER:,}')
    return float(written)


def whole_number(cell: str, what: str) -> int | None:
    written = keyword(cell)
    grouped = _THOUSANDS.fullmatch(written)
    value = number(written.replace(grouped[1], "") if grouped else cell, what)
    if value is not None and (value < 0 or value != int(value)):
        raise BadInput(f'the {what} "{cell[:40]}" is not a whole number')
    return None if value is None else int(value)
