"""The 1" rule, and the house rule that drops it (p. 33)."""

from battlelog_projections.kernel import AbilityInstance
from .. import casualties, citations, core, timings as when, vocabulary
from ..declarations import Declarations
from ..general_actions import NO_ONE_INCH_RULE
from ..timings import ActionContext

declare = Declarations()

TOUCHING = declare.fact("touching", "models")
_FREE_CONTACT = declare.cited("setting", "No One Inch Rule", 33).needs(TOUCHING)
_FREE_CONTACT.written('`setting: no one inch rule = on`, then `Vex moves 4", touching Holt -> Vex engaged`')


def _touched(act: ActionContext) -> list[str]:
    """The enemies that a move other than a charge has reached. The Seriously Injured may be ignored."""
    ctx, fact = act.ctx, act.action.fact(TOUCHING)
    named = fact.names if fact and act.action.verb != "charges" else ()
    enemies = [name for name in core.enemies(ctx, act.fighter) if name in named]
    return [name for name in enemies if ctx.status(name) != vocabulary.SERIOUSLY_INJURED]


@declare.when_declared(TOUCHING)
def keep_an_inch_away(act: ActionContext) -> None:
    if act.ctx.setting(NO_ONE_INCH_RULE) != "on" and (touched := _touched(act)):
        message = f'Only a charge may bring {act.fighter.name} within 1" of {touched[0]}.'
        act.ctx.fault(citations.ONE_INCH, message)


@_FREE_CONTACT.at(when.ACTED)
def engage_by_moving(act: ActionContext, ability: AbilityInstance) -> None:
    for name in _touched(act):
        casualties.engage(act.ctx, act.fighter.name, name, ability.rule)
