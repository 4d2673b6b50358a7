"""The rules' own state between steps, and readers of a model's current characteristics."""

from collections.abc import Sequence
from typing import NoReturn

from battlelog_projections.kernel import CannotFollow, RulesContext
from battlelog_projections.kernel.turn_sequence import TurnState
from . import notes
from .models import Model


class RogueTraderState(TurnState):
    models: dict[str, Model]
    units: dict[str, tuple[Model, ...]]
    moved: dict[str, float] = {}
    """Each model's inches in its latest turn."""
    distance_unknown: frozenset[str] = frozenset()
    """Units that may have gone further in their latest turn than the log says."""
    combats: tuple[tuple[str, str], ...] = ()
    """The pairs of units in hand-to-hand combat."""
    combat_in_doubt: frozenset[str] = frozenset()
    """Units that may or may not be in hand-to-hand combat."""
    aboard: dict[str, str] = {}
    """The vehicle or building that each model is in."""
    presumed_casualties: frozenset[str] = frozenset()
    """Models that the audit took as casualties because the log named none."""


Context = RulesContext[RogueTraderState]


def give_up(ctx: Context, what: str) -> NoReturn:
    """Abandons the step as unchecked, because it needs a figure that neither the book nor the log gives."""
    ctx.unsupported(what)
    notes.DICE_MISSING.mark(ctx)
    raise CannotFollow


def characteristic(ctx: Context, model: Model, name: str) -> float:
    """A characteristic with its modifiers. Move may have a half."""
    printed = model.printed(name)
    if printed is None:
        give_up(ctx, f"{model.name}'s {name}")
    raised = notes.STRENGTH_OF_MIND.get(ctx, model.name, name)
    return max(printed + raised + sum(by for _, by in ctx.effect_modifiers(name, model.name)), 0)


def stat(ctx: Context, model: Model, name: str) -> int:
    return int(characteristic(ctx, model, name))


def disembark(ctx: Context, models: Sequence[Model]) -> None:
    """Takes the models out of whatever vehicle or building they are in."""
    leaving = {model.name for model in models}
    ctx.rules_state.aboard = {who: at for who, at in ctx.rules_state.aboard.items() if who not in leaving}


def wounds_lost(ctx: Context, model: Model) -> int:
    return max(int(model.printed("W") or 0) - ctx.wounds(model.name), 0)
