"""Standings and statistics of whatever a user names: a stored event, a results file or an exported log."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from battlelog.app.data_folder import DataFolder, data_folder
from battlelog.app.game_repository import is_file
from battlelog.app.tournament_repository import TournamentRepository
from battlelog_events.formats.dates import AmbiguousDate
from battlelog_events.formats.files import read_bytes
from battlelog_events.formats.results.pack import read_pack
from battlelog_events.store.sqlite import Store
from battlelog_pipelines.tournaments.loading import follow_games
from battlelog_projections.tournament import importing
from battlelog_projections.tournament.from_results import results_from_bytes
from battlelog_projections.tournament.game_links import lacking_games
from battlelog_projections.tournament.season import rescored, season
from battlelog_projections.tournament.standings import Scoresheet, Standing
from battlelog_projections.tournament.state import Tournament
from battlelog_schemas.errors import BadInput, NotFound
from battlelog_schemas.tournament_pack import Pack

if TYPE_CHECKING:
    from battlelog.reports.tournament_statistics import Section

_FILE_ENDINGS = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")


class Opened(Struct, frozen=True):
    """`whole` is the one event, or the season that several make."""

    events: list[Tournament]
    whole: Tournament
    notices: list[str]

    def statistics(self, folder: Path) -> "dict[str, Section]":
        from battlelog.reports.tournament_statistics import statistics

        return statistics(self.events, self.whole, folder).sections


def standings(
    *events: str | Path,
    pack: str | Path | None = None,
    after_round: int | None = None,
    data: DataFolder = None,
) -> list[Standing]:
    """The table of a stored event, a results file or an exported log. Several events make a season's."""
    return Scoresheet(open_events(events, data_folder(data), pack).whole, after_round).standings()


def tournament_stats(
    *events: str | Path, pack: str | Path | None = None, data: DataFolder = None
) -> "dict[str, Section]":
    """The statistics of one event or a season, each part a sentence and a table."""
    return open_events(events, data_folder(data), pack).statistics(data_folder(data))


def pack_in(file: str | Path) -> Pack:
    return read_pack(read_bytes(Path(file).expanduser()), str(file))


def open_events(references: Sequence[str | Path], folder: Path, pack: str | Path | None = None) -> Opened:
    """Nothing is stored. A pack file replaces the events' own."""
    scoring = pack_in(pack) if pack else None
    events: dict[str, Tournament] = {}
    notices: list[str] = []
    with Store(folder, create=False) as store:
        for reference in references:
            events |= {event.id: event for event in _open(reference, store, notices)}
        notices += [notice for event in events.values() for notice in lacking_games(event, store.stream)]
    found = list(events.values())
    if not found:
        raise BadInput("name a tournament or a results file")
    if len(found) > 1:
        notices.append(f"This is one table for {len(found)} events.")
        notices += [] if scoring else rescored(found)
    if scoring:
        for event in found:
            event.pack = scoring
    return Opened(found, season(found, scoring), notices + importing.similar_names(found))


def _open(reference: str | Path, store: Store, notices: list[str]) -> list[Tournament]:
    source, tournaments = str(reference), TournamentRepository(store)
    if not isinstance(reference, Path) and not is_file(source):
        try:
            return [tournaments.load(tournaments.find(source).id)]
        except NotFound:
            if not source.lower().endswith(_FILE_ENDINGS) and not source.startswith("/"):
                raise
    data = read_bytes(Path(reference))
    if importing.is_tournament_log(data):
        return [follow_games(importing.log_from_bytes(data, source).tournament, store)]
    try:
        parsed = results_from_bytes(data, source)
    except AmbiguousDate as error:
        notices.append(f"{error} The table is the same either way.")
        parsed = results_from_bytes(data, source, dates="day-first")
    notices += parsed.notices
    return [event.tournament() for event in parsed.events]
