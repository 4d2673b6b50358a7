"""Plays both sides of a game, phase by phase."""

from collections.abc import Iterable, Iterator
from random import Random

from battlelog_projections.kernel.read_only_context import ReadOnlyContext
from battlelog_projections.kernel.seeded_game import SeededGame
from battlelog_projections.kernel.turn_sequence import current_phase, waiting_sides
from battlelog_projections.rules.sixth_edition import (
    gambit,
    locks,
    notes,
    reserves,
    results,
    scoring,
    turns,
    vocabulary,
)
from battlelog_projections.rules.sixth_edition.abilities.stratagems import PRICES
from battlelog_projections.rules.sixth_edition.bots import orders
from battlelog_projections.rules.sixth_edition.bots.field import Field
from battlelog_projections.rules.sixth_edition.bots.orders import counted
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.prompts import is_open
from battlelog_projections.rules.sixth_edition.squads import Squad, every_squad
from battlelog_projections.rules.sixth_edition.state import DraftState
from battlelog_projections.rules.sixth_edition.transports import is_transport
from battlelog_schemas.events import Declared, Fact, GameEnded, PhaseStarted, RoundStarted

_FAVOURITES = ("Frontal assault", "Counter offensive", "Battle address", "Comm link")
_CYCLES = 6


class General:
    def __init__(self, match: SeededGame[DraftState], whim: Random) -> None:
        self.match, self.whim = match, whim
        self.sides = list(match.state.sides)
        self.field = Field(self.sides, whim)
        self._glance = ReadOnlyContext(match.ruleset, match.state, match.rules_state)
        self._glanced_at = match.state

    @property
    def ctx(self) -> ReadOnlyContext[DraftState]:
        match = self.match
        if self._glanced_at is not match.state:
            self._glance, self._glanced_at = (
                ReadOnlyContext(match.ruleset, match.state, match.rules_state),
                match.state,
            )
        return self._glance

    def squads(self, side: str | None = None, verb: str | None = None) -> Iterator[Squad]:
        """Each as it stands when its time comes, and only if `verb` is open to it then."""
        for name in [squad.name for squad in every_squad(self.ctx, side)]:
            squad = Squad(self.ctx, name)
            if squad.alive and (verb is None or is_open(squad, verb, self.ctx.ruleset.actions[verb])):
                yield squad

    def first_legal(self, ideas: Iterable[Declared]) -> bool:
        return any(self.match.attempt(idea) for idea in ideas)

    def play_on(self) -> None:
        match = self.match
        if not match.rules_state.round:
            self._set_up()
        phases = (self._movement, self._assault, self._shooting, self._consolidation)
        while True:
            if (side := match.rules_state.side) is not None:
                phases[match.rules_state.phase](side)
            if not self._next_phase():
                break
        for squad in self.squads():
            self._hold(squad, Fact(scoring.AT_THE_END))
        scores = scoring.totals(self.ctx)
        match.play(GameEnded(scoring.winners(scores), scores))

    def _next_phase(self) -> bool:
        match, rules_state = self.match, self.match.rules_state
        if rules_state.side and current_phase(self.ctx) != vocabulary.CONSOLIDATION:
            match.play(PhaseStarted(vocabulary.PHASES[rules_state.phase + 1], rules_state.side))
        elif match.rules_state.round and (waiting := waiting_sides(self.ctx)):
            match.play(PhaseStarted(vocabulary.MOVEMENT, waiting[0]))
        elif match.rules_state.round < (turns.last_cycle(self.ctx) or _CYCLES):
            match.play(RoundStarted(match.rules_state.round + 1))
        else:
            return False
        return True

    def _set_up(self) -> None:
        match, whim = self.match, self.whim
        if len(self.sides) == 2 and not match.rules_state.bids and match.attempt(Declared(gambit.DEPLOYMENT)):
            self._bid()
        for squad in self.squads():
            friends = [friend for friend in self.squads(squad.side) if friend.name != squad.name]
            if squad.all_can(Can.JOIN):
                self.first_legal(Declared("joins", squad.name, friend.name) for friend in friends)
            elif squad.all_can(Can.DEEP_STRIKE) and whim.random() < 0.6:
                match.attempt(Declared(reserves.WAITS, squad.name))
            else:
                rides = (friend.troopers[0].name for friend in friends if is_transport(friend.troopers[0]))
                self.first_legal(Declared("embarks on", squad.name, ride) for ride in rides)
        match.attempt(Declared(scoring.KILL_POINTS))

    def _bid(self) -> None:
        match, whim = self.match, self.whim
        winner, loser = sorted(self.sides, key=lambda side: not notes.BIDS_FIRST.get(match, side))
        stake = whim.randint(0, 2)
        match.play(Declared("bids", winner, facts=(counted(gambit.STAKE, stake),)))
        while whim.random() < 0.55:
            winner, loser, stake = loser, winner, stake + 1
            match.play(Declared("bids", winner, facts=(counted(gambit.STAKE, stake),)))
        match.play(Declared("bails out", loser))
        match.play(Declared("goes first", winner))
        for name in whim.sample(_FAVOURITES, len(_FAVOURITES)):
            if match.ruleset[PRICES][name] <= match.state.sides[loser].counters.get(
                vocabulary.STRATEGY_POINT, 0
            ):
                match.play(Declared("buys", loser, facts=(Fact(name),)))

    def _hold(self, squad: Squad, *facts: Fact) -> None:
        point = self.field.objective(squad)
        if (gap := self.field.gap(squad, point)) <= 3 and not squad.shows(vocabulary.IN_RESERVE):
            self.match.attempt(Declared(scoring.HOLDS, squad.name, distance=float(gap), facts=facts))

    def _movement(self, side: str) -> None:
        match, field = self.match, self.field
        for squad in self.squads(side, scoring.HOLDS):
            self._hold(squad)
        for squad in self.squads(side, reserves.ROLLS):
            match.attempt(Declared(reserves.ROLLS, squad.name))
        for squad in self.squads(side, "deep strikes"):
            field.places[squad.name] = self.whim.choice(field.objectives)
            gap = min((gap for gap, _ in field.enemies(squad)), default=24)
            match.attempt(Declared("deep strikes", squad.name, distance=float(gap)))
        for squad in self.squads(side, "is surrounded by"):
            near = ((gap, enemy) for gap, enemy in field.enemies(squad) if gap <= 12 and not squad.foes)
            self.first_legal(
                Declared("is surrounded by", squad.name, e.name, (), float(gap)) for gap, e in near
            )
        for squad in self.squads(side, "moves"):
            start = field.place(squad)
            for idea, goal in () if squad.shows(vocabulary.BROKEN) else orders.moves(squad, field, self.whim):
                if match.attempt(idea):
                    field.advance(squad, start, goal, idea.distance or 0)
                    break

    def _assault(self, _: str) -> None:
        for combat in locks.combats(self.ctx):
            for squad in self.squads(verb="casts"):
                blades = (arm.use for t in squad.alive for arm in t.arms if arm.can(Can.CHANNEL))
                self.first_legal(
                    Declared("casts", squad.name, None, (use,)) for use in blades if squad.name in combat
                )
            while self.first_legal(self._blows(combat)):
                pass
            for squad in self.squads(verb=results.TESTS_MORALE):
                if squad.name in combat:
                    self.match.attempt(Declared(results.TESTS_MORALE, squad.name))

    def _blows(self, combat: list[str]) -> list[Declared]:
        squads = [
            Squad(self.ctx, part, apart=True) for name in combat for part in Squad(self.ctx, name).parts
        ]
        ideas = []
        for squad in squads:
            foes = [other for other in squads if other.side != squad.side and other.alive]
            if foes and not squad.any_can(Can.INTRACTABLE) and (idea := orders.next_blows(squad, foes[0])):
                ideas.append(idea)
        return [idea for _, idea in sorted(ideas, key=lambda pair: -pair[0])]

    def _shooting(self, side: str) -> None:
        for squad in self.squads(side, "shoots"):
            self.first_legal(orders.shots(squad, self.field, self.whim))

    def _consolidation(self, side: str) -> None:
        match, field = self.match, self.field
        for squad in self.squads(side, "regroups"):
            gap = min((gap for gap, _ in field.enemies(squad)), default=48)
            match.attempt(Declared("regroups", squad.name, distance=float(gap)))
        for squad in self.squads(side, "falls back"):
            start, edge = field.place(squad), counted(vocabulary.EDGE, field.to_edge(squad))
            match.attempt(Declared("falls back", squad.name, facts=(edge,)))
            field.advance(squad, start, (start[0], field.edge(squad)), 9)
        for squad in self.squads(side, "patches up"):
            match.attempt(Declared("patches up", squad.name))
