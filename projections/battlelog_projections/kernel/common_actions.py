"""The actions that every game system has: scoring, conceding, taking a role, and any unknown one."""

from typing import TYPE_CHECKING, Any

from battlelog_projections.kernel.citation import Rule
from battlelog_projections.kernel.declarations import Declarations
from battlelog_projections.kernel.scenarios import journal
from battlelog_schemas.events import CounterChanged, Declared
from battlelog_schemas.vocabulary import CONCEDES, DOES, SCORES, Verb

if TYPE_CHECKING:
    from battlelog_projections.kernel.context import RulesContext
    from battlelog_projections.kernel.ruleset import Ruleset

declare = Declarations()

COSTS = tuple(declare.fact(cost, "flag", f"{cost} action") for cost in ("simple", "basic", "double", "free"))
VP = declare.fact("VP", "number", "victory points", "points")
VICTORY_POINT = declare.counter("victory point", "side")
declare.synonyms(VICTORY_POINT, VP)
CONCEDED = declare.condition("conceded", scope="side")

declare.verb(DOES, Verb(facts=COSTS, object="required"))
CHOOSES = declare.verb("chooses", Verb(actor="side", object="required"))
"""Gives a side's role in a scenario, or the objective in play."""
declare.verb(SCORES, Verb(actor="side", facts=(VP,), after_the_game=True), "gains", "earns")
declare.verb(
    CONCEDES, Verb(actor="side", after_the_game=True),
    "surrenders", "gives up", "abandons the battle", "withdraws from the battle",
)  # fmt: skip

_VERBS = frozenset((DOES, SCORES, CONCEDES, CHOOSES))
VICTORY_POINTS, OTHER_ACTIONS = Rule("Victory points"), Rule("Other actions")


def handles(ruleset: "Ruleset[Any]", action: Declared) -> bool:
    """Whether the action is one of these, and the system has no action of its own for it."""
    return action.verb in _VERBS and action.verb not in ruleset.actions


def play(ctx: "RulesContext[Any]", action: Declared) -> bool:
    """Carries out the action. Returns False if its dice and outcomes cannot be followed."""
    if action.verb == CONCEDES:
        ctx.set_condition(action.actor or "", CONCEDED, ctx.default_rule)
    elif action.verb == SCORES:
        points = action.number(VP)
        scored = CounterChanged(
            action.actor or "", VICTORY_POINT, 1 if points is None else int(points), "side"
        )
        ctx.apply(scored, VICTORY_POINTS)
        ctx.unchecked(VICTORY_POINTS, "they are taken as written")
    elif action.verb == CHOOSES:
        if not journal.note_choice(ctx, action.actor or "", action.object or ""):
            ctx.unchecked(OTHER_ACTIONS, f'the scenario has no role or objective "{action.object}"')
    elif journal.note_action(ctx, action.actor or "", action.object or "") and ctx.scenario:
        ctx.unchecked(ctx.scenario.rule, "where its actions take place, and their dice, are taken as written")
    else:
        ctx.unchecked(OTHER_ACTIONS, f'the rules here do not know "{action.object}"')
    return action.verb != DOES
