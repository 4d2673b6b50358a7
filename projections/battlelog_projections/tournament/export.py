"""A tournament's results and standings as files for spreadsheets."""

from collections.abc import Sequence

from battlelog_events.formats import csv_export
from battlelog_events.formats.results.writer import Grid, results_grid, workbook
from battlelog_projections.tournament.result_commands import StandingChange
from battlelog_projections.tournament.results import result_row
from battlelog_projections.tournament.standings import Standing, record_text, standings
from battlelog_projections.tournament.state import Pairing, Tournament, tidy
from battlelog_schemas.tournament_pack import TIE_BREAK_NAMES, Pack


def standings_grid(rows: Sequence[Standing], pack: Pack) -> Grid:
    """Lays out the standings, with the pack's tie-breaks in order and no empty column."""
    columns: dict[str, list[object]] = {
        "Rank": [row.rank for row in rows],
        "Player": [row.player for row in rows],
        "Points": [row.points for row in rows],
        **{TIE_BREAK_NAMES[name]: [shown(row.tie_break(name)) for row in rows] for name in pack.tie_breaks},
        "W-D-L": [record_text(row.record) for row in rows],
    }
    optional: dict[str, list[object]] = {
        "Of which bonus": [f"{row.bonus:+g}" if row.bonus else "" for row in rows],
        "Gang": [row.gang or "" for row in rows],
        "Note": [", ".join(filter(None, [row.cut, "dropped" if row.dropped else None])) for row in rows],
    }
    columns |= {name: cells for name, cells in optional.items() if any(cells)}
    return list(columns), [list(cells) for cells in zip(*columns.values(), strict=True)]


def players_grid(tournament: Tournament) -> Grid:
    return ["Player", "Gang", "Club", "Rating", "Roster", "Status", "Bonuses"], [
        [
            *(player.name, player.gang or "", player.club or "", player.rating),
            f"{len(player.roster.entries)} models" if player.roster else "",
            "dropped" if player.dropped else "playing",
            tournament.bonuses_of(player),
        ]
        for player in tournament.players.values()
    ]


def tables_grid(tables: Sequence[Pairing]) -> Grid:
    return ["Table", "Players", "Result", "Note"], [
        [table.number, table.versus, table.describe(table.result), table_note(table)] for table in tables
    ]


def table_note(table: Pairing) -> str:
    if table.claims and table.open and not table.damage:
        return f"{'Disputed' if table.disputed else 'Reported, not confirmed'}. {table.describe_claims()}"
    corrected = f"Corrected: {table.corrections[-1].reason}" if table.corrections else ""
    return table.note or corrected


def effect_grid(changes: Sequence[StandingChange], pack: Pack) -> Grid:
    def cells(change: StandingChange) -> list[object]:
        pairs = zip(change.before.figures(pack), change.after.figures(pack), strict=True)
        return [f"{shown(old)} → {shown(new)}" if old != new else str(shown(old)) for old, new in pairs]

    columns = ["Player", "Rank", "Points", *(TIE_BREAK_NAMES[name] for name in pack.tie_breaks)]
    return columns, [[change.after.player, *cells(change)] for change in changes]


def shown(value: float) -> float:
    return tidy(round(value, 3))


def _results(tournament: Tournament) -> Grid:
    return results_grid([result_row(tournament, table) for table in tournament.tables()])


def results_csv(tournament: Tournament) -> bytes:
    return csv_export.write(*_results(tournament))


def results_xlsx(tournament: Tournament) -> bytes:
    table = standings_grid(standings(tournament), tournament.pack)
    return workbook({"Results": _results(tournament), "Standings": table})
