"""Works out, after a build, what each statistics page shows when it is first opened."""

from pathlib import Path
from typing import get_args

from battlelog_pipelines.statistics.gangs import gang_stats, matchups, trends
from battlelog_pipelines.statistics.kit import kit_stats, use_of
from battlelog_pipelines.statistics.luck import luck_by_game, luck_by_roll
from battlelog_pipelines.statistics.players import player_stats
from battlelog_pipelines.statistics.selection import (
    GAMES_LISTED,
    Kind,
    Selection,
    choices,
    games_behind,
    games_selected,
)
from battlelog_pipelines.statistics.strength import start_key
from battlelog_pipelines.warehouse import Warehouse


def store_default_answers(folder: Path, fewest_games: int) -> None:
    """Store the unfiltered answers of each ruleset with this many games, and delete older ones."""
    with Warehouse(folder, store_answers=True) as warehouse:
        for group in choices(warehouse):
            if group.games >= fewest_games:
                _ask_as_the_pages_do(warehouse, Selection(rules=group.rules, simulated=group.simulated))
        warehouse.answers.delete_unused()


def _ask_as_the_pages_do(warehouse: Warehouse, selection: Selection) -> None:
    """Each page shows a table, and the detail of its first row."""
    games_selected(warehouse, selection)
    for fitted in (None, *get_args(Kind)):
        warehouse.answers.keep(start_key(selection, fitted))
    for gang in gang_stats(warehouse, selection)[:1]:
        matchups(warehouse, selection)
        trends(warehouse, selection)
        games_behind(warehouse, selection, "gang", gang.gang)
    for kind in get_args(Kind):
        for item in kit_stats(warehouse, selection, kind)[:1]:
            use_of(warehouse, selection, kind, item.name, "range")
            use_of(warehouse, selection, kind, item.name, "target")
            games_behind(warehouse, selection, kind, item.name)
    for player in player_stats(warehouse, selection)[:1]:
        games_behind(warehouse, selection, "player", player.player)
    for side in luck_by_game(warehouse, selection, latest=GAMES_LISTED)[-1:]:
        luck_by_roll(warehouse, selection, side.game_id)
