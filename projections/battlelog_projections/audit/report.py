"""The results of an audit: violations, checks that could not be made, and what each roll was for."""

from collections import Counter

from msgspec import Struct

from battlelog_projections.kernel import Rule, TargetNumber
from battlelog_projections.replay.describe import faces, plural
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.steps import Step
from battlelog_schemas.events import EffectDeclared, Rolled, WeaponUse
from battlelog_schemas.vocabulary import Die


class RollReport(Struct, frozen=True):
    """A logged roll and what it was for. `by` is the model or side that made it.

    `passed` is what the dice said, however it was played. It is None if no target number was known.
    """

    seq: int
    roll: Rolled
    die: Die | None
    by: str | None
    about: str | None
    weapon: WeaponUse | None = None
    target_number: TargetNumber | None = None
    passed: bool | None = None

    @property
    def chance(self) -> float | None:
        """The chance of passing with one roll, ignoring any re-roll."""
        return float(self.target_number.chance(self.die)) if self.target_number and self.die else None

    def __str__(self) -> str:
        if self.target_number is None or self.passed is None:
            return f"{self.roll.purpose} rolled {faces(self.roll.faces)}"
        result = self.target_number.words[0 if self.passed else 1]
        return f"{self.roll.purpose} {self.target_number}, rolled {faces(self.roll.faces)}, {result}"


class Tally(Struct, frozen=True):
    """A count of `hits`, `wounds` or `unsaved` wounds."""

    what: str
    target: str
    weapon: WeaponUse | None
    count: int


class Violation(Struct, frozen=True):
    """`seq` is the marker of the step at fault, and `line` its line in a battle file."""

    seq: int
    rule: Rule
    message: str
    line: int | None = None


class Gap(Struct, frozen=True):
    """A check that could not be made, and why."""

    rule: Rule
    why: str


class StepReport(Struct):
    """One step's results. `followed_dice` is False if its outcomes were only taken as written."""

    step: Step
    round: int
    checked: int = 0
    gaps: list[Gap] = []
    violations: list[Violation] = []
    roll_reports: list[RollReport] = []
    tallies: list[Tally] = []
    withdrawn: list[str] = []
    followed_dice: bool = False


class Report(Struct):
    steps: list[StepReport]
    state: GameState
    violations: list[Violation]

    @property
    def unchecked(self) -> dict[Gap, int]:
        return dict(Counter(gap for step in self.steps for gap in step.gaps).most_common())

    @property
    def checked(self) -> int:
        return sum(step.checked for step in self.steps)

    @property
    def due(self) -> int:
        return self.checked + sum(len(step.gaps) for step in self.steps)

    @property
    def coverage(self) -> float:
        """The share of the checks due that were made."""
        return self.checked / self.due if self.checked else 0.0

    @property
    def effects(self) -> list[EffectDeclared]:
        """The declared effects, which were taken as given."""
        return [s.step.marker for s in self.steps if isinstance(s.step.marker, EffectDeclared)]

    @property
    def verdict(self) -> str:
        if not self.due and not self.violations:
            return "Nothing to check yet. Coverage 0%."
        found = plural(len(self.violations), "violation") if self.violations else "No violation found"
        # Rounded down, so that 100% always means everything.
        percent = 100 * self.checked // max(self.due, 1)
        return f"{found}. Coverage {percent}%: {self.checked:,} of {plural(self.due, 'step')} checked."
