"""Plays both sides from what the rules offer. Each unit is one point on a table that is never logged."""

from collections.abc import Iterator
from math import dist
from random import Random

from battlelog_projections.kernel.context import CannotFollow
from battlelog_projections.kernel.read_only_context import ReadOnlyContext
from battlelog_projections.kernel.seeded_game import SeededGame
from battlelog_projections.kernel.turn_sequence import current_phase, waiting_sides
from battlelog_projections.rules.rogue_trader import (
    charges,
    machines,
    melee,
    morale,
    movement,
    notes,
    playing,
    shooting,
    turns,
    vocabulary,
)
from battlelog_projections.rules.rogue_trader.bands import Band, every_band
from battlelog_projections.rules.rogue_trader.fighters import Can
from battlelog_projections.rules.rogue_trader.state import Context, RogueTraderState
from battlelog_schemas.events import Declared, Fact, GameEnded, PhaseStarted, RoundStarted

ROUNDS, DEPTH = 6, 36
_OUT_OF_COMBAT = (movement.MOVES, movement.DASHES, shooting.SHOOTS, morale.RALLIES)
_SPELLS = ("casts mental", "casts rout", "casts cause")


class Commander:
    def __init__(self, match: SeededGame[RogueTraderState], whim: Random) -> None:
        self.match, self.whim = match, whim
        self.edges = {side: DEPTH * (index % 2) for index, side in enumerate(match.state.sides)}
        self.places = {
            name: (whim.uniform(6, 30), abs(self.edges[unit[0].side] - whim.uniform(4, 9)))
            for name, unit in match.rules_state.units.items()
        }
        self.cover = {name: whim.choice((None, shooting.SOFT, shooting.HARD)) for name in self.places}
        self.ctx = self._look()

    def _look(self) -> Context:
        return ReadOnlyContext(self.match.ruleset, self.match.state, self.match.rules_state)

    def _do(self, marker: Declared | PhaseStarted | RoundStarted) -> bool:
        if isinstance(marker, Declared):
            allowed = self.match.attempt(marker)
        else:
            allowed = True
            self.match.play(marker)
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
                self._do(
                    PhaseStarted(
                        vocabulary.MOVEMENT, upcoming[0] if rules_state.order else self.whim.choice(upcoming)
                    )
                )
            else:
                self._do(RoundStarted(rules_state.round + 1))
        worth = self._worth()
        best = tuple(side for side, share in worth.items() if share == max(worth.values()))
        self.match.play(GameEnded(best if len(best) == 1 else ()))

    def _worth(self) -> dict[str, float]:
        """The book has no general victory conditions, so bots go by the share of points kept."""
        worth: dict[str, float] = {}
        fighters = self.ctx.rules_state.fighters.values()
        for band in every_band(self.ctx):
            whole = sum(f.model.cost or 1 for f in fighters if f.side == band.members[0].side)
            share = sum(f.model.cost or 1 for f in band.alive) / whole
            worth[band.side] = worth.get(band.side, 0) + share / (1 + band.shows(vocabulary.ROUTING))
        return worth

    def _finish_turn(self, side: str) -> None:
        for phase in vocabulary.PHASES[self.ctx.rules_state.phase :]:
            if phase != current_phase(self.ctx):
                self._do(PhaseStarted(phase, side))
            if phase == vocabulary.COMBAT:
                self._fight()
            for band in every_band(self.ctx, side) if phase != vocabulary.COMBAT else ():
                self._act(band.name)
            if phase in (vocabulary.COMBAT, vocabulary.PSIONICS, vocabulary.RALLYING):
                self._settle_dues()

    def _settle_dues(self) -> None:
        for band in every_band(self.ctx):
            for verb, actor, _ in turns.dues(Band(self.ctx, band.name)):
                self._do(Declared(verb, actor))

    def _act(self, name: str, wanted: tuple[str, ...] = ()) -> None:
        """Tests come first, since they change what else is open."""
        for tests in (True, False):
            for verb in playing.open_to(Band(self.ctx, name)):
                if (
                    verb.startswith("tests") == tests
                    and verb != morale.TESTS_ROUT
                    and verb in (wanted or [verb])
                ):
                    try:
                        self._carry_out(Band(self.ctx, name), verb)
                    except CannotFollow:
                        continue

    def _carry_out(self, band: Band, verb: str) -> None:
        foes = self._enemies(band)
        if not foes or not band.alive or (band.foes and verb in _OUT_OF_COMBAT):
            return
        for order in self._orders(band, verb, foes):
            if self._do(order):
                self._follow_through(band, order, foes[0][1])

    def _enemies(self, band: Band) -> list[tuple[int, Band]]:
        """The nearest first."""
        others = (o for o in every_band(self.ctx) if o.side != band.side and not o.shows(vocabulary.AWAY))
        gaps = ((max(round(dist(self.places[band.name], self.places[o.name])) - 2, 1), o) for o in others)
        return sorted(gaps, key=lambda pair: pair[0])

    def _orders(self, band: Band, verb: str, foes: list[tuple[int, Band]]) -> Iterator[Declared]:
        name, (gap, nearest) = band.name, foes[0]
        if (
            verb in (morale.RALLIES, morale.RETURNS, machines.CAREERS, "tests confusion")
            or (verb == "tests frenzy" and gap <= 15)
            or (verb.startswith("casts aura") and not self.ctx.count(band.first.name, vocabulary.AURA))
        ):
            yield Declared(verb, name)
        elif verb.startswith(_SPELLS) and self.whim.random() < 0.5 and nearest.first.printed("WP"):
            yield Declared(verb, name, nearest.name, distance=gap)
        elif verb in (shooting.SHOOTS, shooting.STANDS):
            yield from self._shots(band, verb, foes)
        elif verb == machines.DRIVES:
            speed = min((notes.SPEED.get(self.ctx, name) or 0) + 2, band.first.printed("Speed") or 0)
            yield Declared(verb, name, distance=float(speed))
        elif verb in (movement.MOVES, movement.DASHES, movement.FLEES):
            yield from self._moves(band, verb, gap, nearest)

    def _moves(self, band: Band, verb: str, gap: int, nearest: Band) -> Iterator[Declared]:
        name, pace = band.name, max(band.pace, 0)
        pace /= 2 ** (
            band.shows(vocabulary.CONFUSED) + self.ctx.count(band.first.name, vocabulary.POWER_LOSS)
        )
        ranges = [arm.figure("long") or 0 for arm in band.first.arms]
        eager = max(ranges, default=0) < 20 or band.shows(vocabulary.FRENZIED)
        if verb == movement.FLEES:
            home = abs(self.places[name][1] - self.edges[band.side]) <= 2 * pace
            if (
                not self.ctx.rules_state.phase
                and notes.ROUTED_IN.get(self.ctx, name) != self.ctx.rules_state.turn
            ):
                yield Declared(verb, name, distance=2 * pace, facts=(Fact(vocabulary.LEAVING),) * home)
        elif verb == movement.DASHES:
            if gap - pace > 4 and not self.cover[name]:
                yield Declared(verb, name, distance=pace)
        elif gap <= 2 * pace and (eager or self.whim.random() < 0.3) and not nearest.can(Can.VEHICLE):
            yield Declared(charges.CHARGES, name, nearest.name, distance=gap)
        elif gap > 1 and (eager or gap > max(ranges) or (gap > 12 and self.whim.random() < 0.5)):
            yield Declared(verb, name, distance=float(min(pace, gap - 1)))

    def _shots(self, band: Band, verb: str, foes: list[tuple[int, Band]]) -> Iterator[Declared]:
        chargers = charges.chargers(band)
        seen = [(g, f) for g, f in foes if (f.name in chargers if verb == shooting.STANDS else not f.foes)]
        arms = {arm.use: arm for fighter in band.alive for arm in fighter.arms if arm.ranged}
        for use, arm in arms.items():
            within = [
                (g, f) for g, f in seen if g <= (arm.figure("long") or 0) and Band(self.ctx, f.name).alive
            ]
            if within:
                gap, target = self.whim.choice(within[:2])
                facts = [Fact(cover)] if (cover := self.cover[target.name]) else []
                if arm.figure("area"):
                    covered = min(len(Band(self.ctx, target.name).alive), 3)
                    facts.append(Fact("covering", (covered,)))
                yield Declared(verb, band.name, target.name, (use,), gap, tuple(facts))

    def _follow_through(self, band: Band, order: Declared, nearest: Band) -> None:
        if order.verb not in (
            movement.MOVES,
            movement.DASHES,
            charges.CHARGES,
            movement.FLEES,
            machines.DRIVES,
        ):
            return
        x, y = start = self.places[band.name]
        goal = (x, self.edges[band.side]) if order.verb == movement.FLEES else self.places[nearest.name]
        share = min((order.distance or 0) / max(dist(start, goal), 1), 1)
        self.places[band.name] = (x + share * (goal[0] - x), y + share * (goal[1] - y))
        self.cover[band.name] = (
            self.whim.choice((None, None, shooting.SOFT)) if order.verb == movement.MOVES else None
        )
        if order.verb == charges.CHARGES:
            self._act(nearest.name, (shooting.STANDS,))

    def _fight(self) -> None:
        engaged = [band for band in every_band(self.ctx) if band.foes and band.first.printed("I")]
        engaged.sort(key=lambda band: -max(melee.rank(self.ctx, f) for f in band.alive if f.printed("I")))
        for band in engaged:
            foes = Band(self.ctx, band.name).foes or band.foes
            if not notes.STRUCK_AT_RANK.get(self.ctx, band.name, foes[0].name) and melee.may_fight(
                Band(self.ctx, band.name)
            ):
                self._do(Declared(melee.FIGHTS, band.name, foes[0].name))
        self._settle_dues()
        for band in every_band(self.ctx):
            if band.shows(vocabulary.PURSUING) and self.whim.random() < 0.5:
                self._do(Declared(morale.HOLDS, band.name))
