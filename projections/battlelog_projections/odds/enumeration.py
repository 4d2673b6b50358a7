"""Works out a step's exact odds by running the rules on every face of every die."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from math import prod
from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct

from battlelog_projections.audit import effort
from battlelog_projections.kernel import Rule
from battlelog_projections.kernel.context import RollRequest, RulesContext, T
from battlelog_projections.kernel.ruleset import Ruleset, S
from battlelog_projections.kernel.target_numbers import Reroll, TargetNumber, TestResult, may_reroll, totals
from battlelog_projections.odds.merge_keys import ANYTHING, Question, SetAside, StillNeeded
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.state_paths import StatePath
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import Declared, Face, Outcome, StatusChanged
from battlelog_schemas.vocabulary import Die, Vocabulary

MOST_RUNS = 40_000
_Drawn = TypeVar("_Drawn")


class Ending(NamedTuple):
    """One way for a step to end: what changed, and which of hits, wounds and unsaved wounds were scored."""

    outcomes: tuple[Outcome, ...]
    scored: frozenset[str]

    def casualty(self, victims: Collection[str | None], words: Vocabulary) -> str | None:
        """The status that it gives the first of these models that it puts down or out, if any."""
        changes = (
            each for each in self.outcomes if isinstance(each, StatusChanged) and each.model in victims
        )
        return next((each.status for each in changes if each.status in words.down + words.lost), None)


class Odds(Struct):
    """A step's endings, the mean of each tally, its target numbers in words, and anything illegal in it."""

    endings: dict[Ending, Fraction]
    expected: dict[str, Fraction]
    needs: list[str]
    faults: list[str]


class _Paused(Exception):
    """The run has reached a checkpoint that it had not passed before."""


class OddsContext(RulesContext[S]):
    """Follows a script of picks, takes the first option beyond it, and pauses at the next new checkpoint."""

    merges_runs = True

    def __init__(self, search: "_Search[S]", script: tuple[int, ...], passed: int) -> None:
        super().__init__(search.ruleset, search.state, search.rules_state, search.action)
        self.search = search
        self.script = script
        self.to_pass = passed
        self.picked: list[int] = []
        self.weights: list[list[Fraction]] = []
        self.scored: set[str] = set()
        self.tallies: Counter[str] = Counter()
        """Counted since the last checkpoint that it passed."""
        self.paused_at: Hashable = None

    def _draw(self, options: dict[_Drawn, Fraction]) -> _Drawn:
        depth = len(self.picked)
        self.picked.append(self.script[depth] if depth < len(self.script) else 0)
        self.weights.append(list(options.values()))
        return list(options)[self.picked[-1]]

    def _test(self, request: RollRequest, target_number: TargetNumber, reroll: Reroll) -> TestResult:
        self.search.needs[request.purpose, target_number] = None
        return self._draw(_results(self.ruleset.die(self.state, request.purpose), target_number, reroll))

    def _roll(self, request: RollRequest, dice: int, reroll: Collection[Face]) -> tuple[Face, ...]:
        return (self._draw(_faces(self.ruleset.die(self.state, request.purpose), dice, tuple(reroll))),)

    def fault(self, rule: Rule, message: str, *, doubt: StatePath | None = None) -> None:
        self.search.faults[f"{message} {rule}"] = None

    def unsupported(self, what: str) -> None:
        self.search.faults[f'The rules here do not know what "{what}" does, so it is left out.'] = None

    def unknown_abilities(self, names: Iterable[str]) -> None:
        for name in names:
            self.unsupported(name)

    def unknown(self, rule: Rule, why: str, options: Sequence[T], *, presume: bool = False) -> T:
        if len(options) > 1:
            self.search.faults[f"{rule.name}: {why}, so these odds hold for only one possibility."] = None
        return options[0]

    def tally(self, what: str, target: str, count: int = 1) -> None:
        self.scored.add(what)
        self.tallies[what] += count

    def set_aside(self, stage: str, record: object, *fields: str) -> None:
        for field in fields:
            value, questions = getattr(record, field), self.search.asked[stage, field]
            done = type(value) is SetAside and value.asked[-1] is questions
            if not done and ANYTHING not in questions:
                setattr(record, field, SetAside(value, questions))

    def checkpoint(self, key: Callable[[], Hashable]) -> None:
        self.to_pass -= 1
        if self.to_pass < 0:
            self.paused_at = (key(), self.ending(), self._rules_state_changes())
            raise _Paused
        self.tallies.clear()

    def _rules_state_changes(self) -> str:
        """Describes what this step has changed in the rules' state, such as a skill used up."""
        before, now = self.search.rules_state, self.rules_state
        names = now.__struct_fields__
        return repr([getattr(now, name) for name in names if getattr(now, name) is not getattr(before, name)])

    def ending(self) -> Ending:
        """What the step has changed so far. For a model that is gone, only its status and weapons count."""
        gone = {
            name for name, piece in self.state.models.items() if piece.status in self.ruleset.vocabulary.gone
        }
        changes = [
            change
            for change in state_paths.difference(self.search.state, self.state)
            if (path := state_paths.path_of(change))
            and (path.subject not in gone or path.aspect in ("status", "weapon"))
        ]
        return Ending(tuple(changes), frozenset(self.scored))


@cache
def _faces(die: Die, dice: int, reroll: tuple[Face, ...]) -> dict[Face, Fraction]:
    ways: Counter[Face] = Counter(die.faces if dice == 1 else Counter(totals(die, dice)).elements())
    once = {face: Fraction(count, sum(ways.values())) for face, count in ways.items()}
    again = sum(once.get(face, 0) for face in reroll)
    return {face: chance * (again + (face not in reroll)) for face, chance in once.items()}


@cache
def _results(die: Die, target_number: TargetNumber, reroll: Reroll) -> dict[TestResult, Fraction]:
    ways = totals(die, target_number.dice)
    once = {natural: Fraction(count, sum(ways.values())) for natural, count in ways.items()}
    results: dict[TestResult, Fraction] = defaultdict(Fraction)
    if target_number.coarse and reroll != "ones":
        once = _merged(once, target_number)
    for first, chance in once.items():
        passed = target_number.passes(first)
        if not may_reroll(reroll, passed, ones=first == target_number.dice):
            results[TestResult(passed, first)] += chance
            continue
        for second, further in once.items():
            results[TestResult(target_number.passes(second), second, replaced=passed)] += chance * further
    return results


def _merged(chances: dict[int, Fraction], target_number: TargetNumber) -> dict[int, Fraction]:
    """Merges the totals that a `coarse` target number treats alike, so that each group is run once."""
    stand_ins: dict[tuple[bool, bool], int] = {}
    merged: dict[int, Fraction] = defaultdict(Fraction)
    for natural, chance in chances.items():
        group = target_number.passes(natural), natural == max(chances)
        merged[stand_ins.setdefault(group, natural)] += chance
    return merged


class _Search(Generic[S]):
    def __init__(
        self, ruleset: Ruleset[S], state: GameState, rules_state: S, action: Declared, most_runs: int
    ) -> None:
        self.ruleset, self.state, self.rules_state, self.action = ruleset, state, rules_state, action
        self.needs: dict[tuple[str, TargetNumber], None] = {}
        self.faults: dict[str, None] = {}
        self.expected: dict[str, Fraction] = defaultdict(Fraction)
        self.runs, self.most_runs = 0, most_runs
        self.asked: dict[tuple[str, str], list[Question]] = defaultdict(list)
        """What the rules go on to ask of each field that is set aside at a stage."""

    def endings(self) -> dict[Ending, Fraction]:
        while True:
            try:
                return self._merged_endings()
            except StillNeeded:
                self.expected.clear()
                self.runs = 0

    def _merged_endings(self) -> dict[Ending, Fraction]:
        """Searches breadth first, a checkpoint at a time, merging the runs that reach the same point."""
        endings: dict[Ending, Fraction] = defaultdict(Fraction)
        frontier: list[tuple[tuple[int, ...], Fraction]] = [((), Fraction(1))]
        passed = 0
        while frontier:
            reached: dict[Hashable, tuple[tuple[int, ...], Fraction]] = {}
            for script, chance in frontier:
                for ctx, further in self._runs_from(script, passed):
                    for tally, count in ctx.tallies.items():
                        self.expected[tally] += chance * further * count
                    if ctx.paused_at is None:
                        endings[ctx.ending()] += chance * further
                    else:
                        picks, so_far = reached.get(ctx.paused_at, (tuple(ctx.picked), Fraction()))
                        reached[ctx.paused_at] = picks, so_far + chance * further
            frontier, passed = list(reached.values()), passed + 1
        return dict(endings)

    def _runs_from(self, start: tuple[int, ...], passed: int) -> Iterator[tuple[OddsContext[S], Fraction]]:
        scripts = [start]
        while scripts:
            effort.pause()
            self.runs += 1
            if self.runs > self.most_runs:
                raise BadInput("this attack rolls too many dice for every combination to be worked out.")
            script = scripts.pop()
            ctx = OddsContext(self, script, passed)
            with suppress(_Paused):
                ctx.play()
            for depth in range(len(script), len(ctx.picked)):
                scripts += [(*ctx.picked[:depth], pick) for pick in range(1, len(ctx.weights[depth]))]
            drawn = zip(ctx.weights[len(start) :], ctx.picked[len(start) :], strict=True)
            yield ctx, prod((weights[pick] for weights, pick in drawn), start=Fraction(1))


def odds(
    ruleset: Ruleset[S], state: GameState, rules_state: S, action: Declared, most_runs: int = MOST_RUNS
) -> Odds:
    """Works out an action's odds, assuming that players use every re-roll and optional die that helps."""
    search = _Search(ruleset, state, rules_state, action, most_runs)
    endings = {ending: chance for ending, chance in search.endings().items() if chance}
    needs = list(dict.fromkeys(f"{purpose}: {target_number}" for purpose, target_number in search.needs))
    return Odds(endings, dict(search.expected), needs, list(search.faults))
