"""Parses names, numbers and dates as people type them into a results file."""

import datetime
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal, get_args

from battlelog_events.formats import error_cells, text
from battlelog_schemas.errors import BadInput
from battlelog_schemas.tournament import NAME_CHARACTERS

DateOrder = Literal["day-first", "month-first"]
LARGEST_NUMBER = 1_000_000
_NOTHING = {"", "-", "--", "n/a", "na", "none", "null", "?"}
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_TIME = re.compile(r"[t ,]+(at )?\d{1,2}:\d\d.*")
_MONTHS = "january february march april may june july august september october november december"
_EXCEL_DAY_ZERO = datetime.date(1899, 12, 30)
_EXCEL_DAYS = range(20_000, 80_000)


def clean_name(name: str) -> str:
    cleaned = " ".join(unicodedata.normalize("NFC", name).encode(errors="replace").decode().split())
    if len(cleaned) > NAME_CHARACTERS:
        raise BadInput(f'the name "{cleaned[:30]}..." is over {NAME_CHARACTERS} characters long')
    error_cells.refuse(cleaned)
    return cleaned


def keyword(cell: str) -> str:
    """Normalises a cell for comparing: lower case, plain characters, and no final full stop."""
    return text.plain(unicodedata.normalize("NFKC", cell)).casefold().rstrip(".!")


def is_blank(cell: str) -> bool:
    return keyword(cell) in _NOTHING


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


def _readings(cell: str) -> tuple[datetime.date | None, datetime.date | None]:
    """Reads a date twice: with the day first, and with the month first. An impossible reading is None."""
    written = _TIME.sub("", keyword(cell))
    if re.fullmatch(r"\d{5}([.,]\d+)?", written) and int(written[:5]) in _EXCEL_DAYS:
        serial = _EXCEL_DAY_ZERO + datetime.timedelta(int(written[:5]))
        return serial, serial
    if re.fullmatch(r"\d{8}", written):
        written = f"{written[:4]}-{written[4:6]}-{written[6:]}"
    parts = re.findall(r"\d+", written)
    words = [word for word in re.findall("[a-z]+", written) if len(word) >= 3]
    months = [at for at, month in enumerate(_MONTHS.split(), 1) if any(map(month.startswith, words))]
    if len(months) == 1 and len(parts) == 2:
        day, year = reversed(parts) if len(parts[0]) == 4 else parts
        parts = [year, str(months[0]), day]
    elif len(parts) != 3:
        return None, None
    elif len(parts[0]) != 4:
        day_first = _date(parts[2], parts[1], parts[0])
        # Nobody who separates with dots puts the month first.
        return day_first, day_first if "." in written else _date(parts[2], parts[0], parts[1])
    return _date(*parts), _date(*parts)


def _date(year: str, month: str, day: str) -> datetime.date | None:
    with suppress(ValueError, OverflowError):
        if len(year) in (2, 4):
            century = 0 if len(year) == 4 else 1900 if int(year) >= 70 else 2000
            return datetime.date(century + int(year), int(month), int(day))
    return None


class AmbiguousDate(BadInput):
    def at(self, source: str | None, place: int | str | None = None) -> "AmbiguousDate":
        return AmbiguousDate(self.cause, source, place)


class DateColumn:
    """Reads a column of dates, deciding once whether the day or the month comes first.

    A date that can be read only one way, such as 25/03/2026, decides it. If there is none, `order` does.
    """

    def __init__(self, cells: Iterable[str], order: DateOrder | None = None) -> None:
        self._readings = {cell: _readings(cell) for cell in set(cells)}
        shown = {1 - both.index(None) for both in self._readings.values() if both.count(None) == 1}
        self._orders = shown or ({get_args(DateOrder).index(order)} if order else set())

    def read(self, cell: str) -> str | None:
        if is_blank(cell):
            return None
        readings = self._readings[cell]
        if not any(readings):
            raise BadInput(f'"{cell[:40]}" is not a date. Write it as year-month-day.')
        if len(self._orders) == 2 and None in readings:
            raise BadInput(
                f'some dates put the day first and some the month, as "{cell}". Use year-month-day.'
            )
        orders = self._orders if len(self._orders) == 1 else (0, 1)
        candidates = sorted({date.isoformat() for order in orders if (date := readings[order])})
        if len(candidates) > 1:
            raise AmbiguousDate(
                f'the date "{cell}" is ambiguous: it could be {" or ".join(candidates)}. '
                "Write dates as year-month-day, or say whether the day or the month comes first."
            )
        return candidates[0]


def iso_date(cell: str) -> str | None:
    try:
        return DateColumn([cell]).read(cell)
    except AmbiguousDate as error:
        raise BadInput(f'the date "{cell}" is ambiguous. Write it as year-month-day.') from error
