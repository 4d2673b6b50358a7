"""What the rules keep between steps, and the small readings of a model that every procedure needs."""

from typing import NoReturn

from battlelog_projections.kernel.context import CannotFollow, RulesContext
from battlelog_projections.kernel.turn_sequence import TurnState
from battlelog_projections.rules.rogue_trader import notes
from battlelog_projections.rules.rogue_trader.fighters import Fighter


class RogueTraderState(TurnState):
    fighters: dict[str, Fighter]
    units: dict[str, tuple[Fighter, ...]]
    moved: dict[str, float] = {}
    """Each model's inches in its latest turn."""
    unmeasured: frozenset[str] = frozenset()
    """Units that may have gone further in their latest turn than the log says."""
    locks: tuple[tuple[str, str], ...] = ()
    """The pairs of units in hand-to-hand combat."""
    loose: frozenset[str] = frozenset()
    """Units that may or may not be in hand-to-hand combat."""
    aboard: dict[str, str] = {}
    """The vehicle or building that each model is in."""
    presumed: frozenset[str] = frozenset()
    """Models that the audit took as casualties because the log named none."""


Context = RulesContext[RogueTraderState]


def give_up(ctx: Context, what: str) -> NoReturn:
    """The rest of the step needs a figure that neither the book nor the log gives."""
    ctx.unsupported(what)
    notes.DICE_MISSING.mark(ctx)
    raise CannotFollow


def measure(ctx: Context, fighter: Fighter, name: str) -> float:
    printed = fighter.printed(name)
    if printed is None:
        give_up(ctx, f"{fighter.name}'s {name}")
    raised = notes.STRENGTH_OF_MIND.get(ctx, fighter.name, name)
    return max(printed + raised + sum(by for _, by in ctx.declared(name, fighter.name)), 0)


def stat(ctx: Context, fighter: Fighter, name: str) -> int:
    return int(measure(ctx, fighter, name))


def wounds_lost(ctx: Context, fighter: Fighter) -> int:
    return max(int(fighter.printed("W") or 0) - ctx.wounds(fighter.name), 0)
