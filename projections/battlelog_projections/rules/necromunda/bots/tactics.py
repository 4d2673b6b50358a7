"""Proposes a bot fighter's actions, best first. The rules reject any that are illegal."""

import math
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from battlelog_projections.kernel import geometry
from battlelog_projections.replay.state import GameState, Point
from battlelog_schemas.events import Declared, Fact, WeaponUse
from .. import board, targeting, vocabulary, weapons
from ..capabilities import WeaponCan
from ..fighters import WieldedWeapon
from ..state import Activation, NecromundaState
from . import positioning

_COVER_FACTS = ((), (Fact(vocabulary.PARTIAL_COVER),), (Fact(vocabulary.FULL_COVER),))
_NEAREST_CONSIDERED = 4


class Idea(NamedTuple):
    action: Declared
    to: Point | None = None


class Tactics:
    def __init__(self, state: GameState, rules_state: NecromundaState, name: str, rng: Random) -> None:
        self.state, self.name, self.rng = state, name, rng
        self.fighter = rules_state.fighters[name]
        self.everyone = {
            n: p.position for n, p in state.models.items() if p.position and p.status not in vocabulary.GONE
        }
        self.place = self.everyone[name]
        hostile = [other for other in self.everyone if state.side_of[other] != self.fighter.side]
        self.enemies = sorted(hostile, key=self.gap)
        self.threats = [e for e in self.enemies if state.models[e].status != vocabulary.SERIOUSLY_INJURED]
        current = rules_state.activation
        activation = current if current and current.fighter == name else Activation(name)
        self.left, self.taken = activation.left, activation.taken
        carried = self.fighter.all_weapons()
        self.loaded = [weapon for weapon in carried if weapons.is_loaded(state, self.fighter, weapon)]
        self.guns = [weapon for weapon in self.loaded if weapon.shoots]

    def gap(self, other: str) -> float:
        """The distance from base to base, rounded up to a tenth of an inch."""
        return math.ceil(max(geometry.distance(self.place, self.everyone[other]) - board.BASE, 0) * 10) / 10

    def ideas(self) -> Iterator[Idea]:
        piece = self.state.models[self.name]
        if vocabulary.BROKEN in piece.conditions:
            yield Idea(Declared("runs for cover", self.name))
        elif not self.enemies:
            return
        elif piece.status == vocabulary.ENGAGED:
            yield from self._in_close_combat(piece.contacts or self.threats[:1])
        elif piece.status == vocabulary.PINNED:
            yield Idea(Declared("stands up", self.name))
        elif piece.status == vocabulary.SERIOUSLY_INJURED:
            yield from self._move("crawls", self.fighter.base("M") / 2, self.gap(self.enemies[0]) + 6)
        else:
            yield from self._standing()

    def _in_close_combat(self, opponents: Sequence[str]) -> Iterator[Idea]:
        if not self._prefers_blades() and self.left == 2 and self.rng.random() < 0.3:
            yield Idea(Declared("retreats", self.name))
        for opponent in opponents:
            yield Idea(Declared("fights", self.name, opponent, self.blades()))

    def _standing(self) -> Iterator[Idea]:
        for enemy in self.enemies:
            if enemy not in self.threats and self.gap(enemy) <= 1:
                yield Idea(Declared("finishes", self.name, enemy))
        if self.left >= 2:
            yield from self._charges()
        shots = [] if "shoots" in self.taken and self.rng.random() < 0.5 else self._shots()
        if shots and self.left >= 2 and not self._prefers_blades():
            yield from self._before_shooting(shots[0])
        if not (shots and self.left >= 2 and self._prefers_blades() and self.gap(self.enemies[0]) > 4):
            yield from (Idea(shot) for shot, _ in shots[:3])
        yield from self._reloads()
        yield from self._move("moves", self.fighter.base("M"), self._wanted_range())

    def _before_shooting(self, best: tuple[Declared, WieldedWeapon]) -> Iterator[Idea]:
        shot, weapon = best
        if weapon.can(WeaponCan.TWO_HANDED) or weapon.can(WeaponCan.TEMPLATE):
            return
        exposed = not board.cover(self.state, self.everyone[shot.target or self.enemies[0]], self.place)
        if exposed and self.rng.random() < 0.5:
            yield from self._move("moves", self.fighter.base("M"), self._wanted_range())
        yield Idea(Declared("aims", self.name))

    def blades(self) -> tuple[WeaponUse, ...]:
        """The best close combat weapons that the fighter can hold at once."""
        usable = {weapon.use.weapon: weapon for weapon in reversed(self.loaded) if weapon.fights}
        ranked = sorted(usable.values(), key=lambda each: (each.shoots, -self._power(each), each.use.weapon))
        if ranked and ranked[0].can(WeaponCan.TWO_HANDED):
            return (ranked[0].use,)
        uses = tuple(weapon.use for weapon in ranked if not weapon.can(WeaponCan.TWO_HANDED))[:2]
        # A log that names no weapon leaves open whether an empty pistol was used.
        armed = any(weapon.fights for weapon in self.fighter.all_weapons())
        return uses or (WeaponUse("unarmed"),) * armed

    def _power(self, weapon: WieldedWeapon) -> float:
        strength = weapon.scaled("strength", self.fighter.base("S")) or 3
        hits = 1 + 0.7 * weapon.can(WeaponCan.EXTRA_HITS)
        return (strength - (weapon.number("ap") or 0) / 2) * math.sqrt(weapon.number("damage") or 1) * hits

    def _range(self, weapon: WieldedWeapon) -> int:
        if weapon.can(WeaponCan.TEMPLATE):
            return board.TEMPLATE_LENGTH - 1
        return weapon.scaled("range_long", self.fighter.base("S")) or 0

    def _prefers_blades(self) -> bool:
        long_guns = any(self._range(weapon) > 12 for weapon in self.guns)
        return not long_guns and (not self.guns or any(not weapon.shoots for weapon in self.loaded))

    def _wanted_range(self) -> float:
        if self._prefers_blades():
            return 0
        gun = max(self.guns, key=self._range)
        return min(gun.number("range_short") or self._range(gun) - 1, 14)

    def _charges(self) -> Iterator[Idea]:
        armed = any(not weapon.shoots for weapon in self.loaded)
        reach = self.fighter.base("M") + (2.5 if self._prefers_blades() else 1)
        for enemy in self.enemies[:_NEAREST_CONSIDERED]:
            helpless = self.state.models[enemy].status in vocabulary.PRONE
            keen = self._prefers_blades() or self.rng.random() < 0.25 + 0.3 * armed + 0.2 * helpless
            clear = not board.walled_off(self.state, self.place, self.everyone[enemy])
            if self.gap(enemy) <= reach and keen and clear:
                blades = self.blades() if enemy in self.threats else ()
                yield Idea(Declared("charges", self.name, enemy, blades, self.gap(enemy)))

    def _shots(self) -> list[tuple[Declared, WieldedWeapon]]:
        rated = []
        longest = max(map(self._range, self.guns), default=0)
        for enemy in self.threats[:_NEAREST_CONSIDERED]:
            there, gap = self.everyone[enemy], self.gap(enemy)
            if gap > longest or not board.sees(self.state, self.place, there):
                continue
            cover = board.cover(self.state, self.place, there)
            for weapon in self.guns:
                if gap <= self._range(weapon) and (worth := self._worth(weapon, enemy, gap, cover)) > 0:
                    uses = self._hands(weapon, gap)
                    shot = Declared("shoots", self.name, enemy, uses, gap, _COVER_FACTS[cover])
                    rated.append((worth * self.rng.uniform(0.8, 1.2), shot, weapon))
        return [(shot, weapon) for _, shot, weapon in sorted(rated, key=lambda option: -option[0])]

    def _hands(self, weapon: WieldedWeapon, gap: float) -> tuple[WeaponUse, ...]:
        sidearms = [gun.use for gun in self.guns if gun.can(WeaponCan.SIDEARM)]
        others = [use for use in sidearms if use.weapon != weapon.use.weapon]
        twin = weapon.can(WeaponCan.SIDEARM) and others and gap <= 6
        return (weapon.use, others[0]) if twin else (weapon.use,)

    def _worth(self, weapon: WieldedWeapon, enemy: str, gap: float, cover: int) -> float:
        there, status = self.everyone[enemy], self.state.models[enemy].status
        if weapon.can(WeaponCan.TEMPLATE) or weapon.can(WeaponCan.BLAST):
            if weapon.can(WeaponCan.TEMPLATE):
                caught = board.under_template(self.state, self.everyone, self.name, there)
            else:
                caught = board.under_blast(self.state, self.everyone, there, weapon.can(WeaponCan.BLAST))
            return self._power(weapon) * 0.7 * sum(1 if name in self.enemies else -2 for name in caught)
        if cover and status in vocabulary.PRONE:
            return 0
        if targeting.closer_target(self.state, self.everyone, self.name, enemy, self.threats):
            return 0
        band = "short" if gap <= (weapon.number("range_short") or 0) else "long"
        accuracy = weapon.number(f"acc_{band}") or 0
        chance = (7 - self.fighter.base("BS") + accuracy - cover - 2 * (status == vocabulary.ENGAGED)) / 6
        return self._power(weapon) * max(chance, 0.02)

    def _reloads(self) -> Iterator[Idea]:
        for weapon in self.fighter.all_weapons():
            if weapon not in self.loaded and weapons.reloadable(self.state, self.fighter, weapon):
                yield Idea(Declared("reloads", self.name, weapons=(WeaponUse(weapon.use.weapon),)))

    def move_towards(self, spot: Point) -> Iterator[Idea]:
        return self._move("moves", self.fighter.base("M"), 0, spot)

    def _move(self, verb: str, inches: float, wanted: float, goal: Point | None = None) -> Iterator[Idea]:
        goal = goal or self.everyone[(self.threats or self.enemies)[0]]
        others = [place for name, place in self.everyone.items() if name not in (self.name, *self.threats)]
        crowd = positioning.Crowd(others, [self.everyone[name] for name in self.threats])
        # A skill or a condition may have cut its Movement.
        for allowance in (inches, inches - 1.5):
            spot = positioning.best_move(self.state, self.place, allowance, goal, wanted, crowd, self.rng)
            if (gone := round(geometry.distance(self.place, spot), 1)) > 0.3:
                yield Idea(Declared(verb, self.name, distance=gone), spot)
