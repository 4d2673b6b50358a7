"""Reserves, strike forces and deep strikes."""

from battlelog_projections.kernel import TargetNumber
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb
from . import citations, dice, notes, vocabulary
from .actions import SET_UP, Declarations, names_in
from .capabilities import Can
from .state import Context
from .units import Unit, every_unit, granted

declare = Declarations()

ALONGSIDE, OUTFLANKING = declare.fact("alongside", "models"), declare.fact("outflanking")
BEACON = declare.fact("by a beacon")
RESERVE = declare.roll("reserve")
ROLLS, WAITS = "rolls for reserves", "waits in reserve"
CRITICAL_RANGE = 18


def _strikes_as(unit: Unit, style: str) -> bool:
    """Whether every model has Deep Strike (Heroic), or (Ambush)."""
    rules = (model.abilities.granting(Can.DEEP_STRIKE) for model in unit.models)
    return all(any(rule.argument.lower() == style for rule in own) for own in rules)


@declare.action(WAITS, Verb(facts=(ALONGSIDE, OUTFLANKING)), citations.RESERVES, SET_UP, once=True)
def waits(ctx: Context, declared: Declared) -> None:
    """Units `alongside` it make a strike force with it."""
    force = [Unit(ctx, name) for name in (declared.actor, *names_in(declared, ALONGSIDE))]
    for unit in force:
        unit.report_unknowns()
        if unit.side != force[0].side:
            ctx.fault(citations.RESERVES, f"{unit.name} is not of the same side.")
        if declared.fact(OUTFLANKING) and not (unit.all_can(Can.OUTFLANKING) or _strikes_as(unit, "heroic")):
            ctx.fault(citations.RESERVES, f"Not every model of {unit.name} can outflank.")
        unit.gain(vocabulary.IN_RESERVE, citations.RESERVES)
        ctx.rules_state.strike_forces = ctx.rules_state.strike_forces | {unit.name: force[0].name}
    if declared.fact(OUTFLANKING):
        notes.OUTFLANKING.mark(ctx, force[0].name)


def _waiting(ctx: Context, side: str) -> dict[str, list[Unit]]:
    """The units and strike forces in reserve."""
    forces: dict[str, list[Unit]] = {}
    for unit in every_unit(ctx, side) if ctx.rules_state.strike_forces else ():
        if unit.shows(vocabulary.IN_RESERVE):
            forces.setdefault(ctx.rules_state.strike_forces.get(unit.name, unit.name), []).append(unit)
    return forces


def _arrive(force: list[Unit]) -> None:
    for unit in force:
        notes.ARRIVED.mark(unit.ctx, unit.name)
        unit.lose(vocabulary.IN_RESERVE, citations.RESERVES)


def start_turn(ctx: Context, side: str) -> None:
    """Brings on the reserves that need no roll, and fills the turn's pool of Reserve dice."""
    cycle = ctx.rules_state.round
    for force in _waiting(ctx, side).values():
        timed = bool(force[0].can(Can.PERFECT_TIMING))
        if cycle >= (3 if timed else 4) or all(_strikes_as(unit, "ambush") for unit in force):
            _arrive(force)
        elif not timed:
            notes.RESERVE_DICE.add(ctx)
    if links := notes.BOUGHT.get(ctx, side, "Comm link") * granted(ctx, side, Can.COMM_LINK):
        notes.RESERVE_DICE.add(ctx, by=links)


def may_roll(unit: Unit) -> bool:
    ctx = unit.ctx
    leader = ctx.rules_state.strike_forces.get(unit.name, unit.name)
    waiting = unit.shows(vocabulary.IN_RESERVE) and not notes.RESERVES_ROLLED.get(ctx, leader)
    return waiting and ctx.rules_state.round > 1 and notes.RESERVE_DICE.get(ctx) > 0


@declare.action(ROLLS, Verb(), citations.RESERVES, vocabulary.MOVEMENT, offered=may_roll)
def rolls_for_reserves(ctx: Context, declared: Declared) -> None:
    unit, rules_state, rule = Unit(ctx, declared.actor), ctx.rules_state, citations.RESERVES
    leader = rules_state.strike_forces.get(unit.name, unit.name)
    force = _waiting(ctx, unit.side).get(leader, [])
    if not rules_state.fully_logged or (rules_state.had_gap and not force):
        ctx.unsupported("Reserves whose holding back may not have been logged")
    harried = any(granted(ctx, side, Can.HARRYING_THE_REAR) for side in ctx.state.sides if side != unit.side)
    most = min(1 if harried else 3, notes.RESERVE_DICE.get(ctx))
    count = ctx.dice_left(RESERVE) or ctx.choose("reserve dice", range(1, max(most, 1) + 1))
    if not force or notes.RESERVES_ROLLED.get(ctx, leader):
        ctx.fault(rule, f"{unit.name} is not in reserve, or has been rolled for this turn.")
    elif rules_state.round < 2:
        ctx.fault(rule, "No reserves arrive in the first game cycle.")
    elif count > most:
        ctx.fault(rule, f"{unit.name} could be given {most} of the pool's Reserve dice, not {count}.")
    notes.RESERVES_ROLLED.mark(ctx, leader)
    notes.RESERVE_DICE.add(ctx, by=-min(count, most))
    modifiers = ("strike force", -(len(force) > 1)), (OUTFLANKING, -notes.OUTFLANKING.get(ctx, leader))
    needed = 4 if rules_state.round <= 2 else 3
    to_pass = TargetNumber(needed, f"game cycle {rules_state.round}", modifiers, words=("arrives", "stays"))
    rolls = [dice.test(ctx, RESERVE, rule, to_pass, unit.name) for _ in range(count)]
    if any(roll.passed for roll in rolls):
        _arrive(force)


@declare.action(
    "deep strikes",
    Verb(distance="at", facts=(BEACON,)),
    citations.DEEP_STRIKE,
    vocabulary.MOVEMENT,
    once=True,
    needs=Can.DEEP_STRIKE,
    offered=lambda unit: notes.ARRIVED.get(unit.ctx, unit.name),
)
def deep_strikes(ctx: Context, declared: Declared) -> None:
    """Beyond critical range a unit lands exactly. Within it, the unit scatters and is stunned."""
    unit, rule = Unit(ctx, declared.actor), citations.DEEP_STRIKE
    if not unit.all_can(Can.DEEP_STRIKE):
        ctx.fault(rule, f"Not every model of {unit.name} can deep strike.")
    if not ctx.rules_state.had_gap and not notes.ARRIVED.get(ctx, unit.name):
        ctx.fault(rule, f"{unit.name} did not arrive from reserve this turn.")
    heroic = _strikes_as(unit, "heroic")
    if not heroic:
        notes.LANDED_IN_THE_OPEN.mark(ctx, unit.name)
    inches = declared.distance
    if inches is None:
        why = "the distance to the nearest enemy was not logged"
        inches = ctx.unknown(rule, why, (CRITICAL_RANGE + 1, CRITICAL_RANGE), presume=True)
    if inches > CRITICAL_RANGE or declared.fact(BEACON):
        return
    unit.gain(vocabulary.STUNNED, rule)
    if not heroic and (
        dice.face(ctx, vocabulary.SCATTER, rule, unit.name) == "arrow" or ctx.dice_left(vocabulary.DISTANCE)
    ):
        dice.number(ctx, vocabulary.DISTANCE, rule, unit.name, dice=2)
