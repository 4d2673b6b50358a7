"""The end of a trial: dice that were left over, and written outcomes that the rules did not give."""

from typing import Any

from battlelog_projections.audit.trial import MISTAKE, STRAY_ROLL, Fault, Trial
from battlelog_projections.kernel import geometry
from battlelog_projections.kernel.citation import Rule
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.describe import describe_event
from battlelog_projections.replay.state_paths import StatePath
from battlelog_schemas import events as ev


def written_by_slot(written: list[ev.Outcome]) -> dict[StatePath, list[ev.Outcome]]:
    by_slot: dict[StatePath, list[ev.Outcome]] = {}
    for outcome in written:
        if path := state_paths.path_of(outcome):
            by_slot.setdefault(path, []).append(outcome)
    return by_slot


def close(trial: Trial[Any]) -> None:
    step = trial.case.step
    end = trial.order + 1
    for index in trial.unused:
        roll = step.rolls[index]
        rule = trial.expected[roll.purpose][0] if roll.purpose in trial.expected else trial.governing
        message = f"This roll was not due: {describe_event(roll)}.{trial.why_due(roll.purpose, 4)}"
        trial.charge(Fault(end, rule, message, unexplained=True), STRAY_ROLL)
    if not step.written:
        return
    if ev.Missed() in step.written and not trial.missed:
        message = f"Played as a miss, but the attack hit.{trial.so_far()}"
        trial.charge(Fault(end, trial.governing, message, unexplained=True), MISTAKE)
    for move in trial.unused_moves:
        start = trial.state.models[move.model].position
        if start and move.to and geometry.distance(start, move.to) > geometry.TOLERANCE:
            trial.charge(Fault(end, trial.governing, f"{move.model} moved, and no move was due."), MISTAKE)
    for path, outcomes in written_by_slot(step.written).items():
        if path.aspect != "position" and not _agrees(trial, path, outcomes):
            trial.charge(_mismatch(trial, path, outcomes, end), MISTAKE)


def _agrees(trial: Trial[Any], path: StatePath, written: list[ev.Outcome]) -> bool:
    trail = trial.trails.get(path)
    if trail is None and trial.doubted(path):
        return True
    values = trail.values if trail else [state_paths.read(trial.state, path)]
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
        return _names_it_loosely(trial, last)
    return state_paths.change(path, first, final) == _in_order(last)


def _same_total(written: list[ev.Outcome], first: int, final: int) -> bool:
    lost = sum(outcome.count for outcome in written if isinstance(outcome, ev.WoundsLost))
    steps = [outcome.by for outcome in written if isinstance(outcome, ev.CounterChanged)]
    if not steps:
        return max(first - lost, 0) == final
    # "Lyra flesh wound" is one of them; it does not say that there was no other.
    return first + sum(steps) == final or (set(steps) == {1} and first + len(steps) < final)


def _names_it_loosely(trial: Trial[Any], written: ev.WeaponChanged) -> bool:
    """People write "stub gun" for the second of a pair, and a combi-weapon's name for one half of it."""
    return any(
        path.aspect == "weapon"
        and (path.subject, path.key[2], trail.values[-1]) == (written.model, written.condition, written.on)
        and path.key[0].startswith(written.weapon)
        for path, trail in trial.trails.items()
    )


def _in_order(outcome: ev.Outcome) -> ev.Outcome:
    if isinstance(outcome, ev.ContactChanged) and outcome.other < outcome.model:
        return ev.ContactChanged(outcome.other, outcome.model, outcome.on)
    return outcome


def _mismatch(trial: Trial[Any], path: StatePath, written: list[ev.Outcome], end: int) -> Fault:
    trail = trial.trails.get(path)
    played = ", ".join(map(describe_event, written))
    rule: Rule = trial.governing
    if trail and len(trail.values) > 1:
        due = f'"{describe_event(state_paths.change(path, trail.values[0], trail.values[-1]))}"'
        rule, end = trail.rule, trail.order
    else:
        due = "no such outcome"
    return Fault(
        end, rule, f'Played as "{played}", but the rules give {due}.{trial.so_far()}', unexplained=True
    )
