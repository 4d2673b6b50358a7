"""Weapon accessories. A roster does not say which weapon bears one, so it may be on any that it fits."""

from collections.abc import Callable

from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda import (
    words,
)
from battlelog_projections.rules.necromunda.capabilities import Arm, Can
from battlelog_projections.rules.necromunda.effects import Held, gear
from battlelog_projections.rules.necromunda.fighters import Arms
from battlelog_projections.rules.necromunda.timings import (
    Attack,
    Deed,
    Moment,
)
from battlelog_projections.rules.necromunda.units import common, patterns
from battlelog_projections.rules.necromunda.units.traits.damage import force
from battlelog_schemas.catalogue.names import key

Fits = Callable[[Arms], bool]
_HOTSHOT = frozenset(map(key, ("lasgun", "laspistol")))
_FOCUSED = _HOTSHOT | frozenset(map(key, ("las carbine", "las sub-carbine", "suppression laser")))


def is_fitted(moment: Moment, arms: Arms, held: Held, fits: Fits) -> bool:
    who = moment.fighter
    weapons_fitting = {each.use.weapon for each in who.every_arms() if fits(each)}
    if arms.use.weapon not in weapons_fitting:
        return False
    bought = sum(key(item.name) == key(held.name) for item in who.model.gear)
    topic = f"{held.name} on the {arms.use.weapon}"
    return len(weapons_fitting) <= bought or patterns.decided(moment.table, topic, likely=True)


def is_gun(arms: Arms) -> bool:
    return arms.shoots and not arms.can(Arm.THROWN)


def is_heavy(arms: Arms) -> bool:
    return is_gun(arms) and bool(arms.can(Arm.TWO_HANDED))


def is_light(arms: Arms) -> bool:
    return is_gun(arms) and not is_heavy(arms)


def is_long(arms: Arms) -> bool:
    return is_gun(arms) and not arms.can(Arm.SIDEARM)


def is_precise(arms: Arms) -> bool:
    return is_gun(arms) and not arms.can(Arm.EXTRA_HITS) and not arms.can(Arm.BLAST)


def suspend(deed: Deed, _: Held) -> None:
    if deed.action.verb == "shoots" and any(map(is_heavy, deed.arms)) and deed.statuses == (words.ACTIVE,):
        deed.cost = "basic"


def see_through_cover(attack: Attack, held: Held) -> None:
    if is_precise(attack.arms) and not attack.fighter.effects.has("Trick Shot"):
        patterns.worsen_cover(attack, held)


def aim_better(attack: Attack, held: Held) -> None:
    if attack.aim and not attack.melee:
        attack.modifiers.append((held.name, 1))


@gear("suspensor", 179).at(when.DECLARING)
def suspensor(deed: Deed, held: Held) -> None:
    if any(is_fitted(deed, arms, held, is_heavy) for arms in deed.arms):
        suspend(deed, held)


@gear("infra-sight", 251).grants(Can.SEE_IN_THE_DARK).at(when.TO_HIT)
def infra_sight(attack: Attack, held: Held) -> None:
    if attack.cover and is_fitted(attack, attack.arms, held, is_precise):
        see_through_cover(attack, held)


@gear("mono-sight", 215).at(when.TO_HIT)
def mono_sight(attack: Attack, held: Held) -> None:
    if attack.aim and is_fitted(attack, attack.arms, held, is_long):
        aim_better(attack, held)


@gear("telescopic sight", 179).at(when.TO_HIT)
def telescopic_sight(attack: Attack, held: Held) -> None:
    if attack.aim and attack.band == "long" and is_fitted(attack, attack.arms, held, is_light):
        accuracy = (held.name, attack.arms.number("acc_short") or 0)
        attack.modifiers = [*common.without(attack.modifiers, "long range"), accuracy]


@gear("las-projector", 179).at(when.ARMING)
def las_projector(attack: Attack, held: Held) -> None:
    if is_fitted(attack, attack.arms, held, is_light):
        attack.arms = attack.arms.changed(acc_short=(attack.arms.number("acc_short") or 0) + 1)


@gear("gunshroud", 179).written("A Hidden shooter is not `revealed`").at(when.ARMING)
def gunshroud(attack: Attack, held: Held) -> None:
    if is_fitted(attack, attack.arms, held, is_light):
        patterns.give_trait(attack, "Silent")


@gear("hotshot las pack", 179).at(when.ARMING)
def hotshot_las_pack(attack: Attack, held: Held) -> None:
    if is_fitted(attack, attack.arms, held, lambda arms: key(arms.name) in _HOTSHOT):
        attack.arms = attack.arms.changed(remove=("Plentiful",), strength=4, ap=-1, ammo=4)


@gear("focusing crystal", 251).at(when.ARMING, late=True)
def focusing_crystal(attack: Attack, held: Held) -> None:
    if is_fitted(attack, attack.arms, held, lambda arms: key(arms.name) in _FOCUSED):
        attack.arms = attack.arms.changed(ap=(attack.arms.number("ap") or 0) - 2)
        patterns.give_trait(attack, "Unstable")


@gear("psi-amplifier", None).at(when.ARMING)
def psi_amplifier(attack: Attack, held: Held) -> None:
    if is_fitted(attack, attack.arms, held, common.is_blade):
        force(attack, held)
