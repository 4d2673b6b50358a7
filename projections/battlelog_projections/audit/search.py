"""Searches the trials of a logged step, cheapest first, for the readings with the fewest mistakes."""

import heapq
from collections.abc import Iterable, Iterator
from typing import Any, Generic

from msgspec import Struct

from battlelog_projections.audit import effort, outcome_checks
from battlelog_projections.audit.trial import Fault, Fork, OutOfDice, StepInput, Trial
from battlelog_projections.kernel.ruleset import S
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.state_paths import StatePath, Value
from battlelog_schemas import events as ev, limits

# A step with more dice than this gets fewer trials.
_DICE_PER_TRIAL = 100

# A least cost, a script of picks, and the scripts after it that branch from the same trial.
_Queued = tuple[int, tuple[int, ...], Iterator[tuple[int, tuple[int, ...]]]]


class Explanation(Struct, Generic[S]):
    """The cheapest trials of a step, the likeliest first.

    `complete` is False if the search was cut short. `proven` is False if it may have missed a legal reading.
    """

    trials: list[Trial[S]]
    tried: int = 1
    complete: bool = True
    proven: bool = True
    certainly_legal: bool = False
    """Whether the step is legal and nothing in it was unknown."""


def explain(given: StepInput[S], most_trials: int) -> Explanation[S] | None:
    """Finds a step's cheapest trials. Returns None if the step needs dice that its log lacks."""
    queue: list[_Queued] = [(0, (), iter(()))]
    best: list[Trial[S]] = []
    dice_tried = 0
    for tried in range(1, most_trials + 1):
        _, script, siblings = heapq.heappop(queue)
        trial = Trial(given, script)
        try:
            trial.abandoned = not trial.play()
        except OutOfDice:
            return None
        finally:
            effort.spend(dice := max(trial.order, len(given.step.rolls), 1))
        if not trial.abandoned:
            outcome_checks.check(trial)
        if not trial.cost and not trial.uncertain:
            return Explanation([trial], tried, certainly_legal=True)
        if not best or trial.cost < best[0].cost:
            best = [trial]
        elif trial.cost == best[0].cost:
            best.append(trial)
        forks = [fork for fork in trial.forks if fork.least_cost <= best[0].cost]
        for scripts in (siblings, _scripts(trial.picked, forks)):
            if following := next(scripts, None):
                heapq.heappush(queue, (*following, scripts))
        if not queue or queue[0][0] > best[0].cost:
            return Explanation(_likeliest_first(best), tried)
        dice_tried += dice
        if dice_tried > min(most_trials * _DICE_PER_TRIAL, limits.DICE_TRIED_IN_A_STEP):
            break
    return Explanation(_likeliest_first(best), most_trials, complete=False, proven=queue[0][0] > 0)


def _scripts(picked: list[int], forks: list[Fork]) -> Iterator[tuple[int, tuple[int, ...]]]:
    """The scripts that branch from a trial, in the queue's order. Most are never reached, so never made."""
    for fork in sorted(forks, key=lambda fork: (fork.least_cost, -fork.depth)):
        for pick in range(1, fork.options):
            yield fork.least_cost, (*picked[: fork.depth], pick)


def _likeliest_first(trials: list[Trial[S]]) -> list[Trial[S]]:
    """Sorts trials by likelihood, keeping one for each reading of the unknowns."""
    distinct: dict[tuple[tuple[int, ...], ...], Trial[S]] = {}
    for trial in sorted(trials, key=_unlikeliness):
        distinct.setdefault((trial.picks("guess"), trial.picks("presumption")), trial)
    return list(distinct.values())


def _unlikeliness(trial: Trial[Any]) -> tuple[bool, int, tuple[int, ...], int, list[int]]:
    """A sort key. A near miss played as a success is likeliest, and a success played as a failure least."""
    margins = [fault.misread for fault in trial.faults if fault.misread]
    kind = 1 if not margins else 2 if -1 in margins else 0
    unexplained = any(fault.unexplained for fault in trial.faults)
    return unexplained, kind, trial.picks("presumption"), sum(margins), trial.picked


def first_fault(trial: Trial[Any]) -> Fault | None:
    return min(trial.faults, key=lambda fault: fault.order) if trial.faults else None


def derived_outcomes(given: StepInput[S], explanation: Explanation[S]) -> list[ev.Outcome]:
    """The outcomes that were not written and that every likely reading of the step implies."""
    trials = explanation.trials
    if len(trials) > 1:
        presumed = trials[0].picks("presumption")
        trials = [trial for trial in trials if trial.picks("presumption") == presumed]
    if not trials[0].histories and not trials[0].missed:
        return []
    written = outcome_checks.written_by_path(given.step.written)
    derived: list[ev.Outcome] = []
    if not given.step.written and all(trial.missed for trial in trials):
        derived.append(ev.Missed())
    for path in trials[0].histories:
        before = state_paths.read(given.state, path)
        after = _last_shared_value(given, trials, path)
        if path in written:
            # A written value stands, but "flesh wound" counts only one, and the rules may give more.
            tallied = [outcome.by for outcome in written[path] if isinstance(outcome, ev.CounterChanged)]
            if set(tallied) != {1} or not isinstance(before, int) or not isinstance(after, int):
                continue
            before += len(tallied)
            after = max(before, after)
        if after != before:
            derived.append(state_paths.change(path, before, after))
    return derived


def _last_shared_value(given: StepInput[S], trials: list[Trial[S]], path: StatePath) -> Value:
    if len(trials) == 1:
        return trials[0].histories[path].values[-1]
    before = state_paths.read(given.state, path)
    histories = [trial.histories[path].values if path in trial.histories else [before] for trial in trials]
    shared = (value for value in reversed(histories[0]) if all(value in history for history in histories[1:]))
    return next(shared, before)


def paths_touched(explanation: Explanation[S]) -> Iterable[StatePath]:
    return dict.fromkeys(path for trial in explanation.trials for path in trial.histories)
