"""Priority, Free actions, Bottle checks and leaving the battle."""

from battlelog_projections.kernel import AbilityInstance, Note
from battlelog_projections.kernel.scenarios import journal
from battlelog_projections.replay import state_paths
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import DOES, Verb
from ..necromunda import casualties, core, end_phase, timings as when, turns, vocabulary
from ..necromunda.abilities import common
from ..necromunda.capabilities import Can
from ..necromunda.declarations import GANG_ACTIONS
from ..necromunda.state import Context
from ..necromunda.timings import ActionContext, Bottling, Check, Observed
from .declarations import Declarations

declare = Declarations()

_TAKEN_AS = Note("round", "")
"""Kept until the fighter's activation ends, since a Free action may come before its first line."""

declare.offer(end_phase.BOTTLE, end_phase.VOLUNTARILY)
ABANDONS = declare.verb(
    "abandons the battlefield", Verb(actor="side", role="flight"),
    "abandons the battle", "abandons", "flees voluntarily", "voluntarily flees",
)  # fmt: skip

declare.core_rule("Multiplayer Priority", "The Priority Phase").written("`priority: Ash 5, Iron 2, Rust 4`")
_FREE_ACTIONS = declare.core_rule("Free Actions", "Types of Action")
_FREE_ACTIONS.written('`Vex does "shout", free`, or `headbutts`: each once in an activation')
_TERMINAL = declare.core_rule("Access Terminal", "Fighter Actions")
declare.core_rule("Bottle With Reinforcements", "The End Phase").written("Those after `reserve:` count")
_VOLUNTARY_BOTTLE = declare.core_rule("Voluntary Bottle", "The End Phase")
_VOLUNTARY_BOTTLE.written("`Iron tests bottle, voluntarily -> Iron bottled`")
declare.core_rule("Fleeing", "The End Phase").grants(Can.FLEE_UNHARMED)
_ABANDONING = declare.core_rule("Abandoning", "The End Phase")
_ABANDONING.written("`Iron abandons the battlefield: initiative Holt 2`, with a roll for each who is Engaged")


@declare.override(turns.priority_dice)
def priority_dice(ctx: Context) -> int:
    return 1


@_FREE_ACTIONS.at(when.DECLARING, late=True)
def once_each(act: ActionContext, ability: AbilityInstance) -> None:
    """Only the book's Free actions count: the notation has other lines that cost nothing."""
    ctx, name, action = act.ctx, act.fighter.name, act.action
    free = action.verb == "headbutts" or (action.verb == DOES and bool(action.fact("free")))
    counted = ctx.state.detail == "every roll" and ctx.rules_state.stage != "end"
    if not counted or not (free or act.cost == "basic"):
        return
    what = (action.object if action.verb == DOES else None) or action.verb
    earlier = _TAKEN_AS.get(ctx, name, what)
    if earlier and (free or (earlier == "Free" and what not in common.taken(act))):
        ctx.fault(
            ability.rule, f'{name} had already taken "{what}" as a {earlier} action in this activation.'
        )
    _TAKEN_AS.set(ctx, name, what, to="Free" if free else "Basic")


@_FREE_ACTIONS.at(when.ACTIVATION_ENDED)
def forget_the_actions(event: when.HookContext, _: AbilityInstance) -> None:
    _TAKEN_AS.clear(event.ctx, event.fighter.name)


@_TERMINAL.at(when.CHECKING)
def harder_terminals(check: Check, _: AbilityInstance) -> None:
    check.modifiers = [(why, -2 if why == "door terminal" else by) for why, by in check.modifiers]


@declare.override(end_phase.crew_size)
def crew_size(ctx: Context, side: str) -> int:
    return len(end_phase.counted_crew(ctx.rules_state, side))


@_VOLUNTARY_BOTTLE.at(when.BOTTLING)
def fail_by_choice(nearby: Observed[Bottling], _: AbilityInstance) -> None:
    test, ctx = nearby.of, nearby.of.ctx
    bottles = ctx.written_value(state_paths.condition(test.side, vocabulary.BOTTLED, "side"))
    test.given_up = bool(
        ctx.fact(end_phase.VOLUNTARILY) or (bottles and ctx.dice_left(end_phase.BOTTLE_ROLL) == 0)
    )


@declare.override(end_phase.bottle_by_choice)
def fail_the_check(ctx: Context, action: Declared) -> None:
    end_phase.announce(ctx, action)
    end_phase.test_bottle(ctx, action.actor or "")


def abandon(ctx: Context, side: str) -> None:
    rules_state, rule = ctx.rules_state, _ABANDONING.rule
    ctx.default_rule = rule
    journal.ABANDONED.mark(ctx, side)
    if not ctx.has(side, vocabulary.BOTTLED):
        ctx.fault(rule, f"{side} had not bottled out, and so could not leave the battle.")
    elif rules_state.ordered and (rules_state.stage == "end" or rules_state.streak):
        ctx.fault(
            rule, "A gang abandons the battlefield at the start of an Action phase, before anyone acts."
        )
    for name, status in [(name, ctx.status(name)) for name in rules_state.crews[side]]:
        if status == vocabulary.ENGAGED and not core.check(ctx, core.fighter(ctx, name), "I", rule).passed:
            casualties.set_status(ctx, name, vocabulary.SERIOUSLY_INJURED, rule)
        elif status != vocabulary.SERIOUSLY_INJURED:
            casualties.set_status(ctx, name, vocabulary.FLED, rule)


declare.add(GANG_ACTIONS, ABANDONS, abandon)
