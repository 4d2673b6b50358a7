"""Everything that an organiser does to one tournament."""

from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from battlelog.app import lobbies, tokens
from battlelog.app.game_repository import GameRepository
from battlelog.app.standings import pack_in
from battlelog.app.tournament_repository import TournamentRepository
from battlelog_events.formats.files import read_bytes
from battlelog_events.formats.results.pack import write_pack
from battlelog_events.formats.rosters import read_roster
from battlelog_events.integrity.grants import ORGANISER, Grant
from battlelog_events.store.sqlite import Store
from battlelog_projections.tournament import (
    game_links,
    player_commands,
    result_commands,
    round_commands,
    safeguards,
)
from battlelog_projections.tournament.export import results_csv, results_xlsx
from battlelog_projections.tournament.fold import Decision
from battlelog_projections.tournament.result_commands import ResultInput, StandingChange
from battlelog_projections.tournament.state import Pairing, Player, Tournament
from battlelog_schemas.errors import BadInput
from battlelog_schemas.roster import Roster
from battlelog_schemas.tournament import Ending, TournamentEvent

File = str | Path
FORMATS = ("csv", "xlsx", "jsonl", "html")
_PLAYER_PAGE = "/my_table"


class TournamentService:
    """Get one from `battlelog.tournament` or `battlelog.new_tournament`.

    A change is stored at once, and returns the tournament as it then stands. `round` defaults to the latest.
    """

    id: str
    ask: Callable[[list[str]], None] | None = None
    """Called with any doubts about a change, such as a winner with the lower score. It raises to stop it."""

    def __init__(self, folder: Path, stream: str) -> None:
        self._folder, self.id = folder, stream

    def state(self) -> Tournament:
        with Store(self._folder, create=False) as store:
            return TournamentRepository(store).load(self.id)

    def state_in_play(self, player: str | None = None) -> Tournament:
        """As `state`, but a damaged game only marks its table. With a `player`, only their games are read."""
        with Store(self._folder, create=False) as store:
            return TournamentRepository(store).load_in_play(self.id, player)

    def watched_by(self, player: str) -> Tournament:
        """As `state_in_play` for a player, but quick to ask for again and again, and only to be read."""
        with Store(self._folder, create=False) as store:
            return TournamentRepository(store).load_to_watch(self.id, player)

    def decide(self, decision: Decision, by: Grant = ORGANISER) -> Tournament:
        """Stores what `decision` makes of the current state. A player whose name goes loses their code."""
        ended: list[Grant] = []

        def checked(now: Tournament) -> Sequence[TournamentEvent]:
            events = decision(now)
            if self.ask and (questions := safeguards.questions(now, events)):
                self.ask(questions)
            for player in player_commands.losing_their_name(now, events):
                ended.extend(self._grants(now, player))
            return events

        with Store(self._folder, create=False) as store:
            after = TournamentRepository(store).decide(self.id, checked, str(by), player=by.name)
        for grant in ended:
            tokens.revoke_grant(self._folder, grant)
        return after

    def pack(self) -> str:
        """The pack, as the TOML that `set_pack` reads."""
        return write_pack(self.state_in_play().pack)

    def set_pack(self, file: File) -> Tournament:
        pack = pack_in(file)
        return self.decide(lambda now: player_commands.change_pack(now, pack))

    def register(
        self,
        *names: str,
        gang: str | None = None,
        club: str | None = None,
        rating: int | None = None,
        roster: File | None = None,
    ) -> Tournament:
        """Registers players. After the first round, they are late entries."""
        read = _roster(roster)
        return self.decide(lambda now: player_commands.register(now, names, gang, club, rating, read))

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
        """Changes the details that are given. A new name ends the player's code."""
        read = _roster(roster)
        return self.decide(lambda now: player_commands.amend(now, player, name, gang, club, rating, read))

    def merge(self, player: str, into: str) -> Tournament:
        return self.decide(lambda now: player_commands.merge(now, player, into))

    def rename_gang(self, gang: str, to: str) -> Tournament:
        return self.decide(lambda now: player_commands.rename_gang(now, gang, to))

    def drop(self, player: str) -> Tournament:
        return self.decide(lambda now: player_commands.drop(now, player))

    def readmit(self, player: str) -> Tournament:
        return self.decide(lambda now: player_commands.readmit(now, player))

    def award(self, player: str, bonus: str, times: int = 1) -> Tournament:
        return self.decide(lambda now: player_commands.award(now, player, bonus, times))

    def pair(self, *, early: bool = False) -> Tournament:
        return self.decide(lambda now: round_commands.pair(now, early=early))

    def cut(self, size: int | None = None) -> Tournament:
        return self.decide(lambda now: round_commands.cut(now, size))

    def unpair(self) -> Tournament:
        return self.decide(round_commands.unpair)

    def swap(self, player: str, other: str) -> Tournament:
        return self.decide(lambda now: round_commands.swap(now, player, other))

    def move(self, player: str, table: int | None) -> Tournament:
        """Seats a player at a table. With no table, they get a bye."""
        return self.decide(lambda now: round_commands.move(now, player, table))

    def finish(self) -> Tournament:
        return self.decide(round_commands.finish)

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
        """Enters a result, winners' figures first. No `winners` is a draw; with None, the scores decide."""
        entered = ResultInput(winners, ending, scores, casualties, first_priority)

        def decision(now: Tournament) -> list[TournamentEvent]:
            at = table_in(now, round, table)
            return result_commands.record(at, entered.at(at))

        return self.decide(decision)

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
        entered = ResultInput(winners, ending, scores, casualties, first_priority)

        def decision(now: Tournament) -> list[TournamentEvent]:
            at = table_in(now, round, table)
            return result_commands.correct(at, entered.at(at), reason)

        before = self.state()
        changes = result_commands.effect(before, decision(before))
        if not preview:
            self.decide(decision)
        return changes

    def link(
        self, table: int | None = None, game: str | None = None, *, round: int | None = None
    ) -> Tournament:
        """Tie a table to a stored game, or with no game untie it. With no table, go by `event`."""
        if table is None:
            with Store(self._folder, create=False) as store:
                games = GameRepository(store).openings()
            return self.decide(lambda now: game_links.link_matching(now, games))
        if game is None:
            return self.decide(lambda now: game_links.unlink(table_in(now, round, table)))
        return self.link_game(lambda now: table_in(now, round, table), game)

    def link_game(self, table: Callable[[Tournament], Pairing], game: str) -> Tournament:
        """Ties a stored game to the table that `table` picks from the current state."""
        with Store(self._folder, create=False) as store:
            stored = GameRepository(store).load_named(game)
        return self.decide(lambda now: game_links.link(now, table(now), replace(stored.opened, id=stored.id)))

    def code(self, player: str, address: str) -> str:
        """A new personal link for the server at this address. It ends the player's earlier ones."""
        own, _ = self._revoke(player)
        return tokens.join_link(address.rstrip("/"), tokens.issue(self._folder, own), _PLAYER_PAGE)

    def revoke(self, player: str) -> int:
        """Ends a player's code, and their hold on the recorder at each of their tables."""
        return self._revoke(player)[1]

    def _revoke(self, name: str) -> tuple[Grant, int]:
        now = self.state_in_play(name)
        grants = self._grants(now, now.player(name))
        return grants[0], sum(tokens.revoke_grant(self._folder, grant) for grant in grants)

    def _grants(self, now: Tournament, player: Player) -> list[Grant]:
        """A player's own grant, and then their side in each game that is linked or still picking crews."""
        links = [
            (table.link, table.players.index(player)) for table in now.tables() if player in table.players
        ]
        linked = [Grant("side", link.game, link.sides[seat]) for link, seat in links if link]
        waiting = [lobby.opened for lobby in lobbies.waiting(self._folder)]
        unlinked = [Grant("side", game.id, player.name) for game in waiting if game.event == now.label]
        return [Grant("player", self.id, player.name), *linked, *unlinked]

    def slips(self, round: int | None = None) -> str:
        """An HTML page to print."""
        from battlelog.reports.tournament_documents import slips

        now = self.state_in_play()
        return slips(now, round_commands.paired_tables(now, round))

    def export(self, format: str = "csv") -> bytes:
        """The results as `csv` or `xlsx`, the whole log as `jsonl`, or a page to publish as `html`."""
        if format == "jsonl":
            with Store(self._folder, create=False) as store:
                return TournamentRepository(store).export(self.id)
        if format == "html":
            from battlelog.reports.tournament_documents import published
            from battlelog.reports.tournament_statistics import statistics

            now = self.state()
            return published(now, statistics([now], now, self._folder)).encode()
        if format not in FORMATS:
            raise BadInput(f'there is no format "{format}". Choose from: {", ".join(FORMATS)}.')
        return (results_csv if format == "csv" else results_xlsx)(self.state())


def _roster(file: File | None) -> Roster | None:
    return read_roster(read_bytes(Path(file).expanduser()), str(file)) if file else None


def table_in(tournament: Tournament, round_number: int | None, number: int) -> Pairing:
    """A table of the given round, or of the latest."""
    return tournament.table(tournament.round if round_number is None else round_number, number)
