"""Game cycles, turns and phases. A phase or a turn with nothing in it may be left out of a log."""

from msgspec.structs import replace

from battlelog_projections.rules.sixth_edition import book, morale, reserves, results, words
from battlelog_projections.rules.sixth_edition.memory import Battle, Turn
from battlelog_projections.rules.sixth_edition.squads import Squad, every_squad, keep, noted

_LAPSING = (words.SHAKEN, words.STUNNED, words.IMMOBILE)
_LAST_PHASE = len(words.PHASES) - 1


def last_cycle(table: Battle) -> int | None:
    """None while nothing sets one."""
    length = table.setting(words.LENGTH)
    return 6 if length == "six" else table.memory.game("last cycle") or 7 if length == "random" else None


def start_cycle(table: Battle, number: int) -> None:
    memory = table.memory
    finish_cycle(table)
    if memory.cycle and number != memory.cycle + 1 and not memory.had_gap:
        table.fault(book.SEQUENCE, f"Game cycle {number} follows cycle {memory.cycle}.")
    elif (last := last_cycle(table)) and number == last + 1:
        table.fault(book.GAME_LENGTH, f"The game ends after {last} game cycles.")
    if number != memory.cycle + 1:
        lose_track(table)
    memory.cycle, memory.played = number, ()


def finish_cycle(table: Battle) -> None:
    memory = table.memory
    _finish_turn(table)
    for side in table.state.sides if memory.cycle else ():
        if side not in memory.played:
            _begin_turn(table, side)
            _finish_turn(table)


def lose_track(table: Battle) -> None:
    """Some play was not logged."""
    memory = table.memory
    memory.had_gap, memory.unseen, memory.moves = True, frozenset(memory.units), {}
    memory.turn, memory.locks = replace(memory.turn, ordered=False), ()


def start_phase(table: Battle, phase: str, side: str | None) -> None:
    """Without a side, it is the next such phase to come."""
    memory, index = table.memory, words.PHASES.index(phase)
    if side is None and memory.turn.side and index >= memory.turn.phase:
        side = memory.turn.side
    enter(table, side or next_side(table) or memory.turn.side or next(iter(table.state.sides), ""), index)


def next_side(table: Battle) -> str | None:
    memory = table.memory
    return next((side for side in (*memory.order, *table.state.sides) if side not in memory.played), None)


def enter(table: Battle, side: str, phase: int) -> None:
    memory = table.memory
    memory.cycle = memory.cycle or 1
    if side != memory.turn.side:
        _change_sides(table, side)
    elif phase < memory.turn.phase:
        if memory.turn.ordered:
            now, before = words.PHASES[phase].title(), words.PHASES[memory.turn.phase].title()
            table.fault(book.SEQUENCE, f"The {now} phase comes before the {before} phase, not after it.")
        memory.turn = replace(memory.turn, phase=phase, ordered=False)
    _advance(table, phase)
    if phase == _LAST_PHASE:
        _lapse_as_written(table, side)


def _change_sides(table: Battle, side: str) -> None:
    memory = table.memory
    _finish_turn(table)
    again = side in memory.played
    if again and table.state.detail == "every roll":
        table.fault(book.SEQUENCE, f"{side}'s turn in this game cycle is already over.")
    for earlier in memory.order[: memory.order.index(side)] if side in memory.order else ():
        if earlier not in memory.played:
            _begin_turn(table, earlier)
            _finish_turn(table)
    _begin_turn(table, side)
    if again:
        memory.turn = replace(memory.turn, ordered=False)
    elif len(memory.played) == len(table.state.sides) > len(memory.order):
        memory.order = memory.played


def _begin_turn(table: Battle, side: str) -> None:
    memory, ordered = table.memory, table.state.detail == "every roll"
    memory.turn = Turn(side, ordered=ordered)
    memory.played += (side,) * (side not in memory.played)
    own = frozenset(name for name, unit in memory.units.items() if unit[0].side == side)
    memory.moves = {name: move for name, move in memory.moves.items() if name not in own}
    memory.unseen = memory.unseen - own if ordered else memory.unseen | own
    keep(table, "turns")
    keep(table, "turns", side)
    reserves.arrive_unbidden(table, side)


def _advance(table: Battle, phase: int) -> None:
    memory = table.memory
    for ending in words.PHASES[memory.turn.phase : phase]:
        if ending == words.ASSAULT:
            results.finish_assault(table)
    memory.turn = replace(memory.turn, phase=phase)


def _finish_turn(table: Battle) -> None:
    turn = table.memory.turn
    if turn.side is None:
        return
    _advance(table, _LAST_PHASE)
    for squad in every_squad(table, turn.side):
        if turn.ordered and morale.must_fall_back(squad) and not squad.doubted(words.BROKEN):
            table.overdue(book.FALL_BACK, f"{squad.name} is broken, and did not fall back in its turn.")
        if len(morale.injured(squad)) > 1 and not noted(table, "patches up", squad.name):
            table.unchecked(book.PATCH_UP, "a unit with several wounded models logged no Patch Up")
        _lapse(squad, _LAPSING)
    table.memory.turn = Turn()


def _lapse(squad: Squad, conditions: tuple[str, ...]) -> None:
    for condition in conditions:
        squad.lose(condition, book.READINESS)


def _lapse_as_written(table: Battle, side: str) -> None:
    """Conditions end with the Consolidation phase, but people write that on its first line."""
    for squad in every_squad(table, side):
        _lapse(squad, tuple(condition for condition in _LAPSING if squad.stated(condition) is False))
