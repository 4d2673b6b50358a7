"""Who can be seen: the Hidden and Revealed conditions, and the Pitch Black scenario rule (p. 22)."""

import sys

from battlelog_projections.kernel import AbilityInstance, Flag, Procedure, Rule, TestResult
from battlelog_projections.replay import state_paths
from .. import core, targeting, timings as when
from ..capabilities import Can, WeaponCan
from ..declarations import Declarations
from ..fighters import Fighter
from ..state import Context
from ..timings import ActionContext, Attack, HookContext
from . import common

declare = Declarations()

LIGHTS_SWITCHED = Flag("game")  # Set while a power has reversed the Pitch Black setting.
_FIRED_BLIND = Flag("activation")

HIDDEN, REVEALED = declare.condition("hidden"), declare.condition("revealed")
IN_FLARE_LIGHT = declare.fact("in flare light")
PITCH_BLACK = declare.setting("pitch black", "Scenario rule, p. 22: everyone is Hidden unless Revealed.")
BLIND_BLASTS = declare.setting(
    "blind blasts",
    "House rule, p. 39: a Blast may be fired into smoke or darkness. It has no hit roll, and scatters.",
)

_HIDDEN = declare.cited("condition", "Hidden", 22).written(
    '`effect "Ambush" on Holt, for the action: actions +0 -> Holt hidden`. A shot at Holt gives its range'
)
_REVEALED = declare.cited("condition", "Revealed", 22).written("`-> Holt revealed`")
DARKNESS = declare.cited("setting", "Pitch Black", 22).written("`setting: pitch black = on`")
_BLIND_BLASTS = declare.cited("setting", "Blind Blasts", 39)
_BLIND_BLASTS.written("`setting: blind blasts = on`. The shot rolls `scatter` and `distance`, and no `hit`")


@Procedure
def starts_dark(ctx: Context) -> bool:
    return ctx.setting(PITCH_BLACK) == "on"


def is_dark(ctx: Context) -> bool:
    return starts_dark(ctx) != bool(LIGHTS_SWITCHED.get(ctx))


def is_hidden(ctx: Context, who: Fighter) -> bool:
    conditions = ctx.state.models[who.name].conditions
    if not is_dark(ctx):
        return HIDDEN in conditions
    lit = REVEALED in conditions or "blaze" in conditions or core.can(ctx, who, Can.GLOW)
    return not lit and not ctx.fact(IN_FLARE_LIGHT)


def reveal(ctx: Context, name: str, rule: Rule) -> None:
    common.set_condition(ctx, name, HIDDEN, rule, on=False)
    common.set_condition(ctx, name, REVEALED, rule)


def shoot_unseen(act: ActionContext, rule: Rule, why: str) -> None:
    """Reports a shot at an unseen target, unless the Blind Blasts house rule allows it."""
    ctx = act.ctx
    if ctx.setting(BLIND_BLASTS) == "on" and all(weapon.can(WeaponCan.BLAST) for weapon in act.weapons):
        _FIRED_BLIND.mark(ctx, act.fighter.name)
    else:
        ctx.fault(rule, why)


@_BLIND_BLASTS.at(when.TO_HIT)
def scatter_at_once(attack: Attack, _: AbilityInstance) -> None:
    name = attack.fighter.name
    if _FIRED_BLIND.get(attack.ctx, name):
        _FIRED_BLIND.set(attack.ctx, name, to=False)
        attack.result = TestResult(False, 0)


@Procedure
def sight_range(ctx: Context, who: Fighter) -> int:
    """From how far a fighter can target someone who is Hidden."""
    if is_dark(ctx) and core.can(ctx, who, Can.IGNORE_DARKNESS):
        return sys.maxsize
    if core.can(ctx, who, Can.SEE_IN_THE_DARK):
        return 12
    return 9 if is_dark(ctx) and core.can(ctx, who, Can.SEE_FURTHER) else 3


@_HIDDEN.at(when.TARGETED)
@DARKNESS.at(when.TARGETED)
def too_far_to_see(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, target = act.ctx, core.fighter(act.ctx, act.action.target)
    hidden = common.is_targeted_shot(act) and is_hidden(ctx, target)
    if not hidden or is_dark(ctx) != (ability.definition is DARKNESS):
        return
    gap, sight = targeting.distance_to_target(act, ability.rule), sight_range(ctx, act.fighter)
    # Unlogged play may have Revealed the target.
    if gap is None or (gap > sight and ctx.in_doubt(state_paths.status(target.name))):
        ctx.unchecked(ability.rule, "the log does not show whether the target could be seen")
    elif gap > sight:
        why = f'{target.name} was Hidden and {gap:.3g}" away, and {act.fighter.name} could see {sight}".'
        shoot_unseen(act, ability.rule, why)


@_HIDDEN.at(when.DECLARING, late=True)
@DARKNESS.at(when.DECLARING, late=True)
def give_oneself_away(act: ActionContext, ability: AbilityInstance) -> None:
    if act.action.verb == "shoots":
        shown = not all(weapon.can(WeaponCan.SILENT) for weapon in act.weapons)
    else:
        shown = common.is_attack(act) and any(weapon.abilities.has("Power") for weapon in act.weapons)
    if shown and (ability.definition is _HIDDEN or is_dark(act.ctx)):
        reveal(act.ctx, act.fighter.name, ability.rule)


@_REVEALED.at(when.END_PHASE)
def hide_again(trigger: HookContext, ability: AbilityInstance) -> None:
    ctx, name = trigger.ctx, trigger.fighter.name
    if "blaze" not in ctx.state.models[name].conditions:
        common.set_condition(ctx, name, REVEALED, ability.rule, on=False)
        common.set_condition(ctx, name, HIDDEN, ability.rule, on=not is_dark(ctx))
