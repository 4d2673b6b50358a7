"""The steps open next, for the recorder to offer and a bot to choose from."""

from battlelog_projections.kernel.turn_sequence import waiting_sides
from battlelog_schemas.events import Declared, Marker, PhaseStarted, RoundStarted
from . import gambit, notes, reserves, scoring, vocabulary
from .actions import MOVE, SET_UP, Action, bars
from .state import Context
from .units import Unit, every_unit


def offers(ctx: Context) -> list[Marker]:
    rules_state = ctx.rules_state
    if not rules_state.round:
        return [*_set_up(ctx), *_unit_actions(ctx, SET_UP), RoundStarted(1)]
    if rules_state.side is None:
        return _next_turn(ctx)
    phase = rules_state.phase
    onwards = [PhaseStarted(name, rules_state.side) for name in vocabulary.PHASES[phase + 1 : phase + 2]]
    return [*_unit_actions(ctx, vocabulary.PHASES[phase]), *(onwards or _next_turn(ctx))]


def _next_turn(ctx: Context) -> list[Marker]:
    rules_state = ctx.rules_state
    if waiting := waiting_sides(ctx):
        undecided = not rules_state.order and not rules_state.played
        return [PhaseStarted(vocabulary.MOVEMENT, side) for side in (waiting if undecided else waiting[:1])]
    if scoring.is_over(ctx):
        return []
    due = ctx.setting(vocabulary.LENGTH) == "random" and rules_state.round > 4
    if due and not notes.LENGTH_ROLLED.get(ctx, str(rules_state.round)):
        return [Declared(scoring.LENGTH)]
    return [RoundStarted(rules_state.round + 1)]


def _set_up(ctx: Context) -> list[Marker]:
    rules_state, sides = ctx.rules_state, ctx.state.sides
    rolled_off = rules_state.bids or notes.ACTED.get(ctx, gambit.DEPLOYMENT, "")
    found: list[Marker] = [] if rolled_off else [Declared(gambit.DEPLOYMENT)]
    if not notes.BID_OVER.get(ctx):
        openers = [side for side in sides if notes.BIDS_FIRST.get(ctx, side)] or list(sides)
        bidders = [side for side in sides if side != rules_state.bids[-1][0]] if rules_state.bids else openers
        verbs = ("bids", "bails out") if rules_state.bids else ("bids",)
        found += [Declared(verb, side) for side in bidders for verb in verbs]
    found += [Declared("buys", side) for side in sides if sides[side].counters.get(vocabulary.STRATEGY_POINT)]
    found += [] if rules_state.order else [Declared("goes first", side) for side in sides]
    return found if notes.KILL_POINTS_ROLL.get(ctx) else [*found, Declared(scoring.KILL_POINTS)]


def _unit_actions(ctx: Context, phase: str) -> list[Marker]:
    verbs = ctx.ruleset.vocabulary.verbs
    by_units = (
        (verb, action) for verb, action in ctx.ruleset.actions.items() if verbs[verb].actor == "model"
    )
    fitting = {verb: action for verb, action in by_units if phase in (action.phases or vocabulary.PHASES)}
    found: list[Marker] = []
    for unit in every_unit(ctx) if phase != vocabulary.ASSAULT else _alive_or_locked(ctx):
        for verb in (verb for verb, action in fitting.items() if is_open(unit, verb, action)):
            actors = unit.parts if verb == "fights" else unit.parts[1:] if verb == "leaves" else [unit.name]
            found += [Declared(verb, actor) for actor in actors]
    return found


def _alive_or_locked(ctx: Context) -> list[Unit]:
    """The units alive or locked in combat. One that was just wiped out may still have blows to strike."""
    locked = {name for pair in ctx.rules_state.locks for name in pair}
    units = (Unit(ctx, name) for name in ctx.rules_state.units if name not in ctx.rules_state.joined)
    return [unit for unit in units if unit.alive or unit.name in locked]


def is_open(unit: Unit, verb: str, action: Action) -> bool:
    ctx = unit.ctx
    return not (
        (action.own_turn and ctx.rules_state.round and ctx.rules_state.side != unit.side)
        or (not unit.alive and verb != "fights")
        or (ctx.rules_state.round and unit.shows(vocabulary.IN_RESERVE) and verb != reserves.ROLLS)
        or (action.once and notes.ACTED.get(ctx, verb, unit.name))
        or (MOVE in action.types and unit.name in ctx.rules_state.moves)
        or (action.needs and not unit.can(action.needs))
        or (action.offered and not action.offered(unit))
        or any(bars(unit, action.types))
    )
