"""The command that prints a tournament's standings, and explains a player's figures."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from battlelog.app.data_folder import data_folder
from battlelog.app.standings import open_events
from battlelog.cli.common import Data, Json, print_json, print_table, say, warn
from battlelog_projections.tournament.export import shown, standings_grid
from battlelog_projections.tournament.standings import Scoresheet
from battlelog_projections.tournament.state import Player, Tournament

Events = Annotated[
    list[str],
    Argument(help="A stored event's name or id, a results file or an exported log. Several make a season."),
]
PackFile = Annotated[Path | None, Option("--pack", help="An event pack: points, tie-breaks and the rest.")]


def standings(
    events: Events,
    pack: PackFile = None,
    after_round: Annotated[int | None, Option(min=1, help="The table as that round left it.")] = None,
    explain: Annotated[str | None, Option(help="Show the terms of this player's figures.")] = None,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """A stored event's table, or a results file's."""
    opened = open_events(events, data_folder(data), pack)
    sheet = Scoresheet(opened.whole, after_round)
    player = opened.whole.player(explain) if explain else None
    for notice in opened.notices:
        warn(notice)
    if player:
        _explain(sheet, player, as_json)
    elif as_json:
        print_json(sheet.standings())
    else:
        print_table(*standings_grid(sheet.standings(), sheet.pack), title=titled(opened.whole))


def titled(tournament: Tournament) -> str:
    return f"{tournament.label} ({'simulated, ' if tournament.simulated else ''}{tournament.status})"


def _explain(sheet: Scoresheet, player: Player, as_json: bool) -> None:
    workings = sheet.workings(player)
    if as_json:
        print_json(workings)
        return
    for working in workings:
        rows = [(term.label, term.working, shown(term.value)) for term in working.terms]
        print_table(["From", "Working", "Adds"], rows, f"{working.name}: {shown(working.total)}")
        say()
