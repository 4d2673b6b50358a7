"""The results of an audit: violations, queries, checks that could not be made, and what each roll was for."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from battlelog_projections.kernel import Rule, TargetNumber
from battlelog_projections.replay.describe import plural, rolled
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.steps import Step
from battlelog_schemas.events import EffectDeclared, Rolled, WeaponUse
from battlelog_schemas.vocabulary import Die

LOW_COVERAGE = 0.6
"""Below this, a verdict says that too little was checked."""
NOT_FOLLOWED = "the rules here do not know what it does"


class RollReport(Struct, frozen=True, gc=False):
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
            return f"{self.roll.purpose} rolled {rolled(self.roll)}"
        result = self.target_number.words[0 if self.passed else 1]
        return f"{self.roll.purpose} {self.target_number}, rolled {rolled(self.roll)}, {result}"


class Tally(Struct, frozen=True, gc=False):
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


class Query(Struct, frozen=True):
    """A step that is wrong unless something unknown changes it. `unless` names that. It accuses nobody."""

    seq: int
    rule: Rule
    message: str
    unless: str
    line: int | None = None


def wrong_unless(names: Iterable[str]) -> str:
    """The sentence that turns a finding into a query about these unknown abilities."""
    return f"Wrong unless {' or '.join(map(repr, names))} changes it."


class Gap(Struct, frozen=True):
    """A check that could not be made, and why."""

    rule: Rule
    why: str


class StepReport(Struct):
    """One step's results. `followed_dice` is False if its outcomes were only taken as written.

    `unknown` names the abilities and effects that it was judged without.
    """

    step: Step
    round: int
    checked: int = 0
    gaps: list[Gap] = []
    violations: list[Violation] = []
    roll_reports: list[RollReport] = []
    tallies: list[Tally] = []
    withdrawn: list[str] = []
    followed_dice: bool = False
    queries: list[Query] = []
    unknown: tuple[str, ...] = ()


class Report(Struct):
    steps: list[StepReport]
    state: GameState
    violations: list[Violation]
    queries: list[Query] = []

    @property
    def gaps(self) -> list[Gap]:
        """Every check not made. An unknown ability counts once, however many steps its bearer is in."""
        unknown = dict.fromkeys(name for step in self.steps for name in step.unknown)
        in_steps = [gap for step in self.steps for gap in step.gaps]
        return in_steps + [Gap(Rule(name), NOT_FOLLOWED) for name in unknown]

    @property
    def unchecked(self) -> dict[Gap, int]:
        return dict(Counter(self.gaps).most_common())

    @property
    def checked(self) -> int:
        return sum(step.checked for step in self.steps)

    @property
    def due(self) -> int:
        return self.checked + len(self.gaps)

    @property
    def coverage(self) -> float:
        """The share of the checks due that were made."""
        return self.checked / self.due if self.checked else 0.0

    @property
    def effects(self) -> list[EffectDeclared]:
        """The declared effects, which were taken as given."""
        return [s.step.marker for s in self.steps if isinstance(s.step.marker, EffectDeclared)]

    @property
    def passed(self) -> bool:
        """Whether nothing was found, and enough was checked for that to mean something."""
        return not self.violations and not self.queries and self.coverage >= LOW_COVERAGE

    @property
    def verdict(self) -> str:
        if not self.due and not self.violations:
            return "Nothing to check yet. Coverage 0%."
        found = [plural(len(self.violations), "violation")] if self.violations else []
        if count := len(self.queries):
            found.append(f"{count:,} {'query' if count == 1 else 'queries'} to settle")
        sentences = [" and ".join(found)] if found else ["No violation found"] if self.passed else []
        if self.coverage < LOW_COVERAGE:
            sentences.append(f"Too little could be checked to judge {'the rest' if found else 'this game'}")
        # Rounded down, so that 100% always means everything.
        percent = 100 * self.checked // max(self.due, 1)
        sentences.append(f"Coverage {percent}%: {self.checked:,} of {plural(self.due, 'step')} checked.")
        return ". ".join(sentences)
