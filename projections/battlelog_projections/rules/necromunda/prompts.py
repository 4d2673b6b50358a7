"""What the rules expect next, for a recorder to offer and a bot to choose from."""

from battlelog_projections.replay.state import GameState
from battlelog_projections.rules.necromunda import end_phase, turns, words
from battlelog_projections.rules.necromunda.actions import ACTIONS
from battlelog_projections.rules.necromunda.capabilities import Arm
from battlelog_projections.rules.necromunda.effects import CONFERRED, effects_of
from battlelog_projections.rules.necromunda.memory import Memory
from battlelog_schemas.events import Declared, Marker, PhaseStarted, RoundStarted

_AFTER_A_FIGHT = ("reacts against", "consolidates")


def offers(state: GameState, memory: Memory) -> list[Marker]:
    if memory.stage == "opening":
        return [RoundStarted(state.round + 1)]
    if memory.stage == "priority":
        return [Declared(turns.PRIORITY)]
    if memory.stage == "end":
        for test in end_phase.TESTS[memory.end_step :]:
            if names := end_phase.due(state, memory, test):
                return [Declared(test, name) for name in names]
        return [RoundStarted(state.round + 1)]
    found = _after_a_fight(state, memory)
    if memory.activation and memory.activation.left:
        found += _actions_of(state, memory, memory.activation.fighter)
    side = turns.next_side(state, memory)
    for name in memory.crews[side] if side else ():
        if name in memory.ready:
            found += _actions_of(state, memory, name)
    return found if side else [*found, PhaseStarted("end")]


def _after_a_fight(state: GameState, memory: Memory) -> list[Marker]:
    last = memory.melee
    if last is None or state.models[last.attacker].status in words.GONE:
        return []
    able = [name for name in last.may_react if state.models[name].status in words.STANDING]
    found: list[Marker] = [Declared("reacts against", name, last.attacker) for name in able]
    if last.may_finish and state.models[last.attacker].status == words.ACTIVE:
        found += [Declared("finishes", last.attacker), Declared("consolidates", last.attacker)]
    return found


def _actions_of(state: GameState, memory: Memory, name: str) -> list[Marker]:
    return [Declared(verb, name) for verb in verbs_open_to(state, memory, name)]


def verbs_open_to(state: GameState, memory: Memory, name: str) -> list[str]:
    piece, effects = state.models[name], memory.fighters[name].effects
    broken = words.BROKEN in piece.conditions
    return [
        verb
        for verb, action in ACTIONS.items()
        if (piece.status in action.statuses or (verb, piece.status) == ("shoots", words.PINNED))
        and verb not in _AFTER_A_FIGHT
        and action.prompted
        and (action.when_broken if broken else verb != "runs for cover")
        and (
            action.needs is None
            or effects.can(action.needs)
            or (isinstance(action.needs, Arm) and memory.fighters[name].carries(action.needs))
            or effects_of(CONFERRED, piece.conditions).can(action.needs)
        )
    ]
