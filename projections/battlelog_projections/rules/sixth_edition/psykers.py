"""Psychic tests, Perils of the Warp, and stopping a power."""

from battlelog_projections.kernel import TargetNumber
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb
from . import citations, damage, dice, morale, notes, turns, vocabulary
from .actions import PSYCHIC, Declarations, leave_unchecked, names_in, why_barred
from .capabilities import Can
from .hits import critical
from .models import Model
from .state import Context
from .units import Unit, add, stat

declare = Declarations()

POWER = declare.fact("power", "word")
COUNTERED, HOODED = declare.fact("countered by", "models"), declare.fact("hooded by", "models")
_CASTING = Verb(weapon="with", distance="at", facts=(POWER, COUNTERED, HOODED))
TEST, COUNTER, HOOD = declare.roll("psychic", dice=(2,)), declare.roll("counter"), declare.roll("hood")


def _psyker(ctx: Context, name: str | None) -> Model:
    """The model named, or the best psyker of the unit named."""
    named = ctx.rules_state.models.get(name or "")
    return named or max(Unit(ctx, name).models, key=lambda model: model.can(Can.MASTERY))


@declare.action("casts", _CASTING, citations.PSYCHIC, types=(PSYCHIC,), own_turn=False, needs=Can.MASTERY)
def casts(ctx: Context, declared: Declared) -> None:
    psyker, unit = _psyker(ctx, declared.actor), Unit(ctx, declared.actor)
    if ctx.state.phase is None and unit.side not in ctx.rules_state.played and not unit.foes:
        turns.SEQUENCE.enter(ctx, unit.side, 0)
    weapon_name = next((use.weapon for use in declared.weapons), None)
    _spend(ctx, psyker, weapon_name or " ".join(names_in(declared, POWER)).casefold())
    if ctx.rules_state.without_dice or _succeeds(unit, psyker, declared):
        add(ctx, psyker.name, vocabulary.POWER_CAST, not ctx.rules_state.without_dice, citations.PSYCHIC)
        for model in Unit(ctx, psyker.name, apart=True).models if weapon_name else ():
            notes.WEAPON_EMPOWERED.mark(ctx, model.name, weapon_name or "")
        weapons = (weapon for use in declared.weapons for weapon in psyker.weapons_named(use))
        if any(weapon.can(Can.WITCHBLADE) for weapon in weapons):
            notes.REROLLS_INVULNERABLE.mark(ctx, psyker.name, notes.own_turn(ctx, psyker.side))
    else:
        ctx.missed = True
    if not weapon_name:
        leave_unchecked(ctx, citations.POWERS)


def _spend(ctx: Context, psyker: Model, power: str) -> None:
    level, rule = psyker.can(Can.MASTERY), citations.PSYCHIC
    if ctx.rules_state.fully_logged and notes.POWERS_USED.get(ctx, psyker.name) >= level:
        ctx.fault(rule, f"{psyker.name} has Mastery Level {level}, and so that many powers a turn.")
    elif power and notes.POWER_TRIED.get(ctx, psyker.name, power):
        ctx.fault(rule, f"{psyker.name} has already used that power this turn.")
    notes.POWERS_USED.add(ctx, psyker.name)
    notes.POWER_TRIED.mark(ctx, psyker.name, power)


def _succeeds(unit: Unit, psyker: Model, declared: Declared) -> bool:
    ctx = unit.ctx
    if psyker.can(Can.FEARLESS) < 3:
        to_pass = morale.leadership_target(10 if psyker.is_vehicle else stat(ctx, psyker, "Ld"))
        tested = dice.test(ctx, TEST, citations.PSYCHIC, to_pass, psyker.name, declared.actor)
        if tested.natural in (2, 12):
            damage.inflict(unit, critical(psyker.name), only=psyker)
        if not tested.passed:
            return False
    hooded = names_in(declared, HOODED)
    rivals = [*hooded, *names_in(declared, COUNTERED)]
    if len(rivals) > 1:
        ctx.fault(citations.COUNTER, "Only one attempt may be made to stop a power.")
    return not rivals or not _stops(ctx, _psyker(ctx, rivals[0]), psyker, declared, hooded=bool(hooded))


def _stops(ctx: Context, rival: Model, psyker: Model, declared: Declared, *, hooded: bool) -> bool:
    theirs, rule = Unit(ctx, rival.name), citations.COUNTER
    theirs.report_unknowns()
    equipped = rival.can(Can.PSYCHIC_HOOD if hooded else Can.MASTERY)
    able = equipped and rival in theirs.alive and rival.side != psyker.side
    if not able or theirs.has(vocabulary.EMBARKED) or why_barred(theirs, PSYCHIC):
        ctx.fault(rule, f"{rival.name} is no enemy psyker{' with a hood' * hooded} that is free to act.")
    if (declared.distance or 0) > 24:
        ctx.fault(rule, f'A power can be stopped from 24" at most, not from {declared.distance:g}".')
    if not hooded:
        needed = 4 if theirs.can(Can.WARP_CALM) else 5
        to_pass = TargetNumber(needed, "Psychic Counter", words=("nullified", "failed"))
        return dice.test(ctx, COUNTER, rule, to_pass, rival.name).passed
    scores = [dice.number(ctx, HOOD, rule, m.name) + m.can(Can.MASTERY) for m in (rival, psyker)]
    return scores[0] > scores[1]
