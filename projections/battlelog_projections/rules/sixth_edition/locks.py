"""Which units are locked in combat with which."""

from collections.abc import Callable

from battlelog_projections.rules.sixth_edition import book, words
from battlelog_projections.rules.sixth_edition.memory import Battle
from battlelog_projections.rules.sixth_edition.squads import Squad, every_squad, note


def lock(one: Squad, other: Squad) -> None:
    table, pair = one.table, (min(one.host, other.host), max(one.host, other.host))
    if pair not in table.memory.locks:
        table.memory.locks += (pair,)
    table.memory.loose -= set(pair)
    for squad in (one, other):
        if not squad.shows(words.LOCKED):
            note(table, "newly locked", squad.host)
            squad.gain(words.LOCKED, book.LOCKED)


def release(table: Battle, leaves: Callable[[Squad], bool]) -> None:
    """Part the units that leave, and those that are gone, from their foes."""

    def stays(name: str) -> bool:
        squad = Squad(table, name)
        return bool(squad.alive) and not leaves(squad)

    table.memory.locks = tuple(pair for pair in table.memory.locks if all(map(stays, pair)))
    locked = {name for pair in table.memory.locks for name in pair}
    for squad in [Squad(table, name) for name in table.memory.units if name not in table.memory.joined]:
        if squad.name not in locked:
            squad.lose(words.LOCKED, book.LOCKED)


def loosen(table: Battle, unit: str) -> None:
    """Its combat may or may not go on: later lines will show."""
    table.memory.loose |= set(combat_of(table, unit))


def part_if_loose(squad: Squad) -> None:
    """Call where a line shows the unit to be out of combat."""
    if squad.host in squad.table.memory.loose and squad.foes:
        squad.table.unchecked(book.LOCKED, "the log leaves it open whether a combat had ended")
        release(squad.table, lambda other: other.name == squad.host)


def combat_of(table: Battle, unit: str) -> list[str]:
    """Every unit in the same multiple combat."""
    found = [unit]
    for name in found:
        for pair in table.memory.locks:
            found += [other for other in pair if name in pair and other not in found]
    return found


def combats(table: Battle) -> list[list[str]]:
    found: list[list[str]] = []
    for squad in every_squad(table) if table.memory.locks else ():
        if squad.foes and not any(squad.name in combat for combat in found):
            found.append(combat_of(table, squad.name))
    return found
