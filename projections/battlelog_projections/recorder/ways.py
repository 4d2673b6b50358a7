"""Finds the ways in which one model could act on another, the likeliest first.

Nothing here knows a game system. The likely weapons are those to which the rules object least, and the
facts that bear on an action are those that the rules look for.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from battlelog_projections.audit.auditor import Auditor
from battlelog_projections.recorder.forms import carried
from battlelog_projections.recorder.lookahead import Lookahead
from battlelog_projections.recorder.recording import Recording
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.fold import evolve
from battlelog_projections.replay.steps import Step
from battlelog_schemas import events as ev

_MOST_WEAPONS, _MOST_PAIRED = 16, 5
_KEPT_FROM_LAST_TIME = ("range", "cover")


class Way(Struct, frozen=True):
    """An action tried out. `need` is what its first hit roll needs, which is harder if it is higher."""

    action: ev.Declared
    objections: int
    need: int
    facts: list[str]


def open_verbs(auditor: Auditor[Any], actor: str) -> list[str]:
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


def tried(auditor: Auditor[Any], action: ev.Declared) -> Way:
    ahead = Lookahead(auditor, Step(0, action), lucky=True)
    vocabulary = auditor.ruleset.vocabulary
    hit = next((roll for roll in ahead.rolls if vocabulary.purposes[roll.purpose].role == "hit"), None)
    need = len(hit.faces) - len(hit.passing) if hit else 0
    facts = [name for name in ahead.facts_sought if name in vocabulary.facts]
    # A weapon's bare name may be read as another of its profiles, which is listed under its own.
    used = ahead.current_weapon
    misnamed = used is not None and action.weapons == (ev.WeaponUse(used.weapon),) and bool(used.profile)
    return Way(action, len(ahead.advice + ahead.gave_up) + misnamed, need, facts)


def ways_to_act(recording: Recording, given: ev.Declared, *, suggest: bool) -> list[Way]:
    """The ways in which an actor could act on a target, the likeliest first."""
    auditor, forms = recording.judged[-1].after, recording.ruleset.vocabulary.verbs
    actor, verbs = given.actor or "", [given.verb] if given.verb else []
    if actor not in recording.state.side_of:
        return [tried(auditor, given)]
    if given.target and not (suggest and verbs):
        aimed = [v for v in open_verbs(auditor, actor) if forms[v].target != "none"]
        fallback = [v for v, form in forms.items() if form.role == "attack" and form.target != "none"]
        verbs = list(dict.fromkeys(verbs + (aimed or fallback[:2])))
    by_verb = []
    for verb in verbs:
        last = _last_use(recording, actor, verb)
        action = replace(
            given, verb=verb, facts=given.facts if verb == given.verb and not suggest else _usual_facts(last)
        )
        ways = _ways_of(auditor, action, last)
        if suggest and (excused := _with_excuse(auditor, ways[0])) != ways[0].action:
            ways = _ways_of(auditor, replace(action, facts=excused.facts), last)
        by_verb.append(ways)
    victim = recording.state.models.get(given.target or "")
    helpless = victim is not None and victim.status in recording.ruleset.vocabulary.down

    def unlikeliness(ways: list[Way]) -> tuple[bool, bool, int]:
        role = forms[ways[0].action.verb].role
        return (role == "finish") != helpless, role not in ("attack", "finish"), ways[0].objections

    ranked = sorted(by_verb, key=unlikeliness)
    kept = [
        ways
        for ways in ranked
        if ways[0].objections <= ranked[0][0].objections or ways[0].action.verb == given.verb
    ]
    return [way for ways in kept for way in ways]


def _last_use(recording: Recording, actor: str, verb: str) -> ev.Declared | None:
    markers = (judged.step.marker for judged in reversed(recording.judged))
    actions = (m for m in markers if isinstance(m, ev.Declared) and (m.actor, m.verb) == (actor, verb))
    return next((action for action in actions if action.target), None)


def _usual_facts(last: ev.Declared | None) -> tuple[ev.Fact, ...]:
    return tuple(fact for fact in (last.facts if last else ()) if fact.name.endswith(_KEPT_FROM_LAST_TIME))


def _ways_of(auditor: Auditor[Any], given: ev.Declared, last: ev.Declared | None) -> list[Way]:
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


def _pairs(auditor: Auditor[Any], given: ev.Declared, singles: list[Way]) -> Iterator[Way]:
    for one, other in combinations(singles[:_MOST_PAIRED], 2):
        uses = one.action.weapons + other.action.weapons
        if uses[0].weapon != uses[1].weapon:
            pair = _fitted(auditor, replace(given, weapons=uses))
            if pair.objections <= one.objections:
                yield pair


def _fitted(auditor: Auditor[Any], action: ev.Declared) -> Way:
    """Tries an action with only the range and cover that it can use. It is at long range until told."""
    way = tried(auditor, action)
    facts = [f for f in action.facts if f.name in way.facts or not f.name.endswith(_KEPT_FROM_LAST_TIME)]
    bands = [name for name in way.facts if name.endswith("range") and _is_flag(auditor, name)]
    if bands and action.distance is None and not any(fact.name in bands for fact in facts):
        facts.append(ev.Fact(bands[-1]))
    return way if tuple(facts) == action.facts else tried(auditor, replace(action, facts=tuple(facts)))


def _is_flag(auditor: Auditor[Any], fact: str) -> bool:
    return auditor.ruleset.vocabulary.facts[fact] == "flag"


def _with_excuse(auditor: Auditor[Any], way: Way) -> ev.Declared:
    """Drops or adds the one fact, such as blind fire, that answers the rules' objections, if any does."""
    action = way.action
    if not way.objections:
        return action
    dropped = [tuple(other for other in action.facts if other != fact) for fact in action.facts]
    usual = auditor.ruleset.vocabulary.verbs[action.verb].facts
    added = [(*action.facts, ev.Fact(n)) for n in way.facts if n in usual and _is_flag(auditor, n)]
    changed = (replace(action, facts=facts) for facts in dropped + added)
    return next((each for each in changed if not tried(auditor, each).objections), action)
