"""Brutes and Hangers-on."""

from battlelog_projections.kernel.needs import Need
from battlelog_projections.replay import slots
from battlelog_projections.rules.necromunda import battle, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.capabilities import Arm, Can
from battlelog_projections.rules.necromunda.effects import Held, special_rule
from battlelog_projections.rules.necromunda.timings import Ammo, Attack, Check, Deed, Nearby
from battlelog_projections.rules.necromunda.units import blaze, common, patterns
from battlelog_projections.rules.necromunda.units.skills.shooting import fast_shot
from battlelog_schemas.catalogue.names import key

REGENERATE = words.purpose("regenerate")

special_rule("Protective Gear", 246).grants(Can.RESIST_RADIATION).written("No `rad-phage` roll is needed")
special_rule("Superior Weapons Array", 246).at(when.DECLARING)(fast_shot)
patterns.rerolls_checks(special_rule("Intelligent Control", 286), "Ld", "Cl", "Wil", "Int").written(
    "`cool 1+2>4+5`"
)
special_rule("Overcharge", 210).recorded_only(
    "it is set up before the battle: write its dice as a declared effect", unsettles=True
)
special_rule("Mind in the Machine", 247).recorded_only("Pitch Black is a setting for the whole battle")
_REGENERATION = special_rule("Regeneration", 173).written("`Khimerix regenerates: regenerate 4`")
_MOVE_AND_SHOOT = special_rule("Move and Shoot", 286).written(
    "Implied when the shot is the second action; otherwise `on the move`"
)
ON_THE_MOVE = common.claimed_by(_MOVE_AND_SHOOT, "on the move")


@patterns.unit_action(_REGENERATION, "regenerates", "simple", statuses=words.ON_THE_TABLE)
def regenerate(deed: Deed) -> None:
    table, who, rule = deed.table, deed.fighter, _REGENERATION.rule
    if battle.has(table, who.name, blaze.BLAZE):
        table.fault(rule, f"{who.name} is on fire and cannot regenerate.")
    table.consult(slots.wounds(who.name))
    if table.test(REGENERATE, rule, Need(4, rule.name), who.name).passed:
        table.set(slots.wounds(who.name), min(table.state.models[who.name].wounds + 1, who.base("W")), rule)


@special_rule("Weapons Platform", 209).at(when.ARMING)
def weapons_platform(attack: Attack, _: Held) -> None:
    attack.arms = attack.arms.changed(remove=("Unwieldy",))


@special_rule("Ammo Hoppers", 209).written("`ammo 1>5`").at(when.CHECKING_AMMO)
def ammo_hoppers(ammo: Ammo, _: Held) -> None:
    ammo.reroll = ammo.reroll or "ones"


@_MOVE_AND_SHOOT.at(when.DECLARING)
def shoot_on_the_move(deed: Deed, held: Held) -> None:
    if deed.action.verb == "shoots" and any(arms.can(Arm.TWO_HANDED) for arms in deed.arms):
        hurried = bool(common.taken(deed) or deed.action.fact(ON_THE_MOVE))
        deed.table.memory.note("activation", held.name, deed.fighter.name, value=hurried)
        deed.cost = "basic" if hurried else deed.cost


@_MOVE_AND_SHOOT.at(when.TO_HIT)
def sway(attack: Attack, held: Held) -> None:
    if not attack.melee:
        attack.modifiers.append((held.name, -patterns.noted(attack, held)))


@(
    special_rule("Disturbingly Familiar", 324)
    .written("`skills: Disturbingly Familiar (Escher)` gives its House")
    .at(when.witnessed(when.CHECKING))
)
def disturbingly_familiar(nearby: Nearby[Check], held: Held) -> None:
    check, thrall, table = nearby.of, nearby.bearer, nearby.of.table
    if (
        check.key not in ("Ld", "Cl")
        or check.fighter.side == thrall.side
        or held.name in dict(check.modifiers)
    ):
        return
    if common.is_near(table, thrall, check.fighter, 6, held.rule):
        gang = next(side.gang for side in table.state.opened.sides if side.name == check.fighter.side)
        houses = [key(found.argument) for found in thrall.effects.units if found.unit is held.unit]
        check.modifiers.append((held.name, -2 if gang and key(gang) in houses else -1))
