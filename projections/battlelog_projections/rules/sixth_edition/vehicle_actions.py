"""Ramming, smoke launchers, repairs and Squadron Discipline."""

from battlelog_projections.kernel import TargetNumber
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb
from . import citations, damage, dice, morale, movement, notes, vehicles, vocabulary
from .actions import MOVE, SHOOTING, SUPPORT, Declarations, count_of
from .capabilities import Can
from .hits import Modifiers, critical
from .state import Context
from .units import Unit, add
from .vocabulary import MOVEMENT

declare = Declarations()

DODGING = declare.fact("dodging")
DODGE = declare.roll("dodge", concerns_target=True)
REPAIR, DISCIPLINE = declare.roll("repair"), declare.roll("discipline")
_RAM_FACTS = (DODGING, vocabulary.COVERING, *vocabulary.FACINGS, vocabulary.DIFFICULT, vocabulary.DANGEROUS)
_RAM = Verb(target="required", distance="at", facts=_RAM_FACTS, role="attack")


@declare.action("rams", _RAM, citations.RAMMING, MOVEMENT, types=(MOVE, SHOOTING, SUPPORT), needs=Can.RAM)
def rams(ctx: Context, declared: Declared) -> None:
    unit, target = movement.begin_move(ctx, declared), movement.enemy_target(ctx, declared)
    if target.foes or not target.alive:
        ctx.fault(citations.RAMMING, f"{target.name} is locked in combat or gone, and cannot be rammed.")
    notes.RAMMED.mark(ctx, target.name)
    notes.RAMMED.mark(ctx, target.name, unit.name)
    movement.go(unit, declared, 2)
    if not unit.alive or unit.has(vocabulary.STUNNED) or unit.is_immobile:
        return
    if not morale.holds(target, vocabulary.PINNING, citations.RAMMING):
        morale.shake(target, citations.RAMMING)
    if not (declared.fact(DODGING) and _dodges(unit, target)):
        _collide(unit, target, declared)


def _dodges(unit: Unit, target: Unit) -> bool:
    ctx, massive, rule = target.ctx, target.any_can(Can.MASSIVE), citations.RAMMING
    grounded = massive and not target.all_can(Can.JUMP)
    stuck = grounded or target.has(vocabulary.STUNNED) or target.is_immobile
    if stuck or notes.FIRED_DEFENSIVELY.get(ctx, target.name, unit.name):
        ctx.fault(rule, f"{target.name} cannot dodge: it is massive, stunned or immobile, or has fired.")
        return True
    to_pass = TargetNumber(3, "Dodge test")
    return not massive or dice.test(ctx, DODGE, rule, to_pass, target.name).passed


def _shifts(own: int, other: int) -> Modifiers:
    """The modifiers to a vehicle's damage roll in a collision, from the two Armour Values."""
    return ("ramming", -1), ("better armour", -max(own - other, 0) if other else 0)


def _collide(unit: Unit, target: Unit, declared: Declared) -> None:
    ctx = unit.ctx
    # Equals strike each other once. Otherwise only the smaller is hit: once, or for each model run over.
    is_big, target_is_big = (each.is_vehicle or each.any_can(Can.MASSIVE) for each in (unit, target))
    own = unit.models[0].armour("Front")
    its = target.models[0].armour(vehicles.declared_facing(ctx) or "Front")
    count, most = count_of(declared, vocabulary.COVERING), len(target.alive)
    if is_big == target_is_big or not is_big:
        count = int(is_big == target_is_big)
    elif count is None:
        why = "the log does not say how many models were run over"
        count = ctx.unknown(citations.RAMMING, why, [*range(1, most + 1), 0], presume=True)
    elif count > most:
        ctx.fault(citations.RAMMING, f"{target.name} has {most} models to run over, not {count}.")
    if count:
        ctx.tally("hits", target.name, count)
    damage.inflict(target, critical(unit.name, count, _shifts(its, own)))
    if target_is_big >= is_big:
        damage.inflict(unit, critical(target.name, 1, _shifts(own, its)))


@declare.action(
    "launches smoke",
    Verb(),
    citations.COVER,
    MOVEMENT,
    needs=Can.SMOKE_LAUNCHERS,
    offered=lambda unit: not notes.SMOKE.get(unit.ctx, unit.name),
)
def launches_smoke(ctx: Context, declared: Declared) -> None:
    unit = Unit(ctx, declared.actor)
    if notes.SMOKE.get(ctx, unit.name):
        ctx.fault(citations.COVER, f"{unit.name} has already used its smoke launchers in this game.")
    notes.ACTED.mark(ctx, declared.verb, unit.name)
    notes.SMOKE.mark(ctx, unit.name)
    notes.SMOKE.mark(ctx, unit.name, notes.own_turn(ctx, unit.side))


def _repairable(unit: Unit) -> list[str]:
    pieces = [unit.ctx.state.models[model.name] for model in unit.alive]
    found = [vocabulary.IMMOBILISED] * any(vocabulary.IMMOBILISED in piece.conditions for piece in pieces)
    return found + [condition for condition in (vocabulary.STUNNED, vocabulary.SHAKEN) if unit.has(condition)]


def _repair(unit: Unit, trouble: str) -> None:
    ctx, rule = unit.ctx, citations.VEHICLE_DAMAGE
    if trouble == vocabulary.WEAPON_DAMAGE:
        add(ctx, unit.models[0].name, vocabulary.WEAPON_DAMAGE, -1, rule)
    elif trouble == vocabulary.IMMOBILISED:
        for model in unit.alive:
            ctx.set_condition(model.name, vocabulary.IMMOBILISED, rule, on=False)
    else:
        unit.lose(trouble, rule)


@declare.action(
    "repairs",
    Verb(target="required"),
    citations.VEHICLE_DAMAGE,
    vocabulary.SHOOTING,
    types=(SHOOTING, SUPPORT),
    once=True,
    needs=Can.REPAIR,
)
def repairs(ctx: Context, declared: Declared) -> None:
    """Repairs a vehicle. With nothing to repair it improves the weapons: their damage goes below zero."""
    target, rule = Unit(ctx, declared.target), citations.VEHICLE_DAMAGE
    if not target.is_vehicle or not target.alive:
        ctx.fault(rule, f"{target.name} is not a vehicle in play.")
    elif len(target.alive) > 1:
        ctx.unsupported("Repairing a squadron, whose rule is scrambled")
    if dice.test(ctx, REPAIR, rule, TargetNumber(5, "Repair test"), declared.actor or "").passed:
        _repair(target, ctx.choose("repair", [*_repairable(target), vocabulary.WEAPON_DAMAGE]))


@declare.action(
    "tests discipline",
    Verb(),
    citations.DISCIPLINE,
    own_turn=False,
    offered=lambda unit: unit.is_vehicle and unit.alive[1:] and _repairable(unit),
)
def tests_discipline(ctx: Context, declared: Declared) -> None:
    unit = Unit(ctx, declared.actor)
    if not unit.is_vehicle or len(unit.alive) < 2:
        ctx.fault(citations.DISCIPLINE, f"{unit.name} is not a squadron of two or more vehicles.")
    others = ("other vehicles", len(unit.alive) - 1)
    to_pass = TargetNumber(5, "Squadron Discipline", (others,), always_fails=(1,))
    if dice.test(ctx, DISCIPLINE, citations.DISCIPLINE, to_pass, unit.name).passed:
        for trouble in _repairable(unit):
            _repair(unit, trouble)
