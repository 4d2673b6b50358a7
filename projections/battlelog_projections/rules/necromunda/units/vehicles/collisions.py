"""Collisions and falling vehicles (pp. 109-110), and those who ride on them (pp. 109 and 115)."""

import math

from battlelog_projections.kernel.needs import Need
from battlelog_projections.rules.necromunda import battle, casualties, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import action
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.effects import Held, skill, special_rule
from battlelog_projections.rules.necromunda.fighters import Fighter
from battlelog_projections.rules.necromunda.memory import Battle
from battlelog_projections.rules.necromunda.timings import Deed
from battlelog_projections.rules.necromunda.units import common
from battlelog_projections.rules.necromunda.units.terrain import features
from battlelog_projections.rules.necromunda.units.vehicles import damage
from battlelog_projections.rules.necromunda.units.vehicles.damage import STALLED, VEHICLE
from battlelog_schemas.vocabulary import D3, Verb

SIDE_ON, FLIMSY = words.fact("side-on"), words.fact("flimsy")
T_BONE = words.purpose("t-bone", D3)

_COLLISIONS = special_rule("Collisions", 110).needs("what it ran into")
_COLLISIONS.written(
    "After the move, `Rig collides with Holt: initiative Holt 2, wound 4`. Against a vehicle, give"
    " its facing and"
    " perhaps `side-on` (with `handling`); each then has a `wound`. Terrain is `Rig crashes`,"
    " perhaps `flimsy`"
)
_RULE = _COLLISIONS.rule
_FALLING = special_rule("Falling Vehicles", 109).written(
    '`Rig falls 4": handling 3+3, wound 4, save 2, damage glancing`'
)
special_rule("Riding on Vehicles", 109).recorded_only(
    "who is aboard is not kept; write each check as `tests footing`, with its `drop`"
)
_T_BONE = skill("T-Bone", 89).grants(Can.T_BONE).written("`t-bone 2` (a D3) in a head-on collision")


def _force(table: Battle, who: Fighter) -> tuple[int, int, int]:
    speed = 3 if battle.has(table, who.name, STALLED) else battle.value(table, who, "M")
    return features.impact(max(speed, 3)) or (0, 0, 0)


def _own_force(deed: Deed) -> tuple[int, int, int]:
    """A vehicle that rams head-on counts half its Movement for the hit that it suffers."""
    table, who, activation = deed.table, deed.fighter, deed.table.memory.activation
    rammed = activation and activation.fighter == who.name and activation.taken[-1:] == ("rams",)
    halved = features.impact(max(casualties.half(battle.value(table, who, "M")), 3))
    return halved if halved and rammed and not deed.action.fact(SIDE_ON) else _force(table, who)


def _own_toughness(deed: Deed) -> int:
    table, who = deed.table, deed.fighter
    if deed.action.fact(SIDE_ON):
        return who.base("Side")
    braced = battle.can(table, who, Can.T_BONE) and table.offered(T_BONE, who.name)
    return who.base("Front") + (table.number(T_BONE, _T_BONE.rule, who.name) if braced else 0)


def _crunch(
    table: Battle, who: Fighter, force: tuple[int, int, int], toughness: int, *, weaker: bool
) -> None:
    strength, ap, harm = force
    damage.suffer(table, who, "collision", (strength + weaker, ap - weaker, harm + weaker), toughness)


_CONTACT = Verb(target="required", facts=(SIDE_ON, *damage.FACINGS), role="attack")


@action("collides with", _CONTACT, _RULE, "free", prepare=common.make_free, needs=Can.DRIVE, when_broken=True)
def collide(deed: Deed) -> None:
    table, who, other = deed.table, deed.fighter, battle.fighter(deed.table, deed.action.target)
    force = _force(table, who)
    if not battle.can(table, other, Can.DRIVE):
        _run_over(table, other, force)
        return
    mine, theirs, own_force = _own_toughness(deed), damage.facing(table, other), _own_force(deed)
    if deed.action.fact(SIDE_ON):
        damage.check_handling(table, who, _RULE, ("the tougher vehicle", mine > theirs))
    table.move(other.name, battle.value(table, who, "M") * 3, _RULE, may=True)
    _crunch(table, other, force, theirs, weaker=theirs < mine)
    _crunch(table, who, own_force, mine, weaker=mine < theirs)


def _run_over(table: Battle, victim: Fighter, force: tuple[int, int, int]) -> None:
    status = battle.status(table, victim.name)
    table.move(victim.name, 6, _RULE, may=True)
    if status == words.SERIOUSLY_INJURED:
        clear = table.test(words.INITIATIVE, _RULE, Need(6, "Seriously Injured"), victim.name).passed
    else:
        clear = battle.check(table, victim, "I", _RULE, ("standing", status in words.STANDING)).passed
    if not clear:
        features.pin(table, victim.name, _RULE)
        features.strike(table, victim, "collision", force)


@action(
    "crashes",
    Verb(facts=(FLIMSY,)),
    _RULE,
    "free",
    prepare=common.make_free,
    needs=Can.DRIVE,
    when_broken=True,
)
def crash(deed: Deed) -> None:
    _crunch(
        deed.table, deed.fighter, _own_force(deed), _own_toughness(deed), weaker=not deed.action.fact(FLIMSY)
    )


@VEHICLE.at(when.BEGINNING)
def plunge(deed: Deed, _: Held) -> None:
    table, who, height = deed.table, deed.fighter, deed.action.distance
    if deed.action.verb != "falls":
        return
    deed.stopped = True
    if height is None:
        height = table.unknown(_FALLING.rule, "the log does not give the drop", (1, 3, 4, 6, 7, 8, 10))
    table.move(who.name, battle.value(table, who, "M") * 3, _FALLING.rule, may=True)
    damage.keep_control(table, who, -math.ceil(height / 3))
    if force := features.impact(height):
        damage.suffer(table, who, "fall", force, who.base("Rear"), "drive")
