"""Everything that an organiser does to one tournament."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from battlelog_events.formats.results.pack import write_pack
from battlelog_events.formats.rosters import read_roster
from battlelog_events.formats.text import read_bytes
from battlelog_events.integrity import tokens
from battlelog_events.store.sqlite import Store
from battlelog_projections.tournament import (
    codes,
    export,
    game_links,
    player_commands,
    result_commands,
    round_commands,
    streams,
)
from battlelog_projections.tournament.opening import pack_in
from battlelog_projections.tournament.result_commands import ResultInput, StandingChange
from battlelog_projections.tournament.state import Table, Tournament
from battlelog_schemas.errors import BadInput
from battlelog_schemas.roster import Roster
from battlelog_schemas.tournament import Ending, TournamentEvent
from battlelog_schemas.tournament_pack import Pack

File = str | Path
FORMATS = ("csv", "xlsx", "jsonl", "html")


class TournamentService:
    """Get one from `battlelog.tournament` or `battlelog.new_tournament`.

    A change is stored at once, and returns the tournament as it then stands. `round` defaults to the latest.
    """

    id: str

    def __init__(self, folder: Path, stream: str) -> None:
        self._folder, self.id = folder, stream

    def state(self) -> Tournament:
        with Store(self._folder, create=False) as store:
            return streams.load(store, self.id)

    def _decide(self, decision: streams.Decision) -> Tournament:
        return codes.decide(self._folder, self.id, decision, str(tokens.ORGANISER))

    def pack(self) -> str:
        """The pack, as the TOML that `set_pack` reads."""
        return write_pack(self.state().pack)

    def set_pack(self, file: File) -> Tournament:
        pack = pack_in(file)
        return self._decide(lambda now: player_commands.change_pack(now, pack))

    def register(
        self,
        *names: str,
        gang: str | None = None,
        club: str | None = None,
        rating: int | None = None,
        roster: File | None = None,
    ) -> Tournament:
        """After the first round, these are late entries."""
        read = _roster(roster)
        return self._decide(lambda now: player_commands.register(now, names, gang, club, rating, read))

    def amend(
        self,
        player: str,
        *,
        name: str | None = None,
        gang: str | None = None,
        club: str | None = None,
        rating: int | None = None,
        roster: File | None = None,
    ) -> Tournament:
        """What is not given stays as it is. A new name ends the player's code."""
        read = _roster(roster)
        return self._decide(lambda now: player_commands.amend(now, player, name, gang, club, rating, read))

    def merge(self, player: str, into: str) -> Tournament:
        return self._decide(lambda now: player_commands.merge(now, player, into))

    def rename_gang(self, gang: str, to: str) -> Tournament:
        return self._decide(lambda now: player_commands.rename_gang(now, gang, to))

    def drop(self, player: str) -> Tournament:
        return self._decide(lambda now: player_commands.drop(now, player))

    def readmit(self, player: str) -> Tournament:
        return self._decide(lambda now: player_commands.readmit(now, player))

    def award(self, player: str, bonus: str, times: int = 1) -> Tournament:
        return self._decide(lambda now: player_commands.award(now, player, bonus, times))

    def pair(self, *, early: bool = False) -> Tournament:
        return self._decide(lambda now: round_commands.pair(now, early=early))

    def cut(self, size: int | None = None) -> Tournament:
        return self._decide(lambda now: round_commands.cut(now, size))

    def unpair(self) -> Tournament:
        return self._decide(round_commands.unpair)

    def swap(self, player: str, other: str) -> Tournament:
        return self._decide(lambda now: round_commands.swap(now, player, other))

    def move(self, player: str, table: int | None) -> Tournament:
        """With no table, they get a bye."""
        return self._decide(lambda now: round_commands.move(now, player, table))

    def finish(self) -> Tournament:
        return self._decide(round_commands.finish)

    def record(
        self,
        table: int,
        winners: Sequence[str] | None = None,
        *,
        round: int | None = None,
        ending: Ending = "finished",
        scores: Sequence[float] = (),
        casualties: Sequence[int] = (),
        first_priority: str | None = None,
    ) -> Tournament:
        """An empty `winners` is a draw, and with None the scores decide. Winners' figures come first."""
        said = ResultInput(winners, ending, scores, casualties, first_priority)

        def decision(now: Tournament) -> list[TournamentEvent]:
            at = _table(now, round, table)
            return result_commands.record(at, said.at(at))

        return self._decide(decision)

    def correct(
        self,
        table: int,
        winners: Sequence[str] | None = None,
        *,
        reason: str,
        preview: bool = False,
        round: int | None = None,
        ending: Ending = "finished",
        scores: Sequence[float] = (),
        casualties: Sequence[int] = (),
        first_priority: str | None = None,
    ) -> list[StandingChange]:
        """Replace a result, as in `record`, and say whose figures change. A `preview` stores nothing."""
        said = ResultInput(winners, ending, scores, casualties, first_priority)

        def decision(now: Tournament) -> list[TournamentEvent]:
            at = _table(now, round, table)
            return result_commands.correct(at, said.at(at), reason)

        before = self.state()
        shifts = result_commands.effect(before, decision(before))
        if not preview:
            self._decide(decision)
        return shifts

    def link(
        self, table: int | None = None, game: str | None = None, *, round: int | None = None
    ) -> Tournament:
        """Tie a table to a stored game, or with no game untie it. With no table, go by `event`."""
        if table is None:
            with Store(self._folder) as store:
                return streams.change(store, self.id, lambda now: game_links.link_by_name(now, store))
        if game is None:
            return self._decide(lambda now: game_links.unlink(_table(now, round, table)))
        with Store(self._folder) as store:
            opened = game_links.stored_opening(store, game)
        return self._decide(lambda now: game_links.link(now, _table(now, round, table), opened))

    def code(self, player: str, address: str) -> str:
        """A new personal link for the server at this address. It ends the player's earlier ones."""
        from battlelog_dashboard.site import Site
        from battlelog_dashboard.tournament.documents import OWN_PAGE

        token = codes.new_code(self._folder, self.state(), player)
        return Site(self._folder, address.rstrip("/")).join_link(token, OWN_PAGE)

    def revoke(self, player: str) -> int:
        return codes.revoke_code(self._folder, self.state(), player)

    def slips(self, round: int | None = None) -> str:
        """An HTML page to print."""
        from battlelog_dashboard.tournament.documents import slips

        now = self.state()
        return slips(now, round_commands.paired_tables(now, round))

    def export(self, format: str = "csv") -> bytes:
        """The results as `csv` or `xlsx`, the whole log as `jsonl`, or a page to publish as `html`."""
        if format == "jsonl":
            with Store(self._folder, create=False) as store:
                return streams.exported_log(store, self.id)
        if format == "html":
            from battlelog_dashboard.tournament.documents import published
            from battlelog_pipelines.tournaments.report import statistics

            now = self.state()
            return published(now, statistics([now], now, self._folder)).encode()
        if format not in FORMATS:
            raise BadInput(f'there is no format "{format}". Choose from: {", ".join(FORMATS)}.')
        return (export.results_csv if format == "csv" else export.results_xlsx)(self.state())


def open_desk(
    folder: Path, name: str, pack: File | None, date: str | None, rules: str | None
) -> TournamentService:
    scoring = pack_in(pack) if pack else Pack()
    scoring = replace(scoring, rules=rules or scoring.rules or player_commands.USUAL_RULES)
    opened = player_commands.opening(name, scoring, date)
    with Store(folder) as store:
        return TournamentService(folder, streams.open_new(store, opened, by=str(tokens.ORGANISER)).id)


def find_desk(folder: Path, reference: str) -> TournamentService:
    with Store(folder, create=False) as store:
        return TournamentService(folder, streams.find(store, reference).id)


def _roster(file: File | None) -> Roster | None:
    return read_roster(read_bytes(Path(file).expanduser()), str(file)) if file else None


def _table(tournament: Tournament, round_number: int | None, number: int) -> Table:
    return tournament.table(tournament.round if round_number is None else round_number, number)
