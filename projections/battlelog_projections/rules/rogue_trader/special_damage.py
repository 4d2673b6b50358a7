"""What damage does to vehicles, dreadnoughts and robots besides costing them points."""

from collections.abc import Iterator

from battlelog_projections.kernel.needs import Need
from battlelog_projections.replay import slots
from battlelog_projections.rules.rogue_trader import book, harm, psychology, words
from battlelog_projections.rules.rogue_trader.actions import action
from battlelog_projections.rules.rogue_trader.bands import Band
from battlelog_projections.rules.rogue_trader.fighters import Can, Fighter
from battlelog_projections.rules.rogue_trader.machines import WILD_TURNS, mark, skid
from battlelog_projections.rules.rogue_trader.memory import (
    BLIND,
    Battle,
    count,
    done,
    has,
    keep,
    note,
)
from battlelog_schemas.events import Declared, WeaponUse
from battlelog_schemas.vocabulary import Purpose, Verb, numbered

CHECKS, SMOULDERS = "checks damage", "smoulders"
SPECIAL, FIRE, COAST = (words.roll(name) for name in ("special", "fire", "coast"))
CHART = words.roll("chart", Purpose(numbered(10), role="injury"))
LAG = words.roll("initiative", Purpose(numbered(4)))


def _add(table: Battle, fighter: Fighter, counter: str, by: int = 1) -> None:
    table.set(slots.counter(fighter.name, counter), count(table, fighter.name, counter) + by, book.SPECIAL)


def dues(table: Battle, fighter: Fighter) -> Iterator[tuple[str, str, str]]:
    name = fighter.name
    if done(table, harm.DAMAGED, name) and not done(table, CHECKS, name):
        yield CHECKS, name, f"{name} was damaged and did not roll for special damage."
    alight = words.BURNING in table.state.models[name].conditions and not done(table, CHECKS, name)
    if alight and table.memory.side == fighter.side and not done(table, SMOULDERS, name):
        yield SMOULDERS, name, f"{name} is burning and did not roll to explode."


def _owes(band: Band, verb: str) -> bool:
    return any(due[0] == verb for f in band.alive if f.machine for due in dues(band.table, f))


def _owing(band: Band, verb: str) -> Fighter:
    return next((f for f in band.acting if any(due[0] == verb for due in dues(band.table, f))), band.first)


_AFTERMATH = Verb(facts=(words.CATCHING,), role="aftermath")


@action(
    CHECKS, _AFTERMATH, book.SPECIAL, offered=lambda band: _owes(band, CHECKS), reaction=True, forced=True
)
def _checks(band: Band, declared: Declared) -> None:
    """One roll for all the damage of the turn."""
    table, fighter = band.table, _owing(band, CHECKS)
    name, taken = fighter.name, int(done(table, harm.DAMAGED, fighter.name))
    if done(table, CHECKS, name):
        table.fault(book.SPECIAL, f"{name} rolls for special damage only once in a turn.")
    elif not taken and table.memory.ordered and not done(table, BLIND):
        table.fault(book.SPECIAL, f"{name} has taken no damage this turn.")
    elif not taken:
        taken = table.unknown(book.SPECIAL, "the turn's damage was not logged", range(1, 13))
    note(table, CHECKS, name)
    bonus = max(taken - 1, 0)
    need = Need(6, "special damage", (("further damage", bonus),), words=("damage", "no damage"), coarse=True)
    certain = bonus >= 5 and not table.dice_left(SPECIAL)
    if certain or table.test(SPECIAL, book.SPECIAL, need, name, band.called).passed:
        _suffer(band, fighter, table.number(CHART, book.SPECIAL, name, band.called) + bonus, declared)


def _suffer(band: Band, fighter: Fighter, result: int, declared: Declared) -> None:
    table, vehicle = band.table, fighter.can(Can.VEHICLE)
    if result <= 2 and (not vehicle or fighter.effects.has("Turret")):
        _add(table, fighter, words.PART_LOST)
    elif result <= 4 and vehicle:
        skid(table, fighter)
    elif result <= 4:
        mark(table, fighter, words.CLUMSY)
    elif result <= 6:
        _add(table, fighter, words.POWER_LOSS)
        if not vehicle:
            _add(table, fighter, words.SLOWED, table.number(LAG, book.SPECIAL, fighter.name, band.called))
    elif result == 7:
        mark(table, fighter, words.JAMMED)
    elif result == 8:
        _add(table, fighter, words.PART_LOST)
        if not vehicle:
            band.gain(words.CONFUSED, book.SPECIAL)
            note(table, psychology.TESTS_CONFUSION, band.name)
    elif result == 10:
        keep(table, WILD_TURNS, fighter.name, value=None)
        mark(table, fighter, words.WILD)
    elif result <= 11:
        _halt(band, fighter, burning=result == 11)
    else:
        _explode(table, fighter, declared)


def _halt(band: Band, fighter: Fighter, *, burning: bool) -> None:
    table = band.table
    mark(table, fighter, words.HALTED)
    if burning:
        mark(table, fighter, words.BURNING)
    if fighter.can(Can.VEHICLE) and table.dice_left(COAST):
        table.number(COAST, book.SPECIAL, fighter.name, band.called)


def _explode(table: Battle, fighter: Fighter, declared: Declared) -> None:
    harm.remove(table, fighter, book.SPECIAL)
    table.wielding = WeaponUse("explosion")
    for name in fact.names if fighter.can(Can.ROBOT) and (fact := declared.fact(words.CATCHING)) else ():
        harm.Victims(Band(table, name)).strike(harm.Hit(fighter.name, 3, close=True))


@action(
    SMOULDERS,
    _AFTERMATH,
    book.SPECIAL,
    offered=lambda band: _owes(band, SMOULDERS),
    reaction=True,
    forced=True,
)
def _smoulders(band: Band, declared: Declared) -> None:
    table, fighter = band.table, _owing(band, SMOULDERS)
    if not has(table, fighter.name, words.BURNING):
        table.fault(book.SPECIAL, f"{fighter.name} is not burning.")
    note(table, SMOULDERS, fighter.name)
    need = Need(6, "to explode", words=("an explosion", "no explosion"), coarse=True)
    if table.test(FIRE, book.SPECIAL, need, fighter.name, band.called).passed:
        _explode(table, fighter, declared)
