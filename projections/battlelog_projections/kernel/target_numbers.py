"""The arithmetic of a roll against a target number."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Literal

from msgspec import Struct

from battlelog_schemas.events import Face
from battlelog_schemas.vocabulary import Die

Modifier = tuple[str, int]
Reroll = Literal["failed", "passed", "either", "ones"] | None
"""Which rolls may be made again. With "ones", every die must show a 1."""


class TargetNumber(Struct, frozen=True, gc=False):
    """The number that a roll must reach or, with `under`, not exceed. A positive modifier always helps.

    `label` explains the base, and `words` name a pass and a failure. `coarse` speeds up the odds by promising
    that the rules treat all failures alike, and all passes alike except the highest natural roll.
    """

    base: int
    label: str
    modifiers: tuple[Modifier, ...] = ()
    under: bool = False
    always_fails: tuple[int, ...] = ()
    always_passes: tuple[int, ...] = ()
    dice: int = 1
    words: tuple[str, str] = ("passed", "failed")
    batch: bool = False
    """Many are rolled at once, so misreading every die that shows the same face is one mistake."""
    coarse: bool = False

    @property
    def target(self) -> int:
        bonus = 0
        for _, by in self.modifiers:
            bonus += by
        return self.base + bonus if self.under else self.base - bonus

    def passes(self, natural: int) -> bool:
        if natural in self.always_fails:
            return False
        reached = natural <= self.target if self.under else natural >= self.target
        return reached or natural in self.always_passes

    def chance(self, die: Die) -> Fraction:
        ways = totals(die, self.dice)
        return Fraction(sum(n for total, n in ways.items() if self.passes(total)), sum(ways.values()))

    def __str__(self) -> str:
        terms = ", ".join([self.label, *(f"{name} {by:+}" for name, by in self.modifiers if by)])
        if self.under:
            return f"needed {self.target} or less ({terms})"
        shown = self.target
        while shown in self.always_fails or shown < min(self.always_fails, default=shown):
            shown += 1
        note = f"; a natural {shown - 1} always fails" if shown != self.target else ""
        return f"needed {shown} ({terms}{note})"


class TestResult(Struct, frozen=True, gc=False):
    """The result of a roll against a target number. `natural` is the total before modifiers.

    After a re-roll, `replaced` is whether the first roll had passed.
    """

    passed: bool
    natural: int
    faces: tuple[Face, ...] = ()
    replaced: bool | None = None


def total(faces: tuple[Face, ...]) -> int:
    """Adds up the faces that are numbers."""
    so_far = 0
    for face in faces:
        if isinstance(face, int):
            so_far += face
    return so_far


def ways_to_roll(die: Die, dice: int, wanted: int) -> list[tuple[Face, ...]]:
    """The least even and the most even faces that make a total, which is enough to try a double."""
    highest = max((face for face in die.faces if isinstance(face, int)), default=0)
    if not dice <= wanted <= dice * highest:
        return []
    uneven = tuple(min(max(wanted - dice - index * (highest - 1), 0) + 1, highest) for index in range(dice))
    even = tuple((wanted + index) // dice for index in reversed(range(dice)))
    return list(dict.fromkeys((uneven, even)))


def may_reroll(reroll: Reroll, passed: bool, *, ones: bool = False) -> bool:
    return ones if reroll == "ones" else reroll in ("either", "passed" if passed else "failed")


@cache
def totals(die: Die, dice: int) -> dict[int, int]:
    """Counts the ways to roll each total, lowest total first."""
    ways = Counter({0: 1})
    for _ in range(dice):
        after: Counter[int] = Counter()
        for (so_far, n), face in product(ways.items(), die.faces):
            after[so_far + total((face,))] += n
        ways = after
    return dict(sorted(ways.items()))
