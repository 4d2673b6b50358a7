"""The special damage charts of vehicles, dreadnoughts and robots."""

from collections.abc import Iterator
from functools import partial

from battlelog_projections.kernel import TargetNumber
from battlelog_projections.replay import state_paths
from battlelog_schemas.events import Declared, WeaponUse
from battlelog_schemas.vocabulary import Verb, numbered
from . import citations, notes, psychology, vocabulary, wounding
from .actions import Declarations
from .models import Can, Model
from .state import Context
from .units import Unit
from .vehicles import skid

declare = Declarations()

CHECKS, SMOULDERS = "checks damage", "smoulders"
SPECIAL, FIRE, COAST = (declare.roll(name) for name in ("special", "fire", "coast"))
CHART = declare.roll("chart", numbered(10), role="injury")
INITIATIVE_LOSS = declare.roll("initiative", numbered(4))


def _add(ctx: Context, model: Model, counter: str, by: int = 1) -> None:
    ctx.set(state_paths.counter(model.name, counter), ctx.count(model.name, counter) + by, citations.SPECIAL)


def tests_due(ctx: Context, model: Model) -> Iterator[tuple[str, str, str]]:
    """The rolls that a machine owes this turn, in the form of `turns.tests_due`."""
    name, checked = model.name, notes.ACTED.get(ctx, CHECKS, model.name)
    if notes.DAMAGE_TAKEN.get(ctx, name) and not checked:
        yield CHECKS, name, f"{name} was damaged and did not roll for special damage."
    alight = vocabulary.BURNING in ctx.state.models[name].conditions and not checked
    if alight and ctx.rules_state.side == model.side and not notes.ACTED.get(ctx, SMOULDERS, name):
        yield SMOULDERS, name, f"{name} is burning and did not roll to explode."


def _owes(verb: str, unit: Unit) -> bool:
    return any(due[0] == verb for m in unit.alive if m.machine for due in tests_due(unit.ctx, m))


def _owing(unit: Unit, verb: str) -> Model:
    return next((m for m in unit.acting if any(due[0] == verb for due in tests_due(unit.ctx, m))), unit.first)


_AFTERMATH = Verb(facts=(vocabulary.CATCHING,), role="aftermath")
_machine_roll = partial(declare.action, form=_AFTERMATH, reaction=True, forced=True)


@_machine_roll(CHECKS, citations.SPECIAL, offered=partial(_owes, CHECKS))
def _checks(unit: Unit, declared: Declared) -> None:
    """Rolls once for all the damage that a machine has taken this turn."""
    ctx, model = unit.ctx, _owing(unit, CHECKS)
    name, taken = model.name, int(notes.DAMAGE_TAKEN.get(ctx, model.name))
    if notes.ACTED.get(ctx, CHECKS, name):
        ctx.fault(citations.SPECIAL, f"{name} rolls for special damage only once in a turn.")
    elif not taken and ctx.rules_state.fully_logged and not notes.DICE_MISSING.get(ctx):
        ctx.fault(citations.SPECIAL, f"{name} has taken no damage this turn.")
    elif not taken:
        taken = ctx.unknown(citations.SPECIAL, "the turn's damage was not logged", range(1, 13))
    notes.ACTED.mark(ctx, CHECKS, name)
    bonus = max(taken - 1, 0)
    modifiers = (("further damage", bonus),)
    to_damage = TargetNumber(6, "special damage", modifiers, words=("damage", "no damage"), coarse=True)
    certain = bonus >= 5 and not ctx.dice_left(SPECIAL)
    if certain or ctx.test(SPECIAL, citations.SPECIAL, to_damage, name, unit.logged_name).passed:
        _suffer(unit, model, ctx.number(CHART, citations.SPECIAL, name, unit.logged_name) + bonus, declared)


def _suffer(unit: Unit, model: Model, result: int, declared: Declared) -> None:
    ctx, vehicle = unit.ctx, model.can(Can.VEHICLE)
    if result <= 2 and (not vehicle or model.abilities.has("Turret")):
        _add(ctx, model, vocabulary.SYSTEM_LOST)
    elif result <= 4 and vehicle:
        skid(ctx, model)
    elif result <= 4:
        ctx.set_condition(model.name, vocabulary.UNCOORDINATED, citations.SPECIAL)
    elif result <= 6:
        _add(ctx, model, vocabulary.POWER_LOSS)
        if not vehicle:
            lost = ctx.number(INITIATIVE_LOSS, citations.SPECIAL, model.name, unit.logged_name)
            _add(ctx, model, vocabulary.SLOWED, lost)
    elif result == 7:
        ctx.set_condition(model.name, vocabulary.JAMMED, citations.SPECIAL)
    elif result == 8:
        _add(ctx, model, vocabulary.SYSTEM_LOST)
        if not vehicle:
            unit.gain(vocabulary.CONFUSED, citations.SPECIAL)
            notes.ACTED.mark(ctx, psychology.TESTS_CONFUSION, unit.name)
    elif result == 10:
        notes.SKID_TURNS.clear(ctx, model.name)
        ctx.set_condition(model.name, vocabulary.OUT_OF_CONTROL, citations.SPECIAL)
    elif result <= 11:
        _halt(unit, model, burning=result == 11)
    else:
        _explode(ctx, model, declared)


def _halt(unit: Unit, model: Model, *, burning: bool) -> None:
    ctx = unit.ctx
    ctx.set_condition(model.name, vocabulary.HALTED, citations.SPECIAL)
    if burning:
        ctx.set_condition(model.name, vocabulary.BURNING, citations.SPECIAL)
    if model.can(Can.VEHICLE) and ctx.dice_left(COAST):
        ctx.number(COAST, citations.SPECIAL, model.name, unit.logged_name)


def _explode(ctx: Context, model: Model, declared: Declared) -> None:
    wounding.remove(ctx, model, citations.SPECIAL)
    ctx.current_weapon = WeaponUse("explosion")
    for name in fact.names if model.can(Can.ROBOT) and (fact := declared.fact(vocabulary.CATCHING)) else ():
        wounding.Victims(Unit(ctx, name)).strike(wounding.Hit(model.name, 3, close=True))


@_machine_roll(SMOULDERS, citations.SPECIAL, offered=partial(_owes, SMOULDERS))
def _smoulders(unit: Unit, declared: Declared) -> None:
    ctx, model = unit.ctx, _owing(unit, SMOULDERS)
    if not ctx.has(model.name, vocabulary.BURNING):
        ctx.fault(citations.SPECIAL, f"{model.name} is not burning.")
    notes.ACTED.mark(ctx, SMOULDERS, model.name)
    to_explode = TargetNumber(6, "to explode", words=("an explosion", "no explosion"), coarse=True)
    if ctx.test(FIRE, citations.SPECIAL, to_explode, model.name, unit.logged_name).passed:
        _explode(ctx, model, declared)
