"""Charging, and running away from a charge."""

from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb
from . import citations, contacts, morale, notes, psychology, vocabulary
from .actions import Declarations
from .models import Can
from .movement import EXCEPT, GROUND, go, may_move, movers, reach, stop, travel, use_move
from .units import Unit

declare = Declarations()

CHARGES, RUNS = "charges", "runs from"
SHORT, CAUGHT = declare.fact("falls short"), declare.fact("caught")
_CHARGE = Verb(target="required", distance="at", facts=(*GROUND, EXCEPT, SHORT))
_RUN = Verb(target="required", distance="direct", facts=(*GROUND, CAUGHT))


def _may_charge(unit: Unit) -> bool:
    return may_move(unit) and not unit.can(Can.COWARDICE)


@declare.action(CHARGES, citations.CHARGE, vocabulary.MOVEMENT, form=_CHARGE, offered=_may_charge)
def _charges(unit: Unit, declared: Declared) -> None:
    ctx, target = unit.ctx, Unit(unit.ctx, declared.target)
    if target.side == unit.side:
        ctx.fault(citations.CHARGE, f"{target.logged_name} is not an enemy of {unit.logged_name}.")
    elif unit.can(Can.COWARDICE):
        ctx.fault(citations.CHARGE, f"{unit.logged_name} is a coward, and will not enter combat.")
    models = movers(unit, declared)
    if notes.OUTRUN.get(ctx, unit.name):
        # A charger whose target ran away may go for another.
        notes.OUTRUN.add(ctx, unit.name, by=-1)
        for model in models:
            notes.FINISHED.clear(ctx, model.name)
    elif not unit.has(vocabulary.PURSUING):
        use_move(unit, declared, citations.CHARGE)
    if psychology.loses_nerve(unit, target):
        return
    most, gap = max(reach(ctx, model, declared, 2) for model in models), declared.distance
    if gap is None:
        ctx.unchecked(citations.CHARGE, "no distance was given")
    else:
        spare = notes.SPARE_CHARGE.get(ctx, unit.name, target.name) or 0
        notes.SPARE_CHARGE.set(ctx, unit.name, target.name, to=spare + (most - gap + 1))
    travel(unit, models, min(gap or 0, max(most, 0)), citations.CHARGE)
    notes.ACTED.mark(ctx, CHARGES, unit.name, target.name)
    if declared.fact(SHORT) or (gap or 0) > most:
        stop(unit, models)
    else:
        _arrive(unit, target)
        if len(models) < len(unit.alive):
            # Those who stayed behind are free to move and shoot.
            ctx.rules_state.combat_in_doubt |= {unit.name}


def _arrive(unit: Unit, target: Unit) -> None:
    ctx = unit.ctx
    if target.surely_engaged:
        notes.WAS_ENGAGED.mark(ctx, target.name)
    contacts.note_charge(unit)
    unit.engage(target, citations.CHARGE)
    for each in (unit, target):
        if not notes.MAY_HAVE_LOST_CONTACT.get(ctx, each.name):
            ctx.rules_state.combat_in_doubt -= {each.name}
        each.lose(vocabulary.HIDING, citations.CHARGE)
        each.lose(vocabulary.PRONE, citations.CHARGE)
    if not target.has(vocabulary.ROUTING) and psychology.loses_nerve(target, unit):
        morale.rout(target, citations.FEAR)


def chargers(unit: Unit) -> list[str]:
    """The units whose charge it may still react to."""
    ctx = unit.ctx
    if notes.WAS_ENGAGED.get(ctx, unit.name) or unit.has_done(RUNS):
        return []
    return [name for name in ctx.rules_state.units if notes.ACTED.get(ctx, CHARGES, name, unit.name)]


def check_reaction(unit: Unit, charger: Unit, declared: Declared) -> None:
    ctx = unit.ctx
    if ctx.rules_state.fully_logged and not notes.ACTED.get(ctx, CHARGES, charger.name, unit.name):
        ctx.fault(citations.CHARGED, f"{charger.name} has not charged {unit.name} in this phase.")
    elif notes.WAS_ENGAGED.get(ctx, unit.name) and not declared.fact(vocabulary.UNENGAGED):
        ctx.fault(citations.CHARGED, f"{unit.name} was already in hand-to-hand combat.")


def _may_run(unit: Unit) -> bool:
    return bool(chargers(unit)) and not notes.has_shot(unit.ctx, unit.first.name)


@declare.action(RUNS, citations.CHARGED, vocabulary.MOVEMENT, form=_RUN, offered=_may_run, reaction=True)
def _runs(unit: Unit, declared: Declared) -> None:
    ctx, charger = unit.ctx, Unit(unit.ctx, declared.target)
    check_reaction(unit, charger, declared)
    if all(unit.surely_shot([model]) for model in unit.acting):
        ctx.fault(citations.CHARGED, f"{unit.logged_name} cannot both stand and fire and run away.")
    go(unit, declared, citations.CHARGED, 2)
    if unit.named_model and len(unit.alive) > 1:
        ctx.rules_state.combat_in_doubt |= {unit.name, charger.name}
        return
    notes.ACTED.mark(ctx, RUNS, unit.name)
    spare = notes.SPARE_CHARGE.get(ctx, charger.name, unit.name)
    known = spare is not None and declared.distance is not None
    if declared.fact(CAUGHT) or (known and (declared.distance or 0) <= (spare or 0) - 1):
        morale.rout(unit, citations.CHARGED)
    else:
        unit.disengage(citations.CHARGED, charger)
        notes.OUTRUN.add(ctx, charger.name)
        stop(charger, [] if charger.foes else charger.alive)
