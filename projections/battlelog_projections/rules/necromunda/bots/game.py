"""Plays a game with bots, from its current state to its result."""

from collections.abc import Iterator
from random import Random

from battlelog_schemas.events import Declared, GameEnded, PhaseStarted, RoundStarted
from .. import board, next_steps, turns, vocabulary
from ..capabilities import Can
from . import objectives, positioning
from .objectives import Match
from .tactics import Idea, Tactics

LAST_ROUND = 8
_MOST_ACTIONS = 6
_SPECIAL_ACTION_RATE = 0.15
"""How often a fighter tries an action that a skill gives it."""


def play_on(match: Match, rng: Random) -> None:
    if places := positioning.deployment(match.state, rng):
        match.place(places)
    scenario = match.ruleset.scenario(match.state.opened)
    objectives.take_roles(match, rng)
    last_round = max(LAST_ROUND, match.state.round + 2)
    if match.rules_state.activation and match.rules_state.stage == "action":
        _activate(match, match.rules_state.activation.fighter, rng)
    while match.state.result is None:
        if match.rules_state.stage == "action":
            _take_turn(match, rng)
            continue
        step = match.ruleset.next_steps(match.state, match.rules_state)[0]
        over, time_is_up = None, match.state.round >= last_round
        if isinstance(step, RoundStarted) and not scenario:
            over = _result(match, time_is_up)
        elif isinstance(step, RoundStarted) and match.state.round:
            objectives.reinforce(match, rng)
            over = objectives.result(match, _staying(match), time_is_up, rng)
        match.play(over or step)


def _take_turn(match: Match, rng: Random) -> None:
    side = turns.next_side(match.state, match.rules_state)
    if side is None or objectives.raise_alarm(match):
        match.play(PhaseStarted("end"))
        return
    ready = [name for name in match.rules_state.crews[side] if _can_activate(match, name)]
    # Those who can do most, soonest, go first.
    first = min(ready, key=lambda name: _urgency(match, name) + rng.uniform(0, 8))
    group = [name for name in ready if name != first and board.within(match.state, first, name, 3)]
    for name in (first, *group[: match.rules_state.fighters[first].abilities.can(Can.GROUP_ACTIVATION)]):
        if _can_activate(match, name):
            _activate(match, name, rng)
    if _can_activate(match, first):
        match.play(Declared("passes", first))


def _can_activate(match: Match, name: str) -> bool:
    return name in match.rules_state.ready and match.state.models[name].status not in vocabulary.GONE


def _urgency(match: Match, name: str) -> float:
    state = match.state
    present = [other for other, piece in state.models.items() if piece.status not in vocabulary.GONE]
    enemies = [other for other in present if state.side_of[other] != state.side_of[name]]
    gaps = [board.gap(state, name, enemy) or 0 for enemy in enemies]
    return min(gaps, default=0) + 30 * (state.models[name].status == vocabulary.SERIOUSLY_INJURED)


def _activate(match: Match, name: str, rng: Random) -> None:
    sentry = objectives.is_sentry(match, name)
    if sentry and match.attempt(Declared("passes", name)):
        return
    for _ in range(1 if sentry else _MOST_ACTIONS):
        activation = match.rules_state.activation
        begun = activation is not None and activation.fighter == name
        finished = begun and activation and not activation.left
        if finished or match.state.models[name].status in vocabulary.GONE:
            return
        tactics = Tactics(match.state, match.rules_state, name, rng)
        taken = next((idea for idea in _ideas(match, tactics, begun) if _attempt(match, idea)), None)
        if taken is None:
            return
        _after_a_fight(match, rng)
        if taken.action.verb == "orders" and taken.action.target:
            _activate(match, taken.action.target, rng)
            return


def _ideas(match: Match, tactics: Tactics, begun: bool) -> Iterator[Idea]:
    if tactics.rng.random() < _SPECIAL_ACTION_RATE:
        yield from _special_actions(match, tactics)
    yield from objectives.errands(match, tactics)
    yield from tactics.ideas()
    if not begun:
        yield Idea(Declared("passes", tactics.name))
        # A condition may demand an action of its own before anything else.
        yield from _special_actions(match, tactics)


def _special_actions(match: Match, tactics: Tactics) -> Iterator[Idea]:
    for verb in next_steps.verbs_open_to(match.ruleset, match.state, match.rules_state, tactics.name):
        form = match.ruleset.vocabulary.verbs[verb]
        if match.ruleset.actions[verb].needs is None or form.distance == "direct" or form.weapon != "none":
            continue
        nearest = sorted((name for name in tactics.everyone if name != tactics.name), key=tactics.gap)
        for target in nearest[:3] if form.target == "required" else [None]:
            yield Idea(Declared(verb, tactics.name, target))


def _attempt(match: Match, idea: Idea) -> bool:
    return match.attempt(idea.action, {idea.action.actor or "": idea.to} if idea.to else None)


def _after_a_fight(match: Match, rng: Random) -> None:
    fight = match.rules_state.melee
    if fight is None:
        return
    state = match.state
    for name in fight.may_react:
        both_there = all(match.state.models[n].status not in vocabulary.GONE for n in (name, fight.attacker))
        if both_there and (fight.parting or name in match.state.models[fight.attacker].contacts):
            blades = Tactics(match.state, match.rules_state, name, rng).blades()
            match.attempt(Declared("reacts against", name, fight.attacker, blades))
    if fight.may_finish and match.state.models[fight.attacker].status == vocabulary.ACTIVE:
        for name, piece in state.models.items():
            hostile = state.side_of[name] != state.side_of[fight.attacker]
            helpless = hostile and piece.status == vocabulary.SERIOUSLY_INJURED
            if helpless and board.within(state, fight.attacker, name, 1):
                match.attempt(Declared("finishes", fight.attacker, name))
                break


def _staying(match: Match) -> list[str]:
    """The gangs that fight on. A Bottling gang leaves once it is outnumbered two to one."""
    state, crews = match.state, match.rules_state.crews
    able = {
        side: sum(state.models[n].status in (*vocabulary.STANDING, vocabulary.PINNED) for n in crews[side])
        for side in crews
    }
    return [
        side
        for side in turns.sides_in_play(state, match.rules_state)
        if vocabulary.BOTTLED not in state.sides[side].conditions or 2 * able[side] > max(able.values())
    ]


def _result(match: Match, time_is_up: bool) -> GameEnded | None:
    """With no scenario, the last gang left wins, or at the last round the gang that took out the most.

    A gang that leaves loses its crew, and scores nothing.
    """
    state, crews, staying = match.state, match.rules_state.crews, _staying(match)
    lost = {side: sum(state.models[name].status in vocabulary.GONE for name in crews[side]) for side in crews}
    if len(staying) > 1 and not time_is_up:
        return None
    lost |= {side: len(crews[side]) for side in crews if side not in staying}
    scores = {side: sum(lost.values()) - lost[side] if side in staying else 0 for side in crews}
    best = [side for side in staying if scores[side] == max(scores[other] for other in staying)]
    return GameEnded(tuple(best) if len(best) == 1 else (), scores)
