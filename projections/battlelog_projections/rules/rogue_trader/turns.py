"""Rounds, turns and the six phases. One with nothing in it may be left out of a log."""

from battlelog_projections.rules.rogue_trader import (
    book,
    contacts,
    machines,
    melee,
    morale,
    movement,
    psychology,
    special_damage,
    words,
)
from battlelog_projections.rules.rogue_trader.bands import Band, every_band
from battlelog_projections.rules.rogue_trader.fighters import Can
from battlelog_projections.rules.rogue_trader.memory import BLIND, Battle, done, keep, kept, note
from battlelog_projections.rules.rogue_trader.psionics import DISTORTED, end_effects


def lose_track(table: Battle) -> None:
    """Some play was not logged."""
    memory = table.memory
    memory.ordered, memory.loose, memory.moved = False, frozenset(memory.units), {}
    memory.kept = {what: value for what, value in memory.kept.items() if what[0] != machines.SPEED}
    memory.unmeasured = memory.loose
    note(table, BLIND)


def waiting(table: Battle) -> list[str]:
    """The sides yet to take their turn in this round, the next first."""
    memory = table.memory
    return [side for side in memory.order or table.state.sides if side not in memory.played]


def start_round(table: Battle, number: int) -> None:
    memory = table.memory
    finish_turn(table)
    for side in waiting(table) if memory.round else ():
        _pass_turn(table, side)
    if number != memory.round + 1:
        if memory.round and memory.ordered:
            table.fault(book.SEQUENCE, f"Round {number} follows round {memory.round}.")
        lose_track(table)
    memory.round, memory.played = number, ()


def start_phase(table: Battle, phase: str, side: str | None) -> None:
    memory, index = table.memory, words.PHASES.index(phase)
    ongoing = memory.side if index >= memory.phase else None
    enter(table, side or ongoing or next(iter(waiting(table)), memory.side or ""), index)


def enter(table: Battle, side: str, phase: int) -> None:
    memory = table.memory
    memory.round = memory.round or 1
    if side != memory.side:
        _hand_over(table, side)
    elif phase < memory.phase:
        if memory.ordered and not done(table, DISTORTED):
            now, before = words.PHASES[phase], words.PHASES[memory.phase]
            table.fault(book.SEQUENCE, f"The {now} phase comes before the {before} phase, not after it.")
        memory.ordered = False
    if not memory.phase and phase:
        _loosen_routers(table)
    memory.phase = phase


def _hand_over(table: Battle, side: str) -> None:
    memory = table.memory
    finish_turn(table)
    again = side in memory.played
    if again and table.state.detail == "every roll":
        table.fault(book.SEQUENCE, f"{side} has already had its turn in this round.")
    queue = waiting(table)
    for skipped in queue[: queue.index(side)] if memory.order and not again else ():
        _pass_turn(table, skipped)
    _begin_turn(table, side)
    memory.ordered &= not again
    if not memory.order and not waiting(table):
        memory.order = memory.played


def _pass_turn(table: Battle, side: str) -> None:
    _begin_turn(table, side)
    finish_turn(table)


def _begin_turn(table: Battle, side: str) -> None:
    memory = table.memory
    memory.side, memory.phase, memory.turn, memory.done = side, 0, memory.turn + 1, {}
    memory.played = tuple(dict.fromkeys((*memory.played, side)))
    memory.ordered = table.state.detail == "every roll"
    if not memory.ordered:
        lose_track(table)
    bands = every_band(table, side)
    own = {fighter.name for band in bands for fighter in band.members}
    memory.moved = {name: inches for name, inches in memory.moved.items() if name not in own}
    memory.unmeasured -= {band.name for band in bands if memory.ordered}
    for band in bands:
        if band.shows(words.CONFUSED) and not band.can(Can.UNFEELING):
            note(table, psychology.MUDDLED, band.name)
        band.lose(words.HIDING, book.HIDING)
        psychology.calm_down(band)


def _loosen_routers(table: Battle) -> None:
    """Routers whose move was not logged may or may not have shaken off their pursuers."""
    for band in every_band(table, table.memory.side):
        if band.shows(words.ROUTING) and not done(table, movement.FLEES, band.name):
            slower = [foe.name for foe in band.foes if foe.pace < band.pace or foe.shows(words.CONFUSED)]
            table.memory.loose |= {band.name, *slower} if slower else set()


def dues(band: Band) -> list[tuple[str, str, str]]:
    """The tests that it owes before the turn ends: the verb, who takes it, and what is overdue without it."""
    table = band.table
    owed = [
        (morale.TESTS_ROUT, band.name, f"{band.name} {why} and took no rout test.")
        for why in morale.tests_owed(band)[:1]
    ]
    if done(table, psychology.MUDDLED, band.name) and not done(table, psychology.TESTS_CONFUSION, band.name):
        owed.append((psychology.TESTS_CONFUSION, band.name, f"{band.name} is confused and did not test."))
    return owed + [
        due for fighter in band.alive if fighter.machine for due in special_damage.dues(table, fighter)
    ]


_RULES = {morale.TESTS_ROUT: book.ROUT, psychology.TESTS_CONFUSION: book.CONFUSION}


def finish_turn(table: Battle) -> None:
    memory = table.memory
    if memory.side is None:
        return
    if not memory.phase:
        _loosen_routers(table)
    for band in every_band(table):
        for verb, _, message in dues(band) if memory.ordered else ():
            if band.shows(words.SPLIT) or any(fighter.unknown for fighter in band.alive):
                table.unchecked(_RULES.get(verb, book.SPECIAL), "an unknown rule may excuse the test")
            else:
                table.overdue(_RULES.get(verb, book.SPECIAL), message)
        if band.foes and morale.margin(band) > 0:
            keep(table, contacts.FOLLOWS, band.name, value=memory.turn + 1)
        contacts.end_round(band)
        if band.side == memory.side:
            _end_own_turn(band)
    if done(table, BLIND):
        keep(table, melee.UNSURE, value=memory.turn + 1)
    memory.side, memory.phase, memory.done = None, 0, {}


def _end_own_turn(band: Band) -> None:
    table = band.table
    if band.shows(words.RALLIED) and kept(table, "rallied in", band.name) != table.memory.turn:
        band.lose(words.RALLIED, book.RALLY)
    if done(table, words.SPLIT, band.name):
        band.gain(words.SPLIT, book.SPLITTING)
    for fighter in band.alive:
        end_effects(table, fighter)
        if fighter.machine:
            machines.end_turn(table, fighter)
