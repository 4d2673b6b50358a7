"""Parses dates as people type them, and never guesses whether the day or the month comes first."""

import datetime
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal, get_args

from battlelog_events.formats.text import is_blank, keyword
from battlelog_schemas.errors import BadInput

DateOrder = Literal["day-first", "month-first"]
_TIME = re.compile(r"[t ,]+(at )?\d{1,2}:\d\d.*")
_MONTHS = "january february march april may june july august september october november december"
_EXCEL_DAY_ZERO = datetime.date(1899, 12, 30)
_EXCEL_DAYS = range(20_000, 80_000)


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
    """A date such as 01/02/2024, which the caller can settle by giving a `DateOrder`."""


class DateColumn:
    """Reads a column of dates, deciding once whether the day or the month comes first.

    A date that can be read only one way, such as 25/03/2026, decides it. If there is none, `order` does.
    """

    def __init__(self, cells: Iterable[str], order: DateOrder | None = None) -> None:
        self._readings = {cell: _readings(cell) for cell in set(cells)}
        # An order is 0 for day-first and 1 for month-first, as in `_readings`.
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


def iso_date(written: str) -> str | None:
    """Reads a date that stands alone. A blank is None."""
    readings = sorted({date.isoformat() for date in _readings(written) if date})
    if len(readings) > 1:
        cause = f'the date "{written}" is ambiguous: it could be {" or ".join(readings)}.'
        raise BadInput(f"{cause} Write it as year-month-day.")
    return DateColumn([written]).read(written)
