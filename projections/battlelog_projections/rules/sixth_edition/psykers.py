"""Psychic tests, Perils of the Warp, and stopping a power."""

from battlelog_projections.kernel.target_numbers import TargetNumber
from battlelog_projections.replay import state_paths
from battlelog_projections.rules.sixth_edition import (
    citations,
    damage,
    dice,
    morale,
    notes,
    turns,
    vocabulary,
)
from battlelog_projections.rules.sixth_edition.actions import (
    PSYCHIC,
    Declarations,
    bars,
    leave_unchecked,
    names_in,
)
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.hits import critical
from battlelog_projections.rules.sixth_edition.squads import Squad, add, stat
from battlelog_projections.rules.sixth_edition.state import Context
from battlelog_projections.rules.sixth_edition.troopers import Trooper
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

declare = Declarations()


POWER = declare.fact("power", "word")
COUNTERED, HOODED = declare.fact("countered by", "models"), declare.fact("hooded by", "models")
TEST, COUNTER, HOOD = (declare.roll("psychic", dice=(2,)), declare.roll("counter"), declare.roll("hood"))


def _psyker(ctx: Context, name: str | None) -> Trooper:
    """The model named, or the best psyker of the unit named."""
    named = ctx.rules_state.troopers.get(name or "")
    return named or max(Squad(ctx, name).models, key=lambda trooper: trooper.can(Can.MASTERY))


@declare.action(
    "casts",
    Verb(weapon="with", distance="at", facts=(POWER, COUNTERED, HOODED)),
    citations.PSYCHIC,
    types=(PSYCHIC,),
    own_turn=False,
    needs=Can.MASTERY,
)
def casts(ctx: Context, declared: Declared) -> None:
    psyker, squad = _psyker(ctx, declared.actor), Squad(ctx, declared.actor)
    if ctx.state.phase is None and squad.side not in ctx.rules_state.played and not squad.foes:
        turns.SEQUENCE.enter(ctx, squad.side, 0)
    weapon = next((use.weapon for use in declared.weapons), None)
    _spend(ctx, psyker, weapon or " ".join(names_in(declared, POWER)).casefold())
    if ctx.rules_state.dry or _succeeds(squad, psyker, declared):
        add(
            ctx,
            state_paths.counter(psyker.name, vocabulary.POWER_CAST),
            not ctx.rules_state.dry,
            citations.PSYCHIC,
        )
        for trooper in Squad(ctx, psyker.name, apart=True).models if weapon else ():
            notes.WEAPON_EMPOWERED.mark(ctx, trooper.name, weapon or "")
        if any(arm.can(Can.DEFLECT) for use in declared.weapons for arm in psyker.arms_named(use)):
            notes.REROLLS_INVULNERABLE.mark(ctx, psyker.name, notes.own_turn(ctx, psyker.side))
    else:
        ctx.missed = True
    if not weapon:
        leave_unchecked(ctx, citations.POWERS)


def _spend(ctx: Context, psyker: Trooper, power: str) -> None:
    level = psyker.can(Can.MASTERY)
    if ctx.rules_state.fully_logged and notes.POWERS_USED.get(ctx, psyker.name) >= level:
        ctx.fault(
            citations.PSYCHIC, f"{psyker.name} has Mastery Level {level}, and so that many powers a turn."
        )
    elif power and notes.POWER_TRIED.get(ctx, psyker.name, power):
        ctx.fault(citations.PSYCHIC, f"{psyker.name} has already used that power this turn.")
    notes.POWERS_USED.add(ctx, psyker.name)
    notes.POWER_TRIED.mark(ctx, psyker.name, power)


def _succeeds(squad: Squad, psyker: Trooper, declared: Declared) -> bool:
    ctx = squad.ctx
    if psyker.can(Can.FEARLESS) < 3:
        need = morale.leadership_need(10 if psyker.is_vehicle else stat(ctx, psyker, "Ld"))
        tested = dice.test(ctx, TEST, citations.PSYCHIC, need, psyker.name, declared.actor)
        if tested.natural in (2, 12):
            damage.inflict(squad, critical(psyker.name), only=psyker)
        if not tested.passed:
            return False
    hooded = names_in(declared, HOODED)
    rivals = [*hooded, *names_in(declared, COUNTERED)]
    if len(rivals) > 1:
        ctx.fault(citations.COUNTER, "Only one attempt may be made to stop a power.")
    return not rivals or not _stops(ctx, _psyker(ctx, rivals[0]), psyker, declared, hooded=bool(hooded))


def _stops(ctx: Context, rival: Trooper, psyker: Trooper, declared: Declared, *, hooded: bool) -> bool:
    theirs, rule = Squad(ctx, rival.name), citations.COUNTER
    theirs.admit_unknowns()
    able = (
        rival in theirs.alive and rival.side != psyker.side and rival.can(Can.HOOD if hooded else Can.MASTERY)
    )
    if not able or theirs.has(vocabulary.EMBARKED) or next(bars(theirs, frozenset({PSYCHIC})), None):
        ctx.fault(rule, f"{rival.name} is no enemy psyker{' with a hood' * hooded} that is free to act.")
    if (declared.distance or 0) > 24:
        ctx.fault(rule, f'A power can be stopped from 24" at most, not from {declared.distance:g}".')
    if not hooded:
        need = TargetNumber(
            4 if theirs.can(Can.CALM_THE_WARP) else 5, "Psychic Counter", words=("nullified", "failed")
        )
        return dice.test(ctx, COUNTER, rule, need, rival.name).passed
    scores = [dice.number(ctx, HOOD, rule, t.name) + t.can(Can.MASTERY) for t in (rival, psyker)]
    return scores[0] > scores[1]
