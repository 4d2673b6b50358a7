"""Wargear that changes how a fighter moves, such as drop rigs, jump boosters and grav-cutters."""

from battlelog_projections.kernel import AbilityInstance, Flag, Note
from battlelog_schemas.vocabulary import D3, Verb
from ... import casualties, core, general_actions, hits, timings as when, vocabulary
from ...capabilities import Can, WeaponCan
from ...declarations import Declarations
from ...timings import ActionContext, Attack
from .. import common, hooks
from . import accessories

declare = Declarations()

_BOOST = Note("round", 0)
_BOOSTED_CHARGE = Flag("activation")
_BOOSTED_MOVE = Flag("round")

BOOSTING, OVERCHARGE = "boosting", declare.roll("jump booster", D3)
_TRAVEL = Verb(distance="direct")
_SWEEP = Verb(target="required", distance="at", role="attack")

_DROP_RIG = declare.gear("drop rig", 179).written('`Vex descends 3"`, giving the horizontal distance')
_GRAPNEL = declare.gear("grapnel launcher", 330).written('`Vex grapnels 12"`')
_BOOSTER = declare.gear("jump booster", 217).needs(BOOSTING)
_BOOSTER.written("`boosting` on a move or a charge, with `jump booster 2` (a D3) if it is overcharged")
common.claimed_by(declare, _BOOSTER, BOOSTING)
hooks.adjusts_by_note(_BOOSTER, _BOOST, "M")
_CUTTER = hooks.never_pinned(hooks.adjusts(declare.gear("grav-cutter", 253), M=2))
_CUTTER.grants(Can.SLIP_PAST, Can.FLY)
_CUTTER.written('Its Hit and Run is `Vex sweeps Holt at 7": hit 4, wound 4`, where 7" is the move')
_CUTTER.at(when.ATTACKED)(hooks.worsen_cover)
hooks.adjusts(declare.gear("psychomancer's harness", 330), M=2).written("List its claws among the weapons")
_PARTIAL_HARNESS = hooks.adjusts(declare.gear("servo harness (partial)", 217), S=2, T=1, M=-1, I=-1)
_PARTIAL_HARNESS.at(when.DECLARING)(accessories.suspend)
hooks.adjusts(declare.gear("servo harness (full)", 217), S=2, T=1).at(when.DECLARING)(accessories.suspend)


@hooks.ability_action(declare, _DROP_RIG, "descends", "basic", _TRAVEL)
def descend(act: ActionContext) -> None:
    common.move_up_to(act, 3, _DROP_RIG.name, _DROP_RIG.rule)


@hooks.ability_action(declare, _GRAPNEL, "grapnels", "double", _TRAVEL)
def grapnel(act: ActionContext) -> None:
    common.move_up_to(act, 12, _GRAPNEL.name, _GRAPNEL.rule)


@_BOOSTER.at(when.BEGINNING)
def boost(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, name, verb = act.ctx, act.fighter.name, act.action.verb
    if not act.action.fact(BOOSTING):
        return
    if verb not in ("moves", "charges") or not common.USED_THIS_ACTIVATION.use(ctx, ability.name, name):
        ctx.fault(ability.rule, "A jump booster is for one Move or Charge in an activation.")
    overcharged = ctx.optional_roll(OVERCHARGE, name, advisable=False)
    extra = ctx.number(OVERCHARGE, ability.rule, name) if overcharged else 0
    if extra == 1:
        act.stopped = True
        casualties.set_status(ctx, name, vocabulary.PINNED, ability.rule)
    else:
        _BOOST.set(ctx, name, to=3 + extra)
        (_BOOSTED_MOVE if verb == "moves" else _BOOSTED_CHARGE).mark(ctx, name)


@_BOOSTER.at(when.ARMING)
def land_hard(attack: Attack, ability: AbilityInstance) -> None:
    name, weapon = attack.fighter.name, attack.weapon
    if attack.charging and _BOOSTED_CHARGE.get(attack.ctx, name):
        attack.modifiers.append((ability.name, 1))
        attack.strength_bonus += str(weapon.stats.get("strength")).startswith("S")
    if _BOOSTED_MOVE.get(attack.ctx, name) and (
        weapon.can(WeaponCan.THROWN) or weapon.can(WeaponCan.TEMPLATE)
    ):
        hooks.give_trait(attack, "Unstable")


@_CUTTER.at(when.DECLARING, late=True)
def remount(act: ActionContext, _: AbilityInstance) -> None:
    if act.action.verb == "stands up":
        act.cost = "double"


@hooks.ability_action(declare, _CUTTER, "sweeps", "basic", _SWEEP)
def sweep(act: ActionContext) -> None:
    ctx, who = act.ctx, act.fighter
    enemy = common.chosen_target(act, _CUTTER.rule, None, friendly=False)
    general_actions.travel(act, general_actions.allowance(ctx, who, act.action.verb), _CUTTER.rule)
    weapon = common.improvised(ctx, _CUTTER.name, 4, 0, 1).changed(add=("Concussion", "Knockback", "Melee"))
    target_number = core.target_number(ctx, who, "WS", [])
    rolled = ctx.test(vocabulary.HIT, _CUTTER.rule, target_number, who.name, enemy.name)
    ctx.missed = not rolled.passed
    if rolled.passed:
        hits.resolve(ctx, hits.hits_on(Attack(ctx, who, weapon, enemy.name, melee=True), enemy.name))
