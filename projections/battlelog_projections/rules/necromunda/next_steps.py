"""Lists the steps that may come next in a game, for the recorder to offer and bots to choose from."""

from battlelog_projections.kernel import Declarations, Ruleset
from battlelog_projections.kernel.prompts import USUAL_FACES, WORDING
from battlelog_projections.replay.state import GameState
from battlelog_schemas.events import Declared, Marker, PhaseStarted, RoundStarted
from battlelog_schemas.vocabulary import ARRIVES
from . import blasts, citations, end_phase, turns, vocabulary
from .capabilities import WeaponCan
from .fighters import CONFERRED
from .state import NecromundaState

declare = Declarations()
declare.add(USUAL_FACES, vocabulary.FIREPOWER, (1, 2, 3))
for _topic, _words in {
    blasts.CATCHING: "Who else is under it?",
    f"{vocabulary.NERVE} roll for": 'Who must check Nerve? Friends within 3" do.',
    f"{citations.CHARGE.name}: False": "The charge fell short",
    citations.RANGE.name: "At what range was the target?",
    f"{citations.RANGE.name}: None": "Out of range",
    f"{citations.AIM.name}: 1": "Aimed",
    **{f"{citations.NERVE.name}: {n}": f'{n} within 3": +{n}' for n in (1, 2, 3)},
    f"{citations.FLEEING.name}: True": "Stays: a leader nearby passed",
    citations.NEEDS_POSITIONS: "near enough",
    "follow up": "Does the attacker follow the fighter who was knocked back, to stay Engaged?",
}.items():
    declare.add(WORDING, _topic, _words)

_AFTER_A_FIGHT = ("reacts against", "consolidates")


def offers(ruleset: Ruleset[NecromundaState], state: GameState, rules_state: NecromundaState) -> list[Marker]:
    if rules_state.stage == "opening" or state.detail in ("casualties", "result"):
        return [RoundStarted(state.round + 1)]
    if rules_state.stage == "end":
        return _end_phase(state, rules_state)
    found = _after_a_fight(state, rules_state)
    if state.detail == "attacks":
        return [*found, PhaseStarted("end")]
    if rules_state.stage == "priority":
        return [Declared(turns.PRIORITY)]
    activation, side = rules_state.activation, turns.next_side(state, rules_state)
    actors = [activation.fighter] if activation and activation.left else []
    actors += [name for name in rules_state.crews[side] if name in rules_state.ready] if side else []
    for name in actors:
        found += [Declared(verb, name) for verb in verbs_open_to(ruleset, state, rules_state, name)]
    return found if side else [*found, PhaseStarted("end")]


def _tests_due(state: GameState, rules_state: NecromundaState) -> list[Declared]:
    tests = end_phase.TESTS[rules_state.end_step :]
    return [Declared(test, name) for test in tests for name in end_phase.due(state, rules_state, test)]


def _end_phase(state: GameState, rules_state: NecromundaState) -> list[Marker]:
    """The tests of the first kind that is due. Cool checks that a leader may have spared hold nothing up."""
    due = _tests_due(state, rules_state)
    spared = [
        test
        for test in due
        if test.verb == end_phase.COOL and end_phase.is_steadied(state, rules_state, test.actor or "") is None
    ]
    if owed := [test for test in due if test not in spared]:
        return [test for test in due if test in spared or test.verb == owed[0].verb]
    waiting = [name for name, piece in state.models.items() if piece.status == vocabulary.IN_RESERVE]
    return [*spared, RoundStarted(state.round + 1), *(Declared(ARRIVES, name) for name in waiting)]


def later_tests(state: GameState, rules_state: NecromundaState, offered: list[Marker]) -> list[Declared]:
    due = _tests_due(state, rules_state) if rules_state.stage == "end" else []
    return [test for test in due if test not in offered] if any(test in offered for test in due) else []


def _after_a_fight(state: GameState, rules_state: NecromundaState) -> list[Marker]:
    last = rules_state.melee
    if last is None or state.models[last.attacker].status in vocabulary.GONE:
        return []
    able = [name for name in last.may_react if state.models[name].status in vocabulary.STANDING]
    found: list[Marker] = [Declared("reacts against", name, last.attacker) for name in able]
    if last.may_finish and state.models[last.attacker].status == vocabulary.ACTIVE:
        down = [name for name in last.may_react if state.models[name].status == vocabulary.SERIOUSLY_INJURED]
        found += [Declared("finishes", last.attacker, name) for name in down]
        found += [Declared("consolidates", last.attacker)] * (state.detail == "every roll")
    return found


def verbs_to_offer(
    ruleset: Ruleset[NecromundaState], state: GameState, rules_state: NecromundaState, name: str
) -> list[str]:
    """A fighter's actions, less a reload with nothing to reload, and with the tests that may remove it."""
    piece = state.models[name]
    if piece.status in vocabulary.ABSENT:
        return [ARRIVES]
    verbs = [v for v in verbs_open_to(ruleset, state, rules_state, name) if v != "reloads" or piece.weapons]
    if state.detail == "casualties" and piece.status not in vocabulary.GONE:
        # Who is Engaged is not kept at this level.
        verbs += [
            verb for verb in ("fights", "reacts against") if verb in ruleset.actions and "charges" in verbs
        ]
        verbs += [end_phase.RECOVER] * (piece.status == vocabulary.SERIOUSLY_INJURED) + [end_phase.COOL]
    return verbs


def verbs_open_to(
    ruleset: Ruleset[NecromundaState], state: GameState, rules_state: NecromundaState, name: str
) -> list[str]:
    piece, fighter = state.models[name], rules_state.fighters[name]
    broken = vocabulary.BROKEN in piece.conditions
    conferred = ruleset.abilities.named(CONFERRED, piece.conditions)
    return [
        verb
        for verb, action in ruleset.actions.items()
        if (piece.status in action.statuses or (verb, piece.status) == ("shoots", vocabulary.PINNED))
        and verb not in _AFTER_A_FIGHT
        and action.prompted
        and (action.when_broken if broken else verb != "runs for cover")
        and (
            action.needs is None
            or fighter.abilities.can(action.needs)
            or (isinstance(action.needs, WeaponCan) and fighter.carries(action.needs))
            or conferred.can(action.needs)
        )
    ]
