"""Reads delimited text and workbooks into rows of text, and finds their header rows."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Mapping
from itertools import islice

from msgspec.structs import replace

from battlelog_events.formats import text, workbooks, zip_files
from battlelog_events.formats.decoding import check_size, decode
from battlelog_schemas.errors import BadInput
from battlelog_schemas.forces import Value

# Spreadsheets may save every one of their 1,048,576 rows, empty or not.
MAX_ROWS = 1_100_000
_DELIMITERS = ",;\t|"
_ROWS_TO_SNIFF = 200
_UNIT = re.compile(r"[(\[].*[)\]]|-*")
_SEPARATOR_LINE = re.compile(r'\A"?sep=(.)"?[^\w\n]*(?=\n|\Z)', re.IGNORECASE)


class Row(Value, frozen=True):
    """A row's cells as trimmed text. `number` is its line in a text file or its row in a workbook, from 1."""

    number: int
    cells: tuple[str, ...]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def is_units(self) -> bool:
        """Whether it holds only dashes and notes in brackets, as a row of units under a header does."""
        return all(map(_UNIT.fullmatch, self.cells))


class Sheet(Value, frozen=True):
    """The rows that are not empty. A text file is one sheet, with an empty name.

    `widths` gives the cells in each row, by its number, with the empty ones at its end.
    """

    name: str
    rows: tuple[Row, ...]
    widths: dict[int, int] = {}
    hidden: bool = False

    def place(self, row: Row) -> str:
        """Says where a row is, for an error message."""
        return f'sheet "{self.name}", row {row.number}' if self.name else f"line {row.number}"


class HeadedSheet(Value, frozen=True):
    """The rows beneath a header, and where each recognised column is."""

    sheet: Sheet
    header: Row
    columns: dict[str, int]
    rows: tuple[Row, ...]

    def values(self, row: Row) -> dict[str, str]:
        """A row's text under each recognised column."""
        return {column: row.cell(index) for column, index in self.columns.items()}


def read_rows(data: bytes, source: str, most_rows: int = MAX_ROWS) -> list[Sheet]:
    """Reads delimited text or a workbook, told by its content. Dates become ISO text, and 3.0 `3`.

    A sheet with more than `most_rows` rows that are not empty is refused.
    """
    check_size(data, source)
    if not is_binary(data):
        return [read_delimited(decode(data, source), source, most_rows)]
    return [
        replace(_sheet(each.name, enumerate(each.rows, 1), source, most_rows), hidden=each.hidden)
        for each in workbooks.read(data, source)
    ]


def is_binary(data: bytes) -> bool:
    return zip_files.is_zip(data) or workbooks.is_xls(data)


def heading_key(heading: str) -> str:
    """Normalises a heading, so that `Opponent Gang`, `opponent_gang` and `OPPONENT-GANG:` are equal."""
    return "".join(filter(str.isalnum, text.fold(heading)))


def find_header(
    sheet: Sheet, spellings: Mapping[str, Iterable[str]], required: Collection[str] = ()
) -> HeadedSheet | None:
    """Finds the header: the row that names the most columns, including all of `required`.

    A column is matched by its own name, or else by the first of its `spellings` that the row has.
    Title rows above the header, and repeats of the header below it, are left out.
    """
    keys = {column: [heading_key(name) for name in (column, *names)] for column, names in spellings.items()}
    found = [(_columns(row, keys), at) for at, row in enumerate(sheet.rows[:_ROWS_TO_SNIFF])]
    found = [(columns, at) for columns, at in found if columns and columns.keys() >= set(required)]
    if not found:
        return None
    columns, at = max(found, key=lambda candidate: len(candidate[0]))
    header = sheet.rows[at]
    rows = tuple(row for row in sheet.rows[at + 1 :] if row.cells != header.cells)
    return HeadedSheet(sheet, header, columns, rows)


def _columns(row: Row, keys: Mapping[str, list[str]]) -> dict[str, int]:
    free: dict[str, int] = {}
    for index, cell in enumerate(row.cells):
        if cell:
            free.setdefault(heading_key(cell), index)
    columns = {}
    for column, accepted in keys.items():
        key = next((key for key in accepted if key in free), None)
        if key is not None:
            columns[column] = free.pop(key)
    return columns


def _sheet(name: str, numbered: Iterable[tuple[int, Iterable[str]]], source: str, most_rows: int) -> Sheet:
    rows, widths, count = [], {}, 0
    for number, raw in numbered:
        cells = [cell.replace("\u00a0", " ").replace("\u200b", "").strip() for cell in raw]
        width = len(cells)
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(number, tuple(cells)))
            widths[number] = width
        if len(rows) > most_rows:
            raise BadInput(f"has more than the limit of {most_rows:,} rows", source)
        count += len(cells)
        workbooks.check_cells(count, source)
    return Sheet(name, tuple(rows), widths)


def read_delimited(content: str, source: str, most_rows: int = MAX_ROWS) -> Sheet:
    if content.count("\n") > MAX_ROWS:
        raise BadInput(f"has more than the limit of {MAX_ROWS:,} rows", source)
    declared = _SEPARATOR_LINE.match(content)
    if declared:
        content = content[declared.end() :]
    delimiter = declared[1] if declared and declared[1] not in '" ' else _delimiter(content)
    return _sheet("", _records(content, delimiter, source), source, most_rows)


def _records(content: str, delimiter: str, source: str) -> Iterable[tuple[int, list[str]]]:
    # The extra last line ends up inside a cell only if a quotation mark was never closed.
    reader = csv.reader(io.StringIO(content + "\n\x00"), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells == ["\x00"]:
                return
            if cells and cells[-1].endswith("\x00"):
                raise BadInput("a quotation mark is opened and never closed", source, line)
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise BadInput("a cell is too long. Is a quotation mark left open?", source, line) from error


def _delimiter(content: str) -> str:
    """Picks the delimiter that gives the most rows one width. On a tie, the one with more columns wins."""

    def evenness(delimiter: str) -> tuple[int, int]:
        reader = csv.reader(io.StringIO(content[:100_000]), delimiter=delimiter, skipinitialspace=True)
        widths = [len(cells) for cells in islice(reader, _ROWS_TO_SNIFF) if len(cells) > 1]
        if not widths:
            return 0, 0
        # Rows may stop short of the header, but are seldom wider than it.
        width = max(widths[:5], key=lambda width: (widths.count(width), width))
        return sum(1 for other in widths if other <= width) + widths.count(width), width

    return max(_DELIMITERS, key=evenness)
