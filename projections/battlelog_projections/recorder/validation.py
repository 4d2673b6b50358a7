"""Refuses a step that the notation could not express. Illegal play is accepted, and audited later."""

from collections.abc import Container, Iterator, Mapping

from battlelog_projections.audit import step_validation
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.steps import Step
from battlelog_schemas import events as ev, limits
from battlelog_schemas.envelope import encode
from battlelog_schemas.errors import BadInput
from battlelog_schemas.vocabulary import Vocabulary

_STEP_BYTES = limits.LINE_CHARACTERS // 3


def validate_step(vocabulary: Vocabulary, state: GameState, step: Step) -> None:
    if len(encode((step.marker, step.written))) > _STEP_BYTES:
        raise BadInput("this step is too long to fit on a line of the notation.")
    if step.written and not isinstance(step.marker, ev.Declared | ev.EffectDeclared):
        raise BadInput("only an action or an effect can be given outcomes.")
    for problem in (
        *step_validation.problems(vocabulary, state, step),
        *_marker_problems(vocabulary, state, step.marker),
        *(found for outcome in step.written for found in _outcome_problems(vocabulary, state, outcome)),
    ):
        raise BadInput(f"{problem}.")


def _unknown(what: str, known: Container[str], *names: str) -> Iterator[str]:
    return (f'this game has no {what} "{name}"' for name in names if name not in known)


def _marker_problems(vocabulary: Vocabulary, state: GameState, marker: ev.Marker) -> Iterator[str]:
    match marker:
        case ev.Declared():
            yield from _action_problems(vocabulary, state, marker)
        case ev.RoundStarted(number) if not 0 < number < 10_000:
            yield f"there is no round {number}"
        case ev.GameEnded(winners, scores):
            yield from _unknown("side", state.sides, *winners, *scores)
            if len(set(winners)) < len(winners):
                yield "a winner is named twice"
        case ev.EffectDeclared(name, subjects, modifiers):
            if not name.strip():
                yield "an effect needs a name"
            yield from _unknown("model or side", {*state.side_of, *state.sides}, *subjects)
            keys = {*vocabulary.purposes, *vocabulary.characteristics, *vocabulary.other_modifiers}
            yield from _unknown("roll or characteristic", keys, *modifiers)


def _action_problems(vocabulary: Vocabulary, state: GameState, action: ev.Declared) -> Iterator[str]:
    verb = vocabulary.verbs.get(action.verb)
    if action.target is not None and (verb is None or verb.target == "none"):
        yield f'"{action.verb}" takes no target'
    if action.weapons and (verb is None or verb.weapon == "none"):
        yield f'"{action.verb}" takes no weapon'
    if action.distance is not None and (verb is None or verb.distance == "none" or action.distance < 0):
        yield f'"{action.verb}" cannot have a distance of {action.distance:g}'
    for fact in action.facts:
        form = vocabulary.facts.get(fact.name)
        if form != "models" and len(fact.names) != (form == "word"):
            yield f'there is no fact "{fact.name}" of that form'
    for use in action.weapons:
        yield from _weapon_problems(state, use.weapon, use.profile)


def _weapon_problems(state: GameState, weapon: str, profile: str | None) -> Iterator[str]:
    carried = [model.weapons_by_key().get(weapon) for model in state.profiles.values()]
    if not any(carried):
        yield f'nobody carries "{weapon}"'
    elif profile is not None:
        yield from _unknown("profile", {p.name for each in carried if each for p in each.profiles}, profile)


def _mark_problems(what: str, scopes: Mapping[str, ev.Scope], name: str, scope: ev.Scope) -> Iterator[str]:
    yield from _unknown(what, scopes, name)
    if name in scopes and (scopes[name] == "side") != (scope == "side"):
        yield f'a {scope} cannot have the {what} "{name}"'


def _outcome_problems(vocabulary: Vocabulary, state: GameState, outcome: ev.Outcome) -> Iterator[str]:
    match outcome:
        case ev.StatusChanged():
            yield from _unknown("status", vocabulary.statuses, outcome.status)
        case ev.ConditionChanged():
            yield from _mark_problems("condition", vocabulary.conditions, outcome.condition, outcome.scope)
        case ev.CounterChanged():
            yield from _mark_problems("counter", vocabulary.counters, outcome.counter, outcome.scope)
        case ev.WeaponChanged():
            yield from _unknown("weapon condition", vocabulary.weapon_conditions, outcome.condition)
            yield from _weapon_problems(state, outcome.weapon, outcome.profile)
        case ev.ContactChanged():
            yield from _unknown("model", state.models, outcome.model, outcome.other)
