"""Checks that an action is in turn and that its unit can act, then runs it."""

from battlelog_projections.kernel import CannotFollow
from battlelog_projections.kernel.turn_sequence import waiting_sides
from battlelog_schemas.events import Declared
from . import (
    casualties,
    citations,
    combat_results,
    locks,
    morale,
    notes,
    reserves,
    shooting,
    transports,
    turns,
    vocabulary,
)
from .actions import BARRED_BY_LOCK, SET_UP, Action, bars
from .capabilities import Can
from .melee_attacks import may_strike
from .state import Context, without
from .units import Unit

_FIXED = set(vocabulary.VOCABULARY.characteristics) - {"WS", "BS", "S", "T", "I", "A", "Ld", "M"}
"""The characteristics that the rules cannot follow a declared effect on."""
_UNSUPPORTED_MISSIONS = ("massive attack", "eye of the storm")


def report_unsupported_mission(ctx: Context) -> None:
    scenario = ctx.state.opened.scenario or ""
    if scenario.casefold() in _UNSUPPORTED_MISSIONS:
        ctx.unsupported(f"The {scenario} mission")
        turns.SEQUENCE.lose_track(ctx)


def _report_unsupported_effects(ctx: Context) -> None:
    for effect in ctx.state.effects:
        if _FIXED.intersection(effect.modifiers):
            ctx.unsupported(effect.name)


def take(ctx: Context, declared: Declared) -> None:
    action = ctx.ruleset.actions[declared.verb]
    ctx.default_rule = action.rule
    _report_unsupported_effects(ctx)
    if declared.verb == combat_results.TESTS_MORALE and (fire := morale.take_continued_fire(ctx)):
        ctx.default_rule = citations.HEAVY_CASUALTIES
        morale.after_shooting(ctx, fire)
        return
    by_a_unit = ctx.ruleset.vocabulary.verbs[declared.verb].actor == "model"
    side = ctx.state.side_of.get(declared.actor or "") if by_a_unit else None
    _check_timing(ctx, declared, action, side)
    if by_a_unit and ctx.state.detail != "every roll":
        transports.doubt_passengers(ctx, declared)
    name = Unit(ctx, declared.actor).name if by_a_unit else declared.actor or ""
    if action.once and notes.ACTED.get(ctx, declared.verb, name):
        ctx.fault(action.rule, f'"{declared.verb}" was already done{name and f" by {name}"}.')
    if by_a_unit:
        _check_actor(Unit(ctx, declared.actor), declared, action)
    if action.once:
        notes.ACTED.mark(ctx, declared.verb, name)
    if ctx.rules_state.without_dice and declared.target:
        casualties.note_counted_losses(Unit(ctx, declared.target, apart=True))
    try:
        action.run(ctx, declared)
    finally:
        # What was only guessed of a unit's last move must not outlive the step.
        ctx.rules_state.moves = without(ctx.rules_state.moves, ctx.rules_state.move_unknown)


def _check_timing(ctx: Context, declared: Declared, action: Action, side: str | None) -> None:
    rules_state = ctx.rules_state
    phases = [phase for phase in action.phases if phase != SET_UP]
    if not action.phases or (SET_UP in action.phases and not rules_state.round):
        return
    if not phases or side is None:
        # People write the set-up under "round 1" as often as above it.
        if rules_state.round > 1 or rules_state.played:
            ctx.fault(action.rule, f'"{declared.verb}" belongs before the first turn.')
        return
    if SET_UP in action.phases and rules_state.round == 1 and not rules_state.played:
        return
    if ctx.state.phase is None:
        # With no phase lines in this game cycle, each action implies its own.
        turn_of = side if action.own_turn else _implied_turn(ctx, declared) or side
        turns.SEQUENCE.enter(ctx, turn_of, vocabulary.PHASES.index(phases[0]))
    turns.SEQUENCE.check_action(ctx, declared.verb, phases, side if action.own_turn else None)


def _implied_turn(ctx: Context, declared: Declared) -> str | None:
    """Whose turn it is, for an action that either side may take. A combat is fought in every turn."""
    rules_state, waiting = ctx.rules_state, waiting_sides(ctx)
    if declared.verb != "fights" or not waiting:
        return rules_state.side
    if rules_state.side is None:
        return waiting[0] if rules_state.order else None
    if rules_state.phase > vocabulary.PHASES.index(vocabulary.ASSAULT):
        return waiting[0]
    unit, enemy = (Unit(ctx, name, apart=True) for name in (declared.actor, declared.target))
    models = shooting.taking_part(unit, declared)
    # A few models may have been out of reach, so it is enough that most have had their blows.
    yet_to_strike = sum(may_strike(ctx, model, enemy.name) for model in models)
    fought = unit.host in notes.LOST_BY.get(ctx) or 2 * yet_to_strike <= len(models)
    return ctx.choose("whose turn", (rules_state.side, waiting[0])) if fought else rules_state.side


def _check_actor(unit: Unit, declared: Declared, action: Action) -> None:
    ctx = unit.ctx
    named = ctx.state.models.get(declared.actor or "")
    fallen = named and named.status != vocabulary.ACTIVE
    gone = not unit.alive or (fallen and not notes.GUESSED_CASUALTY.get(ctx, declared.actor or ""))
    # Whether the fallen may still strike is for the order of blows to say.
    if gone and declared.verb != "fights":
        if notes.ACTED_AS_CASUALTY.get(ctx, unit.name):
            ctx.unsupported("A casualty that the table has kept in play")
        notes.ACTED_AS_CASUALTY.mark(ctx, unit.name)
        ctx.fault(citations.CASUALTIES, f"{declared.actor} is no longer on the table.")
        raise CannotFollow
    if action.needs or action.types:
        unit.report_unknowns()
    if ctx.rules_state.played and declared.verb != reserves.ROLLS and unit.has(vocabulary.IN_RESERVE):
        ctx.fault(citations.RESERVES, f"{unit.name} is still in reserve.")
        unit.lose(vocabulary.IN_RESERVE, citations.RESERVES)
    if action.needs and not unit.can(action.needs):
        ctx.fault(action.rule, f'{unit.name} lacks the special rule that "{declared.verb}" takes.')
    if declared.verb == "consolidates" and {foe.any_can(Can.INTRACTABLE) for foe in unit.foes} == {True}:
        # An intractable unit holds nobody once the blows are struck.
        locks.release(ctx, lambda other: other.name == unit.host)
    if action.types & BARRED_BY_LOCK:
        locks.end_if_in_doubt(unit)
    for rule, why in bars(unit, action.types):
        ctx.fault(rule, f"{unit.name} {why}.")
        if rule == citations.LOCKED:
            locks.put_in_doubt(ctx, unit.host)
        return
