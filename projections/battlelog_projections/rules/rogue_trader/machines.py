"""Vehicles: driving, losing control, crashes, and getting in and out."""

from math import ceil

from battlelog_projections.kernel.target_numbers import TargetNumber
from battlelog_projections.rules.rogue_trader import citations, harm, movement, notes, vocabulary
from battlelog_projections.rules.rogue_trader.actions import Declarations
from battlelog_projections.rules.rogue_trader.bands import Band
from battlelog_projections.rules.rogue_trader.fighters import Can, Fighter
from battlelog_projections.rules.rogue_trader.state import Context, give_up, measure, stat
from battlelog_schemas.events import Declared, WeaponUse
from battlelog_schemas.vocabulary import Verb, numbered

declare = Declarations()


DRIVES, FLIES, CAREERS = "drives", "flies", "careers"
SPEED, TURNING = declare.fact("speed", "number"), declare.fact("turning")
CONTROL, STEER = declare.roll("control"), declare.roll("steer")
FASTER, SLOWER = declare.roll("faster", numbered(10)), declare.roll("slower", numbered(10))
CRASH = declare.roll("crash", numbered(4))
_SAFE_SPEED = 10


def skid(ctx: Context, fighter: Fighter) -> None:
    """Out of control for its next turn only."""
    if not ctx.has(fighter.name, vocabulary.WILD) or notes.SKID_TURNS.get(ctx, fighter.name):
        notes.SKID_TURNS.set(ctx, fighter.name, to=1 + (ctx.rules_state.side == Band(ctx, fighter.name).side))
    ctx.set_condition(fighter.name, vocabulary.WILD, citations.SPECIAL)


def end_turn(ctx: Context, fighter: Fighter) -> None:
    name = fighter.name
    notes.CAREERED_LAST_TURN.set(ctx, name, to=notes.ACTED.get(ctx, CAREERS, name))
    if not notes.ACTED.get(ctx, movement.MOVES, name):
        notes.SPEED.clear(ctx, name)
    if left := notes.SKID_TURNS.get(ctx, name):
        notes.SKID_TURNS.set(ctx, name, to=left - 1)
        ctx.set_condition(fighter.name, vocabulary.WILD, citations.SPECIAL, on=left > 1)


def _set_off(band: Band, inches: float) -> None:
    ctx, fighter = band.ctx, band.first
    if notes.ACTED.get(ctx, movement.MOVES, fighter.name):
        ctx.fault(citations.VEHICLES, f"{fighter.name} has already moved in this phase.")
    notes.ACTED.mark(ctx, movement.MOVES, fighter.name)
    notes.SPEED.set(ctx, fighter.name, to=inches)
    movement.travel(band, [fighter], inches, citations.VEHICLES)


def _may_go(band: Band, speed: str, *, wild: bool = False) -> bool:
    conditions = band.ctx.state.models[band.first.name].conditions
    able = band.first.printed(speed) and not notes.ACTED.get(band.ctx, movement.MOVES, band.first.name)
    return bool(able) and (vocabulary.WILD in conditions) == wild


_DRIVE = Verb(distance="direct", facts=(TURNING,))


@declare.action(
    DRIVES, _DRIVE, citations.VEHICLES, vocabulary.MOVEMENT, offered=lambda band: _may_go(band, "Speed")
)
@declare.action(
    FLIES, _DRIVE, citations.FLIGHT, vocabulary.MOVEMENT, offered=lambda band: _may_go(band, "Air")
)
def _drives(band: Band, declared: Declared) -> None:
    ctx, fighter, speed, aloft = band.ctx, band.first, declared.distance, declared.verb == FLIES
    name, rule = fighter.name, ctx.governing
    if speed is None:
        notes.ACTED.mark(ctx, movement.MOVES, name)
        notes.SPEED.clear(ctx, name)
        give_up(ctx, "A speed that was not noted")
    power = 0.5 ** ctx.count(name, vocabulary.POWER_LOSS)
    top, step = (
        measure(ctx, fighter, key) * power for key in (("Air", "AirAcc") if aloft else ("Speed", "Acc"))
    )
    before = notes.SPEED.get(ctx, name)
    if ctx.has(name, vocabulary.WILD):
        ctx.fault(citations.CONTROL, f"{name} is out of control, and its player cannot steer it.")
    elif speed > (most := top * (2 if fighter.can(Can.VEHICLE) else 1)):
        ctx.fault(rule, f'{name} can go {most:g}" at most, not {speed:g}".')
    elif before is None and ctx.rules_state.round > 1:
        ctx.unchecked(rule, "its speed in the turn before was not logged")
    elif (
        before is not None and not before - 2 * step <= speed <= before + step and speed != min(before, most)
    ):
        ctx.fault(
            rule, f'From {before:g}" {name} can gain {step:g}" or lose {2 * step:g}", and went {speed:g}".'
        )
    _set_off(band, speed)
    if aloft and speed < (fighter.printed("Min") or 0):
        give_up(ctx, "A crash from the air")
    if speed > top and fighter.can(Can.VEHICLE):
        score = 4 if notes.CAREERED_LAST_TURN.get(ctx, name) else 5 if declared.fact(TURNING) else 6
        need = TargetNumber(
            score, "over maximum speed", words=("out of control", "under control"), coarse=True
        )
        if ctx.test(CONTROL, citations.CONTROL, need, name).passed:
            skid(ctx, fighter)


@declare.action(
    CAREERS,
    Verb(distance="direct"),
    citations.CONTROL,
    vocabulary.MOVEMENT,
    offered=lambda band: _may_go(band, "Speed", wild=True),
    forced=True,
)
def _careers(band: Band, declared: Declared) -> None:
    ctx, name = band.ctx, band.first.name
    if not ctx.has(name, vocabulary.WILD):
        ctx.fault(citations.CONTROL, f"{name} is not out of control.")
    before, speed = notes.SPEED.get(ctx, name), 0.0
    if before != 0 or ctx.dice_left(FASTER):
        change = ctx.number(FASTER, citations.CONTROL, name) - ctx.number(SLOWER, citations.CONTROL, name)
        speed = (declared.distance or 0) if before is None else max(before + change, 0) if before else 0
        if speed or ctx.dice_left(STEER):
            ctx.number(STEER, citations.CONTROL, name)
    if before is None:
        ctx.unchecked(citations.CONTROL, "its speed in the turn before was not logged")
    elif declared.distance not in (None, speed):
        ctx.fault(citations.CONTROL, f'The dice take {name} from {before:g}" to {speed:g}".')
    notes.ACTED.mark(ctx, CAREERS, name)
    _set_off(band, speed if declared.distance is None else declared.distance)
    if before is None and declared.distance is None:
        notes.SPEED.clear(ctx, name)
    elif ctx.rules_state.fully_logged:
        ctx.rules_state.unmeasured -= {band.name}


@declare.action(
    "collides with",
    Verb(target="required", facts=(SPEED,)),
    citations.COLLISION,
    vocabulary.MOVEMENT,
    offered=lambda band: band.can(Can.VEHICLE) and band.ctx.rules_state.moved.get(band.first.name),
    forced=True,
)
@declare.action(
    "crashes",
    Verb(facts=(SPEED, vocabulary.TOUGHNESS)),
    citations.COLLISION,
    offered=lambda _: False,
    forced=True,
)
def _collides(band: Band, declared: Declared) -> None:
    """Each party rolls a D4 for every 5 inches begun. Rock has Toughness 10."""
    ctx, vehicle = band.ctx, band.first
    other = harm.Victims(Band(ctx, declared.target)).next if declared.target else None
    speed = declared.number(SPEED)
    if speed is None:
        speed = sum(
            ctx.rules_state.moved.get(f.name, 0) for f in (vehicle, other) if f and f.can(Can.VEHICLE)
        )
    if not 0 < speed <= 500:
        give_up(ctx, "A collision at no stated speed")
    theirs = stat(ctx, other, "T") if other else int(declared.number(vocabulary.TOUGHNESS) or 10)
    edge = theirs - stat(ctx, vehicle, "T")
    for party, sign in ((vehicle, 1), (other, -1)):
        if party:
            rolled = sum(ctx.number(CRASH, citations.COLLISION, party.name) for _ in range(ceil(speed / 5)))
            harm.injure(ctx, party, rolled + sign * edge, citations.COLLISION)
            if (
                party.can(Can.VEHICLE)
                and (not other or other.lifeless)
                and ctx.state.models[party.name].wounds
            ):
                skid(ctx, party)


def _risk_fall(band: Band, carrier: Fighter) -> None:
    ctx = band.ctx
    if carrier.can(Can.VEHICLE):
        movement.spend_half(band, citations.BOARDING)
    excess = int(ctx.rules_state.moved.get(carrier.name, 0)) - _SAFE_SPEED
    if excess > 0 and ctx.rules_state.side == band.side:
        ctx.wielding, victims = WeaponUse("fall"), harm.Victims(band)
        for fighter in band.acting:
            victims.strike(harm.Hit(fighter.name, excess, save=None, close=True), fighter)


def _may_board(band: Band) -> bool:
    carriers = (f for f in band.ctx.rules_state.fighters.values() if f.can(Can.BUILDING) or f.printed("Cp"))
    free = band.first.name not in band.ctx.rules_state.aboard and not band.first.lifeless
    return free and not band.ctx.rules_state.phase and any(carriers)


@declare.action("boards", Verb(target="required"), citations.BOARDING, offered=_may_board)
@declare.action("occupies", Verb(target="required"), citations.BUILDINGS, offered=lambda _: False)
def _boards(band: Band, declared: Declared) -> None:
    ctx, carrier = band.ctx, Band(band.ctx, declared.target).first
    if not carrier.can(Can.VEHICLE) and not carrier.can(Can.BUILDING):
        ctx.fault(citations.BOARDING, f"{carrier.name} is neither a vehicle nor a building.")
        return
    _risk_fall(band, carrier)
    ctx.rules_state.aboard = ctx.rules_state.aboard | {fighter.name: carrier.name for fighter in band.acting}
    room, inside = carrier.printed("Cp"), len(harm.occupants(ctx, carrier.name))
    if room is not None and inside > room and ctx.rules_state.fully_logged:
        ctx.fault(citations.BOARDING, f"{carrier.name} carries {room:g}, not {inside}.")


@declare.action(
    "gets out",
    Verb(),
    citations.BOARDING,
    offered=lambda b: not b.ctx.rules_state.phase and b.first.name in b.ctx.rules_state.aboard,
)
def _gets_out(band: Band, _: Declared) -> None:
    rules_state, leaving = band.ctx.rules_state, [fighter.name for fighter in band.acting]
    if carrier := rules_state.fighters.get(rules_state.aboard.get(band.first.name, "")):
        _risk_fall(band, carrier)
    rules_state.aboard = {
        name: carrier for name, carrier in rules_state.aboard.items() if name not in leaving
    }
