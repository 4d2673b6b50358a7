"""Tournaments and their standings."""

from pathlib import Path
from typing import TYPE_CHECKING

from battlelog.app.data_folder import DataFolder, data_folder

if TYPE_CHECKING:
    from battlelog.app.tournament_service import TournamentService
    from battlelog_pipelines.tournaments.report import Section
    from battlelog_projections.tournament.standings import Standing


def standings(
    *events: str | Path,
    pack: str | Path | None = None,
    after_round: int | None = None,
    data: DataFolder = None,
) -> "list[Standing]":
    """The table of a stored event, a results file or an exported log. Several events make a season's."""
    from battlelog_projections.tournament.opening import open_events
    from battlelog_projections.tournament.standings import standings as table

    return table(open_events(events, data_folder(data), pack).whole, after_round)


def tournament_stats(
    *events: str | Path, pack: str | Path | None = None, data: DataFolder = None
) -> "dict[str, Section]":
    """The statistics of one event or a season, each part a sentence and a table."""
    from battlelog_pipelines.tournaments.report import statistics
    from battlelog_projections.tournament.opening import open_events

    opened = open_events(events, data_folder(data), pack)
    return statistics(opened.events, opened.whole, data_folder(data)).sections


def new_tournament(
    name: str,
    *,
    pack: str | Path | None = None,
    date: str | None = None,
    rules: str | None = None,
    data: DataFolder = None,
) -> "TournamentService":
    """Open a tournament. Without a pack file it scores 3/1/0."""
    from battlelog.app.tournament_service import open_desk

    return open_desk(data_folder(data), name, pack, date, rules)


def tournament(event: str, *, data: DataFolder = None) -> "TournamentService":
    """The organiser's desk for a stored tournament, by its name or id."""
    from battlelog.app.tournament_service import find_desk

    return find_desk(data_folder(data), event)


def tournaments(*, data: DataFolder = None) -> "list[TournamentService]":
    """Every stored tournament, oldest first."""
    from battlelog.app.tournament_service import TournamentService
    from battlelog_events.store.sqlite import Store

    folder = data_folder(data)
    with Store(folder, create=False) as store:
        return [TournamentService(folder, stream.id) for stream in store.streams("tournament")]
