"""Runs a fighter's action: checks who may take it and whose turn it is, and spends its cost."""

from msgspec.structs import replace

from battlelog_projections.kernel import CannotFollow, Procedure, Rule, deployment
from battlelog_projections.replay import state_paths
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import DOES
from . import citations, core, timings as when, turns, vocabulary
from .declarations import FACT_RULES, Action
from .state import Activation, Context
from .timings import ActionContext, Cost

_ACTIONS_SPENT: dict[Cost, int] = {"free": 0, "simple": 1, "basic": 1, "double": 2}


def take(ctx: Context, declared: Declared) -> None:
    action = ctx.ruleset.actions[declared.verb]
    act = announce(ctx, declared)
    who = act.fighter
    core.fire(ctx, who, when.BEGINNING, act)
    for fact in declared.facts:
        if follows := ctx.ruleset[FACT_RULES].get(fact.name):
            follows(act)
    for weapon in () if act.stopped else act.weapons:
        weapon.abilities.fire(when.BEGINNING, act)
    if declared.target and not act.stopped:
        target = core.fighter(ctx, declared.target)
        require_present(ctx, target.name, citations.STATUS)
        core.fire(ctx, target, when.TARGETED, act)
    if not act.stopped:
        action.carry_out(act)
        for weapon in act.weapons:
            weapon.abilities.fire(when.ACTED, act)
        core.fire(ctx, who, when.ACTED, act)


def announce(ctx: Context, declared: Declared) -> ActionContext:
    """Checks and pays for an action, without rolling its dice."""
    action, who = ctx.ruleset.actions[declared.verb], core.fighter(ctx, declared.actor)
    ctx.default_rule = action.rule
    if ctx.rules_state.unseen:
        ctx.rules_state.unseen -= {declared.actor, declared.target}
    act = ActionContext(ctx, who, declared, action.cost, action.statuses, when_broken=action.when_broken)
    try:
        if action.prepare:
            action.prepare(act)
    except CannotFollow:
        turns.activate(ctx, who)
        raise
    if not act.interrupts:
        core.fire(ctx, who, when.INTERRUPTING, act)
    if not act.interrupts:
        turns.activate(ctx, who)
        ctx.rules_state.melee = None
    # Anything unknown about the fighter could explain the rest, but not acting out of turn.
    core.flag_unknown(ctx, who)
    for weapon in act.weapons:
        weapon.abilities.fire(when.DECLARING, act)
    core.fire(ctx, who, when.DECLARING, act)
    _check_able(act, action)
    if not act.interrupts and ctx.rules_state.activation:
        _pay(act, ctx.rules_state.activation)
    return act


def require_present(ctx: Context, name: str, rule: Rule) -> None:
    """Reports a fighter who takes part in a step and is not on the battlefield."""
    if not core.in_play(ctx, name):
        message = f"{name} {vocabulary.in_words(ctx.state.models[name].status)}."
        ctx.fault(rule, message, doubt=state_paths.status(name))


def _check_able(act: ActionContext, action: Action) -> None:
    ctx, name, verb = act.ctx, act.fighter.name, act.action.verb
    if action.needs and not (core.can(ctx, act.fighter, action.needs) or act.fighter.carries(action.needs)):
        ctx.fault(action.rule, f'{name} has nothing that gives the action "{verb}".')
    status = ctx.status(name)
    if status == vocabulary.IN_RESERVE and status not in act.statuses:
        ctx.fault(citations.STATUS, f'{name} is in reserve, and no line says "{name} arrives".')
        ctx.set(state_paths.status(name), vocabulary.ACTIVE, citations.STATUS)
    elif status not in act.statuses:
        able = " or ".join(act.statuses)
        rule = citations.STATUS if status in vocabulary.GONE else action.rule
        message = f'{name} {vocabulary.in_words(status)}, and "{verb}" is for a fighter who is {able}.'
        ctx.fault(rule, message, doubt=state_paths.status(name))
    elif not act.when_broken and ctx.has(name, vocabulary.BROKEN):
        message = f"{name} is Broken and can only run for cover."
        ctx.fault(citations.BROKEN, message, doubt=state_paths.condition(name, vocabulary.BROKEN))


def _pay(act: ActionContext, activation: Activation) -> None:
    ctx, name, verb = act.ctx, act.fighter.name, act.action.verb
    if verb == DOES:
        verb = act.action.object or verb
    for effect in ctx.state.effects:
        if effect.lasts == "action" and not effect.modifiers and name in effect.subjects:
            # The card may have granted this action.
            act.cost = "free"
    spent, left, taken = _ACTIONS_SPENT[act.cost], activation.left, activation.taken
    if ctx.state.detail == "every roll":
        if spent > left:
            cost = "a Double action" if spent == 2 else "an action"
            so_far = f" after {' and '.join(taken)}" if taken else ""
            _overspent(ctx, f'"{verb}" is {cost}, and {name} had {left} left{so_far}.')
            # The players are playing a further activation, which is one mistake, not two.
            left, taken = 2, ()
        elif act.cost == "basic" and verb in taken:
            _overspent(ctx, f'"{verb}" is a Basic action, and {name} had already taken it.')
    act.aim = activation.aim
    aim = activation.aim if activation.aim and keeps_aim(act) else 0
    ctx.rules_state.activation = replace(activation, left=max(left - spent, 0), taken=(*taken, verb), aim=aim)


@Procedure
def keeps_aim(act: ActionContext) -> bool:
    """Whether an Aim still counts after this action. It is for the next action that costs one (p. 30)."""
    return act.cost == "free" and not is_attack(act)


def is_attack(act: ActionContext) -> bool:
    return act.ruleset.vocabulary.verbs[act.action.verb].role == "attack"


def _overspent(ctx: Context, message: str) -> None:
    deployment.fault_if_play(ctx, citations.ACTION_TYPES, message)


def refund(act: ActionContext) -> None:
    """Gives back the cost of an action that was not taken after all."""
    activation = act.ctx.rules_state.activation
    if activation and not act.interrupts:
        left, taken = activation.left + _ACTIONS_SPENT[act.cost], activation.taken[:-1]
        act.ctx.rules_state.activation = replace(activation, left=left, taken=taken, aim=act.aim)


def end_activation(ctx: Context) -> None:
    """Takes away the fighter's remaining actions."""
    if ctx.rules_state.activation:
        ctx.rules_state.activation = replace(ctx.rules_state.activation, left=0)
