"""Reads a list of players as people paste it: a name on each line, or columns from a spreadsheet."""

from collections.abc import Sequence

from msgspec import Struct

from battlelog_events.formats.results.cells import whole_number
from battlelog_events.formats.text import fold
from battlelog_schemas.errors import BadInput

_COLUMNS = ("name", "gang", "club", "rating")
_HEADINGS = {name: name for name in _COLUMNS} | {
    **dict.fromkeys(("player", "player name"), "name"),
    **dict.fromkeys(("house", "faction", "army"), "gang"),
    "gang rating": "rating",
}


class Listed(Struct, frozen=True):
    name: str
    gang: str | None = None
    club: str | None = None
    rating: int | None = None


def read_players(lines: Sequence[str]) -> list[Listed]:
    """Columns are the name, gang, club and rating, unless a first row of headings says otherwise."""
    rows = [[cell.strip() for cell in line.rstrip().split("\t")] for line in lines]
    if all(len(row) == 1 for row in rows):
        return [Listed(line) for line in lines]
    columns: Sequence[str] = [_HEADINGS.get(fold(cell), "") for cell in rows[0]]
    if "name" in columns:
        rows = rows[1:]
    else:
        numbered = all(row[0].rstrip(".").isdigit() or not row[0] for row in rows)
        columns = ("", *_COLUMNS) if numbered else _COLUMNS
    return [_player(row, columns) for row in rows]


def _player(row: list[str], columns: Sequence[str]) -> Listed:
    if len(row) > len(columns):
        known = ", ".join(_COLUMNS)
        raise BadInput(f'the line "{" ".join(row)}" has too many columns. They are: {known}.')
    cells = dict(zip(columns, row, strict=False))
    rating = whole_number(cells.get("rating", ""), "rating")
    return Listed(cells.get("name", ""), cells.get("gang") or None, cells.get("club") or None, rating)
