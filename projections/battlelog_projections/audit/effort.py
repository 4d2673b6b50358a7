"""Counts the audit's work in dice tried, so that a caller can limit it and a server can put others first."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from battlelog_schemas.errors import BadInput

pauses: list[Callable[[], None]] = []
"""Each is called every few dice, in whichever thread is auditing."""

_dice_left: ContextVar[int | None] = ContextVar("dice_left", default=None)


class _Spent(BaseException):
    """Not an `Exception`, which the auditor would take for a fault in the rules and carry on."""


def pause() -> None:
    for callback in pauses:
        callback()


def spend(dice: int) -> None:
    pause()
    if (left := _dice_left.get()) is not None:
        if dice > left:
            raise _Spent
        _dice_left.set(left - dice)


@contextmanager
def at_most(dice: int, source: str) -> Iterator[None]:
    """Refuses the work inside once its audits have tried this many dice."""
    before = _dice_left.set(dice)
    try:
        yield
    except _Spent:
        cause = f"leaves too many dice unknown: checking it passed the limit of {dice:,} dice tried."
        raise BadInput(f"{cause} The battlelog command has no such limit.", source) from None
    finally:
        _dice_left.reset(before)
