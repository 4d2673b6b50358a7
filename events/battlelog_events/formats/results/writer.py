"""Writes results as a grid or a workbook, in a form that `reader` reads back."""

import io
from collections.abc import Mapping, Sequence

from battlelog_events.formats.results.headings import SEATS, column
from battlelog_events.formats.results.reader import SHARED_BY
from battlelog_events.formats.results.rows import ResultRow
from battlelog_schemas.tournament import NO_ROUND, THIRD_PLACE

Grid = tuple[list[str], list[list[object]]]
"""Headings and rows."""

_DETAILS = ("gang", "score", "casualties", "club", "rating")
_COLUMNS = [
    *("event", "date", "rules", "origin", "round", "stage", "scenario"),
    *(name for at, seat in enumerate(SEATS) for name in (seat, *(column(at, detail) for detail in _DETAILS))),
    *("result", "winner", "first_priority"),
]
_ALWAYS = {"player", "gang", "score", "opponent", "opponent_gang", "opponent_score", "result"}


def results_grid(games: Sequence[ResultRow]) -> Grid:
    """Lays games out as headings and rows, without the optional columns that no game uses."""
    rows = [_row(game) for game in games]
    columns = [name for name in _COLUMNS if name in _ALWAYS or any(row.get(name) is not None for row in rows)]
    return columns, [[row.get(name) for name in columns] for row in rows]


def _row(game: ResultRow) -> dict[str, object]:
    row: dict[str, object] = {
        "event": game.event,
        "date": game.date,
        "rules": game.rules,
        "origin": "simulated" if game.simulated else None,
        "round": None if game.round == NO_ROUND else game.round,
        # The other stages are told by their number of tables.
        "stage": THIRD_PLACE if game.stage == THIRD_PLACE else "cut" if game.cut else None,
        "scenario": game.scenario,
        "result": _word(game),
    }
    result = game.result
    for seat, entrant in enumerate(game.entrants):
        score = result.scores[seat] if result and result.scores else None
        casualties = result.casualties[seat] if result and result.casualties else None
        if score is not None and score == int(score):
            score = int(score)
        details = (entrant.gang, score, casualties, entrant.club, entrant.rating)
        row[SEATS[seat]] = entrant.name
        row |= {column(seat, detail): value for detail, value in zip(_DETAILS, details, strict=True)}
    if result and result.winners and len(game.entrants) > 2:
        row["winner"] = SHARED_BY.join(game.entrants[seat].name for seat in result.winners)
    if result and result.first_priority is not None:
        row["first_priority"] = game.entrants[result.first_priority].name
    return row


def _word(game: ResultRow) -> str | None:
    if len(game.entrants) == 1:
        return "bye"
    if game.result is None:
        return None
    winners = game.result.winners
    if game.result.ending == "forfeit":
        return "win by forfeit" if 0 in winners else "loss by forfeit"
    if game.result.ending != "finished":
        return game.result.ending
    if 0 not in winners:
        return "loss" if winners else "draw"
    return "win" if len(winners) == 1 else "shared win"


def workbook(sheets: Mapping[str, Grid]) -> bytes:
    """Writes an xlsx file. Text is stored as text, never as a formula or a link."""
    from xlsxwriter import Workbook

    buffer = io.BytesIO()
    with Workbook(buffer, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for name, (columns, rows) in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, columns, bold)
            for down, row in enumerate(rows, 1):
                for across, value in enumerate(row):
                    if isinstance(value, str):
                        sheet.write_string(down, across, value)
                    elif value is not None:
                        sheet.write(down, across, value)
            sheet.freeze_panes(1, 0)
            sheet.autofit()
    return buffer.getvalue()
