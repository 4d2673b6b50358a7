"""Embarking, passengers, and characters who join and leave units."""

from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb
from . import citations, notes, vehicles, vocabulary
from .actions import (
    DISEMBARKED,
    DISENGAGED,
    SET_UP,
    SHOOTING,
    Declarations,
    check_distance,
    leave_unchecked,
    why_barred,
)
from .capabilities import Can
from .models import INFANTRY, Model
from .state import Context, without
from .units import Unit, every_unit

declare = Declarations()

_SHARED = (*vocabulary.MORALE_CONDITIONS, vocabulary.IMMOBILE, vocabulary.EMBARKED, vocabulary.IN_RESERVE)


def transport_of(unit: Unit) -> Model | None:
    rules_state = unit.ctx.rules_state
    return rules_state.models.get(rules_state.aboard.get(unit.host, ""))


def is_transport(model: Model) -> bool:
    return "Capacity" in model.stats or bool(model.can(Can.TRANSPORT))


def _has_a_transport(unit: Unit) -> bool:
    friends = every_unit(unit.ctx, unit.side)
    return not unit.is_vehicle and any(is_transport(friend.members[0]) for friend in friends)


@declare.action(
    "embarks on",
    Verb(target="required", distance="at"),
    citations.TRANSPORTS,
    vocabulary.CONSOLIDATION,
    SET_UP,
    types=(DISEMBARKED, DISENGAGED),
    offered=_has_a_transport,
    also=("embarks in", "embarks"),
)
def embarks(ctx: Context, declared: Declared) -> None:
    unit, rules_state, rule = Unit(ctx, declared.actor), ctx.rules_state, citations.TRANSPORTS
    transport = rules_state.models.get(declared.target or "") or Unit(ctx, declared.target).models[0]
    unit.report_unknowns()
    Unit(ctx, transport.name).report_unknowns()
    in_play = ctx.state.models[transport.name].status == vocabulary.ACTIVE
    if transport.side != unit.side or not is_transport(transport) or not in_play:
        ctx.fault(rule, f"{transport.name} is not a friendly transport in play.")
    if any(model.type != INFANTRY for model in unit.models):
        ctx.fault(rule, f"Only infantry may embark, and {unit.name} is not.")
    if rules_state.played or declared.distance is not None:
        check_distance(ctx, rule, declared.distance, 3, "A unit embarks from")
    _check_room(unit, transport)
    rules_state.aboard = rules_state.aboard | {unit.name: transport.name}
    unit.gain(vocabulary.EMBARKED, rule)
    for condition in vocabulary.MORALE_CONDITIONS:
        unit.lose(condition, rule)


def _check_room(unit: Unit, transport: Model) -> None:
    ctx, rule = unit.ctx, citations.TRANSPORTS
    inside = [unit, *(other for other in every_unit(ctx, unit.side) if transport_of(other) is transport)]
    if len({other.name for other in inside if not other.all_can(Can.INDEPENDENT_CHARACTER)}) > 1:
        ctx.fault(rule, f"{transport.name} already carries a unit.")
    taken = sum(model.stats.get("Size", 1) for other in inside for model in other.alive)
    if "Capacity" not in transport.stats:
        ctx.unchecked(rule, "the transport's profile has no Capacity")
    elif taken > transport.stats["Capacity"]:
        unit.report_doubtful_losses()
        ctx.fault(rule, f"{transport.name} has room for {transport.stats['Capacity']}, not {taken}.")


def disembark(unit: Unit) -> None:
    ctx = unit.ctx
    if transport := transport_of(unit):
        ctx.rules_state.aboard = without(ctx.rules_state.aboard, [unit.name])
        if transport.unit in ctx.rules_state.moves:
            leave_unchecked(ctx, citations.DISEMBARKING)
    unit.lose(vocabulary.EMBARKED, citations.TRANSPORTS)


def doubt_passengers(ctx: Context, declared: Declared) -> None:
    """Where moves are not logged, the passengers that an action concerns may have disembarked."""
    named = {Unit(ctx, name).name for name in (declared.actor, declared.target) if name}
    for name, transport in ctx.rules_state.aboard.items():
        if named & {name, Unit(ctx, transport).name}:
            why = "the log may leave out that a unit disembarked"
            if ctx.unknown(citations.TRANSPORTS, why, (False, True), presume=True):
                disembark(Unit(ctx, name))


def check_passengers(unit: Unit, transport: Model, actions: int, inches: float | None) -> None:
    """Checks shooting from a transport. `actions` are the passengers' Shooting actions in all."""
    ctx, rule, carrier = unit.ctx, citations.TRANSPORTS, Unit(unit.ctx, transport.name)
    barred = why_barred(carrier, SHOOTING)
    if barred or vehicles.multi_targeting(ctx, transport) < 0:
        ctx.fault(rule, f"{transport.name} cannot shoot, so neither can its passengers.")
    if inches is not None and inches > 18 and not transport.can(Can.COMM_STATION):
        ctx.fault(rule, f'Passengers may only target units within 18", not at {inches:g}".')
    steady = not carrier.has_moved or (transport.can(Can.FAST) and carrier.last_move == "moves")
    if not steady or carrier.has(vocabulary.SHAKEN) or vehicles.multi_targeting(ctx, transport) < 1:
        if actions > 1:
            ctx.fault(
                rule, f"Only one passenger may fire, as {transport.name} has moved, or is shaken or damaged."
            )
    elif transport.can(Can.OPEN_TOPPED):
        return
    elif "Fire points" not in transport.stats:
        ctx.unchecked(rule, "the transport's profile has no Fire points")
    elif actions > (points := transport.stats["Fire points"]):
        ctx.fault(rule, f"{transport.name} has {points} fire points, and this takes {actions}.")


@declare.action(
    "joins",
    Verb(target="required"),
    citations.JOINING,
    vocabulary.CONSOLIDATION,
    SET_UP,
    types=(DISENGAGED,),
    needs=Can.INDEPENDENT_CHARACTER,
    offered=lambda unit: unit.all_can(Can.INDEPENDENT_CHARACTER),
)
def joins(ctx: Context, declared: Declared) -> None:
    guest, host = Unit(ctx, declared.actor), Unit(ctx, declared.target)
    rules_state, rule = ctx.rules_state, citations.JOINING
    if guest.name == host.name or not guest.all_can(Can.INDEPENDENT_CHARACTER):
        ctx.fault(rule, f"{declared.actor} is not an independent character on its own.")
        return
    too_big = host.any_can(Can.MASSIVE) and not guest.all_can(Can.MASSIVE)
    if host.side != guest.side or host.is_vehicle or too_big or host.foes or not host.alive:
        ctx.fault(rule, f"{host.name} is an enemy, a vehicle, a monster, locked in combat or gone.")
    if notes.LEFT_UNIT.get(ctx, guest.name, host.name):
        ctx.fault(rule, f"{guest.name} left {host.name} this turn, and cannot rejoin it.")
    for condition in _SHARED:
        if guest.shows(condition):
            host.gain(condition, rule)
            guest.lose(condition, rule)
    if guest.name in rules_state.moves and host.name not in rules_state.moves:
        rules_state.moves = rules_state.moves | {host.name: rules_state.moves[guest.name]}
    rules_state.joined = rules_state.joined | dict.fromkeys(guest.parts, host.name)
    rules_state.aboard = without(rules_state.aboard, [guest.name])


@declare.action(
    "leaves",
    Verb(target="optional"),
    citations.JOINING,
    vocabulary.CONSOLIDATION,
    types=(DISENGAGED,),
    offered=lambda unit: unit.parts[1:],
)
def leaves(ctx: Context, declared: Declared) -> None:
    rules_state, host = ctx.rules_state, Unit(ctx, declared.actor)
    name = Unit(ctx, declared.actor, apart=True).name
    if name == host.name:
        ctx.fault(citations.JOINING, f"{name} has not joined a unit.")
        return
    rules_state.joined = without(rules_state.joined, [name])
    notes.LEFT_UNIT.mark(ctx, name, host.name)
    if host.name in rules_state.aboard:
        rules_state.aboard = rules_state.aboard | {name: rules_state.aboard[host.name]}
    for condition in _SHARED:
        if host.shows(condition):
            Unit(ctx, name).gain(condition, citations.JOINING)
