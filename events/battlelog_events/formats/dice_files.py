"""Reads a file of dice rolls for the fairness test: one face a line, a column of faces, or a tally."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from battlelog_events.formats import spreadsheets, text
from battlelog_events.formats.decoding import check_size, decode
from battlelog_schemas.errors import BadInput

# A spreadsheet's errors, such as #DIV/0!, are lost rolls and not comments.
_COMMENT = re.compile(r'(?:^[ \t]*"?|[ \t])#(?![A-Z/0]+[!?]|N/A).*', re.MULTILINE)
_NUMBER = re.compile(r"\+?0*([0-9]{1,6})(?:\.0+)?(?:e\+?0+)?")
HEADINGS = ("face", "faces", "result", "value", "rolled", "roll", "rolls", "d6", "die", "dice")
_TALLIES = (
    "counts",
    "times",
    "times rolled",
    "tally",
    "frequency",
    "freq",
    "occurrences",
    "observed",
    "rolls",
)


@dataclass(frozen=True)
class FaceCounts:
    """How often each face appears in a file, and where it first does. `titles` locates skipped rows."""

    counts: dict[str, int] = field(default_factory=dict)
    places: dict[str, str] = field(default_factory=dict)
    titles: list[str] = field(default_factory=list)


def read_faces(data: bytes, source: str, words: Collection[str] = ()) -> FaceCounts:
    """Counts the faces in a file. `words` are the valid faces that are not numbers. `#` starts a comment."""
    found = FaceCounts()
    for sheet in _sheets(data, source):
        titles = tuple(takewhile(lambda row: _is_title(row, words), sheet.rows))
        table = spreadsheets.find_header(
            spreadsheets.Sheet(sheet.name, titles), {"face": HEADINGS, "count": _TALLIES}, ["face"]
        )
        if table is None:
            found.titles.extend(sheet.place(row) for row in titles)
        rows = _rolls(sheet, table, len(titles))
        tally = _tally_column(table, rows, source) if table else None
        for row in rows:
            cell = table.values(row)["face"] if table else _only_cell(row, source, sheet)
            if tally is not None and text.fold(cell).rstrip(":") in ("total", "sum"):
                continue
            face = _face(cell, words)
            if face is None:
                raise BadInput(f'"{cell[:40]}" is not the face of a die', source, sheet.place(row))
            times = "1" if tally is None else _face(row.cell(tally), ())
            if times is None:
                cause = f'the count "{row.cell(tally)[:40]}" is not a whole number under a million'
                raise BadInput(cause, source, sheet.place(row))
            found.counts[face] = found.counts.get(face, 0) + int(times)
            found.places.setdefault(face, sheet.place(row))
    if not any(found.counts.values()):
        raise BadInput("has no rolls. Write one face a line, such as 4.", source)
    return found


def _sheets(data: bytes, source: str) -> list[spreadsheets.Sheet]:
    if spreadsheets.is_binary(data):
        return [sheet for sheet in spreadsheets.read_rows(data, source) if not sheet.hidden]
    check_size(data, source)
    # A comment may hold commas and quotation marks, so it is removed before the text is split into cells.
    return [spreadsheets.read_delimited(_COMMENT.sub("", decode(data, source)), source)]


def _tally_column(
    table: spreadsheets.HeadedSheet, rows: Sequence[spreadsheets.Row], source: str
) -> int | None:
    """The column that says how often each face came up, if there is one."""

    def numbers_the_rows(at: int) -> bool:
        return all(row.cell(at) == str(number) for number, row in enumerate(rows, 1))

    face, tally = table.columns["face"], table.columns.get("count")
    each_once = len({row.cell(face) for row in rows}) == len(rows) > 2
    if tally is not None:
        return tally if each_once or not numbers_the_rows(tally) else None
    for at, heading in enumerate(table.header.cells if each_once else ()):
        if at != face and all(row.cell(at).isdigit() for row in rows) and not numbers_the_rows(at):
            cause = f'each face is listed once. If "{heading[:40]}" is how often it came up, head it "count".'
            raise BadInput(cause, source, table.sheet.place(table.header))
    return None


def _face(cell: str, words: Collection[str]) -> str | None:
    word = text.fold(unicodedata.normalize("NFKC", cell)).removeprefix("'")
    number = _NUMBER.fullmatch(word)
    return number[1] if number else word if word in words else None


def _is_title(row: spreadsheets.Row, words: Collection[str]) -> bool:
    return any(map(str.isalpha, "".join(row.cells))) and not any(_face(cell, words) for cell in row.cells)


def _rolls(
    sheet: spreadsheets.Sheet, table: spreadsheets.HeadedSheet | None, titles: int
) -> Sequence[spreadsheets.Row]:
    if table is None:
        return sheet.rows[titles:]
    below = [
        row for row in sheet.rows if row.number > table.header.number and row.cells != table.header.cells
    ]
    return below[1:] if below and below[0].is_units else below


def _only_cell(row: spreadsheets.Row, source: str, sheet: spreadsheets.Sheet) -> str:
    first, *others = filter(None, row.cells)
    if others:
        cause = 'has more than one value. Write one face a line, or head the column of faces "face".'
        raise BadInput(cause, source, sheet.place(row))
    return first
