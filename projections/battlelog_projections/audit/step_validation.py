"""Finds steps that the rules cannot judge, such as one naming a model that is not in the game."""

from collections.abc import Iterator
from functools import cache

from battlelog_projections.replay import state_paths
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.steps import Step
from battlelog_schemas import events as ev, limits
from battlelog_schemas.vocabulary import POSITIONS, Vocabulary


def problems(vocabulary: Vocabulary, state: GameState, step: Step) -> Iterator[str]:
    """Describes each word, name and die face in a step that this game does not have."""
    marker = step.marker
    if isinstance(marker, ev.Declared) and marker.verb != POSITIONS:
        yield from _action_problems(vocabulary, state, marker)
    elif isinstance(marker, ev.PhaseStarted) and marker.phase not in vocabulary.phases:
        yield f'there is no phase "{marker.phase}"'
    elif isinstance(marker, ev.PhaseStarted) and marker.side and marker.side not in state.sides:
        yield f'"{marker.side}" is not in this game'
    if len(step.rolls) > limits.DICE_IN_AN_ACTION:
        yield f"an action has more than {limits.DICE_IN_AN_ACTION:,} rolls"
    for roll in step.rolls:
        purpose = vocabulary.purposes.get(roll.purpose)
        if purpose is None:
            yield f'there is no "{roll.purpose}" roll'
        elif not roll.faces or not _writable(purpose.die.faces).issuperset(roll.faces + roll.first):
            yield f"a {roll.purpose} roll shows a face that its die does not have"
    for outcome in step.written:
        if (path := state_paths.path_of(outcome)) and path.subject not in state.pieces(path.scope):
            yield f'"{path.subject}" is not in this game'


@cache
def _writable(faces: tuple[ev.Face, ...]) -> frozenset[ev.Face]:
    return frozenset((*faces, ev.UNNOTED))


def _action_problems(vocabulary: Vocabulary, state: GameState, action: ev.Declared) -> Iterator[str]:
    verb = vocabulary.verbs.get(action.verb)
    if verb is None:
        yield f'there is no action "{action.verb}"'
        return
    actors = state.side_of if verb.actor == "model" else state.sides if verb.actor == "side" else (None,)
    if action.actor not in actors:
        yield f'"{action.actor}" is not one who "{action.verb}"'
    at_a_thing = action.object and verb.object == "optional"
    if action.target is None and verb.target == "required" and not at_a_thing:
        yield f'"{action.verb}" has no target'
    named = [action.target] if action.target is not None else []
    for fact in action.facts:
        form = vocabulary.facts.get(fact.name)
        if form is None or len(fact.numbers) != {"number": 1, "point": 2}.get(form, 0):
            yield f'there is no fact "{fact.name}" of that form'
        named += fact.names if form == "models" else ()
    for name in named:
        if name not in state.side_of:
            yield f'"{name}" is not in this game'


def unexplained_effects(state: GameState, step: Step) -> tuple[str, ...]:
    """Names the effects on this action that were declared without modifiers, and so could do anything."""
    action = step.marker
    if not isinstance(action, ev.Declared):
        return ()
    involved = {action.actor, action.target}
    involved |= {state.side_of.get(name or "") for name in involved}
    return tuple(
        effect.name
        for effect in state.effects
        if not effect.modifiers and (not effect.subjects or involved.intersection(effect.subjects))
    )
