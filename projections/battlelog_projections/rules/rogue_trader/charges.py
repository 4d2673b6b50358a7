"""Charging, and running from a charge."""

from battlelog_projections.rules.rogue_trader import book, contacts, morale, psychology, words
from battlelog_projections.rules.rogue_trader.actions import action
from battlelog_projections.rules.rogue_trader.bands import Band
from battlelog_projections.rules.rogue_trader.fighters import Can
from battlelog_projections.rules.rogue_trader.memory import (
    done,
    kept,
    note,
)
from battlelog_projections.rules.rogue_trader.movement import (
    EXCEPT,
    GROUND,
    IDLE,
    SHOT,
    go,
    may_move,
    movers,
    reach,
    stop,
    travel,
    use_move,
)
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

CHARGES, RUNS = "charges", "runs from"
SHORT, CAUGHT = words.fact("falls short"), words.fact("caught")


def _may_charge(band: Band) -> bool:
    return may_move(band) and not band.can(Can.COWER)


@action(
    CHARGES,
    Verb(target="required", distance="at", facts=(*GROUND, EXCEPT, SHORT)),
    book.CHARGE,
    words.MOVEMENT,
    offered=_may_charge,
)
def _charges(band: Band, declared: Declared) -> None:
    table, target = band.table, Band(band.table, declared.target)
    if target.side == band.side:
        table.fault(book.CHARGE, f"{target.called} is not an enemy of {band.called}.")
    elif band.can(Can.COWER):
        table.fault(book.CHARGE, f"{band.called} is a coward, and will not enter combat.")
    models = movers(band, declared)
    if done(table, "outrun", band.name):
        # A charger whose target ran away may go for another.
        note(table, "outrun", band.name, by=-1)
        table.memory.done = {
            k: n for k, n in table.memory.done.items() if k not in [(IDLE, f.name) for f in models]
        }
    elif not band.has(words.PURSUING):
        use_move(band, declared, book.CHARGE)
    if psychology.loses_nerve(band, target):
        return
    most, gap = max(reach(table, fighter, declared, 2) for fighter in models), declared.distance
    if gap is None:
        table.unchecked(book.CHARGE, "no distance was given")
    else:
        note(table, "spare", band.name, target.name, by=most - gap + 1)
    travel(band, models, min(gap or 0, max(most, 0)), book.CHARGE)
    note(table, CHARGES, band.name, target.name)
    if declared.fact(SHORT) or (gap or 0) > most:
        stop(band, models)
    else:
        _arrive(band, target)
        if len(models) < len(band.alive):
            # Those who stayed behind are free to move and shoot.
            table.memory.loose |= {band.name}


def _arrive(band: Band, target: Band) -> None:
    table = band.table
    if target.surely_engaged:
        note(table, "was engaged", target.name)
    contacts.note_charge(band)
    band.engage(target, book.CHARGE)
    table.memory.loose -= {
        each.name for each in (band, target) if not kept(table, contacts.THINNED, each.name)
    }
    for each in (band, target):
        each.lose(words.HIDING, book.CHARGE)
        each.lose(words.PRONE, book.CHARGE)
    if not target.has(words.ROUTING) and psychology.loses_nerve(target, band):
        morale.rout(target, book.FEAR)


def chargers(band: Band) -> list[str]:
    """Those whose charge it may still answer."""
    table = band.table
    busy = done(table, "was engaged", band.name) or done(table, RUNS, band.name)
    return [name for name in table.memory.units if done(table, CHARGES, name, band.name) and not busy]


def check_reaction(band: Band, charger: Band, declared: Declared) -> None:
    table = band.table
    if table.memory.ordered and not done(table, CHARGES, charger.name, band.name):
        table.fault(book.CHARGED, f"{charger.name} has not charged {band.name} in this phase.")
    elif done(table, "was engaged", band.name) and not declared.fact(words.UNENGAGED):
        table.fault(book.CHARGED, f"{band.name} was already in hand-to-hand combat.")


@action(
    RUNS,
    Verb(target="required", distance="direct", facts=(*GROUND, CAUGHT)),
    book.CHARGED,
    words.MOVEMENT,
    offered=lambda band: chargers(band) and not done(band.table, SHOT, band.first.name),
    reaction=True,
)
def _runs(band: Band, declared: Declared) -> None:
    table, charger = band.table, Band(band.table, declared.target)
    check_reaction(band, charger, declared)
    if all(done(table, SHOT, fighter.name) for fighter in band.acting):
        table.fault(book.CHARGED, f"{band.called} cannot both stand and fire and run away.")
    go(band, declared, book.CHARGED, 2)
    if band.one and len(band.alive) > 1:
        table.memory.loose |= {band.name, charger.name}
        return
    note(table, RUNS, band.name)
    spare = table.memory.done.get(("spare", charger.name, band.name))
    known = spare is not None and declared.distance is not None
    if declared.fact(CAUGHT) or (known and (declared.distance or 0) <= (spare or 0) - 1):
        morale.rout(band, book.CHARGED)
    else:
        band.part(book.CHARGED, charger)
        note(table, "outrun", charger.name)
        stop(charger, [] if charger.foes else charger.alive)
