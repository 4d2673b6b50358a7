"""Derives the keys on which the odds merge runs, so that no field of a pending hit can be overlooked."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from functools import partialmethod
from operator import eq, ge, gt, is_, le, lt, ne
from types import FunctionType
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from battlelog_projections.kernel.context import RulesContext

Question = tuple[Callable[[Any, Any], bool], object]
ANYTHING: Question = (is_, None)
_PLAIN = frozenset((int, str, bool, type(None)))


def key_of(value: object, within: tuple[int, ...] = ()) -> Hashable:
    """Equal only for values that behave alike. It covers every field, and what a function has captured."""
    parts: Iterable[object]
    if type(value) in _PLAIN:
        return value
    if isinstance(value, SetAside):
        return value.answers()
    if id(value) in within or RulesContext in type(value).__mro__:
        return None
    if isinstance(value, Struct):
        parts = astuple(value)
    elif isinstance(value, list | tuple):
        parts = value
    elif isinstance(value, dict):
        parts = value.items()
    elif isinstance(value, FunctionType):
        parts = (id(value.__code__), *(cell.cell_contents for cell in value.__closure__ or ()))
    else:
        return value
    within = (*within, id(value))
    return tuple([part if type(part) in _PLAIN else key_of(part, within) for part in parts])


def key_in_any_order(values: Iterable[object]) -> Hashable:
    return frozenset(Counter(map(key_of, values)).items())


class StillNeeded(Exception):
    """A rule has asked something new of a value that was set aside, so the search must start again."""


class SetAside:
    """Stands in for a value in a key, which then holds only the answers that the rules need from it.

    `asked` has a list of questions for each checkpoint that it has passed. The search shares these between
    runs. A comparison that is not yet in all of them is added, and so is `ANYTHING` for any other use.
    """

    def __init__(self, value: object, questions: list[Question]) -> None:
        self.value: object = value.value if type(value) is SetAside else value
        earlier = value.asked if type(value) is SetAside else ()
        self.asked: tuple[list[Question], ...] = (*earlier, questions)

    def answers(self) -> Hashable:
        return tuple([compare(self.value, other) for compare, other in self.asked[-1]])

    def _ask(self, compare: Callable[[Any, Any], bool], other: object) -> bool:
        question = (compare, other) if type(other) is int else ANYTHING
        unprepared = [questions for questions in self.asked if question not in questions]
        for questions in unprepared:
            if question not in questions:
                questions.append(question)
        if unprepared:
            raise StillNeeded
        return compare(self.value, other)

    def _use(self, *_: object) -> bool:
        return self._ask(*ANYTHING)

    __eq__, __ne__, __lt__, __le__, __gt__, __ge__ = (
        partialmethod(_ask, eq), partialmethod(_ask, ne), partialmethod(_ask, lt),
        partialmethod(_ask, le), partialmethod(_ask, gt), partialmethod(_ask, ge),
    )  # fmt: skip
    __bool__ = __index__ = __getattr__ = __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _use
