"""One attempt to explain a logged step by the rules.

Wherever the log leaves room (an unnoted die, an omitted range, a roll that may have been misread) the trial
follows a script of picks and notes the other picks as forks. `explain` searches those.
"""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import Generic, Literal

from msgspec import Struct

from battlelog_projections.audit.report import Gap, RollReport, Tally, Violation
from battlelog_projections.kernel import geometry
from battlelog_projections.kernel.citation import Rule
from battlelog_projections.kernel.context import Aim, Request, RulesContext, T
from battlelog_projections.kernel.ruleset import Ruleset, S
from battlelog_projections.kernel.target_numbers import (
    Reroll,
    TargetNumber,
    TestResult,
    may_reroll,
    total,
    totals,
)
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.describe import faces as show
from battlelog_projections.replay.fold import evolve
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.state_paths import StatePath, Value
from battlelog_projections.replay.steps import Step
from battlelog_schemas import limits
from battlelog_schemas.events import UNNOTED, Declared, Face, Moved, Outcome, Rolled

MISREAD_CHART = 1
"""Cheaper than the wrong outcome that it accounts for, since it says more."""
MISTAKE = 2
STRAY_ROLL = 3
"""Dearer than a mistake, since a roll that follows a failure shows that it was played as a success."""

NOT_NOTED = "the die was rolled but not noted"
IN_DOUBT = Gap(Rule("Earlier play"), "unlogged play or an earlier mistake may have changed the state")
Kind = Literal["choice", "presumption", "guess"]


class Case(Struct, Generic[S]):
    """A step, and everything known before it. With `needs_dice`, a missing roll ends the trial."""

    ruleset: Ruleset[S]
    state: GameState
    rules_state: S
    doubts: frozenset[StatePath]
    step: Step
    needs_dice: bool = False


class Fault(Struct):
    """`order` is how far the step had got. An `excused` fault came after something unsupported took part."""

    order: int
    rule: Rule
    message: str
    doubt: StatePath | None = None
    excused: bool = False
    unexplained: bool = False
    """A roll or an outcome that no misread die accounts for."""
    misread: int = 0
    """By how much a roll that was played as a success had failed, plus one; -1 for the reverse."""


class Trail(Struct):
    """The values that a slot went through, and the rule behind its last change."""

    values: list[Value]
    order: int
    rule: Rule


class OutOfDice(Exception):
    """The step needs a roll that its log does not hold."""


class Trial(RulesContext[S]):
    def __init__(self, case: Case[S], script: tuple[int, ...] = ()) -> None:
        super().__init__(case.ruleset, case.state, case.rules_state, case.step.marker, case.step.seq)
        self.case = case
        self.doubts = case.doubts
        self.script = script
        self.path: list[int] = []
        self.kinds: list[Kind] = []
        self.forks: list[tuple[int, int, int]] = []
        """Each is the least it could cost, how many picks come before it, and how many options it has."""
        self.open = False
        """Whether anything unknown was met, so that other trials may fit as well as this one."""
        self.abandoned = False
        self.cost = 0
        self.order = 0
        self.checked = 0
        self.unused = list(range(len(case.step.rolls)))
        self.unused_choices = list(case.step.choices)
        self.unused_moves = [outcome for outcome in case.step.written if type(outcome) is Moved]
        self.trails: dict[StatePath, Trail] = {}
        self.faults: list[Fault] = []
        self.late: list[Violation] = []
        self.expected: dict[str, tuple[Rule, Callable[[], str]]] = {}
        self.withdrawn: list[str] = []
        self.gaps: list[Gap] = []
        self.excuse: Gap | None = None
        self.throws: list[RollReport] = []
        self.tallies: list[Tally] = []
        self.misreadings: list[tuple[str, int, int]] = []

    def picks(self, kind: Kind) -> tuple[int, ...]:
        return tuple(pick for pick, its_kind in zip(self.path, self.kinds, strict=True) if its_kind == kind)

    def _pick(self, options: int, kind: Kind, price: int = 0) -> int:
        """`price` is the least that any option but the first will add to the cost."""
        if options < 2:
            return 0
        depth = len(self.path)
        if depth < len(self.script):
            self.path.append(self.script[depth])
        else:
            self.path.append(0)
            self.forks.append((self.cost + price, depth, options))
        self.kinds.append(kind)
        self.open |= kind != "choice" and not price
        return self.path[-1]

    # Dice

    def _find(self, purpose: str, about: str, by: str | None = None) -> int | None:
        if not self.unused:
            return None
        rolls = self.case.step.rolls
        # The actor's roll at its target need not name it, so one that does may be a later roll of its own.
        action = self.marker
        at_target = type(action) is Declared and about == action.target and by == action.actor
        for names in ((about, None) if at_target else (about,), (None,), (by,)):
            for index in self.unused:
                if rolls[index].purpose == purpose and rolls[index].about in names:
                    return index
        return None

    def _take(
        self, request: Request, dice: int, need: TargetNumber | None = None
    ) -> tuple[int, Rolled] | None:
        """The logged roll, unless it is absent or unreadable, in which case the caller must guess."""
        self.order += 1
        index = self._find(request.purpose, request.about, request.by)
        if index is None:
            if self.case.needs_dice or len(self.faults) > limits.DICE_IN_AN_ACTION:
                raise OutOfDice
            whom = "" if request.about == request.by else f" against {request.about}"
            due = f": it {need}" if need else ""
            self.fault(
                request.rule,
                f"{request.by}'s {request.purpose} roll{whom} was due and is not in the log{due}."
                + self.why_due(request.purpose, 1),
            )
            return None
        self.unused.remove(index)
        roll = self.case.step.rolls[index]
        if UNNOTED in roll.faces:
            self.gaps.append(Gap(request.rule, NOT_NOTED))
        elif len(roll.faces) != dice:
            self.fault(request.rule, f"The {request.purpose} roll takes {dice} dice, not {len(roll.faces)}.")
        else:
            self.checked += 1
            return index, roll
        self._note(request, index)
        return None

    def _note(
        self, request: Request, index: int, need: TargetNumber | None = None, passed: bool | None = None
    ) -> None:
        step = self.case.step
        die = self.ruleset.die(self.state, request.purpose)
        self.throws.append(
            RollReport(
                step.roll_seqs[index],
                step.rolls[index],
                die,
                request.by,
                request.about,
                self.wielding,
                need,
                passed,
            )
        )

    def _test(self, request: Request, need: TargetNumber, reroll: Reroll) -> TestResult:
        faults = len(self.faults)
        taken = self._take(request, need.dice, need)
        if taken is None:
            naturals = _telling_totals(
                need, list(totals(self.ruleset.die(self.state, request.purpose), need.dice))
            )
            naturals = naturals[:2] if len(self.faults) > faults else naturals
            natural = naturals[self._pick(len(naturals), "guess")]
            return TestResult(need.passes(natural), natural)
        index, roll = taken
        natural = total(roll.faces)
        passed = need.passes(natural)
        replaced = None
        if roll.first:
            replaced = reroll == "passed" if UNNOTED in roll.first else need.passes(total(roll.first))
            ones = total(roll.first) <= need.dice
            self._check_reroll(request, roll, may_reroll(reroll, replaced, ones=ones))
        self._note(request, index, need, passed)
        reading = (request.purpose, need.target, natural)
        if reading in self.misreadings:
            passed = not passed
        elif misread := self._pick(3 if need.batch and self._alike_to_come(roll) else 2, "guess", MISTAKE):
            self.misreadings += [reading] * (misread == 2)
            passed = not passed
            played = need.words[0 if passed else 1]
            arithmetic = f"{need}, rolled {show(roll.faces)}, played as {played}"
            self.fault(request.rule, f"{request.by}'s {request.purpose} roll {arithmetic}.")
            self.faults[-1].misread = abs(need.target - natural) + 1 if passed else -1
        return TestResult(passed, natural, roll.faces, replaced)

    def _alike_to_come(self, roll: Rolled) -> bool:
        return any(self.case.step.rolls[index] == roll for index in self.unused)

    def _roll(self, request: Request, dice: int, reroll: Collection[Face]) -> tuple[Face, ...]:
        taken = self._take(request, dice)
        if taken is None:
            die = self.ruleset.die(self.state, request.purpose)
            options: list[Face] = list(dict.fromkeys(die.faces) if dice == 1 else totals(die, dice))
            return (options[self._pick(len(options), "guess")],)
        index, roll = taken
        if roll.first:
            self._check_reroll(request, roll, bool(reroll) and roll.first[0] in (*reroll, UNNOTED))
        self._note(request, index)
        return roll.faces

    def _check_reroll(self, request: Request, roll: Rolled, allowed: bool) -> None:
        if not allowed:
            what = f"{request.by}'s {request.purpose} roll of {show(roll.first)}"
            self.fault(request.rule, f"{what} was rolled again, and no rule allows that re-roll.")

    def offered(self, purpose: str, about: str, *, wise: bool = True) -> bool:
        return self._find(purpose, about) is not None and not self._pick(2, "choice")

    def rolled_for(self, purpose: str) -> list[str]:
        rolls = (self.case.step.rolls[index] for index in self.unused)
        names = (roll.about or self.usual_subject(purpose) for roll in rolls if roll.purpose == purpose)
        return [name for name in dict.fromkeys(names) if name in self.state.models]

    def dice_left(self, purpose: str, about: str | None = None) -> int | None:
        rolls = (self.case.step.rolls[index] for index in self.unused)
        count = sum(roll.purpose == purpose and about in (None, roll.about) for roll in rolls)
        return None if self.case.needs_dice else count

    @cached_property
    def _as_written(self) -> dict[StatePath, Value]:
        state = self.case.state.fork()
        for outcome in self.case.step.written:
            evolve(state, outcome)
        named = filter(None, map(state_paths.path_of, self.case.step.written))
        return {path: state_paths.read(state, path) for path in named}

    def stated(self, path: StatePath) -> Value:
        return self._as_written.get(path)

    def played_as(self, due: T, written: Sequence[T], rule: Rule, why: Callable[[T], str]) -> T:
        options = list(dict.fromkeys([due, *written]))
        result = options[self._pick(len(options), "guess", MISREAD_CHART)]
        if result != due:
            self.charge(Fault(self.order, rule, why(result)), MISREAD_CHART)
        return result

    def named_in_log(self) -> list[str]:
        step = self.case.step
        written = (path.subject for outcome in step.written if (path := state_paths.path_of(outcome)))
        names = dict.fromkeys([*(roll.about for roll in step.rolls), *written])
        return [name for name in names if name in self.state.models]

    def forbid_roll(self, purpose: str, rule: Rule, why: str, by: str, about: str | None = None) -> bool:
        index = self._find(purpose, about or by)
        outcome = 0 if index is None else self._pick(3, "guess", MISTAKE)
        if index is None or not outcome:
            return False
        self.order += 1
        self.unused.remove(index)
        self._note(Request(purpose, rule, by, about or by), index)
        rolled = show(self.case.step.rolls[index].faces)
        played = " and played as a success" if outcome == 2 else ""
        self.fault(rule, f"No {purpose} roll was allowed: {why}. One was made ({rolled}){played}.")
        return outcome == 2

    def so_far(self, last: int = 4) -> str:
        """The latest arithmetic, as the context of a finding."""
        return f" Before that: {'; '.join(map(str, self.throws[-last:]))}." if self.throws else ""

    # What the dice do not decide

    def choose(self, topic: str, options: Sequence[T]) -> T:
        for choice in self.unused_choices if len(options) > 1 else ():
            if choice.topic == topic:
                self.unused_choices.remove(choice)
                options = [option for option in options if str(option) == choice.option] or options
                break
        return options[self._pick(len(options), "choice")]

    def preferred(self, topic: str, options: Sequence[T]) -> T | None:
        said = [choice.option for choice in self.unused_choices if choice.topic == topic][:1]
        return self.choose(topic, options) if any(str(option) in said for option in options) else None

    def unknown(self, rule: Rule, why: str, options: Sequence[T], *, presume: bool = False) -> T:
        if len(options) > 1:
            self.unchecked(rule, why)
        return options[self._pick(len(options), "presumption" if presume else "guess")]

    @property
    def guessing(self) -> bool:
        return self.open

    def resolve_uncertain(self, *needed: StatePath) -> None:
        for path in needed:
            if path in self.doubts and path not in self.trails:
                recorded = state_paths.read(self.state, path)
                options = list(dict.fromkeys([recorded, *self.ruleset.possible(self.state, path)]))
                value = self.unknown(IN_DOUBT.rule, IN_DOUBT.why, options, presume=True)
                evolve(self.state, state_paths.change(path, recorded, value))
                self.trails[path] = Trail([value], self.order, IN_DOUBT.rule)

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
            if (
                gone := geometry.walk(start, moved.to, self.state.opened.board)
            ) > inches + geometry.TOLERANCE:
                self.fault(
                    rule, f'{model} could move {inches:g}" and ended at least {gone:.1f}" of walking away.'
                )
        evolve(self.state, moved)

    # What follows

    def apply(self, outcome: Outcome, rule: Rule) -> None:
        self.order += 1
        path = state_paths.path_of(outcome)
        if path is None:
            return
        trail = self.trails.get(path) or Trail([state_paths.read(self.state, path)], self.order, rule)
        evolve(self.state, outcome)
        trail.values.append(state_paths.read(self.state, path))
        trail.order, trail.rule = self.order, rule
        self.trails[path] = trail

    def fault(self, rule: Rule, message: str, *, doubt: StatePath | None = None) -> None:
        self.charge(Fault(self.order, rule, message, doubt), MISTAKE)

    def charge(self, fault: Fault, price: int) -> None:
        fault.excused = self.excuse is not None
        self.cost += price
        self.faults.append(fault)

    def overdue(self, rule: Rule, message: str, seq: int | None = None) -> None:
        self.late.append(Violation(seq or self.seq, rule, message))

    def expect(self, purpose: str, rule: Rule, why: Callable[[], str]) -> None:
        self.expected[purpose] = rule, why

    def why_due(self, purpose: str, throws: int) -> str:
        """What the rules said of the number of such rolls, or else the arithmetic that led here."""
        return f" {self.expected[purpose][1]()}" if purpose in self.expected else self.so_far(throws)

    def withdraw(self, message: str) -> None:
        self.withdrawn.append(message)

    def unchecked(self, rule: Rule, why: str) -> None:
        if (gap := Gap(rule, why)) not in self.gaps:
            self.gaps.append(gap)

    def unsupported(self, what: str) -> None:
        self.excuse = self.excuse or Gap(Rule(what), "the rules here do not know what it does")

    def tally(self, what: str, target: str, count: int = 1) -> None:
        self.tallies.append(Tally(what, target, self.wielding, count))


def _telling_totals(need: TargetNumber, possible: list[int]) -> list[int]:
    """A bare pass, a bare failure and the extremes stand for every total."""
    best_last = possible[::-1] if need.under else possible
    passing = [natural for natural in best_last if need.passes(natural)]
    failing = [natural for natural in best_last if not need.passes(natural)]
    return list(dict.fromkeys(passing[:1] + failing[-1:] + passing[-1:] + failing[:1]))
