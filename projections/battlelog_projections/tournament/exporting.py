"""A tournament's results and standings as files for spreadsheets."""

from collections.abc import Sequence

from battlelog_events import csv_export
from battlelog_events.results.writing import Grid, results_grid, workbook
from battlelog_projections.tournament.results import result_row
from battlelog_projections.tournament.standings import Standing, record_text, standings
from battlelog_projections.tournament.state import Tournament, tidy
from battlelog_schemas.tournament_pack import TIE_BREAK_NAMES, Pack


def standings_grid(rows: Sequence[Standing], pack: Pack) -> Grid:
    """As people read it: the pack's tie-breaks in their order, and no column that is empty."""
    columns: dict[str, list[object]] = {
        "Rank": [row.rank for row in rows],
        "Player": [row.player for row in rows],
        "Points": [row.points for row in rows],
        **{TIE_BREAK_NAMES[name]: [shown(row.tie_break(name)) for row in rows] for name in pack.tie_breaks},
        "W-D-L": [record_text(row.record) for row in rows],
    }
    optional: dict[str, list[object]] = {
        "Gang": [row.gang or "" for row in rows],
        "Note": [", ".join(filter(None, [row.cut, "dropped" if row.dropped else None])) for row in rows],
    }
    columns |= {name: cells for name, cells in optional.items() if any(cells)}
    return list(columns), [list(cells) for cells in zip(*columns.values(), strict=True)]


def shown(value: float) -> float:
    return tidy(round(value, 3))


def _results(tournament: Tournament) -> Grid:
    return results_grid([result_row(tournament, table) for table in tournament.tables()])


def results_csv(tournament: Tournament) -> bytes:
    return csv_export.write(*_results(tournament))


def results_xlsx(tournament: Tournament) -> bytes:
    table = standings_grid(standings(tournament), tournament.pack)
    return workbook({"Results": _results(tournament), "Standings": table})
