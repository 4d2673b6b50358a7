"""Moving on foot: ordinary and reserve moves, hiding, and the flight of routers."""

from collections.abc import Sequence

from battlelog_projections.kernel.needs import Rule
from battlelog_projections.rules.rogue_trader import book, charts, contacts, harm, morale, words
from battlelog_projections.rules.rogue_trader.actions import action
from battlelog_projections.rules.rogue_trader.bands import Band
from battlelog_projections.rules.rogue_trader.fighters import Can, Fighter
from battlelog_projections.rules.rogue_trader.memory import (
    Battle,
    condition,
    count,
    done,
    has,
    kept,
    measure,
    note,
)
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

MOVES, DASHES, FLEES = "moves", "reserve moves", "flees"
STIRRED, SHOT, IDLE, HALVED = "stirred", "shot", "may do nothing more", "half move spent"
DIFFICULT, VERY = words.fact("difficult", "number"), words.fact("very difficult", "number")
OBSTACLES, TURNS = words.fact("obstacles", "number"), words.fact("turns", "number")
DOOR, EXCEPT, IN_COVER = words.fact("door"), words.fact("except", "models"), words.fact("in cover")
ROUTERS = words.fact("routers", "number")
PACE = words.roll("pace")
GROUND = (DIFFICULT, VERY, OBSTACLES, TURNS, DOOR)
_CLEARANCE = 4


def allowance(table: Battle, fighter: Fighter) -> float:
    inches = max(measure(table, fighter, "M") - fighter.burden, 0)
    if fighter.machine and has(table, fighter.name, words.CLUMSY):
        inches = table.number(PACE, book.SPECIAL, fighter.name)
    halvings = has(table, fighter.unit, words.CONFUSED) + has(table, fighter.name, words.MINDLESS)
    return inches * 0.5 ** (halvings + (fighter.machine and count(table, fighter.name, words.POWER_LOSS)))


def reach(table: Battle, fighter: Fighter, declared: Declared, pace: int = 1) -> float:
    """How far it could have gone over the ground that the line declares."""
    full, ground = allowance(table, fighter), [max(declared.number(name) or 0, 0) for name in GROUND]
    difficult, very, obstacles, turns, _ = ground
    halves = obstacles + bool(declared.fact(DOOR)) + done(table, HALVED, fighter.name)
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
    table = band.table
    moved = table.memory.moved
    table.memory.moved = moved | {f.name: moved.get(f.name, 0) + inches for f in models}
    table.memory.done = table.memory.done | {(STIRRED, fighter.name): 1 for fighter in models}
    band.lose(words.HIDING, rule)
    band.lose(words.PRONE, rule)


def go(band: Band, declared: Declared, rule: Rule, pace: int = 1) -> None:
    """A unit's distance is that of its furthest model."""
    table, models = band.table, movers(band, declared)
    if declared.distance is None:
        table.unchecked(rule, "no distance was given")
    elif declared.distance > (most := max(reach(table, f, declared, pace) for f in models)):
        table.fault(rule, f'{band.called} could move {max(most, 0):g}", not {declared.distance:g}".')
    travel(band, models, declared.distance or 0, rule)


def held_by(band: Band, *, unengaged: bool = False) -> tuple[Rule, str] | None:
    """What keeps it from moving of its own will."""
    table = band.table
    if band.can(Can.VEHICLE) or band.can(Can.BUILDING):
        return book.VEHICLES, "does not go on foot"
    if band.surely_engaged and not unengaged:
        return book.BREAKING_OFF, "is in hand-to-hand combat"
    if band.has(words.RALLIED):
        return book.RALLY, "must spend the turn after it rallies stationary"
    if done(table, morale.STILL, band.name) or kept(table, morale.STAYS, band.name) == table.memory.turn:
        return book.PURSUIT, "must stay where it is this turn"
    return None


def use_move(band: Band, declared: Declared, rule: Rule, what: str = MOVES) -> None:
    """Models that have moved on a line of their own are left out of their unit's."""
    table, models = band.table, movers(band, declared)
    held = held_by(band, unengaged=bool(declared.fact(words.UNENGAGED)))
    if held and (declared.distance != 0 or declared.verb != MOVES):
        table.fault(held[0], f"{band.called} {held[1]}.")
    elif all(done(table, what, fighter.name) for fighter in models):
        table.fault(rule, f"{band.called} has already moved in this phase.")
    elif models == band.alive and declared.distance != 0 and not declared.fact(words.UNENGAGED):
        contacts.walk_away(band)
    table.memory.done = table.memory.done | {(what, fighter.name): 1 for fighter in models}
    table.memory.aboard = {
        k: v for k, v in table.memory.aboard.items() if table.memory.fighters[k] not in models
    }


def may_move(band: Band) -> bool:
    return not held_by(band) and not all(done(band.table, MOVES, fighter.name) for fighter in band.alive)


@action(
    MOVES, Verb(distance="direct", facts=(*GROUND, EXCEPT)), book.MOVEMENT, words.MOVEMENT, offered=may_move
)
def _moves(band: Band, declared: Declared) -> None:
    use_move(band, declared, book.MOVEMENT)
    go(band, declared, book.MOVEMENT, 2 if band.has(words.FRENZIED) else 1)


def _committed(band: Band, declared: Declared) -> str | None:
    table, models = band.table, movers(band, declared)
    near = (declared.number(name) for name in (words.ENEMY, ROUTERS))
    reasons = {
        "this game has no reserve moves": table.setting(words.RESERVE_MOVES) == "off",
        "it shot this turn": any(done(table, SHOT, fighter.name) for fighter in models),
        "it fought this turn": not band.foes and all(done(table, contacts.STRUCK, f.name) for f in models),
        "it is hiding": band.has(words.HIDING),
        "it is in cover": declared.fact(IN_COVER) or band.first.name in table.memory.aboard,
        'enemies or routers are within 4"': any(gap is not None and gap < _CLEARANCE for gap in near),
    }
    return next((why for why, holds in reasons.items() if holds), None)


def _may_dash(band: Band) -> bool:
    return not (
        held_by(band) or _committed(band, Declared(DASHES)) or done(band.table, DASHES, band.first.name)
    )


@action(
    DASHES,
    Verb(distance="direct", facts=(*GROUND, EXCEPT, words.ENEMY, ROUTERS, IN_COVER)),
    book.RESERVES,
    words.RESERVES,
    offered=_may_dash,
)
def _dashes(band: Band, declared: Declared) -> None:
    table = band.table
    if why := _committed(band, declared):
        table.fault(book.RESERVES, f"{band.called} cannot make a reserve move: {why}.")
    use_move(band, declared, book.RESERVES, DASHES)
    table.memory.done = {what: n for what, n in table.memory.done.items() if what[0] != HALVED}
    go(band, declared, book.RESERVES, 2 if band.has(words.FRENZIED) else 1)


def _may_hide(band: Band) -> bool:
    return not band.table.memory.phase and may_move(band) and not band.shows(words.HIDING)


@action("hides", Verb(), book.HIDING, offered=_may_hide)
def _hides(band: Band, _: Declared) -> None:
    table = band.table
    for what, told in ((SHOT, "fired"), (DASHES, "made a reserve move")):
        if table.memory.side == band.side and any(done(table, what, f.name) for f in band.acting):
            table.fault(book.HIDING, f"{band.called} {told} this turn, and cannot hide.")
    table.set(condition(table, band.called, words.HIDING), True, book.HIDING)


def spend_half(band: Band, rule: Rule) -> None:
    table = band.table
    for fighter in band.acting if table.memory.round else ():
        note(table, HALVED, fighter.name)
        note(table, STIRRED, fighter.name)
    first = band.first
    if table.memory.round and not first.lifeless:
        left = allowance(table, first) * (1 - done(table, HALVED, first.name) / 2)
        if min(table.memory.moved.get(f.name, 0) for f in band.acting) > charts.up_to_half(left):
            table.fault(rule, f"That takes half a move, which {band.called} does not have left.")


@action(
    "drops prone",
    Verb(),
    book.MOVEMENT,
    words.MOVEMENT,
    offered=lambda b: _may_hide(b) and not b.shows(words.PRONE),
)
def _drops(band: Band, _: Declared) -> None:
    spend_half(band, book.MOVEMENT)
    band.table.set(condition(band.table, band.called, words.PRONE), True, book.MOVEMENT)


@action("gets up", Verb(), book.MOVEMENT, words.MOVEMENT, offered=lambda band: band.shows(words.PRONE))
def _gets_up(band: Band, _: Declared) -> None:
    spend_half(band, book.MOVEMENT)
    band.lose(words.PRONE, book.MOVEMENT)


@action("splits", Verb(), book.SPLITTING, words.MOVEMENT, offered=lambda b: may_move(b) and len(b.alive) > 1)
def _splits(band: Band, declared: Declared) -> None:
    if band.has(words.CONFUSED):
        band.table.fault(book.CONFUSION, f"{band.name} is confused, and cannot be split.")
    use_move(band, declared, book.SPLITTING)
    stop(band, band.alive)
    note(band.table, words.SPLIT, band.name)


def stop(band: Band, models: Sequence[Fighter]) -> None:
    band.table.memory.done = band.table.memory.done | {(IDLE, fighter.name): 1 for fighter in models}


def _must_flee(band: Band) -> bool:
    return band.shows(words.ROUTING) and not done(band.table, FLEES, band.name)


@action(
    FLEES,
    Verb(distance="direct", facts=(*GROUND, words.LEAVING), role="flight"),
    book.ROUTING,
    offered=lambda band: _must_flee(band) and band.table.memory.side == band.side,
    reaction=True,
    forced=True,
)
def _flees(band: Band, declared: Declared) -> None:
    """The 4 inches at the moment of routing need a line only if they reach the table's edge."""
    table, pursuers = band.table, band.foes
    if not band.has(words.ROUTING):
        table.fault(book.ROUTING, f"{band.name} is not routing.")
    panic = kept(table, "routed in", band.name) == table.memory.turn
    if not panic:
        if done(table, FLEES, band.called) and table.memory.ordered:
            table.fault(book.ROUTING, f"{band.called} has already fled this turn.")
        note(table, FLEES, band.called)
        if band.can(Can.VEHICLE):
            table.unchecked(book.ROUTING, "the book gives routing vehicles no speed")
        else:
            go(band, declared, book.ROUTING, 2)
    for foe in pursuers:
        if not panic and declared.distance is None:
            table.memory.loose |= {band.name, foe.name}
        elif not panic and (declared.distance or 0) > 2 * allowance(table, foe.first):
            band.part(book.PURSUIT, foe)
        elif declared.fact(words.LEAVING) and band.acting == band.alive and foe.shows(words.PURSUING):
            foe.gain(words.AWAY, book.PURSUIT)
    for fighter in band.acting if declared.fact(words.LEAVING) else ():
        harm.remove(table, fighter, book.ROUTING, words.FLED)


@action("withdraws", Verb(), book.MOVEMENT, words.MOVEMENT, words.RESERVES, offered=may_move)
def _withdraws(band: Band, _: Declared) -> None:
    for fighter in band.acting:
        harm.remove(band.table, fighter, book.MOVEMENT, words.WITHDRAWN)
