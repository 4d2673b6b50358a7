"""Weapon traits that govern how a weapon is wielded, fired and reloaded, such as Rapid Fire and Unwieldy."""

from battlelog_projections.kernel import AbilityInstance, Flag
from ... import casualties, core, timings as when, vocabulary
from ...capabilities import Can, WeaponCan
from ...declarations import Declarations
from ...timings import ActionContext, Ammo, Attack, Fight, Hit

declare = Declarations()

_REROLL_SPENT = Flag("game")

AMONG = declare.fact("among", "models")
_CAUGHT = "catching, or positions"
_SPENT = "The profile is `out of ammo` and `spent`"

declare.trait("Blast", 43).grants(WeaponCan.BLAST).needs(_CAUGHT).written(
    "`catching Dace and Tim`. A miss rolls `scatter arrow, distance 3`"
)
declare.trait("Digi", 44).grants(WeaponCan.HANDS_FREE).written(
    "Name it last: `with axe and digi laser`. Its `hit` die comes last"
)
declare.trait("Firestorm", 45).grants(WeaponCan.EXTRA_HITS).written(
    "`firepower 2 3`. The target is the closest one struck"
)
declare.trait("Grenade", 45).grants(WeaponCan.THROWN, WeaponCan.NEVER_RELOADS).written(
    "`shoots`, with `ammo 4` and no `firepower`"
)
declare.trait("Limited", 46).grants(WeaponCan.NEVER_RELOADS).written(_SPENT)
declare.trait("Melee", 46).grants(WeaponCan.MELEE)
declare.trait("Parry", 46).grants(WeaponCan.PARRIES).written("The attacker's die is re-rolled: `hit 5>2`")
declare.trait("Plentiful", 47).grants(WeaponCan.RELOADS_FREELY).written("`Vex reloads lasgun`, with no roll")
declare.trait("Rapid Fire", 47).grants(WeaponCan.EXTRA_HITS).written(
    "`firepower 2 3`, and perhaps `also hitting Dace`"
)
declare.trait("Scarce", 48).grants(WeaponCan.NEVER_RELOADS).written(_SPENT)
declare.trait("Sidearm", 48).grants(WeaponCan.SIDEARM)
declare.trait("Silent", 48).grants(WeaponCan.SILENT).written("A Hidden shooter is not `revealed`")
declare.trait("Single Shot", 48).grants(WeaponCan.ONCE).written("The weapon is then `spent`")
declare.trait("Template", 49).grants(WeaponCan.TEMPLATE).needs(_CAUGHT).written(
    "No `hit` roll; `catching Dace and Tim`"
)
declare.trait("Versatile", 49).grants(WeaponCan.REACH).written('`Vex fights Holt with whip at 2"`')
MASTER_CRAFTED = declare.trait("Master-Crafted", None).written("`hit 2>5`, once a battle")
PAIRED = declare.trait("Paired", 46).written("Name the pair once: `with paired spud-jackers`")
RECKLESS = declare.trait("Reckless", 47).grants(WeaponCan.INDISCRIMINATE).needs(AMONG)
RECKLESS.written(
    "The target, friend or foe, is the one picked at random; `among Holt and Dace` lists all who could have"
    " been. Further hits are `also hitting Dace`"
)
NO_THIRD_ARM = declare.setting(
    "paired without third arm", "House rule, p. 46: no third arm with a Paired weapon."
)
_ESOTERIC = declare.trait("Esoteric", None).written("It cannot be Master-Crafted, so `hit 2>5` is a mistake")
_POWER_PACK = declare.trait("Power Pack", 47).written("The extra attack is counted when the weapon is named")
_TWIN_LINKED = declare.trait("Twin-Linked", 49)
_TWIN_LINKED.written("`firepower ammo>2`; any Firepower die may be re-rolled")


@declare.trait("Combi", 44).grants(WeaponCan.AMMO_APART).written("`ammo 5 2`").at(when.CHECKING_AMMO)
def combi(ammo: Ammo, _: AbilityInstance) -> None:
    ammo.twice = True


@_ESOTERIC.at(when.ARMING)
def esoteric(attack: Attack, _: AbilityInstance) -> None:
    attack.weapon = attack.weapon.changed(remove=(MASTER_CRAFTED.name,))


@declare.trait("Hunting", 46).at(when.TO_HIT)
def hunting(attack: Attack, ability: AbilityInstance) -> None:
    if attack.aim:
        attack.modifiers.append((ability.name, 1))


@MASTER_CRAFTED.at(when.TO_HIT)
def offer_the_reroll(attack: Attack, _: AbilityInstance) -> None:
    if not _REROLL_SPENT.get(attack.ctx, attack.fighter.name, attack.weapon.use.weapon):
        attack.reroll = "failed"


@MASTER_CRAFTED.at(when.HIT_ROLLED)
def spend_the_reroll(attack: Attack, _: AbilityInstance) -> None:
    if attack.result and attack.result.replaced is False and not attack.free_reroll:
        _REROLL_SPENT.mark(attack.ctx, attack.fighter.name, attack.weapon.use.weapon)


@PAIRED.at(when.FIGHTING)
def paired(fight: Fight, ability: AbilityInstance) -> None:
    ctx, who = fight.ctx, fight.fighter
    if fight.charging:
        fight.bonuses["charging"] = core.value(ctx, who, "A")
    else:
        fight.bonuses["two weapons"] = 1
    if len(fight.weapons) < 2 or not core.can(ctx, who, Can.EXTRA_ARM):
        return
    if ctx.setting(NO_THIRD_ARM) == "on":
        ctx.fault(ability.rule, f"By the house rule, {who.name} cannot add a third arm to a Paired weapon.")
    if len(fight.weapons) == 2 and not fight.charging:
        # The pair fills two hands, so one more weapon is triple-wielding (p. 450).
        fight.bonuses["third arm"] = 1


@_POWER_PACK.at(when.FIGHTING)
def power_pack(fight: Fight, ability: AbilityInstance) -> None:
    powered = [weapon for weapon in fight.weapons if weapon.abilities.has(ability.name)]
    fight.bonuses[ability.name] = sum(bool(weapon.can(WeaponCan.MELEE)) for weapon in powered)


@declare.trait("Primitive", 47).at(when.DECLARING)
def primitive(act: ActionContext, _: AbilityInstance) -> None:
    if act.action.verb == "reloads":
        act.cost = "double"


@RECKLESS.at(when.DECLARING)
def at_anyone(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, target, among = act.ctx, act.action.target, act.action.fact(AMONG)
    if not target:
        return
    act.any_target = act.any_side = True
    act.touching |= core.fighter(ctx, target).side == act.fighter.side
    if among and target not in among.names:
        ctx.fault(ability.rule, f"{target} was not among those whom the weapon could have picked.")


@RECKLESS.at(when.AFTER_HIT)
def spread_the_hits(hit: Hit, ability: AbilityInstance) -> None:
    among, struck = hit.ctx.fact(AMONG), hit.attack.struck
    if among and not hit.attack.area and len(set(struck)) < min(len(struck), len(set(among.names))):
        hit.ctx.fault(ability.rule, "Each further hit must go to a different fighter while there is one.")


@_TWIN_LINKED.at(when.FIRING)
def twin_linked(attack: Attack, _: AbilityInstance) -> None:
    attack.firepower_reroll = attack.ctx.choose("Firepower faces to re-roll", (("ammo",), ("ammo", 1, 2, 3)))


@declare.trait("Unstable", 49).grants(WeaponCan.RISKY_IN_MELEE).at(when.AMMO_CHECKED)
def unstable(ammo: Ammo, ability: AbilityInstance) -> None:
    if ammo.result and ammo.result.natural <= 3:
        casualties.set_status(ammo.ctx, ammo.fighter.name, vocabulary.OUT_OF_ACTION, ability.rule)


@declare.trait("Unwieldy", 49).grants(WeaponCan.TWO_HANDED).at(when.DECLARING)
def unwieldy(act: ActionContext, _: AbilityInstance) -> None:
    if act.action.verb == "shoots":
        act.cost = "double"
