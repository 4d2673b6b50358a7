"""What a tactics card or a scenario rule, logged as an effect, does to the turn order."""

from collections.abc import Sequence

from msgspec.structs import replace

from battlelog_schemas import events as ev
from . import turns, vocabulary
from .state import NecromundaState


def follow(rules_state: NecromundaState, effect: ev.EffectDeclared, written: Sequence[ev.Outcome]) -> None:
    """Applies the readiness that a card's line states. Where it states none, that is put in doubt."""
    stated = False
    for outcome in written:
        if isinstance(outcome, ev.ConditionChanged) and outcome.condition == vocabulary.READY:
            stated = True
            _set_ready(rules_state, outcome.subject, on=outcome.on)
        elif isinstance(outcome, ev.StatusChanged) and outcome.status == vocabulary.FLED:
            rules_state.exited |= {outcome.model}

    names, current = turns.subjects_of(rules_state, effect), rules_state.activation
    extra = effect.modifiers.get("actions", 0)
    if extra and current and current.fighter in names:
        rules_state.activation = replace(current, left=max(current.left + extra, 0))
        names.remove(current.fighter)
    granted = [name for name in names if effect.lasts == "action" or name not in rules_state.ready]
    if extra > 0 and granted:
        turns.doubt_readiness(rules_state, granted)
    elif not effect.modifiers and not stated:
        turns.doubt_readiness(rules_state, names)


def _set_ready(rules_state: NecromundaState, name: str, *, on: bool) -> None:
    if on:
        rules_state.ready |= {name}
        rules_state.made_unready -= {name}
        # The card may also let the fighter go at once.
        turns.doubt_readiness(rules_state, [])
    else:
        rules_state.ready -= {name}
        rules_state.made_unready |= {name}
