"""Finds the cheapest explanations of a logged step: none of its mistakes, else as few as will do."""

import heapq
from collections.abc import Iterable
from typing import Any, Generic

from msgspec import Struct

from battlelog_projections.audit import outcome_checks
from battlelog_projections.audit.trial import Case, Fault, OutOfDice, Trial
from battlelog_projections.kernel.ruleset import S
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.state_paths import StatePath, Value
from battlelog_schemas import events as ev

# A step with more dice than this gets fewer trials.
_DICE_A_TRIAL = 100


class Explanation(Struct, Generic[S]):
    """The trials that fit equally well, the likeliest first.

    If the search was cut short it is not `complete`, and unless `proven` a legal reading may have been
    missed.
    """

    trials: list[Trial[S]]
    tried: int = 1
    complete: bool = True
    proven: bool = True

    @property
    def plain(self) -> bool:
        """Legal, with nothing left unknown."""
        return not self.trials[0].cost and not self.trials[0].open


def explain(case: Case[S], most_trials: int) -> Explanation[S] | None:
    """None if the step cannot be followed without dice that it does not have."""
    waiting: list[tuple[int, tuple[int, ...]]] = [(0, ())]
    best: list[Trial[S]] = []
    dice = most_trials * _DICE_A_TRIAL
    for tried in range(1, most_trials + 1):
        trial = Trial(case, heapq.heappop(waiting)[1])
        try:
            trial.abandoned = not trial.play()
        except OutOfDice:
            return None
        if not trial.abandoned:
            outcome_checks.close(trial)
        if not trial.cost and not trial.open:
            return Explanation([trial], tried)
        if not best or trial.cost < best[0].cost:
            best = [trial]
        elif trial.cost == best[0].cost:
            best.append(trial)
        for least, depth, options in trial.forks:
            for pick in range(1, options) if least <= best[0].cost else ():
                heapq.heappush(waiting, (least, (*trial.path[:depth], pick)))
        if not waiting or waiting[0][0] > best[0].cost:
            return Explanation(_likeliest_first(best), tried)
        dice -= max(trial.order, len(case.step.rolls))
        if dice < 0:
            break
    return Explanation(_likeliest_first(best), most_trials, complete=False, proven=waiting[0][0] > 0)


def _likeliest_first(trials: list[Trial[S]]) -> list[Trial[S]]:
    """One trial for each reading of the unknowns."""
    distinct: dict[tuple[tuple[int, ...], ...], Trial[S]] = {}
    for trial in sorted(trials, key=_unlikeliness):
        distinct.setdefault((trial.picks("guess"), trial.picks("presumption")), trial)
    return list(distinct.values())


def _unlikeliness(trial: Trial[Any]) -> tuple[bool, int, tuple[int, ...], int, list[int]]:
    """People take a near miss for a success more readily than they forget a roll, and rarely throw a success
    away."""
    margins = [fault.misread for fault in trial.faults if fault.misread]
    kind = 1 if not margins else 2 if -1 in margins else 0
    unexplained = any(fault.unexplained for fault in trial.faults)
    return unexplained, kind, trial.picks("presumption"), sum(margins), trial.path


def first_fault(trial: Trial[Any]) -> Fault | None:
    return min(trial.faults, key=lambda fault: fault.order) if trial.faults else None


def derive(case: Case[S], explanation: Explanation[S]) -> list[ev.Outcome]:
    """The outcomes that were not written and that every likely reading of the step implies."""
    trials = explanation.trials
    if len(trials) > 1:
        presumed = trials[0].picks("presumption")
        trials = [trial for trial in trials if trial.picks("presumption") == presumed]
    if not trials[0].trails and not trials[0].missed:
        return []
    written = outcome_checks.written_by_slot(case.step.written)
    derived: list[ev.Outcome] = []
    if all(trial.missed for trial in trials) and not case.step.written:
        derived.append(ev.Missed())
    for path in trials[0].trails:
        before = state_paths.read(case.state, path)
        after = _latest_in_common(case, trials, path)
        if path in written:
            tallied = [outcome.by for outcome in written[path] if isinstance(outcome, ev.CounterChanged)]
            if set(tallied) != {1} or not isinstance(before, int) or not isinstance(after, int):
                continue
            before += len(tallied)
            after = max(before, after)
        if after != before:
            derived.append(state_paths.change(path, before, after))
    return derived


def _latest_in_common(case: Case[S], trials: list[Trial[S]], path: StatePath) -> Value:
    if len(trials) == 1:
        return trials[0].trails[path].values[-1]
    before = state_paths.read(case.state, path)
    trails = [trial.trails[path].values if path in trial.trails else [before] for trial in trials]
    shared = (value for value in reversed(trails[0]) if all(value in trail for trail in trails[1:]))
    return next(shared, before)


def touched(explanation: Explanation[S]) -> Iterable[StatePath]:
    return dict.fromkeys(path for trial in explanation.trials for path in trial.trails)
