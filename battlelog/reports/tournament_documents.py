"""A tournament as HTML with no script: slips, QR cards, published results and the venue screen."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import TYPE_CHECKING

import segno

from battlelog.reports import markup
from battlelog_projections.tournament.standings import Scoresheet, points_for
from battlelog_projections.tournament.state import Pairing, Tournament

if TYPE_CHECKING:
    from battlelog.reports.tournament_statistics import Statistics


def _render(template: str, tournament: Tournament, **values: object) -> str:
    return markup.document(f"tournament_{template}.html", tournament=tournament, **values)


def slips(tournament: Tournament, tables: Sequence[Pairing]) -> str:
    """A slip is shared by a table, so it carries nobody's code."""
    worth = {outcome: points_for(outcome, tournament.pack.points) for outcome in ("win", "draw", "loss")}
    games, byes = [table for table in tables if not table.bye], [table for table in tables if table.bye]
    return _render("slips", tournament, tables=games, byes=byes, worth=worth)


def qr_code(link: str) -> str:
    return str(segno.make_qr(link).svg_data_uri(scale=6, light="white"))


def cards(tournament: Tournament, links: Mapping[str, str]) -> str:
    """A page for each player, holding their own code and nobody else's."""
    return _render("cards", tournament, codes={name: qr_code(link) for name, link in links.items()})


def published(tournament: Tournament, statistics: "Statistics") -> str:
    sheet = Scoresheet(tournament)
    rounds: dict[str, list[Pairing]] = {}
    for table in tournament.tables():
        rounds.setdefault(table.round_title, []).append(table)
    return _render(
        "published",
        tournament,
        sections=statistics.sections,
        shares=statistics.shares,
        rounds=rounds,
        workings={player.name: sheet.workings(player) for player in sheet.ranks()},
    )


def venue_screen(tournament: Tournament, turn: int) -> str:
    """A fragment. Lists too long for one screen show their next part on each `turn`.

    While a linked game is damaged it shows the tables, so that play goes on, but no standings."""
    standings = [] if tournament.damage else Scoresheet(tournament).standings()
    tables = [] if tournament.finished else tournament.tables(tournament.round)
    return _render(
        "screen",
        tournament,
        podium=[row for row in standings if row.rank <= 3] if tournament.finished else [],
        standings=_part(standings, turn),
        tables=_part(tables, turn),
    )


def _part(rows: Sequence[object], turn: int, size: int = 12) -> Sequence[object]:
    parts = max(1, ceil(len(rows) / size))
    start = turn % parts * size
    return rows[start : start + size]
