"""What damage does to vehicles, dreadnoughts and robots besides costing them points."""

from collections.abc import Iterator

from battlelog_projections.kernel.target_numbers import TargetNumber
from battlelog_projections.replay import state_paths
from battlelog_projections.rules.rogue_trader import citations, harm, notes, psychology, vocabulary
from battlelog_projections.rules.rogue_trader.actions import Declarations
from battlelog_projections.rules.rogue_trader.bands import Band
from battlelog_projections.rules.rogue_trader.fighters import Can, Fighter
from battlelog_projections.rules.rogue_trader.machines import skid
from battlelog_projections.rules.rogue_trader.state import Context
from battlelog_schemas.events import Declared, WeaponUse
from battlelog_schemas.vocabulary import Verb, numbered

declare = Declarations()


CHECKS, SMOULDERS = "checks damage", "smoulders"
SPECIAL, FIRE, COAST = (declare.roll(name) for name in ("special", "fire", "coast"))
CHART = declare.roll("chart", numbered(10), role="injury")
LAG = declare.roll("initiative", numbered(4))


def _add(ctx: Context, fighter: Fighter, counter: str, by: int = 1) -> None:
    ctx.set(
        state_paths.counter(fighter.name, counter), ctx.count(fighter.name, counter) + by, citations.SPECIAL
    )


def dues(ctx: Context, fighter: Fighter) -> Iterator[tuple[str, str, str]]:
    name = fighter.name
    if notes.DAMAGE_TAKEN.get(ctx, name) and not notes.ACTED.get(ctx, CHECKS, name):
        yield CHECKS, name, f"{name} was damaged and did not roll for special damage."
    alight = vocabulary.BURNING in ctx.state.models[name].conditions and not notes.ACTED.get(
        ctx, CHECKS, name
    )
    if alight and ctx.rules_state.side == fighter.side and not notes.ACTED.get(ctx, SMOULDERS, name):
        yield SMOULDERS, name, f"{name} is burning and did not roll to explode."


def _owes(band: Band, verb: str) -> bool:
    return any(due[0] == verb for f in band.alive if f.machine for due in dues(band.ctx, f))


def _owing(band: Band, verb: str) -> Fighter:
    return next((f for f in band.acting if any(due[0] == verb for due in dues(band.ctx, f))), band.first)


_AFTERMATH = Verb(facts=(vocabulary.CATCHING,), role="aftermath")


@declare.action(
    CHECKS,
    _AFTERMATH,
    citations.SPECIAL,
    offered=lambda band: _owes(band, CHECKS),
    reaction=True,
    forced=True,
)
def _checks(band: Band, declared: Declared) -> None:
    """One roll for all the damage of the turn."""
    ctx, fighter = band.ctx, _owing(band, CHECKS)
    name, taken = fighter.name, int(notes.DAMAGE_TAKEN.get(ctx, fighter.name))
    if notes.ACTED.get(ctx, CHECKS, name):
        ctx.fault(citations.SPECIAL, f"{name} rolls for special damage only once in a turn.")
    elif not taken and ctx.rules_state.fully_logged and not notes.DICE_MISSING.get(ctx):
        ctx.fault(citations.SPECIAL, f"{name} has taken no damage this turn.")
    elif not taken:
        taken = ctx.unknown(citations.SPECIAL, "the turn's damage was not logged", range(1, 13))
    notes.ACTED.mark(ctx, CHECKS, name)
    bonus = max(taken - 1, 0)
    need = TargetNumber(
        6, "special damage", (("further damage", bonus),), words=("damage", "no damage"), coarse=True
    )
    certain = bonus >= 5 and not ctx.dice_left(SPECIAL)
    if certain or ctx.test(SPECIAL, citations.SPECIAL, need, name, band.called).passed:
        _suffer(band, fighter, ctx.number(CHART, citations.SPECIAL, name, band.called) + bonus, declared)


def _suffer(band: Band, fighter: Fighter, result: int, declared: Declared) -> None:
    ctx, vehicle = band.ctx, fighter.can(Can.VEHICLE)
    if result <= 2 and (not vehicle or fighter.abilities.has("Turret")):
        _add(ctx, fighter, vocabulary.PART_LOST)
    elif result <= 4 and vehicle:
        skid(ctx, fighter)
    elif result <= 4:
        ctx.set_condition(fighter.name, vocabulary.CLUMSY, citations.SPECIAL)
    elif result <= 6:
        _add(ctx, fighter, vocabulary.POWER_LOSS)
        if not vehicle:
            _add(
                ctx, fighter, vocabulary.SLOWED, ctx.number(LAG, citations.SPECIAL, fighter.name, band.called)
            )
    elif result == 7:
        ctx.set_condition(fighter.name, vocabulary.JAMMED, citations.SPECIAL)
    elif result == 8:
        _add(ctx, fighter, vocabulary.PART_LOST)
        if not vehicle:
            band.gain(vocabulary.CONFUSED, citations.SPECIAL)
            notes.ACTED.mark(ctx, psychology.TESTS_CONFUSION, band.name)
    elif result == 10:
        notes.SKID_TURNS.clear(ctx, fighter.name)
        ctx.set_condition(fighter.name, vocabulary.WILD, citations.SPECIAL)
    elif result <= 11:
        _halt(band, fighter, burning=result == 11)
    else:
        _explode(ctx, fighter, declared)


def _halt(band: Band, fighter: Fighter, *, burning: bool) -> None:
    ctx = band.ctx
    ctx.set_condition(fighter.name, vocabulary.HALTED, citations.SPECIAL)
    if burning:
        ctx.set_condition(fighter.name, vocabulary.BURNING, citations.SPECIAL)
    if fighter.can(Can.VEHICLE) and ctx.dice_left(COAST):
        ctx.number(COAST, citations.SPECIAL, fighter.name, band.called)


def _explode(ctx: Context, fighter: Fighter, declared: Declared) -> None:
    harm.remove(ctx, fighter, citations.SPECIAL)
    ctx.wielding = WeaponUse("explosion")
    for name in fact.names if fighter.can(Can.ROBOT) and (fact := declared.fact(vocabulary.CATCHING)) else ():
        harm.Victims(Band(ctx, name)).strike(harm.Hit(fighter.name, 3, close=True))


@declare.action(
    SMOULDERS,
    _AFTERMATH,
    citations.SPECIAL,
    offered=lambda band: _owes(band, SMOULDERS),
    reaction=True,
    forced=True,
)
def _smoulders(band: Band, declared: Declared) -> None:
    ctx, fighter = band.ctx, _owing(band, SMOULDERS)
    if not ctx.has(fighter.name, vocabulary.BURNING):
        ctx.fault(citations.SPECIAL, f"{fighter.name} is not burning.")
    notes.ACTED.mark(ctx, SMOULDERS, fighter.name)
    need = TargetNumber(6, "to explode", words=("an explosion", "no explosion"), coarse=True)
    if ctx.test(FIRE, citations.SPECIAL, need, fighter.name, band.called).passed:
        _explode(ctx, fighter, declared)
