"""The controls with which a referee changes an action's facts, dice or outcome, without any notation."""

import streamlit as st
from msgspec.structs import replace

from battlelog_dashboard import ui
from battlelog_projections.disputes.corrections import Corrector
from battlelog_projections.disputes.review import Review, Scene
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.describe import describe_event
from battlelog_projections.replay.state import starting_wounds
from battlelog_projections.replay.steps import StepEvents, step_from
from battlelog_schemas import events as ev

_NARROW = 130
_MOST_ROLLS_ADDED = 60


def corrected_action(review: Review, index: int, key: str) -> StepEvents:
    """Draws the controls, set as the action was played, and returns it as they now describe it."""
    scene = review.scene(index)
    step = scene.step
    assert isinstance(step.marker, ev.Declared)
    action = _facts(review, replace(step.marker, live=False), key)
    moves = [outcome for outcome in step.written if isinstance(outcome, ev.Moved)]
    if st.toggle("Set the outcome yourself, in place of the dice", not step.rolls, f"by-hand-{key}"):
        return (action, *moves, *_outcomes(review, scene, key))
    with st.container(horizontal=True):
        rolls = [_roll(review, scene, roll, f"{key}-{at}") for at, roll in enumerate(step.rolls)]
        events: StepEvents = (action, *filter(None, rolls), *step.choices, *moves)
        return _with_rolls_due(review, index, events, key)


def _facts(review: Review, action: ev.Declared, key: str) -> ev.Declared:
    vocabulary = review.ruleset.vocabulary
    verb = vocabulary.verbs.get(action.verb)
    with st.container(horizontal=True):
        if action.distance is not None or (verb and verb.distance != "none"):
            given = None if action.distance is None else max(float(action.distance), 0.0)
            label = f"Distance ({vocabulary.distances})"
            distance = st.number_input(label, 0.0, 100_000.0, given, 1.0, "%g", f"distance-{key}", width=170)
            action = replace(action, distance=distance)
        facts: list[ev.Fact] = []
        for fact in action.facts:
            if len(fact.numbers) == 1:
                label, own = ui.plain(fact.name.capitalize()), f"fact-{fact.name}-{len(facts)}-{key}"
                given = float(fact.numbers[0])
                number = st.number_input(label, -100_000.0, 100_000.0, given, 1.0, "%g", own, width=170)
                fact = replace(fact, numbers=(number,))
            facts.append(fact)
    played = list(dict.fromkeys(fact.name for fact in facts))
    flags = [name for name in (verb.facts if verb else ()) if vocabulary.facts.get(name) == "flag"]
    if offered := list(dict.fromkeys([*played, *flags])):
        chosen = st.multiselect("What applied", offered, played, key=f"facts-{key}")
        added = [ev.Fact(name) for name in chosen if name not in played]
        facts = [fact for fact in facts if fact.name in chosen] + added
    return replace(action, facts=tuple(facts))


def _roll(review: Review, scene: Scene, roll: ev.Rolled, key: str) -> ev.Rolled | None:
    """A roll as the referee sets it, or None for no roll. Changing it also undoes any re-roll."""
    label = ui.plain(f"{roll.purpose.capitalize()} {roll.about or ''}")
    if roll.total is not None:
        total = st.number_input(label, 1, 100_000, max(roll.total, 1), key=f"total-{key}", width=170)
        return roll if total == roll.total else ev.Rolled(roll.purpose, roll.faces, roll.about, total=total)
    known = roll.purpose in review.ruleset.vocabulary.purposes
    faces = review.ruleset.die(scene.before, roll.purpose).faces if known else ()
    picked = []
    for at, face in enumerate(roll.faces):
        offered: list[ev.Face | None] = [*dict.fromkeys([*faces, face]), None]
        picked.append(
            st.selectbox(label, offered, offered.index(face), _face, f"die-{key}-{at}", width=_NARROW)
        )
    shown = tuple(face for face in picked if face is not None)
    if shown == roll.faces:
        return roll
    return ev.Rolled(roll.purpose, shown, roll.about) if shown else None


def _face(face: ev.Face | None) -> str:
    return "no roll" if face is None else str(face)


def _with_rolls_due(review: Review, index: int, events: StepEvents, key: str) -> StepEvents:
    """Asks, one at a time, for the dice that the changed action now calls for."""
    corrector = Corrector(review, index)
    for number in range(_MOST_ROLLS_ADDED):
        due = corrector.roll_due(step_from(corrector.played.seq, events, corrector.played.marker))
        if due is None:
            break
        faces = list(dict.fromkeys(review.ruleset.die(corrector.auditor.state, due.purpose).faces))
        label = ui.plain(f"{due.purpose.capitalize()} {due.about or ''}")
        keys = (f"due-{due.purpose}-{number}-{die}-{key}" for die in range(due.dice))
        picked = [
            st.selectbox(label, faces, None, key=own, placeholder="Roll it", width=_NARROW) for own in keys
        ]
        if None in picked:
            break
        events = (*events, ev.Rolled(due.purpose, tuple(f for f in picked if f is not None), due.about))
    return events


def _outcomes(review: Review, scene: Scene, key: str) -> list[ev.Outcome]:
    before, after = scene.before, scene.after
    statuses = review.ruleset.vocabulary.statuses
    outcomes: list[ev.Outcome] = []
    names = st.multiselect("Who is affected", list(after.models), scene.involved, key=f"who-{key}")
    for name in names:
        was, now = before.models[name], after.models[name]
        with st.container(horizontal=True):
            offered = list(dict.fromkeys([*statuses, now.status]))
            label = ui.plain(f"{name} ends")
            status = st.selectbox(label, offered, offered.index(now.status), key=f"status-{name}-{key}")
            wounds = now.wounds
            if most := starting_wounds(after.profiles[name]):
                label, own = ui.plain(f"{name}'s Wounds left"), f"wounds-{name}-{key}"
                wounds = st.number_input(label, 0, max(most, now.wounds), now.wounds, key=own, width=170)
        outcomes += [ev.WoundsLost(name, was.wounds - wounds)] * (wounds != was.wounds)
        outcomes += [ev.StatusChanged(name, status)] * (status != was.status)
    kinds = ev.ConditionChanged | ev.CounterChanged | ev.WeaponChanged
    if others := [each for each in state_paths.difference(before, after) if isinstance(each, kinds)]:
        outcomes += st.multiselect("And", others, others, describe_event, f"others-{key}")
    # With no outcome at all, the rules would ask for the dice.
    return outcomes or [ev.StatusChanged(name, before.models[name].status) for name in names[-1:]]
