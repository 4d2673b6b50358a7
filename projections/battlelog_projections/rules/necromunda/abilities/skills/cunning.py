"""The Cunning (p. 89), Obfuscation (p. 93) and Palanite Drill (p. 94) skills."""

import math

from battlelog_projections.kernel import AbilityInstance, Flag
from battlelog_schemas.vocabulary import Verb
from ... import board, casualties, citations, close_combat, core, timings as when, turns, vocabulary
from ...actions import end_activation, refund
from ...capabilities import Can, WeaponCan
from ...declarations import Declarations
from ...timings import ActionContext, Attack, HookContext
from .. import common, hooks

declare = Declarations()

_FACE_SHOWN = Flag("round")
_OVERLOOKED = Flag("activation")

IN_SIGHT = declare.fact("in sight")
WATCHFUL = declare.condition("watchful")

declare.skill("Escape Artist", 89).at(when.CHECKING)(hooks.retreat_quickly)
INFILTRATE = declare.skill("Infiltrate", 89).grants(Can.INFILTRATE)
INFILTRATE.written(
    'Before `round 1`: `Vex infiltrates at 7"`, the distance to the nearest enemy. `in sight` is a mistake'
)
OVERWATCH = declare.skill("Overwatch", 89).needs("overwatch")
OVERWATCH.written(
    '`Vex shoots Holt with lasgun at 8", overwatch: ...`, on the line before the action that it interrupts'
)
declare.skill("Psi-Touched", 93).grants(Can.REROLL_POWERS).written(
    "`willpower 1+3>4+4` or `disrupt Vex 2+2>6+5`"
)
FACELESS = declare.skill("Faceless", 93).written(
    "The shooter's `willpower 4+4`. A failure ends the line, and another target may be shot on the next"
)
GOT_YOUR_SIX = declare.skill("Got Your Six", 94).needs("got your six")
GOT_YOUR_SIX.written(
    "`Vex shoots Holt with lasgun at 6\", got your six: ...`, on the line before Holt's charge"
)
COMMS = declare.skill("Non-Verbal Communication", 94).grants(Can.SIGNAL)
COMMS.written('`Vex signals Lyra at 5": cool Lyra 4+4 -> Lyra watchful`')
RESTRAINT = declare.skill("Restraint Protocols", 94).grants(Can.RESTRAIN)
RESTRAINT.written("`Vex restrains Holt`, as `finishes`")
declare.skill("Teamwork", 94).grants(Can.GROUP_ACTIVATION, amount=1)
THREAT_RESPONSE = declare.skill("Threat Response", 94).needs("threat response, interrupted")
THREAT_RESPONSE.written(
    '`Holt charges Lyra at 5", interrupted: charge 2`, then `Vex charges Holt at 4", threat response:'
    " ...`, then `Holt fights Lyra`, which is still the charge's free Fight"
)
_WATCHFUL = declare.cited("condition", "Watchful", 94).grants(Can.SEE_ALL_ROUND)
_WATCHFUL.written("`-> Lyra watchful`: until the End phase, `from behind` gains an attacker nothing")
common.ends_with_the_round(_WATCHFUL, WATCHFUL)
for _skill in (OVERWATCH, GOT_YOUR_SIX, THREAT_RESPONSE):
    common.claimed_by(declare, _skill, _skill.name.lower())


@declare.skill("Backstab", 89).needs(vocabulary.FROM_BEHIND).written("`from behind`").at(when.ARMING)
def backstab(attack: Attack, ability: AbilityInstance) -> None:
    contacts = attack.ctx.state.models[attack.fighter.name].contacts
    in_contact = attack.target in contacts or not attack.weapon.can(WeaponCan.REACH)
    if common.is_blade(attack.weapon) and in_contact:
        better = "Backstab (2)" if attack.weapon.abilities.has(ability.name) else "Backstab"
        attack.weapon = attack.weapon.changed(add=(better,), remove=(ability.name,))


@declare.skill("Evade", 89).at(when.ATTACKED)
def evade(attack: Attack, ability: AbilityInstance) -> None:
    exposed = not attack.melee and not attack.cover and attack.target
    if exposed and attack.ctx.status(exposed) in (vocabulary.ACTIVE, vocabulary.PINNED):
        attack.modifiers.append((ability.name, -1 if attack.band == "short" else -2))


_DEPLOYING = Verb(distance="at", facts=(IN_SIGHT,))


@declare.action(
    "infiltrates", _DEPLOYING, INFILTRATE.rule, "free", prepare=common.make_free, needs=Can.INFILTRATE
)
def infiltrate(act: ActionContext) -> None:
    ctx, name, rule = act.ctx, act.fighter.name, INFILTRATE.rule
    if ctx.state.round > 1 or ctx.rules_state.stage not in ("opening", "priority"):
        ctx.fault(rule, "An infiltrator deploys before the first round.")
    ctx.move(name, math.inf, rule, may=True)
    gaps = {other: board.gap(ctx.state, name, other) for other in core.enemies(ctx, act.fighter)}
    placed = {other: gap for other, gap in gaps.items() if gap is not None}
    nearest = min(placed.values(), default=None) if act.action.distance is None else act.action.distance
    if act.action.fact(IN_SIGHT) or any(common.in_sight(ctx, other, name) for other in placed):
        ctx.fault(rule, f"{name} was deployed in an enemy's sight.")
    elif nearest is None:
        ctx.unchecked(rule, citations.NEEDS_POSITIONS)
    elif nearest <= 6:
        ctx.fault(rule, f'{name} was deployed {nearest:.3g}" from an enemy, and must be more than 6" away.')


@declare.skill("Lie Low", 89).at(when.ATTACKED)
def lie_low(attack: Attack, ability: AbilityInstance) -> None:
    beyond = not attack.melee and attack.band == "long" and attack.weapon.number("range_short")
    if beyond and (name := attack.target) and attack.ctx.status(name) in vocabulary.PRONE:
        attack.ctx.fault(ability.rule, f"{name} was Prone, and could be targeted only within Short range.")


def _claims(act: ActionContext, ability: AbilityInstance, verb: str) -> bool:
    return act.action.verb == verb and bool(act.action.target and act.action.fact(ability.name.lower()))


def _spend_ready(act: ActionContext, ability: AbilityInstance) -> None:
    rules_state, name = act.ctx.rules_state, act.fighter.name
    if rules_state.ordered and name not in rules_state.ready:
        act.ctx.fault(ability.rule, f"{name} was not Ready, and {ability.name} costs the Ready marker.")
    casualties.lose_ready(act.ctx, name, ability.rule)


def _interrupt_with_a_shot(act: ActionContext, ability: AbilityInstance, actions: int) -> None:
    """Makes the shot free, and starts the enemy's activation if it has not yet begun."""
    ctx, enemy = act.ctx, core.fighter(act.ctx, act.action.target)
    common.make_free(act)
    act.any_target, act.statuses = True, (vocabulary.ACTIVE,)
    turns.activate(ctx, enemy)
    if ctx.rules_state.ordered and ctx.rules_state.activation and ctx.rules_state.activation.left < actions:
        ctx.fault(ability.rule, f"{enemy.name} had no such action left to interrupt.")


@OVERWATCH.at(when.INTERRUPTING)
def overwatch(act: ActionContext, ability: AbilityInstance) -> None:
    if _claims(act, ability, "shoots"):
        _spend_ready(act, ability)
        _interrupt_with_a_shot(act, ability, 1)


@GOT_YOUR_SIX.at(when.INTERRUPTING)
def got_your_six(act: ActionContext, ability: AbilityInstance) -> None:
    if _claims(act, ability, "shoots"):
        if not common.USED_THIS_ROUND.use(act.ctx, ability.name, act.fighter.name):
            act.ctx.fault(ability.rule, f"{act.fighter.name} had already used {ability.name} in this round.")
        _interrupt_with_a_shot(act, ability, 2)


@OVERWATCH.at(when.ACTED)
@GOT_YOUR_SIX.at(when.ACTED)
def stop_them_short(act: ActionContext, ability: AbilityInstance) -> None:
    if _claims(act, ability, "shoots") and act.ctx.status(act.action.target or "") not in vocabulary.STANDING:
        end_activation(act.ctx)


@THREAT_RESPONSE.at(when.INTERRUPTING)
def threat_response(act: ActionContext, ability: AbilityInstance) -> None:
    if _claims(act, ability, "charges"):
        ctx, activation = act.ctx, act.ctx.rules_state.activation
        common.make_free(act)
        _spend_ready(act, ability)
        enemy = common.chosen_target(act, ability.rule, 6, friendly=False)
        charging = activation and activation.fighter == enemy.name and "charges" in activation.taken
        if not charging and not ctx.rules_state.after_gap:
            ctx.fault(ability.rule, f"{enemy.name} had not just charged.")


@FACELESS.at(when.ACTIVATED)
def show_a_face(trigger: HookContext, _: AbilityInstance) -> None:
    _FACE_SHOWN.mark(trigger.ctx, trigger.fighter.name)


@FACELESS.at(when.TARGETED)
def go_unnoticed(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who, target = act.ctx, act.fighter, act.action.target or ""
    if not common.is_targeted_shot(act) or _FACE_SHOWN.get(ctx, target):
        return
    if _OVERLOOKED.get(ctx, target, who.name):
        ctx.fault(ability.rule, f"{who.name} had failed to pick out {target}, and must shoot someone else.")
    due = ctx.rules_state.ordered or ctx.optional_roll(vocabulary.WILLPOWER, who.name)
    if due and not core.check(ctx, who, "Wil", ability.rule).passed:
        act.stopped = True
        _OVERLOOKED.mark(ctx, target, who.name)
        refund(act)


_TO_A_FRIEND = Verb(target="required", distance="at")


@declare.action("signals", _TO_A_FRIEND, COMMS.rule, "double", needs=Can.SIGNAL)
def signal(act: ActionContext) -> None:
    friend = common.chosen_target(act, COMMS.rule, 6, friendly=True)
    if core.check(act.ctx, friend, "Cl", COMMS.rule).passed:
        common.set_condition(act.ctx, friend.name, WATCHFUL, COMMS.rule)


_WATCHFUL.at(when.FIGHTING)(hooks.turn_freely)
declare.action(
    "restrains",
    close_combat.FINISHING,
    RESTRAINT.rule,
    "simple",
    prepare=close_combat.free_after_a_fight,
    needs=Can.RESTRAIN,
)(close_combat.finish)
