"""One attempt to explain a logged step, by running the rules on its dice.

Wherever the log allows several readings (an unnoted die, an omitted range, a roll that may have been misread)
a trial picks one. It follows its `script` of picks, then takes the first option each time and records a
`Fork`. The search in search.py starts further trials from those forks.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from typing import Generic, Literal

from msgspec import Struct
from msgspec.structs import replace

from battlelog_projections.audit import effort
from battlelog_projections.audit.report import NOT_FOLLOWED, Gap, Query, RollReport, Tally, Violation
from battlelog_projections.kernel import Rule, geometry
from battlelog_projections.kernel.context import Aim, RollRequest, RulesContext, T
from battlelog_projections.kernel.ruleset import Ruleset, S
from battlelog_projections.kernel.target_numbers import (
    Reroll,
    TargetNumber,
    TestResult,
    may_reroll,
    total,
    totals,
    ways_to_roll,
)
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.describe import faces as show, rolled
from battlelog_projections.replay.fold import evolve
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.state_paths import StatePath, Value
from battlelog_projections.replay.steps import Step
from battlelog_schemas import limits
from battlelog_schemas.events import UNNOTED, Declared, Face, Moved, Outcome, Rolled

# What each fault adds to a trial's cost. The search reports the cheapest explanation.
MISREAD_CHART = 1  # Below MISTAKE, since it explains more than the wrong outcome that it caused.
MISTAKE = 2
STRAY_ROLL = 3  # Above MISTAKE, since a roll after a failure suggests that it was played as a success.

_PICKS_BETWEEN_PAUSES = 10

NOT_NOTED = "the die was rolled but not noted"
IN_DOUBT = Gap(Rule("Earlier play"), "unlogged play or an earlier mistake may have changed the state")
# Why a pick is made: a player chose, or the log omits a value (see `presume` in `RulesContext.unknown`).
PickKind = Literal["choice", "presumption", "guess"]


class StepInput(Struct, Generic[S]):
    """A step to judge, and everything known before it. With `needs_dice`, a missing roll ends the trial."""

    ruleset: Ruleset[S]
    state: GameState
    rules_state: S
    doubts: frozenset[StatePath]
    step: Step
    needs_dice: bool = False


class Fault(Struct):
    """A broken rule. `order` is its place in the step. It is `excused` after anything unsupported."""

    order: int
    rule: Rule
    message: str
    doubt: StatePath | None = None
    excused: bool = False
    unless: tuple[str, ...] = ()
    """The unknown abilities met before it, any of which could make it legal."""
    unexplained: bool = False
    """Whether it is a surplus roll or a wrong outcome that no misread die accounts for."""
    misread: int = 0
    """For a failure played as a success, its margin plus one. For a success played as a failure, -1."""


class History(Struct):
    """The values that a state path took in a trial, and the `order` and `rule` of its last change."""

    values: list[Value]
    order: int
    rule: Rule


class Fork(Struct, gc=False):
    """A pick that has other `options`. `depth` is the number of picks before it."""

    least_cost: int
    depth: int
    options: int


class OutOfDice(Exception):
    """The step needs a roll that its log does not hold."""


class Trial(RulesContext[S]):
    def __init__(self, given: StepInput[S], script: tuple[int, ...] = ()) -> None:
        super().__init__(given.ruleset, given.state, given.rules_state, given.step.marker, given.step.seq)
        self.given = given
        self.doubts = given.doubts
        self.script = script
        self.picked: list[int] = []
        self.kinds: list[PickKind] = []
        self.forks: list[Fork] = []
        self.uncertain = False
        """Whether it met anything unknown, in which case other trials may fit equally well."""
        self.abandoned = False
        """Whether the rules could not follow the step to its end."""
        self.cost = 0
        self.order = 0
        """How many rolls and outcomes there have been, by which faults are put in order."""
        self.checked = 0
        self.unused_rolls = list(range(len(given.step.rolls)))
        self.unused_choices = list(given.step.choices)
        self.unused_moves = [outcome for outcome in given.step.written if type(outcome) is Moved]
        self.histories: dict[StatePath, History] = {}
        self.faults: list[Fault] = []
        self.overdue_violations: list[Violation] = []
        self.expected: dict[str, tuple[Rule, Callable[[], str]]] = {}
        self.withdrawn: list[str] = []
        self.gaps: list[Gap] = []
        self.excuse: Gap | None = None
        """The first unsupported thing that it met, after which nothing is reported."""
        self.unknown_names: tuple[str, ...] = ()
        self.queries: list[Query] = []
        self.roll_reports: list[RollReport] = []
        self.tallies: list[Tally] = []
        self.misreadings: list[tuple[str, int, int]] = []
        """The purpose, number needed and face of each die that was misread throughout its batch."""

    def picks(self, kind: PickKind) -> tuple[int, ...]:
        return tuple(pick for pick, its_kind in zip(self.picked, self.kinds, strict=True) if its_kind == kind)

    def _pick(self, options: int, kind: PickKind, cost: int = 0) -> int:
        """Picks an option's index. `cost` is the least that any option but the first adds to the cost."""
        if options < 2:
            return 0
        depth = len(self.picked)
        if depth and not depth % _PICKS_BETWEEN_PAUSES:
            effort.pause()
        if depth < len(self.script):
            self.picked.append(self.script[depth])
        else:
            self.picked.append(0)
            self.forks.append(Fork(self.cost + cost, depth, options))
        self.kinds.append(kind)
        self.uncertain |= kind != "choice" and not cost
        return self.picked[-1]

    # Dice

    def _find_roll(self, purpose: str, about: str, by: str | None = None) -> int | None:
        if not self.unused_rolls:
            return None
        rolls = self.given.step.rolls
        # The actor's roll at its target may be unnamed, and a later named one may be the target's own.
        action = self.marker
        at_target = type(action) is Declared and about == action.target and by == action.actor
        for names in ((about, None), (by,)) if at_target else ((about,), (None,), (by,)):
            for index in self.unused_rolls:
                if rolls[index].purpose == purpose and rolls[index].about in names:
                    return index
        return None

    def _take_roll(
        self, request: RollRequest, dice: int, target_number: TargetNumber | None = None
    ) -> tuple[int, Rolled] | None:
        """Uses up a logged roll. Returns None if it is missing or unreadable, so the caller must guess."""
        self.order += 1
        index = self._find_roll(request.purpose, request.about, request.by)
        if index is None:
            if self.given.needs_dice or len(self.faults) > limits.DICE_IN_AN_ACTION:
                raise OutOfDice
            self.fault(request.rule, self._absent(request, target_number))
            return None
        self.unused_rolls.remove(index)
        roll = self.given.step.rolls[index]
        if roll.total or roll.first_total is not None or len(roll.faces) < dice:
            roll = self._with_faces(roll, request, dice)
        if UNNOTED in roll.faces:
            self.gaps.append(Gap(request.rule, NOT_NOTED))
        elif len(roll.faces) != dice:
            self.fault(request.rule, f"The {request.purpose} roll takes {dice} dice, not {len(roll.faces)}.")
        else:
            self.checked += 1
            return index, roll
        self._report_roll(request, index)
        return None

    def _absent(self, request: RollRequest, target_number: TargetNumber | None) -> str:
        purpose = request.purpose
        whom = "" if request.about == request.by else f" against {request.about}"
        due = f": it {target_number}" if target_number else ""
        # Arithmetic that rests on a guess, such as of the range, would mislead.
        why = "" if self.uncertain and purpose not in self.expected else self.why_due(purpose, 1)
        hint = "" if self.state.detail == "every roll" else f' If it was not noted, write "{purpose} ?".'
        return f"{request.by}'s {purpose} roll{whom} was due and is not in the log{due}.{why}{hint}"

    def _with_faces(self, roll: Rolled, request: RollRequest, dice: int) -> Rolled:
        """Gives a roll that was logged as a total some faces that make it. It may have been a double."""
        die = self.ruleset.die(self.state, request.purpose)
        if roll.first_total is not None and (ways := ways_to_roll(die, dice, roll.first_total)):
            roll = replace(roll, first=ways[0])
        # Where the number of dice varies, a total that one die could show is read as that die.
        lone = roll.faces[0] if dice > 1 and len(roll.faces) == 1 else None
        if isinstance(logged := roll.total or lone, int) and (ways := ways_to_roll(die, dice, logged)):
            roll = replace(roll, faces=ways[self._pick(len(ways), "choice")])
        return roll

    def _report_roll(
        self,
        request: RollRequest,
        index: int,
        target_number: TargetNumber | None = None,
        passed: bool | None = None,
    ) -> None:
        seq, roll = self.given.step.roll_seqs[index], self.given.step.rolls[index]
        die = self.ruleset.die(self.state, request.purpose)
        report = RollReport(
            seq, roll, die, request.by, request.about, self.current_weapon, target_number, passed
        )
        self.roll_reports.append(report)

    def _test(self, request: RollRequest, target_number: TargetNumber, reroll: Reroll) -> TestResult:
        faults = len(self.faults)
        taken = self._take_roll(request, target_number.dice, target_number)
        if taken is None:
            die = self.ruleset.die(self.state, request.purpose)
            naturals = _representative_totals(target_number, list(totals(die, target_number.dice)))
            naturals = naturals[:2] if len(self.faults) > faults else naturals
            natural = naturals[self._pick(len(naturals), "guess")]
            return TestResult(target_number.passes(natural), natural)
        index, roll = taken
        natural = total(roll.faces)
        passed = target_number.passes(natural)
        replaced = None
        if roll.first:
            first_passed = target_number.passes(total(roll.first))
            replaced = reroll == "passed" if UNNOTED in roll.first else first_passed
            ones = total(roll.first) <= target_number.dice
            self._check_reroll(request, roll, may_reroll(reroll, replaced, ones=ones))
        self._report_roll(request, index, target_number, passed)
        # The options: played correctly, this die misread, or every die that shows this face misread.
        options = 3 if target_number.batch and self._has_unused_twin(roll) else 2
        if self.misreadings and (request.purpose, target_number.target, natural) in self.misreadings:
            passed = not passed
        elif misread := self._pick(options, "guess", MISTAKE):
            if misread == 2:
                self.misreadings.append((request.purpose, target_number.target, natural))
            passed = not passed
            played = target_number.words[0 if passed else 1]
            arithmetic = f"{target_number}, rolled {rolled(roll)}, played as {played}"
            self.fault(request.rule, f"{request.by}'s {request.purpose} roll {arithmetic}.")
            self.faults[-1].misread = abs(target_number.target - natural) + 1 if passed else -1
        return TestResult(passed, natural, roll.faces, replaced)

    def _has_unused_twin(self, roll: Rolled) -> bool:
        return any(self.given.step.rolls[index] == roll for index in self.unused_rolls)

    def _roll(self, request: RollRequest, dice: int, reroll: Collection[Face]) -> tuple[Face, ...]:
        taken = self._take_roll(request, dice)
        if taken is None:
            die = self.ruleset.die(self.state, request.purpose)
            options: list[Face] = list(dict.fromkeys(die.faces) if dice == 1 else totals(die, dice))
            return (options[self._pick(len(options), "guess")],)
        index, roll = taken
        if roll.first:
            self._check_reroll(request, roll, bool(reroll) and roll.first[0] in (*reroll, UNNOTED))
        self._report_roll(request, index)
        return roll.faces

    def _check_reroll(self, request: RollRequest, roll: Rolled, allowed: bool) -> None:
        if not allowed:
            what = f"{request.by}'s {request.purpose} roll of {roll.first_total or show(roll.first)}"
            self.fault(request.rule, f"{what} was rolled again, and no rule allows that re-roll.")

    def optional_roll(self, purpose: str, about: str, *, advisable: bool = True) -> bool:
        return self._find_roll(purpose, about) is not None and not self._pick(2, "choice")

    def rolled_for(self, purpose: str) -> list[str]:
        rolls = (self.given.step.rolls[index] for index in self.unused_rolls)
        names = (roll.about or self.usual_subject(purpose) for roll in rolls if roll.purpose == purpose)
        return [name for name in dict.fromkeys(names) if name in self.state.models]

    def dice_left(self, purpose: str, about: str | None = None) -> int | None:
        rolls = (self.given.step.rolls[index] for index in self.unused_rolls)
        count = sum(roll.purpose == purpose and about in (None, roll.about) for roll in rolls)
        return None if self.given.needs_dice else count

    @cached_property
    def _as_written(self) -> dict[StatePath, Value]:
        state = self.given.state.fork()
        for outcome in self.given.step.written:
            evolve(state, outcome)
        named = filter(None, map(state_paths.path_of, self.given.step.written))
        return {path: state_paths.read(state, path) for path in named}

    def written_value(self, path: StatePath) -> Value:
        return self._as_written.get(path)

    def played_as(self, due: T, written: Sequence[T], rule: Rule, why: Callable[[T], str]) -> T:
        options = list(dict.fromkeys([due, *written]))
        result = options[self._pick(len(options), "guess", MISREAD_CHART)]
        if result != due:
            self.add_fault(Fault(self.order, rule, why(result)), MISREAD_CHART)
        return result

    def named_in_log(self) -> list[str]:
        step = self.given.step
        written = (path.subject for outcome in step.written if (path := state_paths.path_of(outcome)))
        names = dict.fromkeys([*(roll.about for roll in step.rolls), *written])
        return [name for name in names if name in self.state.models]

    def forbid_roll(self, purpose: str, rule: Rule, why: str, by: str, about: str | None = None) -> bool:
        index = self._find_roll(purpose, about or by)
        outcome = 0 if index is None else self._pick(3, "guess", MISTAKE)
        if index is None or not outcome:
            return False
        self.order += 1
        self.unused_rolls.remove(index)
        self._report_roll(RollRequest(purpose, rule, by, about or by), index)
        shown = rolled(self.given.step.rolls[index])
        played = " and played as a success" if outcome == 2 else ""
        self.fault(rule, f"No {purpose} roll was allowed: {why}. One was made ({shown}){played}.")
        return outcome == 2

    def recent_rolls(self, last: int = 4) -> str:
        """A sentence giving the arithmetic of the last few rolls, to add to a finding.

        Up to four dice of one purpose are given together, since any of them may be the one that mattered.
        """
        purposes = [report.roll.purpose for report in self.roll_reports[-4:]]
        while last < len(purposes) and purposes[-last - 1] == purposes[-1]:
            last += 1
        recent = "; ".join(map(str, self.roll_reports[-last:]))
        return f" Before that: {recent}." if recent else ""

    # Choices, and what the log does not say

    def choose(self, topic: str, options: Sequence[T]) -> T:
        for choice in self.unused_choices if len(options) > 1 else ():
            if choice.topic == topic:
                self.unused_choices.remove(choice)
                options = [option for option in options if str(option) == choice.option] or options
                break
        return options[self._pick(len(options), "choice")]

    def logged_choice(self, topic: str, options: Sequence[T]) -> T | None:
        said = [choice.option for choice in self.unused_choices if choice.topic == topic][:1]
        return self.choose(topic, options) if any(str(option) in said for option in options) else None

    def unknown(self, rule: Rule, why: str, options: Sequence[T], *, presume: bool = False) -> T:
        if len(options) > 1:
            self.unchecked(rule, why)
        return options[self._pick(len(options), "presumption" if presume else "guess")]

    def unlogged_bonus(self, rule: Rule, why: str) -> int:
        if bonus := self._pick(2, "presumption"):
            self.unchecked(rule, why)
        return bonus

    @property
    def guessing(self) -> bool:
        return self.uncertain

    def resolve_uncertain(self, *paths: StatePath) -> None:
        for path in paths:
            if path in self.doubts and path not in self.histories:
                recorded = state_paths.read(self.state, path)
                options = list(dict.fromkeys([recorded, *self.ruleset.possible_values(self.state, path)]))
                value = self.unknown(IN_DOUBT.rule, IN_DOUBT.why, options, presume=True)
                evolve(self.state, state_paths.change(path, recorded, value))
                self.histories[path] = History([value], self.order, IN_DOUBT.rule)

    def move(
        self, model: str, inches: float, rule: Rule, aim: Aim | None = None, *, may: bool = False
    ) -> None:
        moved = next((move for move in self.unused_moves if move.model == model), None)
        start = self.state.models[model].position
        if moved is None:
            super().move(model, inches, rule, may=may)
            return
        self.unused_moves.remove(moved)
        if start and moved.to:
            self.checked += 1
            walked = geometry.walk(start, moved.to, self.state.opened.board)
            if walked > inches + geometry.TOLERANCE:
                message = f'{model} could move {inches:g}" and ended at least {walked:.1f}" of walking away.'
                self.fault(rule, message)
        evolve(self.state, moved)

    # Changing the state, and reporting

    def apply(self, outcome: Outcome, rule: Rule) -> None:
        self.order += 1
        path = state_paths.path_of(outcome)
        if path is None:
            return
        history = self.histories.get(path) or History([state_paths.read(self.state, path)], self.order, rule)
        evolve(self.state, outcome)
        history.values.append(state_paths.read(self.state, path))
        history.order, history.rule = self.order, rule
        self.histories[path] = history

    def fault(self, rule: Rule, message: str, *, doubt: StatePath | None = None) -> None:
        self.add_fault(Fault(self.order, rule, message, doubt), MISTAKE)

    def add_fault(self, fault: Fault, cost: int) -> None:
        fault.excused, fault.unless = self.excuse is not None, self.unknown_names
        self.cost += cost
        self.faults.append(fault)

    def late_fault(self, rule: Rule, message: str, seq: int | None = None) -> None:
        self.overdue_violations.append(Violation(seq or self.seq, rule, message))

    def explain_roll_count(self, purpose: str, rule: Rule, why: Callable[[], str]) -> None:
        self.expected[purpose] = rule, why

    def why_due(self, purpose: str, last: int) -> str:
        """A sentence giving the number of such rolls that the rules expected, or else the last few rolls."""
        return f" {self.expected[purpose][1]()}" if purpose in self.expected else self.recent_rolls(last)

    def withdraw(self, message: str) -> None:
        self.withdrawn.append(message)

    def unchecked(self, rule: Rule, why: str) -> None:
        if (gap := Gap(rule, why)) not in self.gaps:
            self.gaps.append(gap)

    def unsupported(self, what: str) -> None:
        self.excuse = self.excuse or Gap(Rule(what), NOT_FOLLOWED)

    def unknown_abilities(self, names: Iterable[str]) -> None:
        self.unknown_names = tuple(dict.fromkeys((*self.unknown_names, *names)))

    def query(self, rule: Rule, message: str, unless: str) -> None:
        self.queries.append(Query(self.seq, rule, f"{message} Wrong unless {unless} changes it.", unless))

    def tally(self, what: str, target: str, count: int = 1) -> None:
        self.tallies.append(Tally(what, target, self.current_weapon, count))


def _representative_totals(target_number: TargetNumber, possible: list[int]) -> list[int]:
    """The totals worth trying for an unknown roll: the narrowest pass and failure, the best and the worst."""
    best_last = possible[::-1] if target_number.under else possible
    passing = [natural for natural in best_last if target_number.passes(natural)]
    failing = [natural for natural in best_last if not target_number.passes(natural)]
    return list(dict.fromkeys(passing[:1] + failing[-1:] + passing[-1:] + failing[:1]))
