"""The wargear, weapon profiles and vehicle rules that differ."""

from battlelog_projections.kernel import AbilityInstance, Rule
from ..necromunda import core, timings as when, vocabulary
from ..necromunda.abilities import common, conditions
from ..necromunda.abilities.gear import accessories, armour, protection
from ..necromunda.capabilities import WeaponCan
from ..necromunda.declarations import WEAPON_REVISIONS
from ..necromunda.state import Context
from ..necromunda.timings import ActionContext, Attack, Check, Hit, Injury, Observed
from .declarations import RULES_2022, Declarations

declare = Declarations()

_FLASH = RULES_2022.abilities.definitions["trait", "flash"].rule

declare.add(WEAPON_REVISIONS, "2023", "weapons-2023")
declare.core_rule("Weapon Profiles", "Armoury")
_VEHICLE = declare.amend("rule", "Locomotion", section="Close Combat")
declare.amend("gear", "conversion field").written(
    "`conversion field 5`, then `initiative Dace 2` for each who is near"
)


@declare.override(armour.flash)
def flash(ctx: Context, name: str, rule: Rule) -> None:
    if not core.check(ctx, core.fighter(ctx, name), "I", _FLASH).passed:
        conditions.blind(ctx, name, rule)


@declare.amend("gear", "photo-goggles", protection.squint).written("").at(when.CHECKING)
def shield_the_eyes(check: Check, ability: AbilityInstance) -> None:
    if check.rule == _FLASH:
        check.modifiers.append((ability.name, 1))


@declare.amend("gear", "suspensor").at(when.DECLARING)
def wield_one_handed(act: ActionContext, ability: AbilityInstance) -> None:
    for index, weapon in enumerate(act.weapons):
        heavy = weapon.can(WeaponCan.TWO_HANDED) and len(act.weapons) > 1
        if heavy and accessories.is_fitted(act, weapon, ability, common.is_blade):
            act.weapons[index] = weapon.changed(remove=("Unwieldy",))


@(
    declare.amend("gear", "web solvent")
    .written("One more `injury` die for its Webbed bearer, or two for a friend")
    .at(when.FRIEND_RECOVERING)
)
def dissolve_more(nearby: Observed[Injury], ability: AbilityInstance) -> None:
    """The second die may be the one that any helper gives, so it is optional."""
    if nearby.of.ctx.dice_left(vocabulary.INJURY) is not None:
        protection.dissolve_a_web(nearby, ability)


@_VEHICLE.at(when.ATTACKED)
def easy_to_strike(attack: Attack, _: AbilityInstance) -> None:
    if attack.melee:
        attack.modifiers.append(("a vehicle", 1))


@_VEHICLE.at(when.SAVE_FAILED)
def melt_the_hull(hit: Hit, _: AbilityInstance) -> None:
    weapon = hit.attack.weapon
    if weapon.abilities.has("Melta") and (hit.attack.band == "short" or not weapon.number("range_short")):
        hit.add_damage(1)
