"""Shows what an action would ask for, and its chance of a casualty, before any of it is stored."""

from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from battlelog_projections.audit.auditor import Auditor
from battlelog_projections.odds.enumeration import odds
from battlelog_projections.recorder import play_commands
from battlelog_projections.recorder.lookahead import Lookahead, question_of, roll_after
from battlelog_projections.recorder.prompter import Prompter
from battlelog_projections.recorder.questions import Extra, Question, RollWanted
from battlelog_projections.recorder.recording import Recording
from battlelog_projections.recorder.validation import validate_step
from battlelog_projections.recorder.ways import open_verbs, tried, ways_to_act
from battlelog_projections.replay.steps import Step
from battlelog_schemas import events as ev
from battlelog_schemas.errors import BadInput

_ODDS_RUNS = 1500


class Sketch(Struct, frozen=True, forbid_unknown_fields=True):
    """An action as far as it has been tapped: an `actor`, then a `target` or a `verb`, for which the rest
    is suggested. Or else a whole `action`, with the `choices` made before its first die."""

    actor: str | None = None
    target: str | None = None
    verb: str | None = None
    action: ev.Declared | None = None
    choices: Annotated[tuple[ev.Chose, ...], Meta(max_length=15)] = ()


class Preview(Struct, frozen=True):
    """`verbs` are what a lone actor can do. `ways` are other verbs and weapons for the `action`, `facts`
    those that bear on it, and the rest is as the screen would be once it was played."""

    verbs: list[str] = []
    action: ev.Declared | None = None
    ways: list[ev.Declared] = []
    facts: list[str] = []
    prompt: Question | None = None
    next_roll: RollWanted | None = None
    extras: list[Extra] = []
    advice: list[str] = []


class Chance(Struct, frozen=True):
    """The chance that an action puts its target `down` or out. It is null if the rules lack something that
    it depends on, or there are too many dice. With no distance to go by, it holds only `if_in_reach`."""

    down: float | None = None
    if_in_reach: bool = False


def preview(recording: Recording, sketch: Sketch) -> Preview:
    auditor, action = recording.judged[-1].after, sketch.action
    given = action or ev.Declared(sketch.verb or "", sketch.actor, sketch.target)
    if action or given.verb:
        _validate(recording, given)
    elif unknown := [
        name for name in (given.actor, given.target) if name and name not in auditor.state.side_of
    ]:
        raise BadInput(f'this game has no model or unit "{unknown[0]}".')
    elif not given.target:
        return Preview(_verbs(recording, given.actor))
    elif not given.actor:
        raise BadInput("a target needs an actor or a verb.")
    ways = ways_to_act(recording, given, suggest=action is None)
    if not ways:
        raise BadInput(f"{given.actor} has no action that takes a target.")
    if not play_commands.takes_dice(recording):
        plain = [replace(way.action, facts=action.facts if action else ()) for way in ways]
        return Preview(action=action or plain[0], ways=plain)
    action = action or ways[0].action
    prompter = Prompter(auditor, Step(recording.seq + 1, action, choices=list(sketch.choices)))
    return Preview(
        action=action,
        ways=[way.action for way in ways],
        facts=_facts(auditor, action),
        prompt=question_of(auditor, prompter),
        next_roll=roll_after(auditor, prompter),
        extras=[extra for extra in prompter.extras if extra.pressing],
        advice=(prompter.gave_up + prompter.advice + prompter.explanations)[:1],
    )


def _facts(auditor: Auditor[Any], action: ev.Declared) -> list[str]:
    """The facts that the rules look for. One that is stated can hide others, so it is tried without any."""
    form = auditor.ruleset.vocabulary.verbs[action.verb]
    sought = tried(auditor, replace(action, facts=(), distance=None)).facts + tried(auditor, action).facts
    return list(dict.fromkeys([*sought, *(form.facts if form.weapon == "none" else ())]))


def _validate(recording: Recording, action: ev.Declared) -> None:
    vocabulary = recording.ruleset.vocabulary
    if action.verb not in vocabulary.verbs:
        raise BadInput(f'there is no action "{action.verb}".')
    validate_step(vocabulary, recording.state, Step(0, action))


def _verbs(recording: Recording, actor: str | None) -> list[str]:
    """The actor's open verbs that are worth logging at this level of detail."""
    if actor is None:
        return []
    auditor, state = recording.judged[-1].after, recording.state
    forms, verbs = recording.ruleset.vocabulary.verbs, open_verbs(auditor, actor)
    away = actor in state.models and state.models[actor].status in recording.ruleset.vocabulary.absent
    if state.detail == "every roll" or away:
        return verbs
    if state.detail != "attacks":
        return [verb for verb in verbs if forms[verb].role]
    aimed = [verb for verb in verbs if forms[verb].target != "none"]
    return [v for v in verbs if v in aimed or Prompter(auditor, Step(0, ev.Declared(v, actor))).question]


def chance_of_a_casualty(recording: Recording, action: ev.Declared) -> Chance:
    _validate(recording, action)
    auditor, vocabulary = recording.judged[-1].after, recording.ruleset.vocabulary
    state, ahead = auditor.state, Lookahead(auditor, Step(0, action), lucky=True)
    if action.target not in state.side_of or ahead.gave_up or ahead.unknown_names:
        return Chance()
    try:
        found = odds(auditor.ruleset, state, auditor.rules_state, action, _ODDS_RUNS)
    except BadInput:
        return Chance()
    victims = state.members.get(action.target, (action.target,))
    down = sum(chance for ending, chance in found.endings.items() if ending.casualty(victims, vocabulary))
    return Chance(float(down), ahead.unsure_of_the_table)
