"""Shows what an action would ask for before any of it is stored, and suggests how it is being made.

Nothing here knows a game system. The likely weapons are those to which the rules object least, and the
facts on offer are those that the rules look for.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from battlelog_projections.audit.auditor import Auditor
from battlelog_projections.odds.enumeration import odds
from battlelog_projections.recorder import play_commands
from battlelog_projections.recorder.forms import carried
from battlelog_projections.recorder.lookahead import Lookahead, question_of, roll_after
from battlelog_projections.recorder.prompter import Prompter
from battlelog_projections.recorder.questions import Extra, Question, RollWanted
from battlelog_projections.recorder.recording import Recording
from battlelog_projections.recorder.validation import validate_step
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.fold import evolve
from battlelog_projections.replay.steps import Step
from battlelog_schemas import events as ev
from battlelog_schemas.errors import BadInput

_MOST_WEAPONS, _MOST_PAIRED = 16, 5
_ODDS_RUNS = 1500
_KEPT_FROM_LAST_TIME = ("range", "cover")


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


class _Way(Struct, frozen=True):
    """An action tried out. `need` is what its first hit roll needs, which is harder if it is higher."""

    action: ev.Declared
    objections: int
    need: int
    facts: list[str]


def preview(recording: Recording, sketch: Sketch) -> Preview:
    auditor, action = recording.judged[-1].after, sketch.action
    actor, target = (action.actor, action.target) if action else (sketch.actor, sketch.target)
    verb = action.verb if action else sketch.verb
    _validate(recording, action or ev.Declared(verb or "", actor, target))
    if verb is None and target is None:
        return Preview(_verbs(recording, actor))
    ways = _ways(recording, action or ev.Declared(verb or "", actor, target), suggest=action is None)
    if not ways:
        raise BadInput(f"{actor} has no action that takes a target.")
    if not play_commands.takes_dice(recording):
        plain = [replace(way.action, facts=action.facts if action else ()) for way in ways]
        return Preview(action=action or plain[0], ways=plain)
    action = action or _with_excuse(auditor, ways[0])
    prompter = Prompter(auditor, Step(recording.seq + 1, action, choices=list(sketch.choices)))
    return Preview(
        action=action,
        ways=[way.action for way in ways],
        facts=_facts(auditor, action),
        prompt=question_of(auditor, prompter),
        next_roll=roll_after(auditor, prompter),
        extras=[extra for extra in prompter.extras if extra.pressing],
        advice=(prompter.gave_up + prompter.advice)[:1],
    )


def _facts(auditor: Auditor[Any], action: ev.Declared) -> list[str]:
    """The facts that the rules look for. One that is stated can hide others, so it is tried without any."""
    form = auditor.ruleset.vocabulary.verbs[action.verb]
    sought = _tried(auditor, replace(action, facts=(), distance=None)).facts + _tried(auditor, action).facts
    return list(dict.fromkeys([*sought, *(form.facts if form.weapon == "none" else ())]))


def _validate(recording: Recording, action: ev.Declared) -> None:
    state = recording.state
    if action.verb:
        validate_step(recording.ruleset.vocabulary, state, Step(0, action))
        return
    for name in filter(None, (action.actor, action.target)):
        if name not in state.side_of:
            raise BadInput(f'this game has no model or unit "{name}".')


def _open_verbs(auditor: Auditor[Any], actor: str) -> list[str]:
    """What the actor can do, in any status that unlogged moves may have left it in."""
    ruleset, path = auditor.ruleset, state_paths.status(actor)
    states = [auditor.state]
    if actor in auditor.state.models and path in auditor.doubts:
        status = auditor.state.models[actor].status
        usual = next(iter(ruleset.possible_values(auditor.state, path)), status)
        if status not in ruleset.vocabulary.down:
            states.append(auditor.state.fork())
            evolve(states[-1], state_paths.change(path, status, usual))
    found = (verb for state in states for verb in ruleset.open_verbs(state, auditor.rules_state, actor))
    return list(dict.fromkeys(found))


def _verbs(recording: Recording, actor: str | None) -> list[str]:
    """The actor's open verbs that are worth logging at this level of detail."""
    if actor is None:
        return []
    auditor, state = recording.judged[-1].after, recording.state
    forms, verbs = recording.ruleset.vocabulary.verbs, _open_verbs(auditor, actor)
    away = actor in state.models and state.models[actor].status in recording.ruleset.vocabulary.absent
    if state.detail == "every roll" or away:
        return verbs
    if state.detail != "attacks":
        return [verb for verb in verbs if forms[verb].role]
    aimed = [verb for verb in verbs if forms[verb].target != "none"]
    return [v for v in verbs if v in aimed or Prompter(auditor, Step(0, ev.Declared(v, actor))).question]


def _tried(auditor: Auditor[Any], action: ev.Declared) -> _Way:
    ahead = Lookahead(auditor, Step(0, action), lucky=True)
    vocabulary = auditor.ruleset.vocabulary
    hit = next((roll for roll in ahead.rolls if vocabulary.purposes[roll.purpose].role == "hit"), None)
    need = len(hit.faces) - len(hit.passing) if hit else 0
    facts = [name for name in ahead.facts_sought if name in vocabulary.facts]
    return _Way(action, len(ahead.advice), need, facts)


def _ways(recording: Recording, given: ev.Declared, *, suggest: bool) -> list[_Way]:
    """The ways in which an actor could act on a target, the likeliest first."""
    auditor, forms = recording.judged[-1].after, recording.ruleset.vocabulary.verbs
    actor, verbs = given.actor or "", [given.verb] if given.verb else []
    if actor not in recording.state.side_of:
        return [_tried(auditor, given)]
    if given.target and not (suggest and verbs):
        aimed = [v for v in _open_verbs(auditor, actor) if forms[v].target != "none"]
        fallback = [v for v, form in forms.items() if form.role == "attack" and form.target != "none"]
        verbs = list(dict.fromkeys(verbs + (aimed or fallback[:2])))
    last = _last_attack(recording, actor)
    facts = given.facts if not suggest else _usual_facts(last)
    by_verb = [_ways_of(auditor, replace(given, verb=verb, facts=facts), last) for verb in verbs]
    victim = recording.state.models.get(given.target or "")
    helpless = victim is not None and victim.status in recording.ruleset.vocabulary.down

    def unlikeliness(ways: list[_Way]) -> tuple[bool, int, bool]:
        role = forms[ways[0].action.verb].role
        return (role == "finish") != helpless, ways[0].objections, role != "attack"

    ranked = sorted(by_verb, key=unlikeliness)
    kept = [ways for ways in ranked if ways[0].objections <= ranked[0][0].objections]
    return [way for ways in kept for way in ways]


def _last_attack(recording: Recording, actor: str) -> ev.Declared | None:
    markers = (judged.step.marker for judged in reversed(recording.judged))
    actions = (m for m in markers if isinstance(m, ev.Declared) and m.actor == actor and m.weapons)
    return next((action for action in actions if action.target), None)


def _usual_facts(last: ev.Declared | None) -> tuple[ev.Fact, ...]:
    return tuple(fact for fact in (last.facts if last else ()) if fact.name.endswith(_KEPT_FROM_LAST_TIME))


def _ways_of(auditor: Auditor[Any], given: ev.Declared, last: ev.Declared | None) -> list[_Way]:
    """One verb's ways, by weapon. Two weapons come before one unless they make the hit roll harder."""
    form = auditor.ruleset.vocabulary.verbs[given.verb]
    given = replace(given, weapons=(), distance=None if form.distance == "none" else given.distance)
    uses = carried(auditor.state, given.actor or "")[:_MOST_WEAPONS] if form.weapon != "none" else []
    singles = [_fitted(auditor, replace(given, weapons=(use,))) for use in uses]
    bare = _fitted(auditor, given)
    fewest = min(way.objections for way in (bare, *singles))
    singles = [way for way in singles if way.objections == fewest]
    if not singles:
        return [bare]
    if given.actor in auditor.state.units:
        # A unit names the weapon that it fires, but its models fight with their own.
        return [bare, *singles] if form.distance == "none" else singles
    pairs = list(_pairs(auditor, given, singles)) if form.weapon == "with" else []
    hardest = max(way.need for way in singles)
    ways = [*(p for p in pairs if p.need <= hardest), *singles, *(p for p in pairs if p.need > hardest)]
    return sorted(ways, key=lambda way: not last or way.action.weapons != last.weapons)


def _pairs(auditor: Auditor[Any], given: ev.Declared, singles: list[_Way]) -> Iterator[_Way]:
    for one, other in combinations(singles[:_MOST_PAIRED], 2):
        uses = one.action.weapons + other.action.weapons
        if uses[0].weapon != uses[1].weapon:
            pair = _fitted(auditor, replace(given, weapons=uses))
            if pair.objections <= one.objections:
                yield pair


def _fitted(auditor: Auditor[Any], action: ev.Declared) -> _Way:
    """Tries an action with only the range and cover that it can use. It is at long range until told."""
    way = _tried(auditor, action)
    facts = [f for f in action.facts if f.name in way.facts or not f.name.endswith(_KEPT_FROM_LAST_TIME)]
    bands = [name for name in way.facts if name.endswith("range") and _is_flag(auditor, name)]
    if bands and action.distance is None and not any(fact.name in bands for fact in facts):
        facts.append(ev.Fact(bands[-1]))
    return way if tuple(facts) == action.facts else _tried(auditor, replace(action, facts=tuple(facts)))


def _is_flag(auditor: Auditor[Any], fact: str) -> bool:
    return auditor.ruleset.vocabulary.facts[fact] == "flag"


def _with_excuse(auditor: Auditor[Any], way: _Way) -> ev.Declared:
    """Drops or adds the one fact, such as blind fire, that answers the rules' objections, if any does."""
    action = way.action
    if not way.objections:
        return action
    dropped = [tuple(other for other in action.facts if other != fact) for fact in action.facts]
    usual = auditor.ruleset.vocabulary.verbs[action.verb].facts
    added = [(*action.facts, ev.Fact(n)) for n in way.facts if n in usual and _is_flag(auditor, n)]
    changed = (replace(action, facts=facts) for facts in dropped + added)
    return next((each for each in changed if not _tried(auditor, each).objections), action)


def chance_of_a_casualty(recording: Recording, action: ev.Declared) -> float | None:
    """The chance that an action puts its target down or out. None if that is slow or unsafe to say."""
    _validate(recording, action)
    auditor, vocabulary = recording.judged[-1].after, recording.ruleset.vocabulary
    prompter = Lookahead(auditor, Step(0, action), lucky=True)
    state = auditor.state
    if (
        action.target not in state.side_of
        or prompter.gave_up
        or prompter.unless
        or prompter.unsure_of_the_table
    ):
        return None
    try:
        found = odds(auditor.ruleset, state, auditor.rules_state, action, _ODDS_RUNS)
    except BadInput:
        return None
    victims, felled = state.members.get(action.target, (action.target,)), vocabulary.down + vocabulary.lost

    def fells(outcome: ev.Outcome) -> bool:
        return isinstance(outcome, ev.StatusChanged) and outcome.model in victims and outcome.status in felled

    return float(sum(chance for ending, chance in found.endings.items() if any(map(fells, ending.outcomes))))
