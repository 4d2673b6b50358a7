"""Lets an edition replace one function of the rules, such as rolling an injury."""

from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")


class Procedure(Generic[P, R]):
    """Decorates a function so that a call runs the version in the ruleset being played.

    Its first argument must have a `ruleset`. An override can still call the `original`.
    """

    def __init__(self, original: Callable[P, R]) -> None:
        self.original = original

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        context: Any = args[0]
        result: R = context.ruleset.procedures.get(self, self.original)(*args, **kwargs)
        return result
