"""Charging, and running from a charge."""

from battlelog_projections.rules.rogue_trader import (
    citations,
    contacts,
    morale,
    notes,
    psychology,
    vocabulary,
)
from battlelog_projections.rules.rogue_trader.actions import Declarations
from battlelog_projections.rules.rogue_trader.bands import Band
from battlelog_projections.rules.rogue_trader.fighters import Can
from battlelog_projections.rules.rogue_trader.movement import (
    EXCEPT,
    GROUND,
    go,
    may_move,
    movers,
    reach,
    stop,
    travel,
    use_move,
)
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

declare = Declarations()


CHARGES, RUNS = "charges", "runs from"
SHORT, CAUGHT = declare.fact("falls short"), declare.fact("caught")


def _may_charge(band: Band) -> bool:
    return may_move(band) and not band.can(Can.COWER)


@declare.action(
    CHARGES,
    Verb(target="required", distance="at", facts=(*GROUND, EXCEPT, SHORT)),
    citations.CHARGE,
    vocabulary.MOVEMENT,
    offered=_may_charge,
)
def _charges(band: Band, declared: Declared) -> None:
    ctx, target = band.ctx, Band(band.ctx, declared.target)
    if target.side == band.side:
        ctx.fault(citations.CHARGE, f"{target.called} is not an enemy of {band.called}.")
    elif band.can(Can.COWER):
        ctx.fault(citations.CHARGE, f"{band.called} is a coward, and will not enter combat.")
    models = movers(band, declared)
    if notes.OUTRUN.get(ctx, band.name):
        # A charger whose target ran away may go for another.
        notes.OUTRUN.add(ctx, band.name, by=-1)
        for fighter in models:
            notes.FINISHED.clear(ctx, fighter.name)
    elif not band.has(vocabulary.PURSUING):
        use_move(band, declared, citations.CHARGE)
    if psychology.loses_nerve(band, target):
        return
    most, gap = max(reach(ctx, fighter, declared, 2) for fighter in models), declared.distance
    if gap is None:
        ctx.unchecked(citations.CHARGE, "no distance was given")
    else:
        spare = notes.SPARE_CHARGE.get(ctx, band.name, target.name) or 0
        notes.SPARE_CHARGE.set(ctx, band.name, target.name, to=spare + (most - gap + 1))
    travel(band, models, min(gap or 0, max(most, 0)), citations.CHARGE)
    notes.ACTED.mark(ctx, CHARGES, band.name, target.name)
    if declared.fact(SHORT) or (gap or 0) > most:
        stop(band, models)
    else:
        _arrive(band, target)
        if len(models) < len(band.alive):
            # Those who stayed behind are free to move and shoot.
            ctx.rules_state.loose |= {band.name}


def _arrive(band: Band, target: Band) -> None:
    ctx = band.ctx
    if target.surely_engaged:
        notes.WAS_ENGAGED.mark(ctx, target.name)
    contacts.note_charge(band)
    band.engage(target, citations.CHARGE)
    ctx.rules_state.loose -= {
        each.name for each in (band, target) if not notes.MAY_HAVE_LOST_CONTACT.get(ctx, each.name)
    }
    for each in (band, target):
        each.lose(vocabulary.HIDING, citations.CHARGE)
        each.lose(vocabulary.PRONE, citations.CHARGE)
    if not target.has(vocabulary.ROUTING) and psychology.loses_nerve(target, band):
        morale.rout(target, citations.FEAR)


def chargers(band: Band) -> list[str]:
    """Those whose charge it may still answer."""
    ctx = band.ctx
    busy = notes.WAS_ENGAGED.get(ctx, band.name) or notes.ACTED.get(ctx, RUNS, band.name)
    return [
        name for name in ctx.rules_state.units if notes.ACTED.get(ctx, CHARGES, name, band.name) and not busy
    ]


def check_reaction(band: Band, charger: Band, declared: Declared) -> None:
    ctx = band.ctx
    if ctx.rules_state.fully_logged and not notes.ACTED.get(ctx, CHARGES, charger.name, band.name):
        ctx.fault(citations.CHARGED, f"{charger.name} has not charged {band.name} in this phase.")
    elif notes.WAS_ENGAGED.get(ctx, band.name) and not declared.fact(vocabulary.UNENGAGED):
        ctx.fault(citations.CHARGED, f"{band.name} was already in hand-to-hand combat.")


@declare.action(
    RUNS,
    Verb(target="required", distance="direct", facts=(*GROUND, CAUGHT)),
    citations.CHARGED,
    vocabulary.MOVEMENT,
    offered=lambda band: chargers(band) and not notes.has_shot(band.ctx, band.first.name),
    reaction=True,
)
def _runs(band: Band, declared: Declared) -> None:
    ctx, charger = band.ctx, Band(band.ctx, declared.target)
    check_reaction(band, charger, declared)
    if all(notes.has_shot(ctx, fighter.name) for fighter in band.acting):
        ctx.fault(citations.CHARGED, f"{band.called} cannot both stand and fire and run away.")
    go(band, declared, citations.CHARGED, 2)
    if band.one and len(band.alive) > 1:
        ctx.rules_state.loose |= {band.name, charger.name}
        return
    notes.ACTED.mark(ctx, RUNS, band.name)
    spare = notes.SPARE_CHARGE.get(ctx, charger.name, band.name)
    known = spare is not None and declared.distance is not None
    if declared.fact(CAUGHT) or (known and (declared.distance or 0) <= (spare or 0) - 1):
        morale.rout(band, citations.CHARGED)
    else:
        band.part(citations.CHARGED, charger)
        notes.OUTRUN.add(ctx, charger.name)
        stop(charger, [] if charger.foes else charger.alive)
