"""Lists the steps that may come next in a game, for the recorder to offer and bots to choose from."""

from battlelog_projections.kernel import Ruleset
from battlelog_projections.replay.state import GameState
from battlelog_schemas.events import Declared, Marker, PhaseStarted, RoundStarted
from battlelog_schemas.vocabulary import ARRIVES
from . import end_phase, turns, vocabulary
from .capabilities import WeaponCan
from .fighters import CONFERRED
from .state import NecromundaState

_AFTER_A_FIGHT = ("reacts against", "consolidates")


def offers(ruleset: Ruleset[NecromundaState], state: GameState, rules_state: NecromundaState) -> list[Marker]:
    if rules_state.stage == "opening":
        return [RoundStarted(state.round + 1)]
    if rules_state.stage == "priority":
        return [Declared(turns.PRIORITY)]
    if rules_state.stage == "end":
        for test in end_phase.TESTS[rules_state.end_step :]:
            if names := end_phase.due(state, rules_state, test):
                return [Declared(test, name) for name in names]
        waiting = [name for name, piece in state.models.items() if piece.status == vocabulary.IN_RESERVE]
        return [RoundStarted(state.round + 1), *(Declared(ARRIVES, name) for name in waiting)]
    found = _after_a_fight(state, rules_state)
    activation, side = rules_state.activation, turns.next_side(state, rules_state)
    actors = [activation.fighter] if activation and activation.left else []
    actors += [name for name in rules_state.crews[side] if name in rules_state.ready] if side else []
    for name in actors:
        found += [Declared(verb, name) for verb in verbs_open_to(ruleset, state, rules_state, name)]
    return found if side else [*found, PhaseStarted("end")]


def _after_a_fight(state: GameState, rules_state: NecromundaState) -> list[Marker]:
    last = rules_state.melee
    if last is None or state.models[last.attacker].status in vocabulary.GONE:
        return []
    able = [name for name in last.may_react if state.models[name].status in vocabulary.STANDING]
    found: list[Marker] = [Declared("reacts against", name, last.attacker) for name in able]
    if last.may_finish and state.models[last.attacker].status == vocabulary.ACTIVE:
        found += [Declared("finishes", last.attacker), Declared("consolidates", last.attacker)]
    return found


def verbs_open_to(
    ruleset: Ruleset[NecromundaState], state: GameState, rules_state: NecromundaState, name: str
) -> list[str]:
    piece, abilities = state.models[name], rules_state.fighters[name].abilities
    broken = vocabulary.BROKEN in piece.conditions
    return [
        verb
        for verb, action in ruleset.actions.items()
        if (piece.status in action.statuses or (verb, piece.status) == ("shoots", vocabulary.PINNED))
        and verb not in _AFTER_A_FIGHT
        and action.prompted
        and (action.when_broken if broken else verb != "runs for cover")
        and (
            action.needs is None
            or abilities.can(action.needs)
            or (isinstance(action.needs, WeaponCan) and rules_state.fighters[name].carries(action.needs))
            or ruleset.abilities.named(CONFERRED, piece.conditions).can(action.needs)
        )
    ]
