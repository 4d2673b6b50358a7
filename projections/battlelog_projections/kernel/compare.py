"""The end of a trial: dice that were left over, and written outcomes that the rules did not give."""

from typing import Any

from battlelog_projections.kernel import geometry
from battlelog_projections.kernel.needs import Rule
from battlelog_projections.kernel.trial import MISTAKE, STRAY_ROLL, Fault, Trial
from battlelog_projections.replay import slots
from battlelog_projections.replay.account import tell
from battlelog_projections.replay.slots import Slot
from battlelog_schemas import events as ev


def written_by_slot(written: list[ev.Outcome]) -> dict[Slot, list[ev.Outcome]]:
    by_slot: dict[Slot, list[ev.Outcome]] = {}
    for outcome in written:
        if slot := slots.slot_of(outcome):
            by_slot.setdefault(slot, []).append(outcome)
    return by_slot


def close(trial: Trial[Any]) -> None:
    step = trial.case.step
    end = trial.order + 1
    for index in trial.unused:
        roll = step.rolls[index]
        rule = trial.expected[roll.purpose][0] if roll.purpose in trial.expected else trial.governing
        message = f"This roll was not due: {tell(roll)}.{trial.why_due(roll.purpose, 4)}"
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
    for slot, outcomes in written_by_slot(step.written).items():
        if slot.aspect != "position" and not _agrees(trial, slot, outcomes):
            trial.charge(_mismatch(trial, slot, outcomes, end), MISTAKE)


def _agrees(trial: Trial[Any], slot: Slot, written: list[ev.Outcome]) -> bool:
    trail = trial.trails.get(slot)
    if trail is None and trial.doubted(slot):
        return True
    values = trail.values if trail else [slots.read(trial.state, slot)]
    first, final, last = values[0], values[-1], written[-1]
    if isinstance(first, int) and isinstance(final, int) and slot.aspect in ("wounds", "counter"):
        return _same_total(written, first, final)
    if isinstance(last, ev.StatusChanged):
        # An attacker may be written as engaged although the fight ended with the same blow.
        own = isinstance(trial.marker, ev.Declared) and trial.marker.actor == slot.subject
        statuses = [outcome.status for outcome in written if isinstance(outcome, ev.StatusChanged)]
        fleeting = own and last.status in values[1:] and final == "active"
        return set(statuses) <= set(values) and (last.status == final or fleeting)
    if isinstance(last, ev.WeaponChanged) and last.on != final:
        return _names_it_loosely(trial, last)
    return slots.change(slot, first, final) == _in_order(last)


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
        slot.aspect == "weapon"
        and (slot.subject, slot.key[2], trail.values[-1]) == (written.model, written.condition, written.on)
        and slot.key[0].startswith(written.weapon)
        for slot, trail in trial.trails.items()
    )


def _in_order(outcome: ev.Outcome) -> ev.Outcome:
    if isinstance(outcome, ev.ContactChanged) and outcome.other < outcome.model:
        return ev.ContactChanged(outcome.other, outcome.model, outcome.on)
    return outcome


def _mismatch(trial: Trial[Any], slot: Slot, written: list[ev.Outcome], end: int) -> Fault:
    trail = trial.trails.get(slot)
    played = ", ".join(map(tell, written))
    rule: Rule = trial.governing
    if trail and len(trail.values) > 1:
        due = f'"{tell(slots.change(slot, trail.values[0], trail.values[-1]))}"'
        rule, end = trail.rule, trail.order
    else:
        due = "no such outcome"
    return Fault(
        end, rule, f'Played as "{played}", but the rules give {due}.{trial.so_far()}', unexplained=True
    )
