"""What every fighter's action has in common: who may take it, what it costs, and whose turn it is."""

from collections.abc import Callable
from enum import Enum

from msgspec import Struct
from msgspec.structs import replace

from battlelog_projections.kernel.citation import Rule
from battlelog_projections.kernel.context import CannotFollow
from battlelog_projections.replay import state_paths
from battlelog_projections.rules.necromunda import battle, citations, turns, vocabulary
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.state import Activation, Context
from battlelog_projections.rules.necromunda.timings import ActionContext, Cost
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

Procedure = Callable[[ActionContext], None]
_ACTIONS_SPENT: dict[Cost, int] = {"free": 0, "simple": 1, "basic": 1, "double": 2}


class Action(Struct, frozen=True):
    """`prepare` picks the weapons and adjusts the deed before units are asked. `needs` is a capability
    without which a fighter does not have the action. `when_broken` is whether a Broken fighter may take
    it."""

    rule: Rule
    cost: Cost
    statuses: tuple[str, ...]
    carry_out: Procedure
    prepare: Procedure | None = None
    needs: Enum | None = None
    when_broken: bool = False
    prompted: bool = True
    """False if it needs terrain that the rules cannot see, so that a recorder does not suggest it."""


ACTIONS: dict[str, Action] = {}
FACT_RULES: dict[str, Procedure] = {}
"""What follows from declaring a fact, whoever declares it."""


def when_declared(fact: str) -> Callable[[Procedure], Procedure]:
    return lambda procedure: FACT_RULES.setdefault(fact, procedure)


def action(
    name: str,
    form: Verb,
    rule: Rule,
    cost: Cost,
    statuses: tuple[str, ...] = (vocabulary.ACTIVE,),
    *,
    also: tuple[str, ...] = (),
    prepare: Procedure | None = None,
    needs: Enum | None = None,
    when_broken: bool = False,
    prompted: bool = True,
) -> Callable[[Procedure], Procedure]:
    """Register a verb with the procedure that carries it out."""

    def register(carry_out: Procedure) -> Procedure:
        ACTIONS[vocabulary.verb(name, form, *also)] = Action(
            rule, cost, statuses, carry_out, prepare, needs, when_broken, prompted
        )
        return carry_out

    return register


def take(ctx: Context, declared: Declared) -> None:
    known = ACTIONS[declared.verb]
    act = declare(ctx, declared)
    who = act.fighter
    battle.fire(ctx, who, when.BEGINNING, act)
    for fact in declared.facts:
        if fact.name in FACT_RULES:
            FACT_RULES[fact.name](act)
    for arms in () if act.stopped else act.arms:
        arms.abilities.fire(when.BEGINNING, act)
    if declared.target and not act.stopped:
        target = battle.fighter(ctx, declared.target)
        if not battle.on_table(ctx, target.name):
            gone = ctx.state.models[target.name].status
            ctx.fault(citations.STATUS, f"{target.name} is {gone} and no longer on the battlefield.")
        battle.fire(ctx, target, when.TARGETED, act)
    if not act.stopped:
        known.carry_out(act)
        for arms in act.arms:
            arms.abilities.fire(when.ACTED, act)
        battle.fire(ctx, who, when.ACTED, act)


def declare(ctx: Context, declared: Declared) -> ActionContext:
    """Everything about an action but its dice."""
    known, who = ACTIONS[declared.verb], battle.fighter(ctx, declared.actor)
    ctx.governing = known.rule
    act = ActionContext(ctx, who, declared, known.cost, known.statuses, when_broken=known.when_broken)
    try:
        if known.prepare:
            known.prepare(act)
    except CannotFollow:
        turns.activate(ctx, who)
        raise
    if not act.interrupts:
        battle.fire(ctx, who, when.INTERRUPTING, act)
    if not act.interrupts:
        turns.activate(ctx, who)
        ctx.rules_state.melee = None
    # Anything unknown about the fighter could explain the rest, but not acting out of turn.
    battle.take_part(ctx, who)
    for arms in act.arms:
        arms.abilities.fire(when.DECLARING, act)
    battle.fire(ctx, who, when.DECLARING, act)
    _check_able(act, known)
    if not act.interrupts and ctx.rules_state.activation:
        _pay(act, ctx.rules_state.activation)
    return act


def _check_able(act: ActionContext, known: Action) -> None:
    ctx, name, verb = act.ctx, act.fighter.name, act.action.verb
    if known.needs and not (battle.can(ctx, act.fighter, known.needs) or act.fighter.carries(known.needs)):
        ctx.fault(known.rule, f'{name} has nothing that gives the action "{verb}".')
    status = battle.status(ctx, name)
    if status not in act.statuses:
        able = " or ".join(act.statuses)
        rule = citations.STATUS if status in vocabulary.GONE else known.rule
        ctx.fault(
            rule,
            f'{name} is {status}, and "{verb}" is for a fighter who is {able}.',
            doubt=state_paths.status(name),
        )
    elif not act.when_broken and battle.has(ctx, name, vocabulary.BROKEN):
        message = f"{name} is Broken and can only run for cover."
        ctx.fault(citations.BROKEN, message, doubt=state_paths.condition(name, vocabulary.BROKEN))


def _pay(act: ActionContext, activation: Activation) -> None:
    ctx, name, verb = act.ctx, act.fighter.name, act.action.verb
    spent, left, taken = _ACTIONS_SPENT[act.cost], activation.left, activation.taken
    if ctx.state.detail == "every roll":
        if spent > left:
            cost = "a Double action" if spent == 2 else "an action"
            so_far = f" after {' and '.join(taken)}" if taken else ""
            ctx.fault(citations.ACTION_TYPES, f'"{verb}" is {cost}, and {name} had {left} left{so_far}.')
            # The table is playing a further activation, which is one mistake, not two.
            left, taken = 2, ()
        elif act.cost == "basic" and verb in taken:
            ctx.fault(citations.ACTION_TYPES, f'"{verb}" is a Basic action, and {name} had already taken it.')
    act.aim = activation.aim
    ctx.rules_state.activation = replace(activation, left=max(left - spent, 0), taken=(*taken, verb), aim=0)


def refund(act: ActionContext) -> None:
    """The action was not taken after all, and may be spent on something else."""
    activation = act.ctx.rules_state.activation
    if activation and not act.interrupts:
        left = activation.left + _ACTIONS_SPENT[act.cost]
        act.ctx.rules_state.activation = replace(
            activation, left=left, taken=activation.taken[:-1], aim=act.aim
        )


def end_activation(ctx: Context) -> None:
    """The fighter's remaining actions are lost."""
    if ctx.rules_state.activation:
        ctx.rules_state.activation = replace(ctx.rules_state.activation, left=0)
