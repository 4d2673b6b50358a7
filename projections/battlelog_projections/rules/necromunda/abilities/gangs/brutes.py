"""The special rules of Brutes and Hangers-on, which gangs can hire."""

from battlelog_projections.kernel import AbilityInstance, Flag, TargetNumber
from battlelog_projections.replay import state_paths
from battlelog_schemas.catalogue.names import key
from ... import timings as when, vocabulary
from ...capabilities import Can, WeaponCan
from ...declarations import Declarations
from ...timings import ActionContext, Ammo, Attack, Check, Observed
from .. import blaze, common, hooks
from ..skills.shooting import fast_shot

declare = Declarations()

_HURRIED = Flag("activation")

REGENERATE = declare.roll("regenerate")

declare.special_rule("Protective Gear", 246).grants(Can.RESIST_RADIATION).written(
    "No `rad-phage` roll is needed"
)
declare.special_rule("Superior Weapons Array", 246).at(when.DECLARING)(fast_shot)
hooks.rerolls_checks(declare.special_rule("Intelligent Control", 286), "Ld", "Cl", "Wil", "Int").written(
    "`cool 1+2>4+5`"
)
declare.special_rule("Overcharge", 210).recorded_only(
    "it is set up before the battle: write its dice as a declared effect", may_change_anything=True
)
declare.special_rule("Mind in the Machine", 247).recorded_only(
    "Pitch Black is a setting for the whole battle"
)
_REGENERATION = declare.special_rule("Regeneration", 173).written("`Khimerix regenerates: regenerate 4`")
_MOVE_AND_SHOOT = declare.special_rule("Move and Shoot", 286).written(
    "Implied when the shot is the second action; otherwise `on the move`"
)
ON_THE_MOVE = common.claimed_by(declare, _MOVE_AND_SHOOT, "on the move")
_DISTURBINGLY_FAMILIAR = declare.special_rule("Disturbingly Familiar", 324)
_DISTURBINGLY_FAMILIAR.written("`skills: Disturbingly Familiar (Escher)` gives its House")


@hooks.ability_action(declare, _REGENERATION, "regenerates", "simple", statuses=vocabulary.IN_PLAY)
def regenerate(act: ActionContext) -> None:
    ctx, who, rule = act.ctx, act.fighter, _REGENERATION.rule
    if ctx.has(who.name, blaze.BLAZE):
        ctx.fault(rule, f"{who.name} is on fire and cannot regenerate.")
    ctx.resolve_uncertain(state_paths.wounds(who.name))
    if ctx.test(REGENERATE, rule, TargetNumber(4, rule.name), who.name).passed:
        ctx.set(state_paths.wounds(who.name), min(ctx.state.models[who.name].wounds + 1, who.base("W")), rule)


@declare.special_rule("Weapons Platform", 209).at(when.ARMING)
def weapons_platform(attack: Attack, _: AbilityInstance) -> None:
    attack.weapon = attack.weapon.changed(remove=("Unwieldy",))


@declare.special_rule("Ammo Hoppers", 209).written("`ammo 1>5`").at(when.CHECKING_AMMO)
def ammo_hoppers(ammo: Ammo, _: AbilityInstance) -> None:
    ammo.reroll = ammo.reroll or "ones"


@_MOVE_AND_SHOOT.at(when.DECLARING)
def shoot_on_the_move(act: ActionContext, _: AbilityInstance) -> None:
    if act.action.verb == "shoots" and any(weapon.can(WeaponCan.TWO_HANDED) for weapon in act.weapons):
        hurried = bool(common.taken(act) or act.action.fact(ON_THE_MOVE))
        _HURRIED.set(act.ctx, act.fighter.name, to=hurried)
        act.cost = "basic" if hurried else act.cost


@_MOVE_AND_SHOOT.at(when.TO_HIT)
def penalise_moving_shot(attack: Attack, ability: AbilityInstance) -> None:
    if not attack.melee:
        attack.modifiers.append((ability.name, -_HURRIED.get(attack.ctx, attack.fighter.name)))


@_DISTURBINGLY_FAMILIAR.at(when.witnessed(when.CHECKING))
def disturbingly_familiar(nearby: Observed[Check], ability: AbilityInstance) -> None:
    check, thrall, ctx = nearby.of, nearby.bearer, nearby.of.ctx
    is_enemy = check.fighter.side != thrall.side
    if check.key not in ("Ld", "Cl") or not is_enemy or ability.name in dict(check.modifiers):
        return
    if common.is_near(ctx, thrall, check.fighter, 6, ability.rule):
        gang = next(side.gang for side in ctx.state.opened.sides if side.name == check.fighter.side)
        own = thrall.abilities.instances
        houses = [key(found.argument) for found in own if found.definition is ability.definition]
        check.modifiers.append((ability.name, -2 if gang and key(gang) in houses else -1))
