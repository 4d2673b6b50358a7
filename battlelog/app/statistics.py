"""Gives the statistics of what wins, tests dice for fairness, and runs playouts."""

import os
from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar, overload

from battlelog.app.data_folder import DataFolder, data_folder
from battlelog.app.game_repository import open_game
from battlelog.app.warehouse import upgrade
from battlelog_events.formats.files import read_bytes
from battlelog_events.formats.rosters import read_roster
from battlelog_projections.disputes.review import Review
from battlelog_projections.games import audit_game
from battlelog_schemas.errors import BadInput, did_you_mean

if TYPE_CHECKING:
    from typing import TypedDict, Unpack

    from battlelog.reports.summaries import DiceReport
    from battlelog_pipelines.statistics.gangs import GangStats
    from battlelog_pipelines.statistics.kit import KitStats
    from battlelog_pipelines.statistics.players import PlayerStats
    from battlelog_pipelines.statistics.playouts import Playouts
    from battlelog_pipelines.statistics.selection import Selection
    from battlelog_pipelines.warehouse import Warehouse

    class Filters(TypedDict, total=False):
        simulated: bool
        rules: str | None
        event: str | None
        scenario: str | None
        since: date | str | None
        until: date | str | None
        min_rating: int | None
        max_rating: int | None


_Row = TypeVar("_Row")
_GAME_FILES = (".battle", ".jsonl")
_DICE_FILES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")


@overload
def stats(
    table: Literal["gangs"], *, data: DataFolder = None, **filters: "Unpack[Filters]"
) -> "list[GangStats]": ...
@overload
def stats(
    table: Literal["players"], *, data: DataFolder = None, **filters: "Unpack[Filters]"
) -> "list[PlayerStats]": ...
@overload
def stats(
    table: Literal["weapons", "fighters", "skills"], *, data: DataFolder = None, **filters: "Unpack[Filters]"
) -> "list[KitStats]": ...
def stats(table: str, *, data: DataFolder = None, **filters: "Unpack[Filters]") -> Sequence[object]:
    """One of the dashboard's tables, as of the last `build`, with each ruleset's rows apart.

    Filters: `simulated`, `rules`, `event`, `scenario`, `since`, `until`, `min_rating` and `max_rating`.
    """
    from battlelog_pipelines.statistics.gangs import gang_stats
    from battlelog_pipelines.statistics.kit import kit_stats
    from battlelog_pipelines.statistics.players import player_stats

    tables: dict[str, Callable[[Warehouse, Selection], Sequence[object]]] = {
        "gangs": gang_stats,
        "weapons": partial(kit_stats, kind="weapon"),
        "fighters": partial(kit_stats, kind="type"),
        "skills": partial(kit_stats, kind="skill"),
        "players": player_stats,
    }
    if table not in tables:
        raise BadInput(f'there is no table called "{table}".{did_you_mean(table, tables)}')
    return _ask(tables[table], data, filters)


def dice(
    source: str | os.PathLike[str] | None = None,
    *,
    die: str | None = None,
    data: DataFolder = None,
    **filters: "Unpack[Filters]",
) -> "list[DiceReport]":
    """Test dice for fairness: a result for each player and kind of die, or just one for a file of rolls.

    `source` is a game, or a file with a face a line, of the `die` named. Without it, every game in the
    warehouse that passes the filters of `stats` is tested together.
    """
    from battlelog.reports.summaries import with_verdict
    from battlelog_pipelines.statistics import dice as samples

    reference = None if source is None else os.fspath(source)
    if reference is not None and any(value not in (None, False) for value in filters.values()):
        raise BadInput("filters choose among all games, so they cannot go with a game or a file")
    if reference is not None and is_dice_file(reference):
        return [with_verdict(samples.of_file(read_bytes(Path(reference).expanduser()), reference, die))]
    if die is not None:
        raise BadInput("a die can be named only for a file of rolls: a game's log knows its own dice")
    if reference is None:
        return list(map(with_verdict, _ask(samples.of_games, data, filters)))
    return list(map(with_verdict, samples.of_game(audit_game(open_game(reference, data_folder(data))))))


def playout(
    game_or_roster: str | os.PathLike[str],
    other_roster: str | os.PathLike[str] | None = None,
    *,
    event: int | None = None,
    instead: str | None = None,
    rules: str | None = None,
    runs: int = 200,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
    data: DataFolder = None,
) -> "Playouts":
    """Each side's chance of winning when bots play on from a game's `event`, or play two rosters.

    The event is by default the first that was disputed or broke a rule, and is played on both as it was and
    as corrected. `instead` is a correction of your own, as a line of the battle notation.
    """
    from battlelog_pipelines.statistics import playouts

    folder = data_folder(data)
    if other_roster is not None:
        if event is not None or instead is not None:
            raise BadInput("an event and its correction go with a game, not with two rosters")
        files = [Path(file).expanduser() for file in (game_or_roster, other_roster)]
        rosters = [read_roster(read_bytes(file), str(file)) for file in files]
        return playouts.of_rosters(rosters, rules, folder, runs=runs, seed=seed, progress=progress)
    if rules is not None:
        raise BadInput("a game names its own rules: choose the rules only for two rosters")
    review = Review(open_game(os.fspath(game_or_roster), folder))
    indexes = playouts.steps_in_question(review) if event is None else [review.index_of(event)]
    if not indexes:
        raise BadInput(
            "nothing here was disputed or broke a rule. Name the event to play on from.", review.game.source
        )
    return playouts.of_step(review, indexes[0], instead=instead, runs=runs, seed=seed, progress=progress)


def is_dice_file(reference: str) -> bool:
    name = reference.lower()
    # os.path, unlike pathlib, answers no to a name that the system cannot even look up.
    exists = os.path.isfile(os.path.expanduser(reference))  # noqa: PTH111, PTH113
    return name.endswith(_DICE_FILES) or (exists and not name.endswith(_GAME_FILES))


def _ask(
    question: "Callable[[Warehouse, Selection], Sequence[_Row]]", data: DataFolder, filters: "Filters"
) -> Sequence[_Row]:
    from battlelog_pipelines.statistics.selection import selected
    from battlelog_pipelines.warehouse import Warehouse

    upgrade(folder := data_folder(data))
    with Warehouse(folder) as warehouse:
        return question(warehouse, selected(warehouse, filters))
