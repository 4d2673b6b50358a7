"""Embarking, passengers, and characters who join and leave units."""

from battlelog_projections.rules.sixth_edition import citations, notes, vehicles, vocabulary
from battlelog_projections.rules.sixth_edition.actions import (
    DISEMBARKED,
    DISENGAGED,
    SET_UP,
    SHOOTING,
    Declarations,
    bars,
    check_distance,
    leave_unchecked,
)
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.squads import Squad, every_squad
from battlelog_projections.rules.sixth_edition.state import Context
from battlelog_projections.rules.sixth_edition.troopers import INFANTRY, Trooper
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

declare = Declarations()


_SHARED = (
    vocabulary.SHAKEN,
    vocabulary.BROKEN,
    vocabulary.STUNNED,
    vocabulary.IMMOBILE,
    vocabulary.EMBARKED,
    vocabulary.IN_RESERVE,
)


def ride_of(squad: Squad) -> Trooper | None:
    rules_state = squad.ctx.rules_state
    return rules_state.troopers.get(rules_state.aboard.get(squad.host, ""))


def is_transport(trooper: Trooper) -> bool:
    return "Capacity" in trooper.stats or bool(trooper.can(Can.CARRY))


def _has_a_transport(squad: Squad) -> bool:
    friends = every_squad(squad.ctx, squad.side)
    return not squad.is_vehicle and any(is_transport(friend.troopers[0]) for friend in friends)


@declare.action(
    "embarks on",
    Verb(target="required", distance="at"),
    citations.TRANSPORTS,
    vocabulary.CONSOLIDATION,
    SET_UP,
    types=(DISEMBARKED, DISENGAGED),
    open_to=_has_a_transport,
    also=("embarks in", "embarks"),
)
def embarks(ctx: Context, declared: Declared) -> None:
    squad, rules_state, rule = Squad(ctx, declared.actor), ctx.rules_state, citations.TRANSPORTS
    ride = rules_state.troopers.get(declared.target or "") or Squad(ctx, declared.target).models[0]
    squad.admit_unknowns()
    Squad(ctx, ride.name).admit_unknowns()
    if (
        ride.side != squad.side
        or not is_transport(ride)
        or ctx.state.models[ride.name].status != vocabulary.ACTIVE
    ):
        ctx.fault(rule, f"{ride.name} is not a friendly transport in play.")
    if any(trooper.type != INFANTRY for trooper in squad.models):
        ctx.fault(rule, f"Only infantry may embark, and {squad.name} is not.")
    if rules_state.played or declared.distance is not None:
        check_distance(ctx, rule, declared.distance, 3, "A unit embarks from")
    _check_room(squad, ride)
    rules_state.aboard = rules_state.aboard | {squad.name: ride.name}
    squad.gain(vocabulary.EMBARKED, rule)
    for condition in (vocabulary.SHAKEN, vocabulary.BROKEN, vocabulary.STUNNED):
        squad.lose(condition, rule)


def _check_room(squad: Squad, ride: Trooper) -> None:
    ctx = squad.ctx
    inside = [squad, *(other for other in every_squad(ctx, squad.side) if ride_of(other) is ride)]
    if len({other.name for other in inside if not other.all_can(Can.JOIN)}) > 1:
        ctx.fault(citations.TRANSPORTS, f"{ride.name} already carries a unit.")
    taken = sum(trooper.stats.get("Size", 1) for other in inside for trooper in other.alive)
    if "Capacity" not in ride.stats:
        ctx.unchecked(citations.TRANSPORTS, "the transport's profile has no Capacity")
    elif taken > ride.stats["Capacity"]:
        squad.admit_doubtful_losses()
        ctx.fault(citations.TRANSPORTS, f"{ride.name} has room for {ride.stats['Capacity']}, not {taken}.")


def disembark(squad: Squad) -> None:
    ctx = squad.ctx
    if ride := ride_of(squad):
        ctx.rules_state.aboard = {
            unit: its for unit, its in ctx.rules_state.aboard.items() if unit != squad.name
        }
        if ride.unit in ctx.rules_state.moves:
            leave_unchecked(ctx, citations.DISEMBARKING)
    squad.lose(vocabulary.EMBARKED, citations.TRANSPORTS)


def check_passengers(squad: Squad, ride: Trooper, actions: int, inches: float | None) -> None:
    """`actions` are the Shooting actions that they take between them."""
    ctx, rule, carrier = squad.ctx, citations.TRANSPORTS, Squad(squad.ctx, ride.name)
    barred = next(bars(carrier, frozenset({SHOOTING})), None)
    if barred or vehicles.multi_targeting(ctx, ride) < 0:
        ctx.fault(rule, f"{ride.name} cannot shoot, so neither can its passengers.")
    if inches is not None and inches > 18 and not ride.can(Can.RELAY):
        ctx.fault(rule, f'Passengers may only target units within 18", not at {inches:g}".')
    steady = not carrier.has_moved or (ride.can(Can.FAST) and carrier.last_move == "moves")
    if not steady or carrier.has(vocabulary.SHAKEN) or vehicles.multi_targeting(ctx, ride) < 1:
        if actions > 1:
            ctx.fault(
                rule, f"Only one passenger may fire, as {ride.name} has moved, or is shaken or damaged."
            )
    elif ride.can(Can.OPEN_TOPPED):
        return
    elif "Fire points" not in ride.stats:
        ctx.unchecked(rule, "the transport's profile has no Fire points")
    elif actions > ride.stats["Fire points"]:
        ctx.fault(rule, f"{ride.name} has {ride.stats['Fire points']} fire points, and this takes {actions}.")


@declare.action(
    "joins",
    Verb(target="required"),
    citations.JOINING,
    vocabulary.CONSOLIDATION,
    SET_UP,
    types=(DISENGAGED,),
    needs=Can.JOIN,
    open_to=lambda squad: squad.all_can(Can.JOIN),
)
def joins(ctx: Context, declared: Declared) -> None:
    guest, host, rules_state = Squad(ctx, declared.actor), Squad(ctx, declared.target), ctx.rules_state
    if guest.name == host.name or not guest.all_can(Can.JOIN):
        ctx.fault(citations.JOINING, f"{declared.actor} is not an independent character on its own.")
        return
    too_big = host.any_can(Can.MASSIVE) and not guest.all_can(Can.MASSIVE)
    if host.side != guest.side or host.is_vehicle or too_big or host.foes or not host.alive:
        ctx.fault(
            citations.JOINING, f"{host.name} is an enemy, a vehicle, a monster, locked in combat or gone."
        )
    if notes.LEFT_UNIT.get(ctx, guest.name, host.name):
        ctx.fault(citations.JOINING, f"{guest.name} left {host.name} this turn, and cannot rejoin it.")
    for condition in _SHARED:
        if guest.shows(condition):
            host.gain(condition, citations.JOINING)
            guest.lose(condition, citations.JOINING)
    if guest.name in rules_state.moves and host.name not in rules_state.moves:
        rules_state.moves = rules_state.moves | {host.name: rules_state.moves[guest.name]}
    rules_state.joined = rules_state.joined | dict.fromkeys(guest.parts, host.name)
    rules_state.aboard = {unit: ride for unit, ride in rules_state.aboard.items() if unit != guest.name}


@declare.action(
    "leaves",
    Verb(target="optional"),
    citations.JOINING,
    vocabulary.CONSOLIDATION,
    types=(DISENGAGED,),
    open_to=lambda squad: squad.parts[1:],
)
def leaves(ctx: Context, declared: Declared) -> None:
    rules_state, host = ctx.rules_state, Squad(ctx, declared.actor)
    name = Squad(ctx, declared.actor, apart=True).name
    if name == host.name:
        ctx.fault(citations.JOINING, f"{name} has not joined a unit.")
        return
    rules_state.joined = {guest: its for guest, its in rules_state.joined.items() if guest != name}
    notes.LEFT_UNIT.mark(ctx, name, host.name)
    if host.name in rules_state.aboard:
        rules_state.aboard = rules_state.aboard | {name: rules_state.aboard[host.name]}
    for condition in _SHARED:
        if host.shows(condition):
            Squad(ctx, name).gain(condition, citations.JOINING)
