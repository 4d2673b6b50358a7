"""Vehicles: driving, losing control, crashes, and getting in and out."""

from math import ceil

from battlelog_projections.kernel.needs import Need
from battlelog_projections.replay import slots
from battlelog_projections.rules.rogue_trader import book, harm, movement, words
from battlelog_projections.rules.rogue_trader.actions import action
from battlelog_projections.rules.rogue_trader.bands import Band
from battlelog_projections.rules.rogue_trader.fighters import Can, Fighter
from battlelog_projections.rules.rogue_trader.memory import (
    Battle,
    count,
    done,
    give_up,
    has,
    keep,
    kept,
    measure,
    note,
    stat,
)
from battlelog_schemas.events import Declared, WeaponUse
from battlelog_schemas.vocabulary import Purpose, Verb, numbered

DRIVES, FLIES, CAREERS = "drives", "flies", "careers"
SPEED, TURNING = words.fact("speed", "number"), words.fact("turning")
CONTROL, STEER = words.roll("control"), words.roll("steer")
FASTER, SLOWER = (words.roll(name, Purpose(numbered(10))) for name in ("faster", "slower"))
CRASH = words.roll("crash", Purpose(numbered(4)))
WILD_TURNS, _SAFE_SPEED = "turns out of control", 10


def mark(table: Battle, fighter: Fighter, what: str, *, on: bool = True) -> None:
    table.set(slots.condition(fighter.name, what), on, book.SPECIAL)


def skid(table: Battle, fighter: Fighter) -> None:
    """Out of control for its next turn only."""
    if not has(table, fighter.name, words.WILD) or kept(table, WILD_TURNS, fighter.name):
        keep(table, WILD_TURNS, fighter.name, value=1 + (table.memory.side == Band(table, fighter.name).side))
    mark(table, fighter, words.WILD)


def end_turn(table: Battle, fighter: Fighter) -> None:
    name = fighter.name
    keep(table, "was wild", name, value=done(table, CAREERS, name) or None)
    if not done(table, movement.MOVES, name):
        keep(table, SPEED, name, value=None)
    if left := kept(table, WILD_TURNS, name):
        keep(table, WILD_TURNS, name, value=left - 1)
        mark(table, fighter, words.WILD, on=left > 1)


def _set_off(band: Band, inches: float) -> None:
    table, fighter = band.table, band.first
    if done(table, movement.MOVES, fighter.name):
        table.fault(book.VEHICLES, f"{fighter.name} has already moved in this phase.")
    note(table, movement.MOVES, fighter.name)
    keep(table, SPEED, fighter.name, value=inches)
    movement.travel(band, [fighter], inches, book.VEHICLES)


def _may_go(band: Band, speed: str, *, wild: bool = False) -> bool:
    conditions = band.table.state.models[band.first.name].conditions
    able = band.first.printed(speed) and not done(band.table, movement.MOVES, band.first.name)
    return bool(able) and (words.WILD in conditions) == wild


_DRIVE = Verb(distance="direct", facts=(TURNING,))


@action(DRIVES, _DRIVE, book.VEHICLES, words.MOVEMENT, offered=lambda band: _may_go(band, "Speed"))
@action(FLIES, _DRIVE, book.FLIGHT, words.MOVEMENT, offered=lambda band: _may_go(band, "Air"))
def _drives(band: Band, declared: Declared) -> None:
    table, fighter, speed, aloft = band.table, band.first, declared.distance, declared.verb == FLIES
    name, rule = fighter.name, table.governing
    if speed is None:
        note(table, movement.MOVES, name)
        keep(table, SPEED, name, value=None)
        give_up(table, "A speed that was not noted")
    power = 0.5 ** count(table, name, words.POWER_LOSS)
    top, step = (
        measure(table, fighter, key) * power for key in (("Air", "AirAcc") if aloft else ("Speed", "Acc"))
    )
    before = kept(table, SPEED, name)
    if has(table, name, words.WILD):
        table.fault(book.CONTROL, f"{name} is out of control, and its player cannot steer it.")
    elif speed > (most := top * (2 if fighter.can(Can.VEHICLE) else 1)):
        table.fault(rule, f'{name} can go {most:g}" at most, not {speed:g}".')
    elif before is None and table.memory.round > 1:
        table.unchecked(rule, "its speed in the turn before was not logged")
    elif (
        before is not None and not before - 2 * step <= speed <= before + step and speed != min(before, most)
    ):
        table.fault(
            rule, f'From {before:g}" {name} can gain {step:g}" or lose {2 * step:g}", and went {speed:g}".'
        )
    _set_off(band, speed)
    if aloft and speed < (fighter.printed("Min") or 0):
        give_up(table, "A crash from the air")
    if speed > top and fighter.can(Can.VEHICLE):
        score = 4 if kept(table, "was wild", name) else 5 if declared.fact(TURNING) else 6
        need = Need(score, "over maximum speed", words=("out of control", "under control"), coarse=True)
        if table.test(CONTROL, book.CONTROL, need, name).passed:
            skid(table, fighter)


@action(
    CAREERS,
    Verb(distance="direct"),
    book.CONTROL,
    words.MOVEMENT,
    offered=lambda band: _may_go(band, "Speed", wild=True),
    forced=True,
)
def _careers(band: Band, declared: Declared) -> None:
    table, name = band.table, band.first.name
    if not has(table, name, words.WILD):
        table.fault(book.CONTROL, f"{name} is not out of control.")
    before, speed = kept(table, SPEED, name), 0.0
    if before != 0 or table.dice_left(FASTER):
        change = table.number(FASTER, book.CONTROL, name) - table.number(SLOWER, book.CONTROL, name)
        speed = (declared.distance or 0) if before is None else max(before + change, 0) if before else 0
        if speed or table.dice_left(STEER):
            table.number(STEER, book.CONTROL, name)
    if before is None:
        table.unchecked(book.CONTROL, "its speed in the turn before was not logged")
    elif declared.distance not in (None, speed):
        table.fault(book.CONTROL, f'The dice take {name} from {before:g}" to {speed:g}".')
    note(table, CAREERS, name)
    _set_off(band, speed if declared.distance is None else declared.distance)
    if before is None and declared.distance is None:
        keep(table, SPEED, name, value=None)
    elif table.memory.ordered:
        table.memory.unmeasured -= {band.name}


@action(
    "collides with",
    Verb(target="required", facts=(SPEED,)),
    book.COLLISION,
    words.MOVEMENT,
    offered=lambda band: band.can(Can.VEHICLE) and band.table.memory.moved.get(band.first.name),
    forced=True,
)
@action("crashes", Verb(facts=(SPEED, words.TOUGHNESS)), book.COLLISION, offered=lambda _: False, forced=True)
def _collides(band: Band, declared: Declared) -> None:
    """Each party rolls a D4 for every 5 inches begun. Rock has Toughness 10."""
    table, vehicle = band.table, band.first
    other = harm.Victims(Band(table, declared.target)).next if declared.target else None
    speed = declared.number(SPEED)
    if speed is None:
        speed = sum(table.memory.moved.get(f.name, 0) for f in (vehicle, other) if f and f.can(Can.VEHICLE))
    if not 0 < speed <= 500:
        give_up(table, "A collision at no stated speed")
    theirs = stat(table, other, "T") if other else int(declared.number(words.TOUGHNESS) or 10)
    edge = theirs - stat(table, vehicle, "T")
    for party, sign in ((vehicle, 1), (other, -1)):
        if party:
            rolled = sum(table.number(CRASH, book.COLLISION, party.name) for _ in range(ceil(speed / 5)))
            harm.injure(table, party, rolled + sign * edge, book.COLLISION)
            if (
                party.can(Can.VEHICLE)
                and (not other or other.lifeless)
                and table.state.models[party.name].wounds
            ):
                skid(table, party)


def _risk_fall(band: Band, carrier: Fighter) -> None:
    table = band.table
    if carrier.can(Can.VEHICLE):
        movement.spend_half(band, book.BOARDING)
    excess = int(table.memory.moved.get(carrier.name, 0)) - _SAFE_SPEED
    if excess > 0 and table.memory.side == band.side:
        table.wielding, victims = WeaponUse("fall"), harm.Victims(band)
        for fighter in band.acting:
            victims.strike(harm.Hit(fighter.name, excess, save=None, close=True), fighter)


def _may_board(band: Band) -> bool:
    carriers = (f for f in band.table.memory.fighters.values() if f.can(Can.BUILDING) or f.printed("Cp"))
    free = band.first.name not in band.table.memory.aboard and not band.first.lifeless
    return free and not band.table.memory.phase and any(carriers)


@action("boards", Verb(target="required"), book.BOARDING, offered=_may_board)
@action("occupies", Verb(target="required"), book.BUILDINGS, offered=lambda _: False)
def _boards(band: Band, declared: Declared) -> None:
    table, carrier = band.table, Band(band.table, declared.target).first
    if not carrier.can(Can.VEHICLE) and not carrier.can(Can.BUILDING):
        table.fault(book.BOARDING, f"{carrier.name} is neither a vehicle nor a building.")
        return
    _risk_fall(band, carrier)
    table.memory.aboard = table.memory.aboard | {fighter.name: carrier.name for fighter in band.acting}
    room, inside = carrier.printed("Cp"), len(harm.occupants(table, carrier.name))
    if room is not None and inside > room and table.memory.ordered:
        table.fault(book.BOARDING, f"{carrier.name} carries {room:g}, not {inside}.")


@action(
    "gets out",
    Verb(),
    book.BOARDING,
    offered=lambda b: not b.table.memory.phase and b.first.name in b.table.memory.aboard,
)
def _gets_out(band: Band, _: Declared) -> None:
    memory, leaving = band.table.memory, [fighter.name for fighter in band.acting]
    if carrier := memory.fighters.get(memory.aboard.get(band.first.name, "")):
        _risk_fall(band, carrier)
    memory.aboard = {name: carrier for name, carrier in memory.aboard.items() if name not in leaving}
