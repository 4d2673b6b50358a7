"""Reserves, strike forces and deep strikes."""

from battlelog_projections.kernel.needs import Need
from battlelog_projections.rules.sixth_edition import book, dice, words
from battlelog_projections.rules.sixth_edition.actions import SET_UP, action, names_in
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.memory import Battle
from battlelog_projections.rules.sixth_edition.squads import Squad, every_squad, granted, keep, note, noted
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Die, Verb

ALONGSIDE, OUTFLANKING = words.fact("alongside", "models"), words.fact("outflanking")
BEACON = words.fact("by a beacon")
RESERVE = words.purpose("reserve")
SCATTER = words.purpose("scatter", die=Die("Scatter", ("hit",) * 2 + ("arrow",) * 4))
ROLLS, WAITS = "rolls for reserves", "waits in reserve"
CRITICAL_RANGE = 18


def _strikes_as(squad: Squad, style: str) -> bool:
    """Whether every model has Deep Strike (Heroic), or (Ambush)."""
    return all(
        any(
            Can.DEEP_STRIKE in held.unit.capabilities and held.argument.lower() == style
            for held in t.effects.units
        )
        for t in squad.models
    )


@action(WAITS, Verb(facts=(ALONGSIDE, OUTFLANKING)), book.RESERVES, SET_UP, once=True)
def waits(table: Battle, declared: Declared) -> None:
    """Units `alongside` it make a strike force with it."""
    force = [Squad(table, name) for name in (declared.actor, *names_in(declared, ALONGSIDE))]
    for squad in force:
        squad.admit_unknowns()
        if squad.side != force[0].side:
            table.fault(book.RESERVES, f"{squad.name} is not of the same side.")
        if declared.fact(OUTFLANKING) and not (squad.all_can(Can.OUTFLANK) or _strikes_as(squad, "heroic")):
            table.fault(book.RESERVES, f"Not every model of {squad.name} can outflank.")
        squad.gain(words.IN_RESERVE, book.RESERVES)
        table.memory.strike_forces = table.memory.strike_forces | {squad.name: force[0].name}
    keep(table, OUTFLANKING, force[0].name, by=bool(declared.fact(OUTFLANKING)))


def _waiting(table: Battle, side: str) -> dict[str, list[Squad]]:
    """The units and strike forces in reserve."""
    forces: dict[str, list[Squad]] = {}
    for squad in every_squad(table, side) if table.memory.strike_forces else ():
        if squad.shows(words.IN_RESERVE):
            forces.setdefault(table.memory.strike_forces.get(squad.name, squad.name), []).append(squad)
    return forces


def _arrive(force: list[Squad]) -> None:
    for squad in force:
        note(squad.table, "arrived", squad.name)
        squad.lose(words.IN_RESERVE, book.RESERVES)


def arrive_unbidden(table: Battle, side: str) -> None:
    """At the start of a turn: those that need no roll. The rest make the pool of dice."""
    cycle = table.memory.cycle
    for force in _waiting(table, side).values():
        timed = bool(force[0].can(Can.ARRIVE_ON_TIME))
        if cycle >= (3 if timed else 4) or all(_strikes_as(squad, "ambush") for squad in force):
            _arrive(force)
        elif not timed:
            note(table, "reserve dice")
    if links := table.memory.game("bought", side, "Comm link") * granted(table, side, Can.CALL_RESERVES):
        note(table, "reserve dice", by=links)


def may_roll(squad: Squad) -> bool:
    table = squad.table
    leader = table.memory.strike_forces.get(squad.name, squad.name)
    waiting = squad.shows(words.IN_RESERVE) and not noted(table, "called", leader)
    return waiting and table.memory.cycle > 1 and noted(table, "reserve dice") > 0


@action(ROLLS, Verb(), book.RESERVES, words.MOVEMENT, open_to=may_roll)
def rolls_for_reserves(table: Battle, declared: Declared) -> None:
    squad, memory, rule = Squad(table, declared.actor), table.memory, book.RESERVES
    leader = memory.strike_forces.get(squad.name, squad.name)
    force = _waiting(table, squad.side).get(leader, [])
    if not memory.turn.ordered or (memory.had_gap and not force):
        table.unsupported("Reserves whose holding back may not have been logged")
    harried = any(granted(table, side, Can.HARRY) for side in table.state.sides if side != squad.side)
    most = min(1 if harried else 3, noted(table, "reserve dice"))
    count = table.dice_left(RESERVE) or table.choose("reserve dice", range(1, max(most, 1) + 1))
    if not force or noted(table, "called", leader):
        table.fault(rule, f"{squad.name} is not in reserve, or has been rolled for this turn.")
    elif memory.cycle < 2:
        table.fault(rule, "No reserves arrive in the first game cycle.")
    elif count > most:
        table.fault(rule, f"{squad.name} could be given {most} of the pool's Reserve dice, not {count}.")
    note(table, "called", leader)
    note(table, "reserve dice", by=-min(count, most))
    modifiers = (("strike force", -(len(force) > 1)), (OUTFLANKING, -bool(memory.game(OUTFLANKING, leader))))
    need = Need(
        4 if memory.cycle <= 2 else 3, f"game cycle {memory.cycle}", modifiers, words=("arrives", "stays")
    )
    if any([dice.test(table, RESERVE, rule, need, squad.name).passed for _ in range(count)]):  # noqa: C419
        _arrive(force)


@action(
    "deep strikes",
    Verb(distance="at", facts=(BEACON,)),
    book.DEEP_STRIKE,
    words.MOVEMENT,
    once=True,
    needs=Can.DEEP_STRIKE,
    open_to=lambda squad: noted(squad.table, "arrived", squad.name),
)
def deep_strikes(table: Battle, declared: Declared) -> None:
    """Beyond critical range it lands exactly. Within, it scatters and is stunned."""
    squad, rule = Squad(table, declared.actor), book.DEEP_STRIKE
    if not squad.all_can(Can.DEEP_STRIKE):
        table.fault(rule, f"Not every model of {squad.name} can deep strike.")
    if not table.memory.had_gap and not noted(table, "arrived", squad.name):
        table.fault(rule, f"{squad.name} did not arrive from reserve this turn.")
    heroic = _strikes_as(squad, "heroic")
    note(table, "open to fire", squad.name, by=not heroic)
    inches = declared.distance
    if inches is None:
        why = "the distance to the nearest enemy was not logged"
        inches = table.unknown(rule, why, (CRITICAL_RANGE + 1, CRITICAL_RANGE), presume=True)
    if inches > CRITICAL_RANGE or declared.fact(BEACON):
        return
    squad.gain(words.STUNNED, rule)
    if not heroic and (
        dice.face(table, SCATTER, rule, squad.name) == "arrow" or table.dice_left(words.DISTANCE)
    ):
        dice.number(table, words.DISTANCE, rule, squad.name, dice=2)
