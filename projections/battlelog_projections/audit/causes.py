"""Finds the cause of a fault, by judging its step again with one thing changed at a time."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from battlelog_projections.audit.search import explain
from battlelog_projections.audit.trial import Fault, StepInput, Trial
from battlelog_projections.kernel.abilities import AbilityTrace, Part
from battlelog_projections.replay.state_paths import StatePath
from battlelog_schemas.events import Declared

_TRIALS_EACH, _TRIALS_WITH_DOUBTS, _MOST_ABILITIES, _MOST_ROLLS = 20, 200, 12, 40


def forgotten_rule(trial: Trial[Any], fault: Fault) -> str:
    """A sentence naming each ability that the step would be right without. Empty if there is none."""
    if len(trial.given.step.rolls) > _MOST_ROLLS:
        return ""
    with AbilityTrace() as trace:
        Trial(trial.given, tuple(trial.picked)).play()
    forgotten = [
        str(ability.rule)
        for ability, parts in list(trace.used.items())[:_MOST_ABILITIES]
        if ability.rule != fault.rule and _is_right_without(trial, parts)
    ]
    return f" It would be right but for {' or '.join(dict.fromkeys(forgotten))}." if forgotten else ""


def _is_right_without(trial: Trial[Any], parts: list[Part]) -> bool:
    """Tries leaving out the whole ability, then each part: a table may roll for Gas, and still pin."""
    for left_out in [parts, *([part] for part in parts if len(parts) > 1)]:
        with AbilityTrace(left_out):
            if _is_right(trial):
                return True
    return False


def earlier_unknowns(given: StepInput[Any], assumed: Mapping[StatePath, tuple[str, ...]]) -> tuple[str, ...]:
    """The unknown abilities that could make a step right, by changing values that were filled in earlier."""
    if not assumed:
        return ()
    explanation = explain(replace(given, doubts=given.doubts.union(assumed)), _TRIALS_WITH_DOUBTS)
    if explanation is None:
        return ()
    best = explanation.trials[0]
    return () if best.cost else tuple(name for path in best.histories for name in assumed.get(path, ()))


def _is_right(faulty: Trial[Any]) -> bool:
    """Whether the step is legal, other than by taking a weapon that the log omits to be a different one."""
    try:
        explanation = explain(faulty.given, _TRIALS_EACH)
    except Exception:  # noqa: BLE001 - one hook may rely on another, and then it cannot be left out alone
        return False
    best = explanation.trials[0] if explanation else None
    if best is None or best.cost or best.abandoned or best.excuse:
        return False
    marker = faulty.marker
    names_weapons = isinstance(marker, Declared) and marker.weapons
    first_rolls = zip(faulty.roll_reports[:1], best.roll_reports[:1], strict=False)
    return bool(names_weapons) or all(was.weapon == now.weapon for was, now in first_rolls)
