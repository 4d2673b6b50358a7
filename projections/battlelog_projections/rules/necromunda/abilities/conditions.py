"""The conditions Blind, Concussion, Gunked, Insanity, Intoxicated and Webbed (p. 22)."""

from battlelog_projections.kernel import AbilityInstance, Flag, Rule
from battlelog_projections.replay import state_paths
from .. import casualties, core, timings as when, vocabulary
from ..actions import end_activation
from ..capabilities import Can
from ..declarations import Declarations
from ..fighters import Fighter
from ..state import Context
from ..timings import ActionContext, Attack, HookContext, Injury, Movement, StatLookup
from . import common

declare = Declarations()

_BLIND_NOW = Flag("round")
_BLIND_NEXT_ROUND = Flag("game")
_LUCID = Flag("activation")

BLIND = declare.condition("blind", "blinded")
CONCUSSION = declare.condition("concussion", "concussed")
GUNKED = declare.condition("gunked")
INSANITY = declare.condition(declare.roll("insanity"), "insane")
CONTROLLED = declare.condition("controlled")
WEBBED = declare.condition("webbed")
declare.condition("intoxicated")

_BLIND = declare.cited("condition", "Blind", 22).written(
    "`-> Holt blind`. It costs the next activation, and ends when the fighter activates after that"
)
_CONCUSSION = declare.cited("condition", "Concussion", 22).written("`-> Holt concussed`")
_GUNKED = declare.cited("condition", "Gunked", 22)
_GUNKED.written("`-> Holt gunked`. A charge then has no `charge` roll")
_INSANITY = declare.cited("condition", "Insanity", 22).written(
    "`-> Holt insane`. `insanity 5` on each activation's first line; after a 1-2 that line is"
    " `Holt runs for cover: insanity 1`. After a 5-6, `willpower 4+4` on its last line"
)
_WEBBED = declare.cited("condition", "Webbed", 22)
_WEBBED.written("`-> Holt webbed`, who is then also `seriously injured`. A Flesh Wound in Recovery ends it")
declare.cited("condition", "Intoxicated", 22).recorded_only(
    "each scenario says what it does, so its modifiers are written as a declared effect"
).written("`-> Holt intoxicated`")
_CONTROLLED = declare.cited("condition", "Controlled", 22).grants(Can.ATTACK_FRIENDS)
_CONTROLLED.written(
    "Follows `insanity 3` or `insanity 4`: for this activation the fighter may attack its own gang"
)
common.ends_with_the_round(_CONCUSSION, CONCUSSION)
common.ends_with_the_round(_GUNKED, GUNKED)


def blind(ctx: Context, name: str, rule: Rule) -> None:
    rules_state = ctx.rules_state
    common.set_condition(ctx, name, BLIND, rule)
    if name not in rules_state.ready and not _BLIND_NOW.get(ctx, name):
        _BLIND_NEXT_ROUND.mark(ctx, name)
    _BLIND_NOW.mark(ctx, name)
    casualties.lose_ready(ctx, name, rule)


@_BLIND.at(when.ROUND_STARTED)
def stay_unready(trigger: HookContext, _: AbilityInstance) -> None:
    name = trigger.fighter.name
    if _BLIND_NEXT_ROUND.get(trigger.ctx, name):
        _BLIND_NEXT_ROUND.set(trigger.ctx, name, to=False)
        _BLIND_NOW.mark(trigger.ctx, name)
        casualties.lose_ready(trigger.ctx, name, _BLIND.rule)


@_BLIND.at(when.ACTIVATED)
def see_again(trigger: HookContext, ability: AbilityInstance) -> None:
    ctx, name = trigger.ctx, trigger.fighter.name
    if not _BLIND_NOW.get(ctx, name):
        common.set_condition(ctx, name, BLIND, ability.rule, on=False)


@_BLIND.at(when.DECLARING)
def only_react(act: ActionContext, ability: AbilityInstance) -> None:
    if common.is_attack(act) and act.action.verb != common.REACTS:
        name = act.fighter.name
        message = f"{name} is Blind and can only make Reaction attacks."
        act.ctx.fault(ability.rule, message, doubt=state_paths.condition(name, BLIND))


@_BLIND.at(when.TO_HIT)
def hit_only_on_six(attack: Attack, _: AbilityInstance) -> None:
    attack.only_on = 6


def _slow_reflexes(reading: StatLookup, ability: AbilityInstance, by: int) -> None:
    """Worsens Initiative by `by`, to no worse than 6+."""
    if reading.key == "I":
        so_far = reading.base - sum(modifier for _, modifier in reading.modifiers)
        reading.modifiers.append((ability.name, -min(by, max(6 - so_far, 0))))


@_CONCUSSION.at(when.STAT_LOOKUP, late=True)
def concussed(reading: StatLookup, ability: AbilityInstance) -> None:
    _slow_reflexes(reading, ability, 2)


@_GUNKED.at(when.STAT_LOOKUP, late=True)
def gunked(reading: StatLookup, ability: AbilityInstance) -> None:
    _slow_reflexes(reading, ability, 1)
    if reading.key == "M" and reading.base > 1:
        reading.modifiers.append((ability.name, -1))


@_GUNKED.at(when.MOVING)
def no_charge_roll(movement: Movement, _: AbilityInstance) -> None:
    movement.rolls = False


def madden(ctx: Context, who: Fighter, rule: Rule) -> None:
    if not core.can(ctx, who, Can.KEEP_SANE):
        common.set_condition(ctx, who.name, INSANITY, rule)


@_INSANITY.at(when.BEGINNING)
def roll_for_insanity(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who = act.ctx, act.fighter
    if not common.starts_activation(act):
        return
    if ctx.state.detail != "every roll" and not ctx.optional_roll(INSANITY, who.name):
        return
    rolled = ctx.number(INSANITY, ability.rule, who.name)
    if rolled >= 5:
        _LUCID.mark(ctx, who.name)
    elif rolled >= 3:
        common.set_condition(ctx, who.name, CONTROLLED, ability.rule)
    else:
        act.stopped = True
        end_activation(ctx)
        if ctx.has(who.name, vocabulary.BROKEN):
            casualties.set_status(ctx, who.name, vocabulary.FLED, ability.rule)
        else:
            casualties.break_and_run(ctx, who, None)


@_INSANITY.at(when.ACTED, late=True)
def come_to_senses(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who = act.ctx, act.fighter
    lucid = not act.interrupts and _LUCID.get(ctx, who.name) and core.in_play(ctx, who.name)
    if lucid and ctx.optional_roll(vocabulary.WILLPOWER, who.name, advisable=common.is_last(act)):
        end_activation(ctx)
        _LUCID.set(ctx, who.name, to=False)
        if core.check(ctx, who, "Wil", ability.rule).passed:
            common.set_condition(ctx, who.name, INSANITY, ability.rule, on=False)


@_CONTROLLED.at(when.DECLARING)
def turn_on_friends(act: ActionContext, _: AbilityInstance) -> None:
    # Target priority is worked out for its own gang's enemies, who are now its friends.
    act.any_target = True


@_CONTROLLED.at(when.ACTIVATION_ENDED)
def end_control(trigger: HookContext, ability: AbilityInstance) -> None:
    common.set_condition(trigger.ctx, trigger.fighter.name, CONTROLLED, ability.rule, on=False)


def web(ctx: Context, name: str, rule: Rule) -> None:
    common.set_condition(ctx, name, WEBBED, rule)
    casualties.set_status(ctx, name, vocabulary.SERIOUSLY_INJURED, rule)


@_WEBBED.at(when.DECLARING)
def forbid_actions(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, name = act.ctx, act.fighter.name
    if not common.is_incidental(act) and ctx.status(name) == vocabulary.SERIOUSLY_INJURED:
        ctx.fault(ability.rule, f"{name} is Webbed and can neither move nor act.")


@_WEBBED.at(when.RECOVERED)
def break_free(injury: Injury, ability: AbilityInstance) -> None:
    if "flesh" in injury.results:
        common.set_condition(injury.ctx, injury.fighter.name, WEBBED, ability.rule, on=False)
