"""Vehicles: driving, losing control, crashes, and getting in and out."""

from functools import partial
from math import ceil

from battlelog_projections.kernel import TargetNumber
from battlelog_schemas.events import Declared, WeaponUse
from battlelog_schemas.vocabulary import Verb, numbered
from . import citations, movement, notes, vocabulary, wounding
from .actions import Declarations
from .models import Can, Model
from .state import Context, characteristic, disembark, give_up, stat
from .units import Unit

declare = Declarations()

DRIVES, FLIES, CAREERS = "drives", "flies", "careers"
SPEED, TURNING = declare.fact("speed", "number"), declare.fact("turning")
CONTROL, STEER = declare.roll("control"), declare.roll("steer")
FASTER, SLOWER = declare.roll("faster", numbered(10)), declare.roll("slower", numbered(10))
CRASH = declare.roll("crash", numbered(4))
_SAFE_SPEED = 10


def skid(ctx: Context, model: Model) -> None:
    """Puts a vehicle out of control for its next turn only."""
    if not ctx.has(model.name, vocabulary.OUT_OF_CONTROL) or notes.SKID_TURNS.get(ctx, model.name):
        notes.SKID_TURNS.set(ctx, model.name, to=1 + (ctx.rules_state.side == Unit(ctx, model.name).side))
    ctx.set_condition(model.name, vocabulary.OUT_OF_CONTROL, citations.SPECIAL)


def end_turn(ctx: Context, model: Model) -> None:
    name = model.name
    notes.CAREERED_LAST_TURN.set(ctx, name, to=notes.ACTED.get(ctx, CAREERS, name))
    if not notes.ACTED.get(ctx, movement.MOVES, name):
        notes.SPEED.clear(ctx, name)
    if left := notes.SKID_TURNS.get(ctx, name):
        notes.SKID_TURNS.set(ctx, name, to=left - 1)
        ctx.set_condition(model.name, vocabulary.OUT_OF_CONTROL, citations.SPECIAL, on=left > 1)


def _set_off(unit: Unit, inches: float) -> None:
    ctx, model = unit.ctx, unit.first
    if notes.ACTED.get(ctx, movement.MOVES, model.name):
        ctx.fault(citations.VEHICLES, f"{model.name} has already moved in this phase.")
    notes.ACTED.mark(ctx, movement.MOVES, model.name)
    notes.SPEED.set(ctx, model.name, to=inches)
    movement.travel(unit, [model], inches, citations.VEHICLES)


def _may_go(speed: str, unit: Unit, *, out_of_control: bool = False) -> bool:
    conditions = unit.ctx.state.models[unit.first.name].conditions
    able = unit.first.printed(speed) and not notes.ACTED.get(unit.ctx, movement.MOVES, unit.first.name)
    return bool(able) and (vocabulary.OUT_OF_CONTROL in conditions) == out_of_control


_DRIVE, _CAREER = Verb(distance="direct", facts=(TURNING,)), Verb(distance="direct")
_may_drive, _may_fly = partial(_may_go, "Speed"), partial(_may_go, "Air")
_must_career = partial(_may_drive, out_of_control=True)


@declare.action(DRIVES, citations.VEHICLES, vocabulary.MOVEMENT, form=_DRIVE, offered=_may_drive)
@declare.action(FLIES, citations.FLIGHT, vocabulary.MOVEMENT, form=_DRIVE, offered=_may_fly)
def _drives(unit: Unit, declared: Declared) -> None:
    ctx, model, speed, aloft = unit.ctx, unit.first, declared.distance, declared.verb == FLIES
    name, rule = model.name, ctx.default_rule
    if speed is None:
        notes.ACTED.mark(ctx, movement.MOVES, name)
        notes.SPEED.clear(ctx, name)
        give_up(ctx, "A speed that was not noted")
    power = 0.5 ** ctx.count(name, vocabulary.POWER_LOSS)
    top = characteristic(ctx, model, "Air" if aloft else "Speed") * power
    step = characteristic(ctx, model, "AirAcc" if aloft else "Acc") * power
    before = notes.SPEED.get(ctx, name)
    if ctx.has(name, vocabulary.OUT_OF_CONTROL):
        ctx.fault(citations.CONTROL, f"{name} is out of control, and its player cannot steer it.")
    elif speed > (most := top * (2 if model.can(Can.VEHICLE) else 1)):
        ctx.fault(rule, f'{name} can go {most:g}" at most, not {speed:g}".')
    elif before is None and ctx.rules_state.round > 1:
        ctx.unchecked(rule, "its speed in the turn before was not logged")
    elif (
        before is not None and not before - 2 * step <= speed <= before + step and speed != min(before, most)
    ):
        message = f'From {before:g}" {name} can gain {step:g}" or lose {2 * step:g}", and went {speed:g}".'
        ctx.fault(rule, message)
    _set_off(unit, speed)
    if aloft and speed < (model.printed("Min") or 0):
        give_up(ctx, "A crash from the air")
    if speed > top and model.can(Can.VEHICLE):
        score = 4 if notes.CAREERED_LAST_TURN.get(ctx, name) else 5 if declared.fact(TURNING) else 6
        words = ("out of control", "under control")
        to_skid = TargetNumber(score, "over maximum speed", words=words, coarse=True)
        if ctx.test(CONTROL, citations.CONTROL, to_skid, name).passed:
            skid(ctx, model)


@declare.action(
    CAREERS, citations.CONTROL, vocabulary.MOVEMENT, form=_CAREER, offered=_must_career, forced=True
)
def _careers(unit: Unit, declared: Declared) -> None:
    ctx, name = unit.ctx, unit.first.name
    if not ctx.has(name, vocabulary.OUT_OF_CONTROL):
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
    _set_off(unit, speed if declared.distance is None else declared.distance)
    if before is None and declared.distance is None:
        notes.SPEED.clear(ctx, name)
    elif ctx.rules_state.fully_logged:
        ctx.rules_state.distance_unknown -= {unit.name}


@declare.action(
    "collides with",
    citations.COLLISION,
    vocabulary.MOVEMENT,
    form=Verb(target="required", facts=(SPEED,)),
    offered=lambda unit: unit.can(Can.VEHICLE) and unit.ctx.rules_state.moved.get(unit.first.name),
    forced=True,
)
@declare.action("crashes", citations.COLLISION, form=Verb(facts=(SPEED, vocabulary.TOUGHNESS)), forced=True)
def _collides(unit: Unit, declared: Declared) -> None:
    """Each party rolls a D4 for every 5 inches begun. Rock has Toughness 10."""
    ctx, vehicle = unit.ctx, unit.first
    struck = wounding.Victims(Unit(ctx, declared.target)) if declared.target else None
    other = struck.next if struck else None
    speed = declared.number(SPEED)
    if speed is None:
        moving = (m for m in (vehicle, other) if m and m.can(Can.VEHICLE))
        speed = sum(ctx.rules_state.moved.get(m.name, 0) for m in moving)
    if not 0 < speed <= 500:
        give_up(ctx, "A collision at no stated speed")
    theirs = stat(ctx, other, "T") if other else int(declared.number(vocabulary.TOUGHNESS) or 10)
    edge = theirs - stat(ctx, vehicle, "T")
    parties = [(wounding.Victims(unit), vehicle, edge)]
    parties += [(struck, other, -edge)] if struck and other else []
    for victims, party, extra in parties:
        about = victims.logged_name
        rolls = [ctx.number(CRASH, citations.COLLISION, party.name, about) for _ in range(ceil(speed / 5))]
        victims.injure(party, sum(rolls) + extra, citations.COLLISION)
        hit_solid = not other or other.lifeless
        if party.can(Can.VEHICLE) and hit_solid and ctx.state.models[party.name].wounds:
            skid(ctx, party)


def _risk_fall(unit: Unit, carrier: Model) -> None:
    ctx = unit.ctx
    if carrier.can(Can.VEHICLE):
        movement.spend_half(unit, citations.BOARDING)
    excess = int(ctx.rules_state.moved.get(carrier.name, 0)) - _SAFE_SPEED
    if excess > 0 and ctx.rules_state.side == unit.side:
        ctx.current_weapon, victims = WeaponUse("fall"), wounding.Victims(unit)
        for model in unit.acting:
            victims.strike(wounding.Hit(model.name, excess, save=None, close=True), model)


def _may_board(unit: Unit) -> bool:
    carriers = (m for m in unit.ctx.rules_state.models.values() if m.can(Can.BUILDING) or m.printed("Cp"))
    free = unit.first.name not in unit.ctx.rules_state.aboard and not unit.first.lifeless
    return free and not unit.ctx.rules_state.phase and any(carriers)


@declare.action("boards", citations.BOARDING, form=Verb(target="required"), offered=_may_board)
@declare.action("occupies", citations.BUILDINGS, form=Verb(target="required"))
def _boards(unit: Unit, declared: Declared) -> None:
    ctx, carrier = unit.ctx, Unit(unit.ctx, declared.target).first
    if not carrier.can(Can.VEHICLE) and not carrier.can(Can.BUILDING):
        ctx.fault(citations.BOARDING, f"{carrier.name} is neither a vehicle nor a building.")
        return
    _risk_fall(unit, carrier)
    ctx.rules_state.aboard = ctx.rules_state.aboard | {model.name: carrier.name for model in unit.acting}
    room, inside = carrier.printed("Cp"), len(wounding.occupants(ctx, carrier.name))
    if room is not None and inside > room and ctx.rules_state.fully_logged:
        ctx.fault(citations.BOARDING, f"{carrier.name} carries {room:g}, not {inside}.")


def _may_get_out(unit: Unit) -> bool:
    return not unit.ctx.rules_state.phase and unit.carrier is not None


@declare.action("gets out", citations.BOARDING, offered=_may_get_out)
def _gets_out(unit: Unit, _: Declared) -> None:
    leaving = unit.acting
    if carrier := unit.carrier:
        _risk_fall(unit, carrier)
    disembark(unit.ctx, leaving)
