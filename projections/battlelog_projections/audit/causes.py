"""Finds the cause of a fault, by judging its step again with one thing changed at a time."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from battlelog_projections.audit.search import explain
from battlelog_projections.audit.trial import Fault, StepInput, Trial
from battlelog_projections.kernel.abilities import AbilityTrace, Part
from battlelog_projections.replay.state_paths import StatePath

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
        if ability.rule != fault.rule and _is_right_without(trial.given, parts)
    ]
    return f" It would be right but for {' or '.join(dict.fromkeys(forgotten))}." if forgotten else ""


def _is_right_without(given: StepInput[Any], parts: list[Part]) -> bool:
    """Tries leaving out the whole ability, then each part: a table may roll for Gas, and still pin."""
    for left_out in [parts, *([part] for part in parts if len(parts) > 1)]:
        with AbilityTrace(left_out):
            if _is_right(given):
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


def _is_right(given: StepInput[Any]) -> bool:
    try:
        explanation = explain(given, _TRIALS_EACH)
    except Exception:  # noqa: BLE001 - one hook may rely on another, and then it cannot be left out alone
        return False
    best = explanation.trials[0] if explanation else None
    return best is not None and not (best.cost or best.abandoned or best.excuse)
