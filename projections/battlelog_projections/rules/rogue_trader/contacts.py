"""Which models of a unit are in a combat. A log names units, so this is often in doubt."""

from battlelog_projections.rules.rogue_trader import citations, vocabulary
from battlelog_projections.rules.rogue_trader.bands import Band
from battlelog_projections.rules.rogue_trader.fighters import Fighter
from battlelog_projections.rules.rogue_trader.state import Context, done, keep, kept, note

STRUCK, FELLED, FOLLOWS = "struck", "felled at", "follows up in"
THINNED, _JOINED = "may have lost contact", "joined a combat"


def note_charge(band: Band) -> None:
    """Call before contact is made, as models that were fighting already have not charged."""
    ctx = band.ctx
    if done(ctx, _JOINED, band.name) or (band.foes and not done(ctx, vocabulary.CHARGED, band.name)):
        note(ctx, _JOINED, band.name)
        note(ctx, _JOINED, band.name, band.called)
    note(ctx, vocabulary.CHARGED, band.name)


def may_have_charged(ctx: Context, fighter: Fighter, *, named: bool = True) -> tuple[bool, ...]:
    """Both answers where the log leaves it open. On a unit's line a die is not tied to a `named` model."""
    unit = fighter.unit
    if not done(ctx, _JOINED, unit):
        return (bool(done(ctx, vocabulary.CHARGED, unit)),)
    if not named or done(ctx, _JOINED, unit, unit):
        return True, False
    return (bool(done(ctx, _JOINED, unit, fighter.name)),)


def end_round(band: Band) -> None:
    """Nobody follows up a slain foe, so casualties may end a combat unless more than those fought in it."""
    ctx, parties = band.ctx, [band, *band.foes]
    struck = [sum(bool(done(ctx, STRUCK, f.name)) for f in each.members) for each in parties]
    fallen = sum(bool(done(ctx, FELLED, f.name)) for each in parties for f in each.members)
    if band.foes and fallen >= max(min(struck), 1):
        keep(ctx, THINNED, band.name, value=1)
        ctx.rules_state.loose |= {band.name}
    elif all(struck) and kept(ctx, THINNED, band.name):
        keep(ctx, THINNED, band.name, value=None)
        ctx.rules_state.loose -= {band.name}


def walk_away(band: Band) -> None:
    """A whole unit's move shows that casualties did end its combat."""
    ctx = band.ctx
    if kept(ctx, THINNED, band.name) and band.name in ctx.rules_state.loose:
        parties = [band, *band.foes]
        band.part(citations.RESULTS)
        for each in parties:
            if not each.foes:
                keep(ctx, THINNED, each.name, value=None)
                keep(ctx, FOLLOWS, each.name, value=None)
