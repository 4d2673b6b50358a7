"""What a bot has one unit do. Each function lists its ideas, the best first; the rules refuse any illegal."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from battlelog_projections.replay.state import Point
from battlelog_projections.rules.sixth_edition import (
    melee,
    morale,
    movement,
    notes,
    targeting,
    vocabulary,
    volleys,
)
from battlelog_projections.rules.sixth_edition.arms import Arm, Kind
from battlelog_projections.rules.sixth_edition.bots.field import Field
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.firers import Stance
from battlelog_projections.rules.sixth_edition.squads import Squad
from battlelog_projections.rules.sixth_edition.strikers import Strikers
from battlelog_schemas.events import Declared, Fact, WeaponUse

_TEMPLATE_RANGE = 9


def counted(name: str, number: float) -> Fact:
    return Fact(name, (float(number),))


def _reach(arm: Arm) -> float:
    return _TEMPLATE_RANGE if arm.can(Can.TEMPLATE) else arm.reach


def moves(squad: Squad, field: Field, whim: Random) -> Iterator[tuple[Declared, Point]]:
    """Each with the point that it heads for."""
    enemies, name, pace = field.enemies(squad), squad.name, morale.move_value(squad)
    guns = [arm for trooper in squad.alive for arm in trooper.arms if arm.kind is not Kind.COMBAT]
    reach = max(map(_reach, guns), default=0)
    rough = (Fact(vocabulary.DIFFICULT),) * (whim.random() < 0.15) + (Fact(vocabulary.DANGEROUS),) * (
        whim.random() < 0.04
    )
    for gap, enemy in enemies[:2]:
        soft = not enemy.is_vehicle or any(trooper.stats.get("S", 0) > 4 for trooper in squad.alive)
        if gap <= 3 * pace and soft and (reach <= 18 or whim.random() < 0.3):
            dug_in = (counted(movement.IN_TERRAIN, len(enemy.alive)),) * (whim.random() < 0.25)
            verb = "engages" if gap <= pace else "charges"
            yield Declared(verb, name, enemy.name, (), float(gap), rough + dug_in), field.place(enemy)
        if gap <= 2 * pace and squad.can(Can.RAM) and whim.random() < 0.3:
            crushed = (counted(vocabulary.COVERING, whim.randint(1, min(len(enemy.alive), 2))),)
            yield Declared("rams", name, enemy.name, (), float(gap), crushed), field.place(enemy)
    nearest = enemies[0][0] if enemies else 0
    goal = field.objective(squad) if squad.any_can(Can.SCORE) or not enemies else field.place(enemies[0][1])
    heavy = any(arm.kind in (Kind.HEAVY, Kind.ORDNANCE) for arm in guns)
    riding = squad.shows(vocabulary.EMBARKED) and nearest > 18
    if riding or (heavy and nearest <= reach) or (way := field.gap(squad, goal)) < 3:
        return
    if nearest > reach + pace:
        yield Declared("runs", name, distance=float(min(2 * pace, way)), facts=rough), goal
    yield Declared("moves", name, distance=float(min(pace, way)), facts=rough), goal


def _can_harm(arm: Arm, enemy: Squad) -> bool:
    return not enemy.is_vehicle or arm.strength(0) + 6 > enemy.troopers[0].armour("Side")


def shots(squad: Squad, field: Field, whim: Random) -> Iterator[Declared]:
    stance = Stance(squad)
    parts = [choices[0] for trooper in squad.alive if (choices := stance.choices(trooper, ()))]
    for gap, enemy in field.enemies(squad) if parts else ():
        firing = [[a for a in arms if gap <= _reach(a) and _can_harm(a, enemy)] for _, arms in parts]
        arms = Counter(arm.use for some in firing for arm in some)
        if enemy.foes or not arms:
            continue
        facts = [counted(volleys.FIRERS, sum(map(bool, firing)))]
        facts += [counted(targeting.COVER, whim.choice((5, 5, 6, 4)))] * (whim.random() < 0.35)
        facts += [Fact("side armour")] * (enemy.is_vehicle and whim.random() < 0.5)
        areas = dict.fromkeys(arm.use for some in firing for arm in some if arm.is_area)
        facts += [counted(vocabulary.COVERING, whim.randint(0, min(len(enemy.alive), 4))) for _ in areas]
        yield Declared("shoots", squad.name, enemy.name, tuple(arms), float(gap), tuple(facts))


def next_blows(squad: Squad, target: Squad) -> tuple[int, Declared] | None:
    """The unit's attacks at its highest Initiative step still to come."""
    strikers, blows = Strikers(squad, target), notes.BLOWS.get(squad.ctx)
    alpha = strikers.may_alpha_strike
    timed: list[tuple[int, WeaponUse]] = []
    for trooper in strikers.waiting(squad.troopers) if blows else squad.alive:
        arm = strikers.weapons(trooper, ())[0]
        step = strikers.step(trooper, arm, alpha=alpha)
        if trooper in squad.alive or trooper in melee.fallen_at(squad, step):
            timed.append((step, arm.use))
    if not timed:
        return None
    step = max(at for at, _ in timed)
    uses = [use for at, use in timed if at == step]
    facts = (counted(melee.ATTACKERS, len(uses)), *[Fact("side armour")] * target.any_can(Can.TANK))
    return step, Declared("fights", squad.name, target.name, tuple(dict.fromkeys(uses)), None, facts)
