"""A bot that plays both sides of a game, phase by phase."""

from collections.abc import Iterable, Iterator
from random import Random

from battlelog_projections.kernel.read_only_context import ReadOnlyContext
from battlelog_projections.kernel.scenarios.scoreboard import result_as_logged
from battlelog_projections.kernel.seeded_game import SeededGame
from battlelog_projections.kernel.turn_sequence import current_phase, waiting_sides
from battlelog_schemas.events import Declared, Fact, PhaseStarted, RoundStarted
from .. import combat_results, gambit, locks, notes, reserves, scoring, turns, vocabulary
from ..abilities.stratagems import PRICES
from ..capabilities import Can
from ..next_steps import is_open
from ..state import DraftState
from ..transports import is_transport
from ..units import Unit, every_unit
from . import orders
from .orders import counted
from .positions import Positions

_FAVOURITES = ("Frontal assault", "Counter offensive", "Battle address", "Comm link")
_CYCLES = 6


class Player:
    def __init__(self, game: SeededGame[DraftState], rng: Random) -> None:
        self.game, self.rng = game, rng
        self.sides = list(game.state.sides)
        self.positions = Positions(self.sides, rng)
        self._context = ReadOnlyContext(game.ruleset, game.state, game.rules_state)
        self._context_state = game.state

    @property
    def ctx(self) -> ReadOnlyContext[DraftState]:
        game = self.game
        if self._context_state is not game.state:
            self._context = ReadOnlyContext(game.ruleset, game.state, game.rules_state)
            self._context_state = game.state
        return self._context

    def units(self, side: str | None = None, verb: str | None = None) -> Iterator[Unit]:
        """Yields each unit in its state at that moment, and only if `verb` is open to it then."""
        for name in [unit.name for unit in every_unit(self.ctx, side)]:
            unit = Unit(self.ctx, name)
            if unit.alive and (verb is None or is_open(unit, verb, self.ctx.ruleset.actions[verb])):
                yield unit

    def first_legal(self, ideas: Iterable[Declared]) -> bool:
        return any(self.game.attempt(idea) for idea in ideas)

    def play_on(self) -> None:
        game = self.game
        if not game.rules_state.round:
            self._set_up()
        phases = (self._movement, self._assault, self._shooting, self._consolidation)
        while True:
            if (side := game.rules_state.side) is not None:
                phases[game.rules_state.phase](side)
            if not self._next_phase():
                break
        for unit in self.units():
            self._hold(unit, Fact(scoring.AT_THE_END))
        game.play(result_as_logged(self.ctx))

    def _next_phase(self) -> bool:
        game, rules_state = self.game, self.game.rules_state
        if rules_state.side and current_phase(self.ctx) != vocabulary.CONSOLIDATION:
            game.play(PhaseStarted(vocabulary.PHASES[rules_state.phase + 1], rules_state.side))
        elif game.rules_state.round and (waiting := waiting_sides(self.ctx)):
            game.play(PhaseStarted(vocabulary.MOVEMENT, waiting[0]))
        elif game.rules_state.round < (turns.last_cycle(self.ctx) or _CYCLES):
            game.play(RoundStarted(game.rules_state.round + 1))
        else:
            return False
        return True

    def _set_up(self) -> None:
        game, rng = self.game, self.rng
        if len(self.sides) == 2 and not game.rules_state.bids and game.attempt(Declared(gambit.DEPLOYMENT)):
            self._bid()
        for unit in self.units():
            friends = [friend for friend in self.units(unit.side) if friend.name != unit.name]
            if unit.all_can(Can.INDEPENDENT_CHARACTER):
                self.first_legal(Declared("joins", unit.name, friend.name) for friend in friends)
            elif unit.all_can(Can.DEEP_STRIKE) and rng.random() < 0.6:
                game.attempt(Declared(reserves.WAITS, unit.name))
            else:
                rides = (friend.members[0].name for friend in friends if is_transport(friend.members[0]))
                self.first_legal(Declared("embarks on", unit.name, transport) for transport in rides)
        game.attempt(Declared(scoring.KILL_POINTS))

    def _bid(self) -> None:
        game, rng = self.game, self.rng
        winner, loser = sorted(self.sides, key=lambda side: not notes.BIDS_FIRST.get(game, side))
        stake = rng.randint(0, 2)
        game.play(Declared("bids", winner, facts=(counted(gambit.STAKE, stake),)))
        while rng.random() < 0.55:
            winner, loser, stake = loser, winner, stake + 1
            game.play(Declared("bids", winner, facts=(counted(gambit.STAKE, stake),)))
        game.play(Declared("bails out", loser))
        game.play(Declared("goes first", winner))
        for name in rng.sample(_FAVOURITES, len(_FAVOURITES)):
            purse = game.state.sides[loser].counters.get(vocabulary.STRATEGY_POINT, 0)
            if game.ruleset[PRICES][name] <= purse:
                game.play(Declared("buys", loser, facts=(Fact(name),)))

    def _hold(self, unit: Unit, *facts: Fact) -> None:
        point = self.positions.objective(unit)
        if (gap := self.positions.gap(unit, point)) <= 3 and not unit.shows(vocabulary.IN_RESERVE):
            self.game.attempt(Declared(scoring.HOLDS, unit.name, distance=float(gap), facts=facts))

    def _movement(self, side: str) -> None:
        game, positions = self.game, self.positions
        for unit in self.units(side, scoring.HOLDS):
            self._hold(unit)
        for unit in self.units(side, reserves.ROLLS):
            game.attempt(Declared(reserves.ROLLS, unit.name))
        for unit in self.units(side, "deep strikes"):
            positions.places[unit.name] = self.rng.choice(positions.objectives)
            gap = min((gap for gap, _ in positions.enemies(unit)), default=24)
            game.attempt(Declared("deep strikes", unit.name, distance=float(gap)))
        for unit in self.units(side, "is surrounded by"):
            near = ((gap, enemy) for gap, enemy in positions.enemies(unit) if gap <= 12 and not unit.foes)
            self.first_legal(
                Declared("is surrounded by", unit.name, e.name, (), float(gap)) for gap, e in near
            )
        for unit in self.units(side, "moves"):
            start = positions.place(unit)
            ideas = () if unit.shows(vocabulary.BROKEN) else orders.moves(unit, positions, self.rng)
            for idea, goal in ideas:
                if game.attempt(idea):
                    positions.advance(unit, start, goal, idea.distance or 0)
                    break

    def _assault(self, _: str) -> None:
        for combat in locks.combats(self.ctx):
            for unit in self.units(verb="casts"):
                blades = (weapon.use for m in unit.alive for weapon in m.weapons if weapon.can(Can.CHANNEL))
                if unit.name in combat:
                    self.first_legal(Declared("casts", unit.name, None, (use,)) for use in blades)
            while self.first_legal(self._blows(combat)):
                pass
            for unit in self.units(verb=combat_results.TESTS_MORALE):
                if unit.name in combat:
                    self.game.attempt(Declared(combat_results.TESTS_MORALE, unit.name))

    def _blows(self, combat: list[str]) -> list[Declared]:
        units = [Unit(self.ctx, part, apart=True) for name in combat for part in Unit(self.ctx, name).parts]
        ideas = []
        for unit in units:
            foes = [other for other in units if other.side != unit.side and other.alive]
            if foes and not unit.any_can(Can.INTRACTABLE) and (idea := orders.next_blows(unit, foes[0])):
                ideas.append(idea)
        return [idea for _, idea in sorted(ideas, key=lambda pair: -pair[0])]

    def _shooting(self, side: str) -> None:
        for unit in self.units(side, "shoots"):
            self.first_legal(orders.shots(unit, self.positions, self.rng))

    def _consolidation(self, side: str) -> None:
        game, positions = self.game, self.positions
        for unit in self.units(side, "regroups"):
            gap = min((gap for gap, _ in positions.enemies(unit)), default=48)
            game.attempt(Declared("regroups", unit.name, distance=float(gap)))
        for unit in self.units(side, "falls back"):
            start, edge = positions.place(unit), counted(vocabulary.EDGE, positions.to_edge(unit))
            game.attempt(Declared("falls back", unit.name, facts=(edge,)))
            positions.advance(unit, start, (start[0], positions.edge(unit)), 9)
        for unit in self.units(side, "patches up"):
            game.attempt(Declared("patches up", unit.name))
