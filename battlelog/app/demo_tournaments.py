"""Simulates the demo's tournaments: one finished and one in progress."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from hashlib import sha256
from itertools import count
from random import Random

from msgspec.structs import replace

from battlelog.app.disputes import store_dispute, store_ruling
from battlelog.app.simulation import store_played
from battlelog.app.tournament_repository import TournamentRepository
from battlelog_events.store.sqlite import Store
from battlelog_pipelines.simulation.games import SIDE_NAMES, Played, play_game
from battlelog_projections.bots import bots_for
from battlelog_projections.disputes import proposals
from battlelog_projections.replay.fold import replay
from battlelog_projections.replay.steps import opening
from battlelog_projections.rulesets import DEFAULT_RULES
from battlelog_projections.tournament import game_links, player_commands, result_commands, round_commands
from battlelog_projections.tournament.fold import Decision
from battlelog_projections.tournament.state import Pairing
from battlelog_schemas.envelope import GameRecord, encode
from battlelog_schemas.events import Declared, RoundStarted
from battlelog_schemas.forces import Side
from battlelog_schemas.tournament import Result, TournamentEvent, TournamentOpened
from battlelog_schemas.tournament_pack import Pack

RULES = DEFAULT_RULES
EVENTS = FINISHED, IN_PROGRESS = "Simulated Open", "Simulated Cup"
_GANGS_IN_THE_FIELD = 6
_PACK = Pack(tie_breaks=("sos", "margin", "casualties"), rounds=4, top_cut=4, rules=RULES)
_GAMES = (12 + 12 + 11 + 11 + 2 + 1) + (8 + 8 + 8)


def fill(store: Store, seed: int, progress: Callable[[int, int], None]) -> None:
    """Stores each event whole or not at all, and skips one that is stored already."""
    games = count(1)
    for label, players, run in ((FINISHED, 24, _run_to_the_end), (IN_PROGRESS, 17, _run_into_round_three)):
        stream = sha256(f"{label} {seed}".encode()).hexdigest()[:32]
        with store.transaction():
            if store.stream(stream) is None:
                opened = TournamentOpened(stream, label, _PACK, origin="simulated")
                run(_BotEvent(store, opened, players, lambda: progress(next(games), _GAMES)))
    progress(_GAMES, _GAMES)


class _BotEvent:
    """A tournament, and the crew that each of its bots keeps throughout."""

    def __init__(
        self, store: Store, opened: TournamentOpened, players: int, played: Callable[[], None]
    ) -> None:
        self.store, self._played = store, played
        self.now = TournamentRepository(store).open(opened)
        self._crews = dict(_crews(players, Random(opened.id)))
        for name, crew in self._crews.items():
            self.do(partial(player_commands.register, newcomers=[name], gang=crew.gang, rating=crew.rating))

    def do(self, decision: Decision) -> None:
        self.now = TournamentRepository(self.store).decide(self.now.id, decision)

    def at_table(self, table: Pairing, decide: Callable[[Pairing], Sequence[TournamentEvent]]) -> None:
        self.do(lambda now: decide(now.table(table.round, table.number)))

    def round(self, pair: Decision = round_commands.pair) -> list[Pairing]:
        self.do(pair)
        return [table for table in self.now.tables(self.now.round) if table.open]

    def play(self, table: Pairing) -> list[GameRecord]:
        """Plays a table's game. A drawn game in the cut is played again."""
        seated = zip(table.players, SIDE_NAMES, strict=True)
        sides = [replace(self._crews[player.name], name=side) for player, side in seated]
        label = f"{self.now.label} {table.round}.{table.number}"
        games = (
            play_game(RULES, f"{self.now.id} {label} {attempt}", sides, label=label, event=self.now.label)
            for attempt in count()
        )
        self._played()
        return next(records for records in games if not table.cut or replay(records).winner)

    def log(self, table: Pairing, records: list[GameRecord]) -> None:
        game = opening(records)
        store_played(self.store, [Played(game.id, game.label or "", list(map(encode, records)))])
        self.do(lambda now: game_links.link(now, now.table(table.round, table.number), game))

    def play_round(self, pair: Decision = round_commands.pair) -> None:
        for table in self.round(pair):
            self.log(table, self.play(table))


def _crews(players: int, rng: Random) -> Iterator[tuple[str, Side]]:
    """Fighters carry their bot's number, so that no game has to rename one."""
    bots = bots_for(RULES)
    gangs = rng.sample(bots.forces(), _GANGS_IN_THE_FIELD)
    for number in range(1, players + 1):
        crew = bots.recruit(rng.choice(gangs), rng.choice(SIDE_NAMES), rng)
        models = tuple(replace(model, name=f"{model.name}-{number:02}") for model in crew.models)
        yield f"Bot {number:02}", replace(crew, player=f"Bot {number:02}", models=models)


def _result(records: list[GameRecord]) -> Result:
    return game_links.logged_result(replay(records), SIDE_NAMES) or Result(ending="unfinished")


def _run_to_the_end(event: _BotEvent) -> None:
    disputed, *others = event.round()
    event.log(disputed, records := event.play(disputed))
    _dispute_the_last_attack(event.store, records)
    for table in others:
        event.log(table, event.play(table))

    unlogged, *others = event.round()
    _misread_and_correct(event, unlogged)
    for table in others:
        event.log(table, event.play(table))

    event.do(partial(player_commands.drop, name=others[-1].players[-1].name))
    for pair in (round_commands.pair, round_commands.pair, round_commands.cut, round_commands.pair):
        event.play_round(pair)
    event.do(round_commands.finish)


def _dispute_the_last_attack(store: Store, records: list[GameRecord]) -> None:
    game = opening(records).id
    about = max(each.seq for each in records if isinstance(each.event, Declared) and each.event.weapons)
    store_dispute(store, game, about, reason="Was that attack legal?", author="A bot", by="demo")
    ruling = proposals.Decision("uphold", about)
    store_ruling(store, game, ruling, reason="It was played by the rules.", author="The demo", by="demo")


def _misread_and_correct(event: _BotEvent, table: Pairing) -> None:
    result, reason = _result(event.play(table)), "The slip was misread."
    event.at_table(table, partial(result_commands.record, result=Result(ending="unfinished")))
    event.at_table(table, partial(result_commands.correct, result=result, reason=reason))


def _run_into_round_three(event: _BotEvent) -> None:
    event.play_round()
    event.play_round()
    reported, *others = event.round()
    result = _result(event.play(reported))
    event.at_table(reported, lambda table: result_commands.report(table, table.players[0], result))
    for table in others:
        records = event.play(table)
        rounds = [at for at, record in enumerate(records) if isinstance(record.event, RoundStarted)]
        event.log(table, records if table.number % 2 else records[: rounds[-1]])
