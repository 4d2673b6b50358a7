"""Which models of a unit are in a combat. A log names units, so this is often in doubt."""

from battlelog_projections.rules.rogue_trader import book, words
from battlelog_projections.rules.rogue_trader.bands import Band
from battlelog_projections.rules.rogue_trader.fighters import Fighter
from battlelog_projections.rules.rogue_trader.memory import Battle, done, keep, kept, note

STRUCK, FELLED, FOLLOWS = "struck", "felled at", "follows up in"
THINNED, _JOINED = "may have lost contact", "joined a combat"


def note_charge(band: Band) -> None:
    """Call before contact is made, as models that were fighting already have not charged."""
    table = band.table
    if done(table, _JOINED, band.name) or (band.foes and not done(table, words.CHARGED, band.name)):
        note(table, _JOINED, band.name)
        note(table, _JOINED, band.name, band.called)
    note(table, words.CHARGED, band.name)


def may_have_charged(table: Battle, fighter: Fighter, *, named: bool = True) -> tuple[bool, ...]:
    """Both answers where the log leaves it open. On a unit's line a die is not tied to a `named` model."""
    unit = fighter.unit
    if not done(table, _JOINED, unit):
        return (bool(done(table, words.CHARGED, unit)),)
    if not named or done(table, _JOINED, unit, unit):
        return True, False
    return (bool(done(table, _JOINED, unit, fighter.name)),)


def end_round(band: Band) -> None:
    """Nobody follows up a slain foe, so casualties may end a combat unless more than those fought in it."""
    table, parties = band.table, [band, *band.foes]
    struck = [sum(bool(done(table, STRUCK, f.name)) for f in each.members) for each in parties]
    fallen = sum(bool(done(table, FELLED, f.name)) for each in parties for f in each.members)
    if band.foes and fallen >= max(min(struck), 1):
        keep(table, THINNED, band.name, value=1)
        table.memory.loose |= {band.name}
    elif all(struck) and kept(table, THINNED, band.name):
        keep(table, THINNED, band.name, value=None)
        table.memory.loose -= {band.name}


def walk_away(band: Band) -> None:
    """A whole unit's move shows that casualties did end its combat."""
    table = band.table
    if kept(table, THINNED, band.name) and band.name in table.memory.loose:
        parties = [band, *band.foes]
        band.part(book.RESULTS)
        for each in parties:
            if not each.foes:
                keep(table, THINNED, each.name, value=None)
                keep(table, FOLLOWS, each.name, value=None)
