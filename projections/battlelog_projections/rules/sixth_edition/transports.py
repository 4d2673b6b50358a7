"""Embarking, passengers, and characters who join and leave units."""

from battlelog_projections.rules.sixth_edition import book, vehicles, words
from battlelog_projections.rules.sixth_edition.actions import (
    DISEMBARKED,
    DISENGAGED,
    SET_UP,
    SHOOTING,
    action,
    bars,
    check_distance,
)
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.memory import Battle
from battlelog_projections.rules.sixth_edition.squads import Squad, every_squad, note, noted
from battlelog_projections.rules.sixth_edition.troopers import INFANTRY, Trooper
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

_SHARED = (words.SHAKEN, words.BROKEN, words.STUNNED, words.IMMOBILE, words.EMBARKED, words.IN_RESERVE)


def ride_of(squad: Squad) -> Trooper | None:
    memory = squad.table.memory
    return memory.troopers.get(memory.aboard.get(squad.host, ""))


def is_transport(trooper: Trooper) -> bool:
    return "Capacity" in trooper.stats or bool(trooper.can(Can.CARRY))


def _has_a_transport(squad: Squad) -> bool:
    friends = every_squad(squad.table, squad.side)
    return not squad.is_vehicle and any(is_transport(friend.troopers[0]) for friend in friends)


@action(
    "embarks on",
    Verb(target="required", distance="at"),
    book.TRANSPORTS,
    words.CONSOLIDATION,
    SET_UP,
    types=(DISEMBARKED, DISENGAGED),
    open_to=_has_a_transport,
    also=("embarks in", "embarks"),
)
def embarks(table: Battle, declared: Declared) -> None:
    squad, memory, rule = Squad(table, declared.actor), table.memory, book.TRANSPORTS
    ride = memory.troopers.get(declared.target or "") or Squad(table, declared.target).models[0]
    squad.admit_unknowns()
    Squad(table, ride.name).admit_unknowns()
    if (
        ride.side != squad.side
        or not is_transport(ride)
        or table.state.models[ride.name].status != words.ACTIVE
    ):
        table.fault(rule, f"{ride.name} is not a friendly transport in play.")
    if any(trooper.type != INFANTRY for trooper in squad.models):
        table.fault(rule, f"Only infantry may embark, and {squad.name} is not.")
    if memory.played or declared.distance is not None:
        check_distance(table, rule, declared.distance, 3, "A unit embarks from")
    _check_room(squad, ride)
    memory.aboard = memory.aboard | {squad.name: ride.name}
    squad.gain(words.EMBARKED, rule)
    for condition in (words.SHAKEN, words.BROKEN, words.STUNNED):
        squad.lose(condition, rule)


def _check_room(squad: Squad, ride: Trooper) -> None:
    table = squad.table
    inside = [squad, *(other for other in every_squad(table, squad.side) if ride_of(other) is ride)]
    if len({other.name for other in inside if not other.all_can(Can.JOIN)}) > 1:
        table.fault(book.TRANSPORTS, f"{ride.name} already carries a unit.")
    taken = sum(trooper.stats.get("Size", 1) for other in inside for trooper in other.alive)
    if "Capacity" not in ride.stats:
        table.unchecked(book.TRANSPORTS, "the transport's profile has no Capacity")
    elif taken > ride.stats["Capacity"]:
        squad.admit_doubtful_losses()
        table.fault(book.TRANSPORTS, f"{ride.name} has room for {ride.stats['Capacity']}, not {taken}.")


def disembark(squad: Squad) -> None:
    table = squad.table
    if ride := ride_of(squad):
        table.memory.aboard = {unit: its for unit, its in table.memory.aboard.items() if unit != squad.name}
        if ride.unit in table.memory.moves:
            table.unchecked(book.DISEMBARKING, book.CORE[book.DISEMBARKING][1])
    squad.lose(words.EMBARKED, book.TRANSPORTS)


def check_passengers(squad: Squad, ride: Trooper, actions: int, inches: float | None) -> None:
    """`actions` are the Shooting actions that they take between them."""
    table, rule, carrier = squad.table, book.TRANSPORTS, Squad(squad.table, ride.name)
    barred = next(bars(carrier, frozenset({SHOOTING})), None)
    if barred or vehicles.multi_targeting(table, ride) < 0:
        table.fault(rule, f"{ride.name} cannot shoot, so neither can its passengers.")
    if inches is not None and inches > 18 and not ride.can(Can.RELAY):
        table.fault(rule, f'Passengers may only target units within 18", not at {inches:g}".')
    steady = not carrier.has_moved or (ride.can(Can.FAST) and carrier.last_move == "moves")
    if not steady or carrier.has(words.SHAKEN) or vehicles.multi_targeting(table, ride) < 1:
        if actions > 1:
            table.fault(
                rule, f"Only one passenger may fire, as {ride.name} has moved, or is shaken or damaged."
            )
    elif ride.can(Can.OPEN_TOPPED):
        return
    elif "Fire points" not in ride.stats:
        table.unchecked(rule, "the transport's profile has no Fire points")
    elif actions > ride.stats["Fire points"]:
        table.fault(
            rule, f"{ride.name} has {ride.stats['Fire points']} fire points, and this takes {actions}."
        )


@action(
    "joins",
    Verb(target="required"),
    book.JOINING,
    words.CONSOLIDATION,
    SET_UP,
    types=(DISENGAGED,),
    needs=Can.JOIN,
    open_to=lambda squad: squad.all_can(Can.JOIN),
)
def joins(table: Battle, declared: Declared) -> None:
    guest, host, memory = Squad(table, declared.actor), Squad(table, declared.target), table.memory
    if guest.name == host.name or not guest.all_can(Can.JOIN):
        table.fault(book.JOINING, f"{declared.actor} is not an independent character on its own.")
        return
    too_big = host.any_can(Can.MASSIVE) and not guest.all_can(Can.MASSIVE)
    if host.side != guest.side or host.is_vehicle or too_big or host.foes or not host.alive:
        table.fault(book.JOINING, f"{host.name} is an enemy, a vehicle, a monster, locked in combat or gone.")
    if noted(table, "left", guest.name, host.name):
        table.fault(book.JOINING, f"{guest.name} left {host.name} this turn, and cannot rejoin it.")
    for condition in _SHARED:
        if guest.shows(condition):
            host.gain(condition, book.JOINING)
            guest.lose(condition, book.JOINING)
    if guest.name in memory.moves and host.name not in memory.moves:
        memory.moves = memory.moves | {host.name: memory.moves[guest.name]}
    memory.joined = memory.joined | dict.fromkeys(guest.parts, host.name)
    memory.aboard = {unit: ride for unit, ride in memory.aboard.items() if unit != guest.name}


@action(
    "leaves",
    Verb(target="optional"),
    book.JOINING,
    words.CONSOLIDATION,
    types=(DISENGAGED,),
    open_to=lambda squad: squad.parts[1:],
)
def leaves(table: Battle, declared: Declared) -> None:
    memory, host = table.memory, Squad(table, declared.actor)
    name = Squad(table, declared.actor, apart=True).name
    if name == host.name:
        table.fault(book.JOINING, f"{name} has not joined a unit.")
        return
    memory.joined = {guest: its for guest, its in memory.joined.items() if guest != name}
    note(table, "left", name, host.name)
    if host.name in memory.aboard:
        memory.aboard = memory.aboard | {name: memory.aboard[host.name]}
    for condition in _SHARED:
        if host.shows(condition):
            Squad(table, name).gain(condition, book.JOINING)
