import pytest

from battlelog_events.store.sqlite import Store
from battlelog_projections.tournament import player_commands, result_commands
from battlelog_projections.tournament.fold import evolve, fold_tournament
from battlelog_projections.tournament.result_commands import ResultInput
from battlelog_projections.tournament.standings import standings
from battlelog_schemas.log_formats import new_records
from battlelog_schemas.tournament import TablePaired, TournamentOpened
from battlelog_schemas.tournament_pack import Pack


class Event:
    """A tournament in memory."""

    def __init__(self, players, pack=None, seed="test"):
        self.state = fold_tournament(new_records([TournamentOpened(str(seed), "Test", pack or Pack())]))
        self.do(player_commands.register, list(players))

    def apply(self, events):
        for record in new_records(events, self.state.events):
            evolve(self.state, record)

    def do(self, decision, *arguments, **options):
        self.apply(decision(self.state, *arguments, **options))

    def seat(self, round_number, players):
        number = len(self.state.tables(round_number)) + 1
        seats = tuple(self.state.player(name).number for name in players)
        self.apply([TablePaired(round_number, number, seats)])
        return self.state.table(round_number, number)

    def game(self, round_number, players, winners=None, **said):
        self.enter(self.seat(round_number, players), winners, **said)

    def enter(self, table, winners=None, **said):
        self.apply(result_commands.record(table, ResultInput(winners, **said).at(table)))

    def play_round(self, winner=min):
        """By default the earliest name wins."""
        for table in self.state.tables(self.state.round):
            if table.open:
                self.enter(table, [winner([player.name for player in table.players])])

    @property
    def pairs(self):
        return [
            "".join(player.name for player in table.players) for table in self.state.tables(self.state.round)
        ]

    @property
    def rows(self):
        return {row.player: row for row in standings(self.state)}


@pytest.fixture(scope="session")
def event():
    return Event


@pytest.fixture
def store(data):
    with Store(data) as opened:
        yield opened
