"""Derives the keys on which the odds merge runs, so that no field of a pending hit can be overlooked."""

from collections import Counter
from collections.abc import Hashable, Iterable
from types import FunctionType
from typing import NoReturn

from msgspec import Struct
from msgspec.structs import astuple

from battlelog_projections.kernel.context import RulesContext

_PLAIN = frozenset((int, str, bool, type(None)))


def key_of(value: object, within: tuple[int, ...] = ()) -> Hashable:
    """Equal only for values that behave alike. It covers every field, and what a function has captured."""
    parts: Iterable[object]
    if type(value) in _PLAIN:
        return value
    if isinstance(value, SetAside | RulesContext) or id(value) in within:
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
    """A rule has used a value that was set aside, so the search must start again and keep it."""

    def __init__(self, places: list[tuple[str, str]]) -> None:
        self.places = places


class SetAside:
    """Stands in for a value that was left out of a key. Any use of it raises `StillNeeded`.

    `places` are the stages, with the field's name, at which it was left out.
    """

    def __init__(self) -> None:
        self.places: list[tuple[str, str]] = []

    def _used(self, *_: object) -> NoReturn:
        raise StillNeeded(self.places)

    __bool__ = __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = __index__ = __getattr__ = _used
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __iter__ = __str__ = _used
