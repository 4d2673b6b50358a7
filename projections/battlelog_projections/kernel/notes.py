"""Small values that the rules remember between steps, such as that a skill was used this round."""

from typing import Any, Generic, Protocol, TypeVar

from msgspec import Struct

T = TypeVar("T")
Number = TypeVar("Number", int, float)


class RulesState(Struct, kw_only=True):
    """What the rules must know between steps and a replay need not. Each system adds fields of its own.

    It is copied shallowly for every attempt at a step, so a field is replaced, never changed in place.
    """

    notes: "dict[tuple[Note[Any], tuple[str, ...]], Any]" = {}

    def forget(self, *scopes: str) -> None:
        """Drops the notes whose scope has ended."""
        if self.notes:
            self.notes = {key: value for key, value in self.notes.items() if key[0].scope not in scopes}


class _HasRulesState(Protocol):
    @property
    def rules_state(self) -> RulesState: ...


class Note(Generic[T]):
    """A declared key, with one value for each list of `subjects`, such as a fighter's name.

    A value lasts until the system forgets its `scope` ("round", say), and then reads as `default`.
    """

    def __init__(self, scope: str, default: T) -> None:
        self.scope = scope
        self.default = default

    def get(self, ctx: _HasRulesState, *subjects: str) -> T:
        value: T = ctx.rules_state.notes.get((self, subjects), self.default)
        return value

    def set(self, ctx: _HasRulesState, *subjects: str, to: T) -> None:
        ctx.rules_state.notes = ctx.rules_state.notes | {(self, subjects): to}

    def add(self: "Note[Number]", ctx: _HasRulesState, *subjects: str, by: Number = 1) -> None:
        self.set(ctx, *subjects, to=self.get(ctx, *subjects) + by)

    def clear(self, ctx: _HasRulesState, *subjects: str) -> None:
        """Drops every value whose subjects begin with these."""
        ctx.rules_state.notes = {
            key: value
            for key, value in ctx.rules_state.notes.items()
            if key[0] is not self or key[1][: len(subjects)] != subjects
        }


class Flag(Note[bool]):
    """A note that something has happened."""

    def __init__(self, scope: str) -> None:
        super().__init__(scope, False)

    def mark(self, ctx: _HasRulesState, *subjects: str) -> None:
        self.set(ctx, *subjects, to=True)

    def is_set_for_anyone(self, ctx: _HasRulesState) -> bool:
        notes = ctx.rules_state.notes
        return bool(notes) and any(value for key, value in notes.items() if key[0] is self)

    def use(self, ctx: _HasRulesState, *subjects: str) -> bool:
        """Marks it, and says whether it was unmarked: for something allowed once in its scope."""
        available = not self.get(ctx, *subjects)
        self.mark(ctx, *subjects)
        return available
