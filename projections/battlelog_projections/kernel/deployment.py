"""Lines before any round. They are judged as play, until a `round 1` shows that they were deployment."""

from typing import Any

from battlelog_projections.kernel.citation import Rule
from battlelog_projections.kernel.context import RulesContext
from battlelog_projections.kernel.notes import Note

_UNLESS_DEPLOYMENT = Note[tuple[str, ...]]("game", ())


def fault_if_play(ctx: RulesContext[Any], rule: Rule, message: str) -> None:
    """Reports a fault of turn order or cost, which deployment cannot have."""
    ctx.fault(rule, message)
    if not ctx.state.round:
        _UNLESS_DEPLOYMENT.set(ctx, to=(*_UNLESS_DEPLOYMENT.get(ctx), message))


def end(ctx: RulesContext[Any]) -> None:
    """Takes those faults back, if the round that begins is the first."""
    for message in _UNLESS_DEPLOYMENT.get(ctx) if ctx.state.round == 1 else ():
        ctx.withdraw(message)
    _UNLESS_DEPLOYMENT.clear(ctx)
