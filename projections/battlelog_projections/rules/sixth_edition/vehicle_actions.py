"""What only vehicles and their crews do: ramming, smoke, repairs and squadron discipline."""

from battlelog_projections.kernel.target_numbers import TargetNumber
from battlelog_projections.replay import state_paths
from battlelog_projections.rules.sixth_edition import (
    citations,
    damage,
    dice,
    morale,
    movement,
    notes,
    vehicles,
    vocabulary,
)
from battlelog_projections.rules.sixth_edition.actions import MOVE, SHOOTING, SUPPORT, Declarations, count_of
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.hits import Modifiers, critical
from battlelog_projections.rules.sixth_edition.squads import Squad, add
from battlelog_projections.rules.sixth_edition.state import Context
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

declare = Declarations()


DODGING = declare.fact("dodging")
DODGE, REPAIR, DISCIPLINE = (
    declare.roll("dodge", concerns_target=True),
    declare.roll("repair"),
    declare.roll("discipline"),
)
_RAM_FACTS = (DODGING, vocabulary.COVERING, *vocabulary.FACINGS, vocabulary.DIFFICULT, vocabulary.DANGEROUS)


@declare.action(
    "rams",
    Verb(target="required", distance="at", facts=_RAM_FACTS, role="attack"),
    citations.RAMMING,
    vocabulary.MOVEMENT,
    types=(MOVE, SHOOTING, SUPPORT),
    needs=Can.RAM,
)
def rams(ctx: Context, declared: Declared) -> None:
    squad, target = movement.begin_move(ctx, declared), movement.enemy_target(ctx, declared)
    if target.foes or not target.alive:
        ctx.fault(citations.RAMMING, f"{target.name} is locked in combat or gone, and cannot be rammed.")
    notes.RAMMED.mark(ctx, target.name)
    notes.RAMMED.mark(ctx, target.name, squad.name)
    movement.go(squad, declared, 2)
    if not squad.alive or squad.has(vocabulary.STUNNED) or squad.is_immobile:
        return
    if not morale.holds(target, vocabulary.PINNING, citations.RAMMING):
        morale.shake(target, citations.RAMMING)
    if not (declared.fact(DODGING) and _dodges(squad, target)):
        _collide(squad, target, declared)


def _dodges(squad: Squad, target: Squad) -> bool:
    ctx, massive = target.ctx, target.any_can(Can.MASSIVE)
    grounded = massive and not target.all_can(Can.JUMP)
    if (
        grounded
        or target.has(vocabulary.STUNNED)
        or target.is_immobile
        or notes.FIRED_DEFENSIVELY.get(ctx, target.name, squad.name)
    ):
        ctx.fault(
            citations.RAMMING,
            f"{target.name} cannot dodge: it is massive, stunned or immobile, or has fired.",
        )
        return True
    return (
        not massive
        or dice.test(ctx, DODGE, citations.RAMMING, TargetNumber(3, "Dodge test"), target.name).passed
    )


def _shifts(own: int, other: int) -> Modifiers:
    return ("ramming", -1), ("better armour", -max(own - other, 0) if other else 0)


def _collide(squad: Squad, target: Squad, declared: Declared) -> None:
    ctx = squad.ctx
    size, its_size = (unit.is_vehicle or unit.any_can(Can.MASSIVE) for unit in (squad, target))
    own, its = (
        squad.models[0].armour("Front"),
        target.models[0].armour(vehicles.declared_facing(ctx) or "Front"),
    )
    count, most = count_of(declared, vocabulary.COVERING), len(target.alive)
    if size == its_size or not size:
        count = int(size == its_size)
    elif count is None:
        why = "the log does not say how many models were run over"
        count = ctx.unknown(citations.RAMMING, why, [*range(1, most + 1), 0], presume=True)
    elif count > most:
        ctx.fault(citations.RAMMING, f"{target.name} has {most} models to run over, not {count}.")
    if count:
        ctx.tally("hits", target.name, count)
    damage.inflict(target, critical(squad.name, count, _shifts(its, own)))
    if its_size >= size:
        damage.inflict(squad, critical(target.name, 1, _shifts(own, its)))


@declare.action(
    "launches smoke",
    Verb(),
    citations.COVER,
    vocabulary.MOVEMENT,
    needs=Can.SMOKE,
    open_to=lambda squad: not notes.SMOKE.get(squad.ctx, squad.name),
)
def launches_smoke(ctx: Context, declared: Declared) -> None:
    squad = Squad(ctx, declared.actor)
    if notes.SMOKE.get(ctx, squad.name):
        ctx.fault(citations.COVER, f"{squad.name} has already used its smoke launchers in this game.")
    notes.SMOKE.mark(ctx, squad.name)
    notes.SMOKE.mark(ctx, squad.name, notes.own_turn(ctx, squad.side))


def _troubles(squad: Squad) -> list[str]:
    pieces = [squad.ctx.state.models[trooper.name] for trooper in squad.alive]
    found = [vocabulary.IMMOBILISED] * any(vocabulary.IMMOBILISED in piece.conditions for piece in pieces)
    return found + [
        condition for condition in (vocabulary.STUNNED, vocabulary.SHAKEN) if squad.has(condition)
    ]


def _mend(squad: Squad, trouble: str) -> None:
    ctx, rule = squad.ctx, citations.VEHICLE_DAMAGE
    if trouble == vocabulary.WEAPON_DAMAGE:
        add(ctx, state_paths.counter(squad.models[0].name, vocabulary.WEAPON_DAMAGE), -1, rule)
    elif trouble == vocabulary.IMMOBILISED:
        for trooper in squad.alive:
            ctx.set_condition(trooper.name, vocabulary.IMMOBILISED, rule, on=False)
    else:
        squad.lose(trouble, rule)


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
    """With nothing to mend, it bolsters the weapons: their damage goes below zero."""
    target = Squad(ctx, declared.target)
    if not target.is_vehicle or not target.alive:
        ctx.fault(citations.VEHICLE_DAMAGE, f"{target.name} is not a vehicle in play.")
    elif len(target.alive) > 1:
        ctx.unsupported("Repairing a squadron, whose rule is scrambled")
    if dice.test(
        ctx, REPAIR, citations.VEHICLE_DAMAGE, TargetNumber(5, "Repair test"), declared.actor or ""
    ).passed:
        _mend(target, ctx.choose("repair", [*_troubles(target), vocabulary.WEAPON_DAMAGE]))


@declare.action(
    "tests discipline",
    Verb(),
    citations.DISCIPLINE,
    own_turn=False,
    open_to=lambda squad: squad.is_vehicle and squad.alive[1:] and _troubles(squad),
)
def tests_discipline(ctx: Context, declared: Declared) -> None:
    squad = Squad(ctx, declared.actor)
    if not squad.is_vehicle or len(squad.alive) < 2:
        ctx.fault(citations.DISCIPLINE, f"{squad.name} is not a squadron of two or more vehicles.")
    need = TargetNumber(
        5, "Squadron Discipline", (("other vehicles", len(squad.alive) - 1),), always_fails=(1,)
    )
    if dice.test(ctx, DISCIPLINE, citations.DISCIPLINE, need, squad.name).passed:
        for trouble in _troubles(squad):
            _mend(squad, trouble)
