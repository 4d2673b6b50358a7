"""Movement on foot: ordinary and reserve moves, hiding, and the flight of routing units."""

from collections.abc import Sequence

from battlelog_projections.kernel import Rule
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb
from . import charts, citations, contacts, notes, vocabulary, wounding
from .actions import Declarations
from .models import Can, Model
from .state import Context, characteristic, disembark
from .units import Unit

declare = Declarations()

MOVES, RESERVE_MOVES, FLEES, PURSUES = "moves", "reserve moves", "flees", "pursues"

DIFFICULT, VERY_DIFFICULT = declare.fact("difficult", "number"), declare.fact("very difficult", "number")
OBSTACLES, TURNS = declare.fact("obstacles", "number"), declare.fact("turns", "number")
DOOR, EXCEPT, IN_COVER = declare.fact("door"), declare.fact("except", "models"), declare.fact("in cover")
ROUTERS = declare.fact("routers", "number")
PACE = declare.roll("pace")
GROUND = (DIFFICULT, VERY_DIFFICULT, OBSTACLES, TURNS, DOOR)
_MOVE = Verb(distance="direct", facts=(*GROUND, EXCEPT))
_RESERVE = Verb(distance="direct", facts=(*GROUND, EXCEPT, vocabulary.ENEMY, ROUTERS, IN_COVER))
_FLEE = Verb(distance="direct", facts=(*GROUND, vocabulary.LEAVING), role="flight")
_CLEARANCE = 4


def allowance(ctx: Context, model: Model) -> float:
    """The inches of a model's normal move, after encumbrance, damage and conditions."""
    inches = max(characteristic(ctx, model, "M") - model.burden, 0)
    if model.machine and ctx.has(model.name, vocabulary.UNCOORDINATED):
        inches = ctx.number(PACE, citations.SPECIAL, model.name)
    halvings = ctx.has(model.unit, vocabulary.CONFUSED) + ctx.has(model.name, vocabulary.MINDLESS)
    return inches * 0.5 ** (halvings + (model.machine and ctx.count(model.name, vocabulary.POWER_LOSS)))


def reach(ctx: Context, model: Model, declared: Declared, pace: int = 1) -> float:
    """How far it could have gone over the ground that the line declares."""
    full, ground = allowance(ctx, model), [max(declared.number(name) or 0, 0) for name in GROUND]
    difficult, very, obstacles, turns, _ = ground
    halves = obstacles + bool(declared.fact(DOOR)) + notes.HALF_MOVES.get(ctx, model.name)
    left = full * pace - halves * full / 2 - max(turns - 1, 0) / 2
    # The inches of its move that an inch of difficult, and of very difficult, ground costs.
    rates = (1.5, 2.5) if model.can(Can.LONG_LEGS) else (4, 8) if model.can(Can.SHORT_LEGS) else (2, 4)
    spare = left - difficult * rates[0] - very * rates[1]
    open_ground = max((declared.distance or 0) - difficult - very, 0)
    if spare >= open_ground or not (difficult or very):
        return charts.round_up_to_half(difficult + very + spare)
    # Rounding up is worth most on the worst ground.
    return charts.round_up_to_half(difficult + very + open_ground + (spare - open_ground) / rates[bool(very)])


def movers(unit: Unit, declared: Declared) -> list[Model]:
    staying = fact.names if (fact := declared.fact(EXCEPT)) else ()
    return [model for model in unit.acting if model.name not in staying] or [unit.first]


def travel(unit: Unit, models: Sequence[Model], inches: float, rule: Rule) -> None:
    """Records that the models have moved, with no check of the distance."""
    ctx = unit.ctx
    moved = ctx.rules_state.moved
    ctx.rules_state.moved = moved | {m.name: moved.get(m.name, 0) + inches for m in models}
    for model in models:
        notes.MOVED.mark(ctx, model.name)
    unit.lose(vocabulary.HIDING, rule)
    unit.lose(vocabulary.PRONE, rule)


def go(unit: Unit, declared: Declared, rule: Rule, pace: int = 1) -> None:
    """Checks and records a move. A unit's distance is that of its furthest model."""
    ctx, models = unit.ctx, movers(unit, declared)
    if declared.distance is None:
        ctx.unchecked(rule, "no distance was given")
    elif declared.distance > (most := max(reach(ctx, m, declared, pace) for m in models)):
        ctx.fault(rule, f'{unit.logged_name} could move {max(most, 0):g}", not {declared.distance:g}".')
    travel(unit, models, declared.distance or 0, rule)


def why_cannot_move(unit: Unit, *, unengaged: bool = False) -> tuple[Rule, str] | None:
    """The rule that stops it from moving of its own will, if any, with the reason."""
    ctx = unit.ctx
    if unit.can(Can.VEHICLE) or unit.can(Can.BUILDING):
        return citations.VEHICLES, "does not go on foot"
    if unit.surely_engaged and not unengaged:
        return citations.BREAKING_OFF, "is in hand-to-hand combat"
    if unit.has(vocabulary.REGROUPING):
        return citations.RALLY, "must spend the turn after it rallies stationary"
    stationary = notes.STATIONARY_IN.get(ctx, unit.name) == ctx.rules_state.turn
    if stationary or notes.HELD_POSITION.get(ctx, unit.name):
        return citations.PURSUIT, "must stay where it is this turn"
    return None


def use_move(unit: Unit, declared: Declared, rule: Rule, verb: str = MOVES) -> None:
    """Uses up the move of the models on this line. Those that moved on a line of their own are left out."""
    ctx, models = unit.ctx, movers(unit, declared)
    barred = why_cannot_move(unit, unengaged=bool(declared.fact(vocabulary.UNENGAGED)))
    if barred and (declared.distance != 0 or declared.verb != MOVES):
        ctx.fault(barred[0], f"{unit.logged_name} {barred[1]}.")
    elif all(notes.ACTED.get(ctx, verb, model.name) for model in models):
        ctx.fault(rule, f"{unit.logged_name} has already moved in this phase.")
    elif models == unit.alive and declared.distance != 0 and not declared.fact(vocabulary.UNENGAGED):
        contacts.walk_away(unit)
    for model in models:
        notes.ACTED.mark(ctx, verb, model.name)
    disembark(ctx, models)


def may_move(unit: Unit) -> bool:
    unmoved = (not notes.ACTED.get(unit.ctx, MOVES, model.name) for model in unit.alive)
    return not why_cannot_move(unit) and any(unmoved)


@declare.action(MOVES, citations.MOVEMENT, vocabulary.MOVEMENT, form=_MOVE, offered=may_move)
def _moves(unit: Unit, declared: Declared) -> None:
    use_move(unit, declared, citations.MOVEMENT)
    go(unit, declared, citations.MOVEMENT, 2 if unit.has(vocabulary.FRENZIED) else 1)


def _why_no_reserve_move(unit: Unit, declared: Declared) -> str | None:
    ctx, models = unit.ctx, movers(unit, declared)
    near = (declared.number(name) for name in (vocabulary.ENEMY, ROUTERS))
    reasons = {
        "this game has no reserve moves": ctx.setting(vocabulary.RESERVES_ALLOWED) == "off",
        "it shot this turn": unit.surely_shot(models),
        "it fought this turn": not unit.foes and all(notes.STRUCK.get(ctx, m.name) for m in models),
        "it is hiding": unit.has(vocabulary.HIDING),
        "it is in cover": declared.fact(IN_COVER) or unit.first.name in ctx.rules_state.aboard,
        'enemies or routers are within 4"': any(gap is not None and gap < _CLEARANCE for gap in near),
    }
    return next((why for why, holds in reasons.items() if holds), None)


def _may_reserve_move(unit: Unit) -> bool:
    return not (
        why_cannot_move(unit)
        or _why_no_reserve_move(unit, Declared(RESERVE_MOVES))
        or notes.ACTED.get(unit.ctx, RESERVE_MOVES, unit.first.name)
    )


@declare.action(
    RESERVE_MOVES, citations.RESERVES, vocabulary.RESERVES, form=_RESERVE, offered=_may_reserve_move
)
def _reserve_moves(unit: Unit, declared: Declared) -> None:
    ctx = unit.ctx
    if why := _why_no_reserve_move(unit, declared):
        ctx.fault(citations.RESERVES, f"{unit.logged_name} cannot make a reserve move: {why}.")
    use_move(unit, declared, citations.RESERVES, RESERVE_MOVES)
    notes.HALF_MOVES.clear(ctx)
    go(unit, declared, citations.RESERVES, 2 if unit.has(vocabulary.FRENZIED) else 1)


def _may_hide(unit: Unit) -> bool:
    return not unit.ctx.rules_state.phase and may_move(unit) and not unit.shows(vocabulary.HIDING)


@declare.action("hides", citations.HIDING, offered=_may_hide)
def _hides(unit: Unit, _: Declared) -> None:
    ctx = unit.ctx
    if ctx.rules_state.side == unit.side:
        if unit.surely_shot(unit.acting):
            ctx.fault(citations.HIDING, f"{unit.logged_name} fired this turn, and cannot hide.")
        if any(notes.ACTED.get(ctx, RESERVE_MOVES, m.name) for m in unit.acting):
            ctx.fault(citations.HIDING, f"{unit.logged_name} made a reserve move this turn, and cannot hide.")
    ctx.set_condition(unit.logged_name, vocabulary.HIDING, citations.HIDING)


def spend_half(unit: Unit, rule: Rule) -> None:
    """Uses up half of the move of those acting. It costs nothing during the set-up."""
    ctx = unit.ctx
    if not ctx.rules_state.round:
        return
    for model in unit.acting:
        notes.HALF_MOVES.add(ctx, model.name)
        notes.MOVED.mark(ctx, model.name)
    first = unit.first
    if not first.lifeless:
        left = allowance(ctx, first) * (1 - notes.HALF_MOVES.get(ctx, first.name) / 2)
        if min(ctx.rules_state.moved.get(m.name, 0) for m in unit.acting) > charts.round_up_to_half(left):
            ctx.fault(rule, f"That takes half a move, which {unit.logged_name} does not have left.")


def _may_drop(unit: Unit) -> bool:
    return _may_hide(unit) and not unit.shows(vocabulary.PRONE)


@declare.action("drops prone", citations.MOVEMENT, vocabulary.MOVEMENT, offered=_may_drop)
def _drops(unit: Unit, _: Declared) -> None:
    spend_half(unit, citations.MOVEMENT)
    unit.ctx.set_condition(unit.logged_name, vocabulary.PRONE, citations.MOVEMENT)


@declare.action(
    "gets up", citations.MOVEMENT, vocabulary.MOVEMENT, offered=lambda unit: unit.shows(vocabulary.PRONE)
)
def _gets_up(unit: Unit, _: Declared) -> None:
    spend_half(unit, citations.MOVEMENT)
    unit.lose(vocabulary.PRONE, citations.MOVEMENT)


@declare.action(
    "splits", citations.SPLITTING, vocabulary.MOVEMENT, offered=lambda u: may_move(u) and len(u.alive) > 1
)
def _splits(unit: Unit, declared: Declared) -> None:
    if unit.has(vocabulary.CONFUSED):
        unit.ctx.fault(citations.CONFUSION, f"{unit.name} is confused, and cannot be split.")
    use_move(unit, declared, citations.SPLITTING)
    stop(unit, unit.alive)
    notes.SPLITTING.mark(unit.ctx, unit.name)


def stop(unit: Unit, models: Sequence[Model]) -> None:
    """Bars the models from doing anything more this turn."""
    for model in models:
        notes.FINISHED.mark(unit.ctx, model.name)


def _must_flee(unit: Unit) -> bool:
    own_turn = unit.ctx.rules_state.side == unit.side
    return own_turn and unit.shows(vocabulary.ROUTING) and not unit.has_done(FLEES)


@declare.action(FLEES, citations.ROUTING, form=_FLEE, offered=_must_flee, reaction=True, forced=True)
def _flees(unit: Unit, declared: Declared) -> None:
    """The 4 inches at the moment of routing need a line only if they reach the table's edge."""
    ctx, pursuers, leaving = unit.ctx, unit.foes, declared.fact(vocabulary.LEAVING)
    if not unit.has(vocabulary.ROUTING):
        ctx.fault(citations.ROUTING, f"{unit.name} is not routing.")
    panic = notes.ROUTED_IN.get(ctx, unit.name) == ctx.rules_state.turn
    if not panic:
        if notes.ACTED.get(ctx, FLEES, unit.logged_name) and ctx.rules_state.fully_logged:
            ctx.fault(citations.ROUTING, f"{unit.logged_name} has already fled this turn.")
        notes.ACTED.mark(ctx, FLEES, unit.logged_name)
        if unit.can(Can.VEHICLE):
            ctx.unchecked(citations.ROUTING, "the book gives routing vehicles no speed")
        else:
            go(unit, declared, citations.ROUTING, 2)
    for foe in pursuers:
        if not panic and declared.distance is None:
            ctx.rules_state.combat_in_doubt |= {unit.name, foe.name}
        elif not panic and (declared.distance or 0) > 2 * allowance(ctx, foe.first):
            unit.disengage(citations.PURSUIT, foe)
        elif leaving and unit.acting == unit.alive and foe.shows(vocabulary.PURSUING):
            foe.gain(vocabulary.OFF_TABLE, citations.PURSUIT)
    for model in unit.acting if leaving else ():
        wounding.remove(ctx, model, citations.ROUTING, vocabulary.FLED)


@declare.action(PURSUES, citations.PURSUIT, form=_MOVE, reaction=True, forced=True)
def _pursues(unit: Unit, declared: Declared) -> None:
    """Pursuers keep up with routers, at double pace, even in the routers' turn. The line is optional."""
    most = 2 * max(allowance(unit.ctx, model) for model in movers(unit, declared))
    if (declared.distance or 0) > most:
        unit.ctx.fault(
            citations.PURSUIT, f'{unit.logged_name} could pursue {most:g}", not {declared.distance:g}".'
        )


@declare.action("follows up", citations.RESULTS, form=_MOVE, reaction=True, forced=True)
@declare.action("is pushed back", citations.RESULTS, form=_MOVE, reaction=True, forced=True)
def _follows_up(unit: Unit, declared: Declared) -> None:
    """The loser of a round gives 2 inches and the winner follows, or 4 after a rout."""
    routed = unit.shows(vocabulary.PURSUING) or unit.shows(vocabulary.ROUTING)
    most, rule = (4, citations.PURSUIT) if routed else (2, citations.RESULTS)
    if (declared.distance or 0) > most:
        unit.ctx.fault(rule, f'That move is {most}", not {declared.distance:g}".')


@declare.action("withdraws", citations.MOVEMENT, vocabulary.MOVEMENT, vocabulary.RESERVES, offered=may_move)
def _withdraws(unit: Unit, _: Declared) -> None:
    for model in unit.acting:
        wounding.remove(unit.ctx, model, citations.MOVEMENT, vocabulary.WITHDRAWN)
