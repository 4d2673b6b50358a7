"""Files of dice rolls: one face a line, or a spreadsheet with a column of faces."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import dropwhile

from battlelog_events import archives, sheets, text
from battlelog_schemas.errors import BadInput

_COMMENT = re.compile(r'^[ \t]*"?#.*|[ \t]#.*', re.MULTILINE)
_NUMBER = re.compile(r"\+?0*([0-9]{1,6})(?:\.0+)?")
_HEADINGS = {"face": ("faces", "result", "value", "rolled", "roll", "rolls", "d6", "die", "dice")}


@dataclass(frozen=True)
class Faces:
    """How often each face appears in a file, and where it first does."""

    counts: dict[str, int]
    places: dict[str, str]


def read_faces(data: bytes, source: str, words: Collection[str] = ()) -> Faces:
    """`words` are the faces that are no numbers. `#` starts a comment, and leading titles are skipped."""
    found = Faces({}, {})
    for sheet in sheets.read_rows(_without_comments(data, source), source):
        for row, cell in _cells(sheet, source, words):
            face = _face(cell, words)
            if face is None:
                raise BadInput(f'"{cell[:40]}" is not the face of a die', source, sheet.place(row))
            found.counts[face] = found.counts.get(face, 0) + 1
            if face not in found.places:
                found.places[face] = sheet.place(row)
    if not found.counts:
        raise BadInput("has no rolls. Write one face a line, such as 4.", source)
    return found


def _without_comments(data: bytes, source: str) -> bytes:
    """A comment may hold commas and quotation marks, so it goes before the text is split into cells."""
    if archives.is_zip(data) or data.startswith(sheets.OLD_EXCEL):
        return data
    return _COMMENT.sub("", text.decode(data, source)).encode()


def _face(cell: str, words: Collection[str]) -> str | None:
    word = text.fold(cell).removeprefix("'")
    number = _NUMBER.fullmatch(word)
    return number[1] if number else word if word in words else None


def _cells(sheet: sheets.Sheet, source: str, words: Collection[str]) -> list[tuple[sheets.Row, str]]:
    def is_title(row: sheets.Row) -> bool:
        return any(map(str.isalpha, "".join(row.cells))) and not any(_face(cell, words) for cell in row.cells)

    table = sheets.find_header(sheet, _HEADINGS)
    if table and all(is_title(row) for row in sheet.rows if row.number < table.header.number):
        return [(row, cell) for row in dropwhile(is_title, table.rows) if (cell := table.values(row)["face"])]
    cells = []
    for row in dropwhile(is_title, (row for row in sheet.rows if not row.cells[0].startswith("#"))):
        filled = [cell for cell in row.cells if cell]
        if len(filled) > 1:
            cause = 'has more than one value. Write one face a line, or head the column of faces "face".'
            raise BadInput(cause, source, sheet.place(row))
        cells.append((row, filled[0]))
    return cells
