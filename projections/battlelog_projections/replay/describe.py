"""Describes events and steps in plain words."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from battlelog_projections.replay.steps import Step, step_from
from battlelog_schemas import events as ev
from battlelog_schemas.vocabulary import CONVALESCES, DOES, SCORES

_OUTCOMES_TOLD = 5


def describe_step(step: Step, distances: str = "inches") -> str:
    """Describes a step in one line: what was declared, the dice, and the outcomes."""
    text = describe_event(step.marker, distances)
    if step.rolls:
        text += ": " + ", ".join(_rolls(step))
    # Statuses already say who is in close combat.
    if outcomes := [outcome for outcome in step.outcomes if not isinstance(outcome, ev.ContactChanged)]:
        text += " → " + ", ".join(map(describe_event, outcomes))
    return text


def _rolls(step: Step) -> Iterator[str]:
    verb = step.marker.verb if isinstance(step.marker, ev.Declared) and not step.marker.actor else None
    for (purpose, about), rolls in groupby(step.rolls, key=lambda roll: (roll.purpose, roll.about)):
        yield _words(None if purpose == verb else purpose, about, *map(_dice, rolls))


def _dice(roll: ev.Rolled) -> str:
    last = rolled(roll)
    return f"({roll.first_total or faces(roll.first)} re-rolled to {last})" if roll.first else last


def describe_event(event: ev.GameEvent, distances: str = "inches") -> str:
    match event:
        case ev.Declared():
            return _action(event, distances)
        case ev.Rolled():
            return _words(event.purpose, event.about, _dice(event))
        case ev.Chose():
            return f"{event.topic}: {event.option}"
        case ev.Noted():
            return f"Noted: {event.topic}"
    return _outcome(event) if isinstance(event, ev.Outcome) else _marker(event)


def describe_outcomes(outcomes: Iterable[ev.Outcome]) -> list[str]:
    """Describes the outcomes that a player would mention, which contacts and positions are not."""
    return [_outcome(each) for each in outcomes if not isinstance(each, ev.ContactChanged | ev.Moved)]


def rolled(roll: ev.Rolled) -> str:
    """What a roll came to: its faces, or their total if only that was noted."""
    return str(roll.total or faces(roll.faces))


def faces(shown: tuple[ev.Face, ...]) -> str:
    return "+".join(map(str, shown))


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _words(*parts: str | None) -> str:
    return " ".join(part for part in parts if part)


def _weapon(name: str, profile: str | None) -> str:
    return f"{name} ({profile})" if profile else name


def _length(distance: float, distances: str) -> str:
    if distances == "inches":
        return f'{distance:g}"'
    return f"{distance:g} {distances.removesuffix('s') if distance == 1 else distances}"


def _action(action: ev.Declared, distances: str) -> str:
    weapons = " and ".join(_weapon(use.weapon, use.profile) for use in action.weapons)
    distance = None if action.distance is None else _length(action.distance, distances)
    if action.target or (action.object and weapons):
        weapons, distance = weapons and f"with {weapons}", distance and f"at {distance}"
    facts = [_words(f.name, *(f"{n:g}" for n in f.numbers), " and ".join(f.names)) for f in action.facts]
    verb = action.verb if action.actor else action.verb.capitalize()
    if action.verb == CONVALESCES:
        verb = "rolls for a lasting injury"  # The notation's word would tell of a recovery that may not come.
    if action.verb == SCORES and len(action.facts) == 1 and action.facts[0].numbers:
        return _words(
            action.actor, verb, f"{action.facts[0].numbers[0]:g}", action.facts[0].name, action.object
        )
    thing = f'"{action.object}"' if action.verb == DOES else action.object
    return ", ".join([_words(action.actor, verb, action.target, thing, weapons, distance), *facts])


def _outcome(outcome: ev.Outcome) -> str:
    match outcome:
        case ev.WoundsLost(model, count):
            return f"{model} {'loses' if count >= 0 else 'regains'} {plural(abs(count), 'wound')}"
        case ev.StatusChanged(model, status):
            return f"{model} {status}"
        case ev.ConditionChanged(subject, condition, on):
            return f"{subject} {condition}" if on else f"{subject} no longer {condition}"
        case ev.CounterChanged(subject, counter, by):
            return f"{subject} {counter} {by:+}"
        case ev.WeaponChanged(model, weapon, condition, on, profile):
            return f"{model}'s {_weapon(weapon, profile)} {'' if on else 'no longer '}{condition}"
        case ev.ContactChanged(model, other, on):
            return f"{model} {'in' if on else 'out of'} contact with {other}"
        case ev.Moved(model, to):
            return f"{model} at ({to[0]:g}, {to[1]:g})" if to else f"{model} somewhere not noted"
    return "miss"


def _marker(marker: ev.Marker) -> str:
    match marker:
        case ev.GameOpened():
            return "The game opens: " + " against ".join(side.name for side in marker.sides)
        case ev.RoundStarted(number):
            return f"Round {number}"
        case ev.PhaseStarted(phase, side):
            return _words(phase.capitalize(), "phase", side and f"of {side}")
        case ev.DetailChanged(detail):
            return f"Now logging: {detail}"
        case ev.EffectDeclared():
            modifiers = [f"{key} {by:+}" for key, by in marker.modifiers.items()]
            subjects = " and ".join(marker.subjects) or "everyone"
            return ", ".join([f"Effect {marker.name} on {subjects} for the {marker.lasts}", *modifiers])
        case ev.GameEnded():
            return f"Result: {describe_result(marker)}"
        case ev.Retracted(since, reason):
            return _words(f"Taken back from event {since}", reason and f"({reason})")
        case ev.Disputed(about, reason, author):
            return _words(author or "A player", f"disputes event {about}", reason and f"({reason})")
        case ev.Ruled():
            return describe_ruling(marker)
    return describe_event(marker)


def describe_ruling(ruling: ev.Ruled, subject: str = "") -> str:
    """Says who ruled what, and why. `subject` names the step, in place of its event's number."""
    subject = subject or ("the game" if ruling.about is None else f"event {ruling.about}")
    why = ruling.reason and f"({ruling.reason})"
    return _words(ruling.author or "The referee", _ruled(ruling, subject), why)


def _ruled(ruling: ev.Ruled, subject: str) -> str:
    if ruling.decision == "result":
        return "set the result"
    if ruling.decision != "correct":
        return f"ruled that {subject} {'is void' if ruling.decision == 'void' else 'stands as played'}"
    if not ruling.instead:
        return f"corrected {subject}"
    return f"ruled that {describe_correction(step_from(0, ruling.instead, ruling), subject)}"


def describe_correction(step: Step, subject: str = "it") -> str:
    """What a corrected action came to, as a clause: "Vex's shot at Holt missed"."""
    action = step.marker
    if not isinstance(action, ev.Declared):
        return f"{subject} went differently"
    if ev.Missed() in step.outcomes and action.actor:
        noun, towards = ("shot", "at") if action.verb == "shoots" else ("attack", "on")
        return _words(f"{action.actor}'s {noun}", action.target and f"{towards} {action.target}", "missed")
    shown = describe_outcomes(step.outcomes)
    if not shown:
        return f"{subject} has no effect"
    more = f", and {len(shown) - _OUTCOMES_TOLD} more" if shown[_OUTCOMES_TOLD:] else ""
    return f"{subject} ends with: {', '.join(shown[:_OUTCOMES_TOLD])}{more}"


def title_of(opened: ev.GameOpened) -> str:
    """A game's label, or else who played it."""
    return opened.label or " v ".join(side.player or side.name for side in opened.sides) or opened.id


def describe_result(result: ev.GameEnded) -> str:
    scores = ", ".join(f"{side} {score}" for side, score in result.scores.items())
    verb = "wins" if len(result.winners) == 1 else "share the win"
    who = f"{' and '.join(result.winners)} {verb}" if result.winners else "a draw"
    return _words(who, scores and f"({scores})")
