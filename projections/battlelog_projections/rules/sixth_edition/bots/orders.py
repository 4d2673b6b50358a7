"""The moves and attacks that a bot tries for a unit, the best first. The rules refuse any illegal ones."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from battlelog_projections.replay.state import Point
from battlelog_schemas.events import Declared, Fact, WeaponUse
from .. import melee, morale, movement, notes, targeting, vocabulary, volleys
from ..capabilities import Can
from ..melee_attacks import MeleeAttacks
from ..shooting_actions import ShootingActions
from ..units import Unit
from ..weapons import Weapon, WeaponType
from .positions import Positions

_TEMPLATE_RANGE = 9
_TERRAIN_CHANCES = {vocabulary.DIFFICULT: 0.15, vocabulary.DANGEROUS: 0.04}


def counted(name: str, number: float) -> Fact:
    return Fact(name, (float(number),))


def _reach(weapon: Weapon) -> float:
    return _TEMPLATE_RANGE if weapon.can(Can.TEMPLATE) else weapon.reach


def moves(unit: Unit, positions: Positions, rng: Random) -> Iterator[tuple[Declared, Point]]:
    """The moves worth trying, each with the point that it heads for."""
    enemies, name, pace = positions.enemies(unit), unit.name, morale.move_value(unit)
    guns = [weapon for model in unit.alive for weapon in model.weapons if weapon.ranged]
    reach = max(map(_reach, guns), default=0)
    rough = tuple(Fact(terrain) for terrain, chance in _TERRAIN_CHANCES.items() if rng.random() < chance)
    for gap, enemy in enemies[:2]:
        soft = not enemy.is_vehicle or any(model.stats.get("S", 0) > 4 for model in unit.alive)
        if gap <= 3 * pace and soft and (reach <= 18 or rng.random() < 0.3):
            dug_in = (counted(movement.IN_TERRAIN, len(enemy.alive)),) * (rng.random() < 0.25)
            verb = "engages" if gap <= pace else "charges"
            yield Declared(verb, name, enemy.name, (), float(gap), rough + dug_in), positions.place(enemy)
        if gap <= 2 * pace and unit.can(Can.RAM) and rng.random() < 0.3:
            crushed = (counted(vocabulary.COVERING, rng.randint(1, min(len(enemy.alive), 2))),)
            yield Declared("rams", name, enemy.name, (), float(gap), crushed), positions.place(enemy)
    nearest = enemies[0][0] if enemies else 0
    scores = unit.any_can(Can.SCORING) or not enemies
    goal = positions.objective(unit) if scores else positions.place(enemies[0][1])
    heavy = any(weapon.kind in (WeaponType.HEAVY, WeaponType.ORDNANCE) for weapon in guns)
    riding = unit.shows(vocabulary.EMBARKED) and nearest > 18
    if riding or (heavy and nearest <= reach) or (way := positions.gap(unit, goal)) < 3:
        return
    if nearest > reach + pace:
        yield Declared("runs", name, distance=float(min(2 * pace, way)), facts=rough), goal
    yield Declared("moves", name, distance=float(min(pace, way)), facts=rough), goal


def _can_harm(weapon: Weapon, enemy: Unit) -> bool:
    return not enemy.is_vehicle or weapon.strength(0) + 6 > enemy.members[0].armour("Side")


def shots(unit: Unit, positions: Positions, rng: Random) -> Iterator[Declared]:
    allowance = ShootingActions(unit)
    parts = [choices[0] for model in unit.alive if (choices := allowance.choices(model, ()))]
    for gap, enemy in positions.enemies(unit) if parts else ():
        firing = [[w for w in weapons if gap <= _reach(w) and _can_harm(w, enemy)] for _, weapons in parts]
        weapons = Counter(weapon.use for some in firing for weapon in some)
        if enemy.foes or not weapons:
            continue
        facts = [counted(volleys.FIRERS, sum(map(bool, firing)))]
        facts += [counted(targeting.COVER, rng.choice((5, 5, 6, 4)))] * (rng.random() < 0.35)
        facts += [Fact("side armour")] * (enemy.is_vehicle and rng.random() < 0.5)
        areas = dict.fromkeys(weapon.use for some in firing for weapon in some if weapon.is_area)
        facts += [counted(vocabulary.COVERING, rng.randint(0, min(len(enemy.alive), 4))) for _ in areas]
        yield Declared("shoots", unit.name, enemy.name, tuple(weapons), float(gap), tuple(facts))


def next_blows(unit: Unit, target: Unit) -> tuple[int, Declared] | None:
    """The unit's attacks at its highest Initiative step still to come."""
    strikers, blows = MeleeAttacks(unit, target), notes.BLOWS.get(unit.ctx)
    alpha = strikers.may_alpha_strike
    timed: list[tuple[int, WeaponUse]] = []
    for model in strikers.waiting(unit.members) if blows else unit.alive:
        weapon = strikers.primary_weapons(model, ())[0]
        step = strikers.step(model, weapon, alpha=alpha)
        if model in unit.alive or model in melee.fallen_at(unit, step):
            timed.append((step, weapon.use))
    if not timed:
        return None
    step = max(at for at, _ in timed)
    uses = [use for at, use in timed if at == step]
    facts = (counted(melee.ATTACKERS, len(uses)), *[Fact("side armour")] * target.any_can(Can.TANK))
    return step, Declared("fights", unit.name, target.name, tuple(dict.fromkeys(uses)), None, facts)
