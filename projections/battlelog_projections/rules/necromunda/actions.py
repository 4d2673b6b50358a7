"""What every fighter's action has in common: who may take it, what it costs, and whose turn it is."""

from collections.abc import Callable
from enum import Enum

from msgspec import Struct
from msgspec.structs import replace

from battlelog_projections.kernel.needs import Rule
from battlelog_projections.kernel.table import CannotFollow
from battlelog_projections.replay import slots
from battlelog_projections.rules.necromunda import battle, book, turns, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.memory import Activation, Battle
from battlelog_projections.rules.necromunda.timings import Cost, Deed
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

Procedure = Callable[[Deed], None]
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
    statuses: tuple[str, ...] = (words.ACTIVE,),
    *,
    also: tuple[str, ...] = (),
    prepare: Procedure | None = None,
    needs: Enum | None = None,
    when_broken: bool = False,
    prompted: bool = True,
) -> Callable[[Procedure], Procedure]:
    """Register a verb with the procedure that carries it out."""

    def register(carry_out: Procedure) -> Procedure:
        ACTIONS[words.verb(name, form, *also)] = Action(
            rule, cost, statuses, carry_out, prepare, needs, when_broken, prompted
        )
        return carry_out

    return register


def take(table: Battle, declared: Declared) -> None:
    known = ACTIONS[declared.verb]
    deed = declare(table, declared)
    who = deed.fighter
    battle.fire(table, who, when.BEGINNING, deed)
    for fact in declared.facts:
        if fact.name in FACT_RULES:
            FACT_RULES[fact.name](deed)
    for arms in () if deed.stopped else deed.arms:
        arms.effects.fire(when.BEGINNING, deed)
    if declared.target and not deed.stopped:
        target = battle.fighter(table, declared.target)
        if not battle.on_table(table, target.name):
            gone = table.state.models[target.name].status
            table.fault(book.STATUS, f"{target.name} is {gone} and no longer on the battlefield.")
        battle.fire(table, target, when.TARGETED, deed)
    if not deed.stopped:
        known.carry_out(deed)
        for arms in deed.arms:
            arms.effects.fire(when.ACTED, deed)
        battle.fire(table, who, when.ACTED, deed)


def declare(table: Battle, declared: Declared) -> Deed:
    """Everything about an action but its dice."""
    known, who = ACTIONS[declared.verb], battle.fighter(table, declared.actor)
    table.governing = known.rule
    deed = Deed(table, who, declared, known.cost, known.statuses, when_broken=known.when_broken)
    try:
        if known.prepare:
            known.prepare(deed)
    except CannotFollow:
        turns.activate(table, who)
        raise
    if not deed.interrupts:
        battle.fire(table, who, when.INTERRUPTING, deed)
    if not deed.interrupts:
        turns.activate(table, who)
        table.memory.melee = None
    # Anything unknown about the fighter could explain the rest, but not acting out of turn.
    battle.take_part(table, who)
    for arms in deed.arms:
        arms.effects.fire(when.DECLARING, deed)
    battle.fire(table, who, when.DECLARING, deed)
    _check_able(deed, known)
    if not deed.interrupts and table.memory.activation:
        _pay(deed, table.memory.activation)
    return deed


def _check_able(deed: Deed, known: Action) -> None:
    table, name, verb = deed.table, deed.fighter.name, deed.action.verb
    if known.needs and not (
        battle.can(table, deed.fighter, known.needs) or deed.fighter.carries(known.needs)
    ):
        table.fault(known.rule, f'{name} has nothing that gives the action "{verb}".')
    status = battle.status(table, name)
    if status not in deed.statuses:
        able = " or ".join(deed.statuses)
        rule = book.STATUS if status in words.GONE else known.rule
        table.fault(
            rule,
            f'{name} is {status}, and "{verb}" is for a fighter who is {able}.',
            doubt=slots.status(name),
        )
    elif not deed.when_broken and battle.has(table, name, words.BROKEN):
        message = f"{name} is Broken and can only run for cover."
        table.fault(book.BROKEN, message, doubt=slots.condition(name, words.BROKEN))


def _pay(deed: Deed, activation: Activation) -> None:
    table, name, verb = deed.table, deed.fighter.name, deed.action.verb
    spent, left, taken = _ACTIONS_SPENT[deed.cost], activation.left, activation.taken
    if table.state.detail == "every roll":
        if spent > left:
            cost = "a Double action" if spent == 2 else "an action"
            so_far = f" after {' and '.join(taken)}" if taken else ""
            table.fault(book.ACTION_TYPES, f'"{verb}" is {cost}, and {name} had {left} left{so_far}.')
            # The table is playing a further activation, which is one mistake, not two.
            left, taken = 2, ()
        elif deed.cost == "basic" and verb in taken:
            table.fault(book.ACTION_TYPES, f'"{verb}" is a Basic action, and {name} had already taken it.')
    deed.aim = activation.aim
    table.memory.activation = replace(activation, left=max(left - spent, 0), taken=(*taken, verb), aim=0)


def refund(deed: Deed) -> None:
    """The action was not taken after all, and may be spent on something else."""
    activation = deed.table.memory.activation
    if activation and not deed.interrupts:
        left = activation.left + _ACTIONS_SPENT[deed.cost]
        deed.table.memory.activation = replace(
            activation, left=left, taken=activation.taken[:-1], aim=deed.aim
        )


def end_activation(table: Battle) -> None:
    """The fighter's remaining actions are lost."""
    if table.memory.activation:
        table.memory.activation = replace(table.memory.activation, left=0)
