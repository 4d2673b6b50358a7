"""Notes who has Seriously Injured an enemy, for the scenarios that score by it."""

from collections.abc import Iterator

from battlelog_projections.kernel import Flag, Note
from battlelog_projections.kernel.scenarios import journal
from battlelog_schemas.events import Declared
from .. import vocabulary
from ..state import Context

_SURELY, _PERHAPS = Flag("game"), Flag("game")
_LAST = Note[tuple[str | None, str | None, frozenset[str]]]("game", (None, None, frozenset()))
"""The last action's actor and target, and who was down before it."""


def _down(ctx: Context) -> frozenset[str]:
    models = ctx.state.models.items()
    return frozenset(name for name, piece in models if piece.status in vocabulary.DOWN_OR_OUT)


def _earned_since(ctx: Context) -> Iterator[tuple[str, Flag]]:
    """Who may be behind each casualty since the last action began.

    The scenarios do not say whether going straight Out of Action counts. A casualty who was not the target
    may be anyone's, as by a fire or a card.
    """
    (actor, target, before), side_of = _LAST.get(ctx), ctx.state.side_of
    for victim in _down(ctx) - before:
        enemies = [name for name in ctx.state.models if side_of[name] != side_of[victim]]
        if victim == target and actor and actor in enemies:
            maimed = ctx.state.models[victim].status == vocabulary.SERIOUSLY_INJURED
            yield actor, _SURELY if maimed else _PERHAPS
        else:
            yield from ((name, _PERHAPS) for name in enemies)


def follow(ctx: Context, action: Declared) -> None:
    """Credits the last action, whose outcomes are known now that another begins."""
    for name, flag in _earned_since(ctx):
        flag.mark(ctx, name)
    _LAST.set(ctx, to=(action.actor, action.target, _down(ctx)))


def has_drawn_blood(ctx: Context, name: str) -> tuple[bool, ...]:
    """Whether a fighter has Seriously Injured an enemy: both answers, if the log leaves it open."""
    flags = [flag for flag in (_SURELY, _PERHAPS) if flag.get(ctx, name)]
    flags += [flag for who, flag in _earned_since(ctx) if who == name]
    if _SURELY in flags:
        return (True,)
    return (False, True) if flags or journal.logged_at(ctx, "casualties", "result") else (False,)
