"""Lists the steps that may come next, for the recorder to offer and bots to choose from."""

from battlelog_projections.kernel import Declarations
from battlelog_projections.kernel.prompts import USUAL_FACES, WORDING
from battlelog_schemas.events import Declared, Marker, PhaseStarted, RoundStarted
from battlelog_schemas.vocabulary import ARRIVES, DOES
from . import citations, close_combat, end_phase, fighters, turns, vocabulary as words
from .abilities import Trait
from .state import Action, Context

declare = Declarations()
declare.add(USUAL_FACES, words.FIREPOWER, (1, 2, 3))
for _topic, _words in {
    f"{words.WOUND} roll for": "Who else is under the marker or the template?",
    f"{words.NERVE} roll for": 'Who must check Nerve? Friends within 3" do.',
    citations.CHARGE.name: "Did the charge reach base contact?",
    citations.ENGAGE.name: "Did the move reach base contact?",
    citations.RANGE.name: "At what range was the target?",
    citations.FALLING.name: "About how many inches was the fall?",
    citations.NERVE.name: "Was a Leader or Champion near enough to lend their Cool?",
    Trait.KNOCKBACK.rule.name: "Was the fighter knocked out of the combat?",
}.items():
    declare.add(WORDING, _topic, _words)

_NOT_OFFERED = (DOES, words.AIMS, words.CONSOLIDATES, words.STRUGGLES, words.STEADIES)


def offers(ctx: Context) -> list[Marker]:
    state, rules_state = ctx.state, ctx.rules_state
    if rules_state.stage == "opening" or state.detail in ("casualties", "result"):
        return [RoundStarted(state.round + 1)]
    if rules_state.stage == "end":
        return _end_phase(ctx)
    found, current = _in_a_combat(ctx), rules_state.activation
    if state.detail == "attacks":
        return [*found, PhaseStarted("end")]
    if rules_state.stage == "priority":
        return [Declared(words.PRIORITY)]
    if current and state.models[current.fighter].status in words.IN_PLAY:
        name, piece = current.fighter, state.models[current.fighter]
        if current.owes and (current.owes == words.FALLS or piece.status == words.SERIOUSLY_INJURED):
            return [Declared(current.owes, name)]
        if rules_state.combat and name in close_combat.yet_to_strike(ctx, rules_state.combat):
            return found
        found += _open_to(ctx, name) if current.left else []
        checks = {words.WEBBED: words.STRUGGLES, words.INSANE: words.STEADIES}
        due = (verb for each, verb in checks.items() if each in piece.conditions and verb not in current.done)
        found += [Declared(verb, name) for verb in due]
    side = turns.next_side(ctx)
    ready = [name for each in state.sides for name in turns.waiting(ctx, each)]
    for name in (n for n in ready if n in rules_state.group or state.side_of[n] == side or side is None):
        found += _open_to(ctx, name)
    return found if side else [*found, PhaseStarted("end")]


def _end_phase(ctx: Context) -> list[Marker]:
    for side in end_phase.fleeing(ctx):
        crew = fighters.crew(ctx, side)
        free = [name for name in crew if ctx.state.models[name].status != words.ENGAGED]
        return [Declared(words.FLEES, name) for name in free or crew]
    if due := end_phase.due(ctx):
        return [Declared(words.TESTS_BOTTLE, side) for side in due]
    waiting = [name for name, piece in ctx.state.models.items() if piece.status == words.IN_RESERVE]
    return [RoundStarted(ctx.state.round + 1), *(Declared(ARRIVES, name) for name in waiting)]


def _in_a_combat(ctx: Context) -> list[Marker]:
    if (combat := ctx.rules_state.combat) is None:
        return []
    attacker = combat.attacker
    found: list[Marker] = [
        Declared(words.FIGHTS, name, combat.opening.target)
        if name == attacker
        else Declared(words.STRIKES_BACK, name, attacker)
        for name in close_combat.yet_to_strike(ctx, combat)
    ]
    piece = ctx.state.models[attacker]
    if attacker in combat.struck and piece.status == words.ACTIVE and words.WEBBED not in piece.conditions:
        found.append(Declared(words.CONSOLIDATES, attacker))
    return found


def _open_to(ctx: Context, name: str) -> list[Marker]:
    """A fighter's actions, after the blows of any opponents who would strike before its Fight."""
    piece = ctx.state.models[name]
    speed = close_combat.least_speed(ctx, None, name) if piece.contacts else 0
    faster = [other for other in piece.contacts if close_combat.least_speed(ctx, None, other) > speed]
    if (combat := ctx.rules_state.combat) and close_combat.yet_to_strike(ctx, combat):
        # Blows from two Fights at once would be hard to tell apart.
        faster = []
    faster.sort(key=lambda other: -close_combat.least_speed(ctx, None, other))
    blows = [Declared(words.STRIKES_BACK, other, name) for other in faster]
    return [*blows, *(Declared(verb, name) for verb in open_verbs(ctx, name))]


def open_verbs(ctx: Context, name: str, *, in_turn: bool = True) -> list[str]:
    """The actions that a fighter's status and abilities allow."""
    status, found = ctx.state.models[name].status, []
    for verb in ctx.ruleset.vocabulary.verbs:
        action: Action | None = ctx.ruleset.actions.get(verb)
        if action and action.cost is not None and status in action.statuses and verb not in _NOT_OFFERED:
            found += [verb] if action.needs is None or fighters.can(ctx, name, action.needs) else []
    if in_turn or status in words.GONE:
        return found
    return [*found, *[words.STRIKES_BACK] * (status == words.ENGAGED), words.FALLS, words.TESTS_NERVE]
