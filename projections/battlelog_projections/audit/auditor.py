"""Audits a game step by step, judging each step and then carrying on from what the players did."""

import copy
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import takewhile
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from battlelog_projections.audit import causes, outcome_checks, step_validation
from battlelog_projections.audit.report import (
    Gap,
    Query,
    Report,
    RollReport,
    StepReport,
    Violation,
    wrong_unless,
)
from battlelog_projections.audit.search import (
    Explanation,
    derived_outcomes,
    explain,
    first_fault,
    paths_touched,
)
from battlelog_projections.audit.trial import IN_DOUBT, Fault, StepInput, Trial
from battlelog_projections.kernel import Rule, common_actions
from battlelog_projections.kernel.ruleset import Ruleset, S
from battlelog_projections.kernel.scenarios import journal
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.fold import apply_step, evolve
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.state_paths import StatePath
from battlelog_projections.replay.steps import Step, is_play, last_play, opening, steps
from battlelog_schemas import events as ev
from battlelog_schemas.envelope import GameRecord
from battlelog_schemas.vocabulary import POSITIONS

# A few steps with many unknowns are searched at length, but a file full of them must not take hours.
_TRIALS_PER_STEP, _ROLLS_PER_STEP, _LONG_SEARCHES, _TRIALS_THEREAFTER = 1500, 12_000, 25, 100
_Finding = TypeVar("_Finding", Violation, Query)
_JUDGED_MARKERS = (ev.RoundStarted, ev.PhaseStarted, ev.GameEnded, ev.DetailChanged)

NO_DICE = Gap(Rule("Actions"), "they were logged without their dice")
UNFINISHED = Gap(Rule("Actions"), "the log stops in the middle of one")
UNLOGGED = Gap(Rule("Turn order"), "not every action was logged")
NO_PLAY = Gap(Rule("The whole game"), "only the result was logged")
TOO_OPEN = Gap(Rule("Actions"), "too much was left unknown to try every reading")
PLAYING_ON = Gap(Rule("Actions"), "they involve a removed model, whose playing on is reported once")
DERIVED_DIFFERENTLY = Gap(
    Rule("Filled-in outcomes"), "battlelog now works them out differently: not a player's doing"
)
UNREADABLE = Rule("Unreadable steps")
ENGINE_FAULT = Rule("A fault in battlelog, not a player's")


class Judgement(Struct, Generic[S]):
    """A step's report, the outcomes that the rules fill in, and the rules' state and doubts after it."""

    report: StepReport
    rules_state: S
    derived: list[ev.Outcome] = []
    explanation: Explanation[S] | None = None
    doubts: list[StatePath] = []
    playing_on: frozenset[str] = frozenset()


class Auditor(Generic[S]):
    """Holds all that is known of a game so far: its state, the rules' own, and what is in doubt."""

    def __init__(self, ruleset: Ruleset[S], opened: ev.GameOpened) -> None:
        self.ruleset = ruleset
        self.state = GameState.opening(opened)
        self.rules_state = ruleset.initial_state(self.state)
        self.doubts: frozenset[StatePath] = frozenset()
        self.assumed: dict[StatePath, tuple[str, ...]] = {}
        """Values that were filled in without some unknown abilities, and the names of those."""
        self.long_searches = 0
        self.played_after_result = False
        """Playing on after a result is reported once, however long it goes on."""
        self.playing_on: frozenset[str] = frozenset()
        """Removed models that have been reported for taking part in play. That too is reported once."""

    @classmethod
    def after(cls, ruleset: Ruleset[S], records: Sequence[GameRecord]) -> "Auditor[S]":
        """Makes an auditor that has followed a log to its end."""
        auditor = cls(ruleset, opening(records))
        for step in steps(records):
            auditor.follow(step)
        return auditor

    def copy(self) -> "Auditor[S]":
        twin = copy.copy(self)
        twin.state = self.state.fork()
        return twin

    def judge(self, step: Step, *, last: bool = False) -> Judgement[S]:
        """Judges a step without moving on. A live action that is the `last` in its log may be unfinished."""
        try:
            judgement = self._judge(step, last)
        except Exception as error:  # noqa: BLE001 - our own bug must neither end an audit nor accuse anyone
            judgement = self._unjudged(step, Gap(ENGINE_FAULT, f"{type(error).__name__}: {error}"))
        if len(judgement.report.roll_reports) < len(step.rolls):
            self._report_unused_rolls(step, judgement.report)
        return judgement

    def follow(self, step: Step, *, last: bool = False) -> Judgement[S]:
        """Judges a logged step, and moves past it."""
        judgement = self.judge(step, last=last)
        self.advance(step, judgement)
        return judgement

    def fill_in(self, step: Step) -> Judgement[S]:
        """Like `follow`, for a step that is not logged yet: it is first given its derived outcomes."""
        judgement = self.judge(step)
        step.derived = judgement.derived
        self.advance(step, judgement)
        return judgement

    def advance(self, step: Step, judgement: Judgement[S]) -> None:
        """Moves past a step, applying its logged outcomes whether or not they were legal."""
        was_logging = self.state.detail == "every roll"
        apply_step(self.state, step)
        self.rules_state = judgement.rules_state
        self.long_searches += bool(judgement.explanation and judgement.explanation.tried > _TRIALS_THEREAFTER)
        if self.state.result:
            self.played_after_result |= self._needs_game_in_play(step) or isinstance(step.marker, ev.Ruled)
        if playing_on := self.playing_on | judgement.playing_on:
            self.playing_on = frozenset(name for name in playing_on if self._is_removed(name))
        if judgement.report.followed_dice and step.derived != judgement.derived:
            differing = [
                o for o in step.derived + judgement.derived if (o in step.derived) != (o in judgement.derived)
            ]
            if in_doubt := [path for outcome in differing if (path := state_paths.path_of(outcome))]:
                judgement.report.gaps.append(DERIVED_DIFFERENTLY)
                judgement.doubts += in_doubt
        self._update_doubts(step, judgement)
        if self.assumed or judgement.report.unknown:
            self._update_assumed(step, judgement.report.unknown)
        if self.state.detail != "every roll" or not was_logging:
            # With every attack logged, what an earlier step left in doubt is not among the unlogged changes.
            kept = self.doubts if self.state.detail == "attacks" else frozenset()
            self.doubts = kept.union(self.ruleset.paths_in_doubt(self.state, None))

    def _needs_game_in_play(self, step: Step) -> bool:
        """Whether a step is an action that cannot come after the result."""
        if not isinstance(step.marker, ev.Declared):
            return False
        verb = self.ruleset.vocabulary.verbs.get(step.marker.verb)
        return verb is not None and not verb.after_the_game

    def _is_removed(self, model: str) -> bool:
        return self.state.models[model].status in self.ruleset.vocabulary.gone

    def _involves_playing_on(self, step: Step) -> bool:
        """Whether an action, or one of its rolls, names a removed model or unit that has been reported."""
        if not isinstance(step.marker, ev.Declared) or not self._needs_game_in_play(step):
            return False
        named = (step.marker.actor, step.marker.target, *(roll.about for roll in step.rolls))
        groups = (self.state.members.get(name, (name,)) for name in named if name)
        return any(self.playing_on.intersection(each) and all(map(self._is_removed, each)) for each in groups)

    def _update_doubts(self, step: Step, judgement: Judgement[S]) -> None:
        explanation = judgement.explanation
        if not self.doubts and not judgement.doubts and (explanation is None or explanation.certainly_legal):
            return
        doubts = set(self.doubts)
        if explanation:
            for path in paths_touched(explanation):
                values = {state_paths.read(trial.state, path) for trial in explanation.trials}
                certain = explanation.complete and values == {state_paths.read(self.state, path)}
                (doubts.discard if certain else doubts.add)(path)
        doubts.update(judgement.doubts)
        # A written value is no longer in doubt. A written amount added to a doubtful total still is.
        written = outcome_checks.written_by_path(step.written)
        self.doubts = frozenset(doubts - {p for p in written if p.aspect not in ("wounds", "counter")})

    def _update_assumed(self, step: Step, unknown: tuple[str, ...]) -> None:
        changed = {state_paths.path_of(outcome) for outcome in step.outcomes}
        filled_in = filter(None, map(state_paths.path_of, step.derived if unknown else ()))
        kept = {path: names for path, names in self.assumed.items() if path not in changed}
        self.assumed = kept | dict.fromkeys(filled_in, unknown)

    def _judge(self, step: Step, last: bool) -> Judgement[S]:
        marker = step.marker
        for problem in step_validation.problems(self.ruleset.vocabulary, self.state, step):
            return self._unjudged(step, Gap(UNREADABLE, problem))
        is_action = isinstance(marker, ev.Declared) and marker.verb != POSITIONS
        if not is_action and not isinstance(marker, _JUDGED_MARKERS):
            return self._taken_as_given(step)

        unfinished = isinstance(marker, ev.Declared) and marker.live and last and not step.outcomes
        written = not step.rolls and not {ev.Moved}.issuperset(map(type, step.written))
        diceless = not step.rolls and (written or self.state.detail != "every roll")
        given = StepInput(
            self.ruleset, self.state, self.rules_state, self.doubts, step, needs_dice=diceless or unfinished
        )
        explanation = explain(given, _most_trials(len(step.rolls), self.long_searches))
        if explanation is None or (diceless and written and _finds_fault(explanation)):
            return self._without_dice(given, UNFINISHED if unfinished else NO_DICE)
        return self._explained(given, explanation)

    def _taken_as_given(self, step: Step) -> Judgement[S]:
        """Leaves a step unjudged, but lets the rules note an effect or a referee's result."""
        judgement = replace(self._unjudged(step), rules_state=copy.copy(self.rules_state))
        if isinstance(step.marker, ev.EffectDeclared):
            self.ruleset.follow_effect(judgement.rules_state, step.marker, step.written)
        elif isinstance(step.marker, ev.Ruled) and step.marker.decision == "result":
            journal.RULED.mark(judgement)
        return judgement

    def _explained(self, given: StepInput[S], explanation: Explanation[S]) -> Judgement[S]:
        step, trial = given.step, explanation.trials[0]
        is_action = isinstance(step.marker, ev.Declared)
        report = StepReport(
            step,
            trial.state.round,
            trial.checked + (is_action or (isinstance(step.marker, ev.GameEnded) and not trial.gaps)),
            trial.gaps,
            trial.overdue_violations,
            trial.roll_reports,
        )
        report.tallies, report.withdrawn, report.followed_dice = trial.tallies, trial.withdrawn, True
        judgement = Judgement(report, trial.rules_state, derived_outcomes(given, explanation), explanation)
        if isinstance(step.marker, ev.RoundStarted) and self.state.detail != "every roll":
            report.gaps.append(UNLOGGED)

        fault = first_fault(trial)
        pardon = None
        if fault and not explanation.proven:
            pardon = TOO_OPEN
        elif fault and self._involves_playing_on(step):
            pardon = PLAYING_ON
        excuse = pardon or trial.excuse
        effects = step_validation.unexplained_effects(trial.state, step) if trial.state.effects else ()
        report.unknown, report.queries = effects + trial.unknown_names, trial.queries
        if fault and not fault.excused and not pardon:
            if fault.doubt and fault.doubt.aspect == "status" and self._is_removed(fault.doubt.subject):
                judgement.playing_on = frozenset((fault.doubt.subject,))
                fault = replace(fault, message=f"{fault.message} Any further playing on is not reported.")
            self._report_fault(report, trial, fault, effects)
        elif self.state.result and self._needs_game_in_play(step) and not self.played_after_result:
            report.violations.append(Violation(step.seq, trial.default_rule, "The game had already ended."))
        if excuse:
            report.gaps += [excuse] * max(report.checked, 1)
            report.checked = 0
        if excuse or trial.abandoned or report.queries:
            judgement.doubts += self._doubts_after(step)
        if fault:
            judgement.doubts += [found.doubt for found in trial.faults if found.doubt]
        if not explanation.certainly_legal or trial.abandoned:
            judgement.derived = self._with_implied(step, judgement.derived)
        return judgement

    def _report_fault(
        self, report: StepReport, trial: Trial[S], fault: Fault, effects: tuple[str, ...]
    ) -> None:
        """Reports a fault as a query if something unknown could excuse it, and otherwise as a violation."""
        message, unless = fault.message, effects + fault.unless
        if self.long_searches < _LONG_SEARCHES:
            message += causes.forgotten_rule(trial, fault)
        if unless := tuple(dict.fromkeys(unless or causes.earlier_unknowns(trial.given, self.assumed))):
            message += f" {wrong_unless(unless)}"
            report.queries.append(Query(trial.seq, fault.rule, message, " or ".join(unless)))
        else:
            message += " It is wrong whatever the log leaves unknown." * (IN_DOUBT in trial.gaps)
            report.violations.append(Violation(trial.seq, fault.rule, message))

    def _without_dice(self, given: StepInput[S], gap: Gap) -> Judgement[S]:
        step, trial = given.step, Trial(replace(given, doubts=frozenset(), needs_dice=False))
        journal.PLAYED.mark(trial)
        if isinstance(step.marker, ev.Declared) and not common_actions.handles(self.ruleset, step.marker):
            self.ruleset.track_without_dice(trial, step.marker)
        derived = (
            []
            if gap is UNFINISHED
            else self._with_implied(step, derived_outcomes(given, Explanation([trial])))
        )
        report = StepReport(step, trial.state.round, gaps=[gap])
        return Judgement(report, trial.rules_state, derived, doubts=self._doubts_after(step))

    def _unjudged(self, step: Step, gap: Gap | None = None) -> Judgement[S]:
        report = StepReport(step, self.state.round, gaps=[gap] if gap else [])
        if gap:
            return Judgement(
                report, self.rules_state, doubts=list(self.ruleset.paths_in_doubt(self.state, None))
            )
        return Judgement(report, self.rules_state, self._with_implied(step, []) if step.written else [])

    def _doubts_after(self, step: Step) -> list[StatePath]:
        action = step.marker
        return (
            list(self.ruleset.paths_in_doubt(self.state, action)) if isinstance(action, ev.Declared) else []
        )

    def _with_implied(self, step: Step, derived: list[ev.Outcome]) -> list[ev.Outcome]:
        """Adds the outcomes that keep the state consistent, without overruling anything written."""
        state = self.state.fork()
        for outcome in (*step.written, *derived):
            evolve(state, outcome)
        written = outcome_checks.written_by_path(step.written)
        return derived + [
            o for o in self.ruleset.implied_outcomes(state) if state_paths.path_of(o) not in written
        ]

    def _report_unused_rolls(self, step: Step, report: StepReport) -> None:
        """Adds the rolls that the rules did not use to the report, since they were still rolled."""
        used = {used_roll.seq for used_roll in report.roll_reports}
        action = step.marker if isinstance(step.marker, ev.Declared) else ev.Declared("")
        for seq, roll in zip(step.roll_seqs, step.rolls, strict=True):
            if seq not in used:
                known = roll.purpose in self.ruleset.vocabulary.purposes
                die = self.ruleset.die(self.state, roll.purpose) if known else None
                report.roll_reports.append(RollReport(seq, roll, die, action.actor or roll.about, roll.about))


@cache
def _most_trials(rolls: int, long_searches: int) -> int:
    if long_searches >= _LONG_SEARCHES:
        return _TRIALS_THEREAFTER
    return max(min(_TRIALS_PER_STEP, _ROLLS_PER_STEP // max(rolls, 1)), _TRIALS_THEREAFTER)


def _finds_fault(explanation: Explanation[S]) -> bool:
    return bool(explanation.trials[0].faults or explanation.trials[0].overdue_violations)


def audit(ruleset: Ruleset[S], records: Sequence[GameRecord], lines: dict[int, int] | None = None) -> Report:
    """Judges a whole log. `lines` maps each marker's event number to its line in a battle file."""
    auditor = Auditor(ruleset, opening(records))
    played = steps(records)
    last = last_play(played)
    reports = [auditor.follow(step, last=step is last).report for step in played]
    return game_report(reports, auditor.state, lines)


def game_report(reports: list[StepReport], state: GameState, lines: dict[int, int] | None = None) -> Report:
    """Combines steps' reports into a game's. It changes none of them, so a recorder can call it again."""
    reports = list(reports)
    for index, report in enumerate(reports):
        for message in report.withdrawn:
            _withdraw(reports, index, message)
    if state.result and not any(is_play(r.step) and (r.checked or r.gaps) for r in reports):
        reports = [replace(r, checked=0, gaps=[]) for r in reports]
        reports[-1].gaps = [NO_PLAY]
    violations = _with_lines((found for r in reports for found in r.violations), lines or {})
    queries = _with_lines((found for r in reports for found in r.queries), lines or {})
    return Report(reports, state, violations, queries)


def _withdraw(reports: list[StepReport], before: int, message: str) -> None:
    earlier = reversed(range(before))
    for index in takewhile(lambda i: not isinstance(reports[i].step.marker, ev.RoundStarted), earlier):
        standing = [found for found in reports[index].violations if found.message != message]
        reports[index] = replace(reports[index], violations=standing)


def _with_lines(findings: Iterable[_Finding], lines: dict[int, int]) -> list[_Finding]:
    """Gives each finding its line. A line of two actions that are wrong in the same way is reported once."""
    located = (replace(found, line=lines.get(found.seq)) for found in findings)
    in_order = sorted(located, key=lambda found: found.seq)
    first = {(found.line, found.message): found.seq for found in reversed(in_order)}
    return [found for found in in_order if not found.line or found.seq == first[found.line, found.message]]
