"""Checks a finished trial for surplus rolls, and for written outcomes that the rules did not give."""

from typing import Any

from battlelog_projections.audit.trial import MISTAKE, STRAY_ROLL, Fault, Trial
from battlelog_projections.kernel import Rule, geometry
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.describe import describe_event
from battlelog_projections.replay.state_paths import StatePath
from battlelog_schemas import events as ev


def written_by_path(written: list[ev.Outcome]) -> dict[StatePath, list[ev.Outcome]]:
    by_path: dict[StatePath, list[ev.Outcome]] = {}
    for outcome in written:
        if path := state_paths.path_of(outcome):
            by_path.setdefault(path, []).append(outcome)
    return by_path


def check(trial: Trial[Any]) -> None:
    step = trial.given.step
    end = trial.order + 1
    for index in trial.unused_rolls:
        roll = step.rolls[index]
        rule = trial.expected[roll.purpose][0] if roll.purpose in trial.expected else trial.default_rule
        message = f"This roll was not due: {describe_event(roll)}.{trial.why_due(roll.purpose, 4)}"
        trial.add_fault(Fault(end, rule, message, unexplained=True), STRAY_ROLL)
    if not step.written:
        return
    if not (trial.missed or trial.evaded) and ev.Missed() in step.written:
        message = f"Played as a miss, but the attack hit.{trial.recent_rolls()}"
        trial.add_fault(Fault(end, trial.default_rule, message, unexplained=True), MISTAKE)
    for move in trial.unused_moves:
        start = trial.state.models[move.model].position
        if start and move.to and geometry.distance(start, move.to) > geometry.TOLERANCE:
            trial.add_fault(
                Fault(end, trial.default_rule, f"{move.model} moved, and no move was due."), MISTAKE
            )
    for path, outcomes in written_by_path(step.written).items():
        if path.aspect != "position" and not _agrees(trial, path, outcomes):
            trial.add_fault(_mismatch(trial, path, outcomes, end), MISTAKE)


def _agrees(trial: Trial[Any], path: StatePath, written: list[ev.Outcome]) -> bool:
    history = trial.histories.get(path)
    if history is None and trial.in_doubt(path):
        return True
    values = history.values if history else [state_paths.read(trial.state, path)]
    first, final, last = values[0], values[-1], written[-1]
    if isinstance(first, int) and isinstance(final, int) and path.aspect in ("wounds", "counter"):
        return _same_total(written, first, final)
    if isinstance(last, ev.StatusChanged):
        # An attacker may be written as engaged although the fight ended with the same blow.
        own = isinstance(trial.marker, ev.Declared) and trial.marker.actor == path.subject
        statuses = [outcome.status for outcome in written if isinstance(outcome, ev.StatusChanged)]
        fleeting = own and last.status in values[1:] and final == "active"
        return set(statuses) <= set(values) and (last.status == final or fleeting)
    if isinstance(last, ev.WeaponChanged) and last.on != final:
        return _matches_loosely(trial, last)
    return state_paths.change(path, first, final) == _normalised(last)


def _same_total(written: list[ev.Outcome], first: int, final: int) -> bool:
    lost = sum(outcome.count for outcome in written if isinstance(outcome, ev.WoundsLost))
    steps = [outcome.by for outcome in written if isinstance(outcome, ev.CounterChanged)]
    if not steps:
        return max(first - lost, 0) == final
    # "Lyra flesh wound" reports one flesh wound, and does not deny that there were more.
    return first + sum(steps) == final or (set(steps) == {1} and first + len(steps) < final)


def _matches_loosely(trial: Trial[Any], written: ev.WeaponChanged) -> bool:
    """Accepts "stub gun" for the second of a pair, and a combi-weapon's name for one half of it."""
    return any(
        path.aspect == "weapon"
        and (path.subject, path.key[2], history.values[-1]) == (written.model, written.condition, written.on)
        and path.key[0].startswith(written.weapon)
        for path, history in trial.histories.items()
    )


def _normalised(outcome: ev.Outcome) -> ev.Outcome:
    if isinstance(outcome, ev.ContactChanged) and outcome.other < outcome.model:
        return ev.ContactChanged(outcome.other, outcome.model, outcome.on)
    return outcome


def _mismatch(trial: Trial[Any], path: StatePath, written: list[ev.Outcome], end: int) -> Fault:
    history = trial.histories.get(path)
    played = ", ".join(map(describe_event, written))
    rule: Rule = trial.default_rule
    if history and len(history.values) > 1:
        due = f'"{describe_event(state_paths.change(path, history.values[0], history.values[-1]))}"'
        rule, end = history.rule, history.order
    else:
        due = "no such outcome"
    return Fault(
        end, rule, f'Played as "{played}", but the rules give {due}.{trial.recent_rolls()}', unexplained=True
    )
