"""A bot that plays both sides. It pictures each unit as one point, and logs only distances."""

from collections.abc import Iterator
from math import dist
from random import Random

from battlelog_projections.kernel import CannotFollow
from battlelog_projections.kernel.read_only_context import ReadOnlyContext
from battlelog_projections.kernel.seeded_game import SeededGame
from battlelog_projections.kernel.turn_sequence import current_phase, waiting_sides
from battlelog_schemas.events import Declared, Fact, GameEnded, PhaseStarted, RoundStarted
from .. import charges, dispatch, melee, morale, movement, notes, shooting, turns, vehicles, vocabulary
from ..models import Can
from ..state import Context, RogueTraderState
from ..units import Unit, every_unit

ROUNDS, DEPTH = 6, 36
_OUT_OF_COMBAT = (movement.MOVES, movement.RESERVE_MOVES, shooting.SHOOTS, morale.RALLIES)
_MOVES = (movement.MOVES, movement.RESERVE_MOVES, charges.CHARGES, movement.FLEES, vehicles.DRIVES)
_SPELLS = ("casts mental", "casts rout", "casts cause")


class Player:
    def __init__(self, game: SeededGame[RogueTraderState], rng: Random) -> None:
        self.game, self.rng = game, rng
        self.edges = {side: DEPTH * (index % 2) for index, side in enumerate(game.state.sides)}
        self.places = {
            name: (rng.uniform(6, 30), abs(self.edges[members[0].side] - rng.uniform(4, 9)))
            for name, members in game.rules_state.units.items()
        }
        self.cover = {name: rng.choice((None, shooting.SOFT, shooting.HARD)) for name in self.places}
        self.ctx = self._look()

    def _look(self) -> Context:
        return ReadOnlyContext(self.game.ruleset, self.game.state, self.game.rules_state)

    def _do(self, marker: Declared | PhaseStarted | RoundStarted) -> bool:
        if isinstance(marker, Declared):
            allowed = self.game.attempt(marker)
        else:
            allowed = True
            self.game.play(marker)
        self.ctx = self._look()
        return allowed

    def play_on(self) -> None:
        last = max(ROUNDS, self.ctx.rules_state.round)
        while len(self._worth()) > 1:
            rules_state = self.ctx.rules_state
            if rules_state.side:
                self._finish_turn(rules_state.side)
            upcoming = waiting_sides(self.ctx) if rules_state.round else []
            if len(self._worth()) < 2 or (not upcoming and rules_state.round >= last):
                break
            if upcoming:
                side = upcoming[0] if rules_state.order else self.rng.choice(upcoming)
                self._do(PhaseStarted(vocabulary.MOVEMENT, side))
            else:
                self._do(RoundStarted(rules_state.round + 1))
        worth = self._worth()
        best = tuple(side for side, share in worth.items() if share == max(worth.values()))
        self.game.play(GameEnded(best if len(best) == 1 else ()))

    def _worth(self) -> dict[str, float]:
        """The share of its points that each side has left. The book has no general victory conditions."""
        worth: dict[str, float] = {}
        models = self.ctx.rules_state.models.values()
        for unit in every_unit(self.ctx):
            whole = sum(m.stored.cost or 1 for m in models if m.side == unit.members[0].side)
            share = sum(m.stored.cost or 1 for m in unit.alive) / whole
            worth[unit.side] = worth.get(unit.side, 0) + share / (1 + unit.shows(vocabulary.ROUTING))
        return worth

    def _finish_turn(self, side: str) -> None:
        for phase in vocabulary.PHASES[self.ctx.rules_state.phase :]:
            if phase != current_phase(self.ctx):
                self._do(PhaseStarted(phase, side))
            if phase == vocabulary.COMBAT:
                self._fight()
            for unit in every_unit(self.ctx, side) if phase != vocabulary.COMBAT else ():
                self._act(unit.name)
            if phase in (vocabulary.COMBAT, vocabulary.PSIONICS, vocabulary.RALLYING):
                self._take_due_tests()

    def _take_due_tests(self) -> None:
        for unit in every_unit(self.ctx):
            for verb, actor, _ in turns.tests_due(Unit(self.ctx, unit.name)):
                self._do(Declared(verb, actor))

    def _act(self, name: str, wanted: tuple[str, ...] = ()) -> None:
        """Takes each action open to a unit. Tests come first, since they change what else is open."""
        for tests in (True, False):
            for verb in dispatch.open_to(Unit(self.ctx, name)):
                allowed = verb != morale.TESTS_ROUT and verb in (wanted or [verb])
                if allowed and verb.startswith("tests") == tests:
                    try:
                        self._carry_out(Unit(self.ctx, name), verb)
                    except CannotFollow:
                        continue

    def _carry_out(self, unit: Unit, verb: str) -> None:
        foes = self._enemies(unit)
        if not foes or not unit.alive or (unit.foes and verb in _OUT_OF_COMBAT):
            return
        for order in self._orders(unit, verb, foes):
            if self._do(order):
                self._follow_through(unit, order, foes[0][1])

    def _enemies(self, unit: Unit) -> list[tuple[int, Unit]]:
        """The enemy units with their distances, the nearest first."""
        enemies = (other for other in every_unit(self.ctx) if other.side != unit.side)
        others = (other for other in enemies if not other.shows(vocabulary.OFF_TABLE))
        gaps = ((max(round(dist(self.places[unit.name], self.places[o.name])) - 2, 1), o) for o in others)
        return sorted(gaps, key=lambda pair: pair[0])

    def _orders(self, unit: Unit, verb: str, foes: list[tuple[int, Unit]]) -> Iterator[Declared]:
        name, (gap, nearest) = unit.name, foes[0]
        if (
            verb in (morale.RALLIES, morale.RETURNS, vehicles.CAREERS, "tests confusion")
            or (verb == "tests frenzy" and gap <= 15)
            or (verb.startswith("casts aura") and not self.ctx.count(unit.first.name, vocabulary.AURA))
        ):
            yield Declared(verb, name)
        elif verb.startswith(_SPELLS) and self.rng.random() < 0.5 and nearest.first.printed("WP"):
            yield Declared(verb, name, nearest.name, distance=gap)
        elif verb in (shooting.SHOOTS, shooting.STANDS):
            yield from self._shots(unit, verb, foes)
        elif verb == vehicles.DRIVES:
            speed = min((notes.SPEED.get(self.ctx, name) or 0) + 2, unit.first.printed("Speed") or 0)
            yield Declared(verb, name, distance=float(speed))
        elif verb in (movement.MOVES, movement.RESERVE_MOVES, movement.FLEES):
            yield from self._moves(unit, verb, gap, nearest)

    def _moves(self, unit: Unit, verb: str, gap: int, nearest: Unit) -> Iterator[Declared]:
        name, pace = unit.name, max(unit.pace, 0)
        halvings = unit.shows(vocabulary.CONFUSED) + self.ctx.count(unit.first.name, vocabulary.POWER_LOSS)
        pace /= 2**halvings
        ranges = [weapon.figure("long") or 0 for weapon in unit.first.weapons]
        eager = max(ranges, default=0) < 20 or unit.shows(vocabulary.FRENZIED)
        if verb == movement.FLEES:
            home = abs(self.places[name][1] - self.edges[unit.side]) <= 2 * pace
            just_routed = notes.ROUTED_IN.get(self.ctx, name) == self.ctx.rules_state.turn
            if not self.ctx.rules_state.phase and not just_routed:
                yield Declared(verb, name, distance=2 * pace, facts=(Fact(vocabulary.LEAVING),) * home)
        elif verb == movement.RESERVE_MOVES:
            if gap - pace > 4 and not self.cover[name]:
                yield Declared(verb, name, distance=pace)
        elif gap <= 2 * pace and (eager or self.rng.random() < 0.3) and not nearest.can(Can.VEHICLE):
            yield Declared(charges.CHARGES, name, nearest.name, distance=gap)
        elif gap > 1 and (eager or gap > max(ranges) or (gap > 12 and self.rng.random() < 0.5)):
            yield Declared(verb, name, distance=float(min(pace, gap - 1)))

    def _shots(self, unit: Unit, verb: str, foes: list[tuple[int, Unit]]) -> Iterator[Declared]:
        chargers = charges.chargers(unit)
        seen = [(g, m) for g, m in foes if (m.name in chargers if verb == shooting.STANDS else not m.foes)]
        weapons = {weapon.use: weapon for model in unit.alive for weapon in model.weapons if weapon.ranged}
        for use, weapon in weapons.items():
            reach = weapon.figure("long") or 0
            if within := [(g, m) for g, m in seen if g <= reach and Unit(self.ctx, m.name).alive]:
                gap, target = self.rng.choice(within[:2])
                facts = [Fact(cover)] if (cover := self.cover[target.name]) else []
                if weapon.figure("area"):
                    covered = min(len(Unit(self.ctx, target.name).alive), 3)
                    facts.append(Fact("covering", (covered,)))
                yield Declared(verb, unit.name, target.name, (use,), gap, tuple(facts))

    def _follow_through(self, unit: Unit, order: Declared, nearest: Unit) -> None:
        """Updates a unit's position and cover after a move, and lets a charged unit react."""
        if order.verb not in _MOVES:
            return
        x, y = start = self.places[unit.name]
        goal = (x, self.edges[unit.side]) if order.verb == movement.FLEES else self.places[nearest.name]
        share = min((order.distance or 0) / max(dist(start, goal), 1), 1)
        self.places[unit.name] = (x + share * (goal[0] - x), y + share * (goal[1] - y))
        walked = order.verb == movement.MOVES
        self.cover[unit.name] = self.rng.choice((None, None, shooting.SOFT)) if walked else None
        if order.verb == charges.CHARGES:
            self._act(nearest.name, (shooting.STANDS,))

    def _fight(self) -> None:
        engaged = [unit for unit in every_unit(self.ctx) if unit.foes and unit.first.printed("I")]
        engaged.sort(key=lambda unit: -max(melee.rank(self.ctx, m) for m in unit.alive if m.printed("I")))
        for unit in engaged:
            current = Unit(self.ctx, unit.name)
            foe = (current.foes or unit.foes)[0]
            if not notes.STRUCK_AT_RANK.get(self.ctx, unit.name, foe.name) and melee.may_fight(current):
                self._do(Declared(melee.FIGHTS, unit.name, foe.name))
        self._take_due_tests()
        for unit in every_unit(self.ctx):
            if unit.shows(vocabulary.PURSUING) and self.rng.random() < 0.5:
                self._do(Declared(morale.HOLDS, unit.name))
