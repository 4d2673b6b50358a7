"""Moving on foot: ordinary and reserve moves, hiding, and the flight of routers."""

from collections.abc import Sequence

from battlelog_projections.kernel.citation import Rule
from battlelog_projections.rules.rogue_trader import charts, citations, contacts, harm, notes, vocabulary
from battlelog_projections.rules.rogue_trader.actions import Declarations
from battlelog_projections.rules.rogue_trader.bands import Band
from battlelog_projections.rules.rogue_trader.fighters import Can, Fighter
from battlelog_projections.rules.rogue_trader.state import Context, measure
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

declare = Declarations()


MOVES, DASHES, FLEES = "moves", "reserve moves", "flees"

DIFFICULT, VERY = declare.fact("difficult", "number"), declare.fact("very difficult", "number")
OBSTACLES, TURNS = declare.fact("obstacles", "number"), declare.fact("turns", "number")
DOOR, EXCEPT, IN_COVER = (declare.fact("door"), declare.fact("except", "models"), declare.fact("in cover"))
ROUTERS = declare.fact("routers", "number")
PACE = declare.roll("pace")
GROUND = (DIFFICULT, VERY, OBSTACLES, TURNS, DOOR)
_CLEARANCE = 4


def allowance(ctx: Context, fighter: Fighter) -> float:
    inches = max(measure(ctx, fighter, "M") - fighter.burden, 0)
    if fighter.machine and ctx.has(fighter.name, vocabulary.CLUMSY):
        inches = ctx.number(PACE, citations.SPECIAL, fighter.name)
    halvings = ctx.has(fighter.unit, vocabulary.CONFUSED) + ctx.has(fighter.name, vocabulary.MINDLESS)
    return inches * 0.5 ** (halvings + (fighter.machine and ctx.count(fighter.name, vocabulary.POWER_LOSS)))


def reach(ctx: Context, fighter: Fighter, declared: Declared, pace: int = 1) -> float:
    """How far it could have gone over the ground that the line declares."""
    full, ground = allowance(ctx, fighter), [max(declared.number(name) or 0, 0) for name in GROUND]
    difficult, very, obstacles, turns, _ = ground
    halves = obstacles + bool(declared.fact(DOOR)) + notes.HALF_MOVES.get(ctx, fighter.name)
    left = full * pace - halves * full / 2 - max(turns - 1, 0) / 2
    rates = (1.5, 2.5) if fighter.can(Can.STRIDE) else (4, 8) if fighter.can(Can.STUMBLE) else (2, 4)
    spare = left - difficult * rates[0] - very * rates[1]
    open_ground = max((declared.distance or 0) - difficult - very, 0)
    if spare >= open_ground or not (difficult or very):
        return charts.up_to_half(difficult + very + spare)
    # Rounding up is worth most on the worst ground.
    return charts.up_to_half(difficult + very + open_ground + (spare - open_ground) / rates[bool(very)])


def movers(band: Band, declared: Declared) -> list[Fighter]:
    staying = fact.names if (fact := declared.fact(EXCEPT)) else ()
    return [fighter for fighter in band.acting if fighter.name not in staying] or [band.first]


def travel(band: Band, models: Sequence[Fighter], inches: float, rule: Rule) -> None:
    ctx = band.ctx
    moved = ctx.rules_state.moved
    ctx.rules_state.moved = moved | {f.name: moved.get(f.name, 0) + inches for f in models}
    for fighter in models:
        notes.MOVED.mark(ctx, fighter.name)
    band.lose(vocabulary.HIDING, rule)
    band.lose(vocabulary.PRONE, rule)


def go(band: Band, declared: Declared, rule: Rule, pace: int = 1) -> None:
    """A unit's distance is that of its furthest model."""
    ctx, models = band.ctx, movers(band, declared)
    if declared.distance is None:
        ctx.unchecked(rule, "no distance was given")
    elif declared.distance > (most := max(reach(ctx, f, declared, pace) for f in models)):
        ctx.fault(rule, f'{band.called} could move {max(most, 0):g}", not {declared.distance:g}".')
    travel(band, models, declared.distance or 0, rule)


def held_by(band: Band, *, unengaged: bool = False) -> tuple[Rule, str] | None:
    """What keeps it from moving of its own will."""
    ctx = band.ctx
    if band.can(Can.VEHICLE) or band.can(Can.BUILDING):
        return citations.VEHICLES, "does not go on foot"
    if band.surely_engaged and not unengaged:
        return citations.BREAKING_OFF, "is in hand-to-hand combat"
    if band.has(vocabulary.RALLIED):
        return citations.RALLY, "must spend the turn after it rallies stationary"
    if (
        notes.HELD_POSITION.get(ctx, band.name)
        or notes.STATIONARY_IN.get(ctx, band.name) == ctx.rules_state.turn
    ):
        return citations.PURSUIT, "must stay where it is this turn"
    return None


def use_move(band: Band, declared: Declared, rule: Rule, verb: str = MOVES) -> None:
    """Models that have moved on a line of their own are left out of their unit's."""
    ctx, models = band.ctx, movers(band, declared)
    barred = held_by(band, unengaged=bool(declared.fact(vocabulary.UNENGAGED)))
    if barred and (declared.distance != 0 or declared.verb != MOVES):
        ctx.fault(barred[0], f"{band.called} {barred[1]}.")
    elif all(notes.ACTED.get(ctx, verb, fighter.name) for fighter in models):
        ctx.fault(rule, f"{band.called} has already moved in this phase.")
    elif models == band.alive and declared.distance != 0 and not declared.fact(vocabulary.UNENGAGED):
        contacts.walk_away(band)
    for fighter in models:
        notes.ACTED.mark(ctx, verb, fighter.name)
    ctx.rules_state.aboard = {
        k: v for k, v in ctx.rules_state.aboard.items() if ctx.rules_state.fighters[k] not in models
    }


def may_move(band: Band) -> bool:
    return not held_by(band) and not all(
        notes.ACTED.get(band.ctx, MOVES, fighter.name) for fighter in band.alive
    )


@declare.action(
    MOVES,
    Verb(distance="direct", facts=(*GROUND, EXCEPT)),
    citations.MOVEMENT,
    vocabulary.MOVEMENT,
    offered=may_move,
)
def _moves(band: Band, declared: Declared) -> None:
    use_move(band, declared, citations.MOVEMENT)
    go(band, declared, citations.MOVEMENT, 2 if band.has(vocabulary.FRENZIED) else 1)


def _committed(band: Band, declared: Declared) -> str | None:
    ctx, models = band.ctx, movers(band, declared)
    near = (declared.number(name) for name in (vocabulary.ENEMY, ROUTERS))
    reasons = {
        "this game has no reserve moves": ctx.setting(vocabulary.RESERVE_MOVES) == "off",
        "it shot this turn": any(notes.has_shot(ctx, fighter.name) for fighter in models),
        "it fought this turn": not band.foes and all(notes.STRUCK.get(ctx, f.name) for f in models),
        "it is hiding": band.has(vocabulary.HIDING),
        "it is in cover": declared.fact(IN_COVER) or band.first.name in ctx.rules_state.aboard,
        'enemies or routers are within 4"': any(gap is not None and gap < _CLEARANCE for gap in near),
    }
    return next((why for why, holds in reasons.items() if holds), None)


def _may_dash(band: Band) -> bool:
    return not (
        held_by(band)
        or _committed(band, Declared(DASHES))
        or notes.ACTED.get(band.ctx, DASHES, band.first.name)
    )


@declare.action(
    DASHES,
    Verb(distance="direct", facts=(*GROUND, EXCEPT, vocabulary.ENEMY, ROUTERS, IN_COVER)),
    citations.RESERVES,
    vocabulary.RESERVES,
    offered=_may_dash,
)
def _dashes(band: Band, declared: Declared) -> None:
    ctx = band.ctx
    if why := _committed(band, declared):
        ctx.fault(citations.RESERVES, f"{band.called} cannot make a reserve move: {why}.")
    use_move(band, declared, citations.RESERVES, DASHES)
    notes.HALF_MOVES.clear(ctx)
    go(band, declared, citations.RESERVES, 2 if band.has(vocabulary.FRENZIED) else 1)


def _may_hide(band: Band) -> bool:
    return not band.ctx.rules_state.phase and may_move(band) and not band.shows(vocabulary.HIDING)


@declare.action("hides", Verb(), citations.HIDING, offered=_may_hide)
def _hides(band: Band, _: Declared) -> None:
    ctx = band.ctx
    if ctx.rules_state.side == band.side:
        if any(notes.has_shot(ctx, f.name) for f in band.acting):
            ctx.fault(citations.HIDING, f"{band.called} fired this turn, and cannot hide.")
        if any(notes.ACTED.get(ctx, DASHES, f.name) for f in band.acting):
            ctx.fault(citations.HIDING, f"{band.called} made a reserve move this turn, and cannot hide.")
    ctx.set_condition(band.called, vocabulary.HIDING, citations.HIDING)


def spend_half(band: Band, rule: Rule) -> None:
    ctx = band.ctx
    for fighter in band.acting if ctx.rules_state.round else ():
        notes.HALF_MOVES.add(ctx, fighter.name)
        notes.MOVED.mark(ctx, fighter.name)
    first = band.first
    if ctx.rules_state.round and not first.lifeless:
        left = allowance(ctx, first) * (1 - notes.HALF_MOVES.get(ctx, first.name) / 2)
        if min(ctx.rules_state.moved.get(f.name, 0) for f in band.acting) > charts.up_to_half(left):
            ctx.fault(rule, f"That takes half a move, which {band.called} does not have left.")


@declare.action(
    "drops prone",
    Verb(),
    citations.MOVEMENT,
    vocabulary.MOVEMENT,
    offered=lambda b: _may_hide(b) and not b.shows(vocabulary.PRONE),
)
def _drops(band: Band, _: Declared) -> None:
    spend_half(band, citations.MOVEMENT)
    band.ctx.set_condition(band.called, vocabulary.PRONE, citations.MOVEMENT)


@declare.action(
    "gets up",
    Verb(),
    citations.MOVEMENT,
    vocabulary.MOVEMENT,
    offered=lambda band: band.shows(vocabulary.PRONE),
)
def _gets_up(band: Band, _: Declared) -> None:
    spend_half(band, citations.MOVEMENT)
    band.lose(vocabulary.PRONE, citations.MOVEMENT)


@declare.action(
    "splits",
    Verb(),
    citations.SPLITTING,
    vocabulary.MOVEMENT,
    offered=lambda b: may_move(b) and len(b.alive) > 1,
)
def _splits(band: Band, declared: Declared) -> None:
    if band.has(vocabulary.CONFUSED):
        band.ctx.fault(citations.CONFUSION, f"{band.name} is confused, and cannot be split.")
    use_move(band, declared, citations.SPLITTING)
    stop(band, band.alive)
    notes.SPLITTING.mark(band.ctx, band.name)


def stop(band: Band, models: Sequence[Fighter]) -> None:
    for fighter in models:
        notes.FINISHED.mark(band.ctx, fighter.name)


def _must_flee(band: Band) -> bool:
    return band.shows(vocabulary.ROUTING) and not notes.ACTED.get(band.ctx, FLEES, band.name)


@declare.action(
    FLEES,
    Verb(distance="direct", facts=(*GROUND, vocabulary.LEAVING), role="flight"),
    citations.ROUTING,
    offered=lambda band: _must_flee(band) and band.ctx.rules_state.side == band.side,
    reaction=True,
    forced=True,
)
def _flees(band: Band, declared: Declared) -> None:
    """The 4 inches at the moment of routing need a line only if they reach the table's edge."""
    ctx, pursuers = band.ctx, band.foes
    if not band.has(vocabulary.ROUTING):
        ctx.fault(citations.ROUTING, f"{band.name} is not routing.")
    panic = notes.ROUTED_IN.get(ctx, band.name) == ctx.rules_state.turn
    if not panic:
        if notes.ACTED.get(ctx, FLEES, band.called) and ctx.rules_state.fully_logged:
            ctx.fault(citations.ROUTING, f"{band.called} has already fled this turn.")
        notes.ACTED.mark(ctx, FLEES, band.called)
        if band.can(Can.VEHICLE):
            ctx.unchecked(citations.ROUTING, "the book gives routing vehicles no speed")
        else:
            go(band, declared, citations.ROUTING, 2)
    for foe in pursuers:
        if not panic and declared.distance is None:
            ctx.rules_state.loose |= {band.name, foe.name}
        elif not panic and (declared.distance or 0) > 2 * allowance(ctx, foe.first):
            band.part(citations.PURSUIT, foe)
        elif (
            declared.fact(vocabulary.LEAVING) and band.acting == band.alive and foe.shows(vocabulary.PURSUING)
        ):
            foe.gain(vocabulary.AWAY, citations.PURSUIT)
    for fighter in band.acting if declared.fact(vocabulary.LEAVING) else ():
        harm.remove(ctx, fighter, citations.ROUTING, vocabulary.FLED)


@declare.action(
    "withdraws", Verb(), citations.MOVEMENT, vocabulary.MOVEMENT, vocabulary.RESERVES, offered=may_move
)
def _withdraws(band: Band, _: Declared) -> None:
    for fighter in band.acting:
        harm.remove(band.ctx, fighter, citations.MOVEMENT, vocabulary.WITHDRAWN)
