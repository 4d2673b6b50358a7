"""What the rules keep between steps, and the small readings of a model that every procedure needs."""

from typing import NoReturn

from msgspec import Struct

from battlelog_projections.kernel.context import CannotFollow, RulesContext
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.state_paths import StatePath
from battlelog_projections.rules.rogue_trader.fighters import Fighter

Notes = dict[tuple[str, ...], float]
BLIND = "some blows or shots were not followed"


class RogueTraderState(Struct):
    """`done` is forgotten when a turn ends and `kept` is not. `moved` is each model's inches in its latest
    turn. `loose` units may or may not be in contact, and `presumed` casualties were not named by the log."""

    fighters: dict[str, Fighter]
    units: dict[str, tuple[Fighter, ...]]
    round: int = 0
    turn: int = 0
    order: tuple[str, ...] = ()
    played: tuple[str, ...] = ()
    side: str | None = None
    phase: int = 0
    ordered: bool = True
    done: Notes = {}
    kept: Notes = {}
    moved: dict[str, float] = {}
    locks: tuple[tuple[str, str], ...] = ()
    aboard: dict[str, str] = {}
    loose: frozenset[str] = frozenset()
    presumed: frozenset[str] = frozenset()
    unmeasured: frozenset[str] = frozenset()
    """Units that may have gone further in their latest turn than the log says."""


Context = RulesContext[RogueTraderState]


def done(ctx: Context, *what: str) -> float:
    return ctx.rules_state.done.get(what, 0)


def note(ctx: Context, *what: str, by: float = 1) -> None:
    ctx.rules_state.done = ctx.rules_state.done | {what: done(ctx, *what) + by}


def kept(ctx: Context, *what: str) -> float | None:
    return ctx.rules_state.kept.get(what)


def keep(ctx: Context, *what: str, value: float | None) -> None:
    """None forgets it."""
    others = {name: old for name, old in ctx.rules_state.kept.items() if name != what}
    ctx.rules_state.kept = others if value is None else others | {what: value}


def give_up(ctx: Context, what: str) -> NoReturn:
    """The rest of the step needs a figure that neither the book nor the log gives."""
    ctx.unsupported(what)
    note(ctx, BLIND)
    raise CannotFollow


def measure(ctx: Context, fighter: Fighter, name: str) -> float:
    printed = fighter.printed(name)
    if printed is None:
        give_up(ctx, f"{fighter.name}'s {name}")
    raised = kept(ctx, "raised", fighter.name, name) or 0
    return max(printed + raised + sum(by for _, by in ctx.declared(name, fighter.name)), 0)


def stat(ctx: Context, fighter: Fighter, name: str) -> int:
    return int(measure(ctx, fighter, name))


def condition(ctx: Context, name: str, what: str) -> StatePath:
    """Of a unit or of a model, whichever the name is."""
    return state_paths.condition(name, what, "unit" if name in ctx.state.units else "model")


def has(ctx: Context, name: str, what: str) -> bool:
    path = condition(ctx, name, what)
    ctx.resolve_uncertain(path)
    return bool(state_paths.read(ctx.state, path))


def count(ctx: Context, model: str, counter: str) -> int:
    ctx.resolve_uncertain(state_paths.counter(model, counter))
    return ctx.state.models[model].counters.get(counter, 0)


def wounds_lost(ctx: Context, fighter: Fighter) -> int:
    ctx.resolve_uncertain(state_paths.wounds(fighter.name))
    return max(int(fighter.printed("W") or 0) - ctx.state.models[fighter.name].wounds, 0)
