"""Weapon accessories, such as sights. If the roster names no weapon for one, any that it fits may have it."""

from collections.abc import Callable

from battlelog_projections.kernel import AbilityInstance
from battlelog_schemas.catalogue.names import key
from ... import timings as when, vocabulary
from ...capabilities import Can, WeaponCan
from ...declarations import Declarations
from ...fighters import WieldedWeapon
from ...timings import ActionContext, Attack, HookContext
from .. import common, hooks
from ..traits.damage import force

declare = Declarations()

Fits = Callable[[WieldedWeapon], bool]
_HOTSHOT = frozenset(map(key, ("lasgun", "laspistol")))
_FOCUSED = _HOTSHOT | frozenset(map(key, ("las carbine", "las sub-carbine", "suppression laser")))


def is_fitted(trigger: HookContext, weapon: WieldedWeapon, ability: AbilityInstance, fits: Fits) -> bool:
    """Whether an accessory is on this weapon. Where the roster leaves that open, either answer is allowed."""
    who = trigger.fighter
    weapons_fitting = {each.use.weapon for each in who.all_weapons() if fits(each)}
    if weapon.use.weapon not in weapons_fitting:
        return False
    owners = [item.weapon for item in who.model.gear if key(item.name) == key(ability.name)]
    # A log does not tell two weapons of one name apart, so either may be the one in use.
    alike = {each.use.weapon for each in who.weapons_called(weapon.name)}
    if alike <= set(owners) or len(weapons_fitting - set(owners)) <= owners.count(None):
        return True
    if owners and None not in owners and alike.isdisjoint(owners):
        return False
    return hooks.choose_once(trigger.ctx, f"{ability.name} on the {weapon.use.weapon}", likely=True)


def is_gun(weapon: WieldedWeapon) -> bool:
    return weapon.shoots and not weapon.can(WeaponCan.THROWN)


def is_heavy(weapon: WieldedWeapon) -> bool:
    return is_gun(weapon) and bool(weapon.can(WeaponCan.TWO_HANDED))


def is_light(weapon: WieldedWeapon) -> bool:
    return is_gun(weapon) and not is_heavy(weapon)


def is_long(weapon: WieldedWeapon) -> bool:
    return is_gun(weapon) and not weapon.can(WeaponCan.SIDEARM)


def is_precise(weapon: WieldedWeapon) -> bool:
    return is_gun(weapon) and not weapon.can(WeaponCan.EXTRA_HITS) and not weapon.can(WeaponCan.BLAST)


def suspend(act: ActionContext, _: AbilityInstance) -> None:
    """Makes a shot with an Unwieldy gun a Basic action, as a suspensor does."""
    heavy_shot = act.action.verb == "shoots" and any(map(is_heavy, act.weapons))
    if heavy_shot and act.statuses == (vocabulary.ACTIVE,):
        act.cost = "basic"


def see_through_cover(attack: Attack, ability: AbilityInstance) -> None:
    if is_precise(attack.weapon) and not attack.fighter.abilities.has("Trick Shot"):
        hooks.worsen_cover(attack, ability)


def aim_better(attack: Attack, ability: AbilityInstance) -> None:
    if attack.aim and not attack.melee:
        attack.modifiers.append((ability.name, 1))


@declare.gear("suspensor", 179).at(when.DECLARING)
def suspensor(act: ActionContext, ability: AbilityInstance) -> None:
    if any(is_fitted(act, weapon, ability, is_heavy) for weapon in act.weapons):
        suspend(act, ability)


@declare.gear("infra-sight", 251).grants(Can.SEE_IN_THE_DARK).at(when.TO_HIT)
def infra_sight(attack: Attack, ability: AbilityInstance) -> None:
    if attack.cover and is_fitted(attack, attack.weapon, ability, is_precise):
        see_through_cover(attack, ability)


@declare.gear("mono-sight", 215).at(when.TO_HIT)
def mono_sight(attack: Attack, ability: AbilityInstance) -> None:
    if attack.aim and is_fitted(attack, attack.weapon, ability, is_long):
        aim_better(attack, ability)


@declare.gear("telescopic sight", 179).at(when.TO_HIT)
def telescopic_sight(attack: Attack, ability: AbilityInstance) -> None:
    if attack.aim and attack.band == "long" and is_fitted(attack, attack.weapon, ability, is_light):
        hooks.use_short_accuracy(attack, ability)


@declare.gear("las-projector", 179).at(when.ARMING)
def las_projector(attack: Attack, ability: AbilityInstance) -> None:
    if is_fitted(attack, attack.weapon, ability, is_light):
        attack.weapon = attack.weapon.changed(acc_short=(attack.weapon.number("acc_short") or 0) + 1)


@declare.gear("gunshroud", 179).written("A Hidden shooter is not `revealed`").at(when.ARMING)
def gunshroud(attack: Attack, ability: AbilityInstance) -> None:
    if is_fitted(attack, attack.weapon, ability, is_light):
        hooks.give_trait(attack, "Silent")


@declare.gear("hotshot las pack", 179).at(when.ARMING)
def hotshot_las_pack(attack: Attack, ability: AbilityInstance) -> None:
    if is_fitted(attack, attack.weapon, ability, lambda weapon: key(weapon.name) in _HOTSHOT):
        attack.weapon = attack.weapon.changed(remove=("Plentiful",), strength=4, ap=-1, ammo=4)


@declare.gear("focusing crystal", 251).at(when.ARMING, late=True)
def focusing_crystal(attack: Attack, ability: AbilityInstance) -> None:
    if is_fitted(attack, attack.weapon, ability, lambda weapon: key(weapon.name) in _FOCUSED):
        attack.weapon = attack.weapon.changed(ap=(attack.weapon.number("ap") or 0) - 2)
        hooks.give_trait(attack, "Unstable")


@declare.gear("psi-amplifier", None).at(when.ARMING)
def psi_amplifier(attack: Attack, ability: AbilityInstance) -> None:
    if is_fitted(attack, attack.weapon, ability, common.is_blade):
        force(attack, ability)
