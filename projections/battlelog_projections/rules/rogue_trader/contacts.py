"""Which models of a unit are in a combat. A log names units, so this is often in doubt."""

from battlelog_projections.rules.rogue_trader import citations, notes
from battlelog_projections.rules.rogue_trader.bands import Band
from battlelog_projections.rules.rogue_trader.fighters import Fighter
from battlelog_projections.rules.rogue_trader.state import Context


def note_charge(band: Band) -> None:
    """Call before contact is made, as models that were fighting already have not charged."""
    ctx = band.ctx
    if notes.JOINED_COMBAT.get(ctx, band.name) or (band.foes and not notes.CHARGED.get(ctx, band.name)):
        notes.JOINED_COMBAT.mark(ctx, band.name)
        notes.JOINED_COMBAT.mark(ctx, band.name, band.called)
    notes.CHARGED.mark(ctx, band.name)


def may_have_charged(ctx: Context, fighter: Fighter, *, named: bool = True) -> tuple[bool, ...]:
    """Both answers where the log leaves it open. On a unit's line a die is not tied to a `named` model."""
    unit = fighter.unit
    if not notes.JOINED_COMBAT.get(ctx, unit):
        return (bool(notes.CHARGED.get(ctx, unit)),)
    if not named or notes.JOINED_COMBAT.get(ctx, unit, unit):
        return True, False
    return (bool(notes.JOINED_COMBAT.get(ctx, unit, fighter.name)),)


def end_round(band: Band) -> None:
    """Nobody follows up a slain foe, so casualties may end a combat unless more than those fought in it."""
    ctx, parties = band.ctx, [band, *band.foes]
    struck = [sum(bool(notes.STRUCK.get(ctx, f.name)) for f in each.members) for each in parties]
    fallen = sum(bool(notes.SLAIN_AT_RANK.get(ctx, f.name)) for each in parties for f in each.members)
    if band.foes and fallen >= max(min(struck), 1):
        notes.MAY_HAVE_LOST_CONTACT.mark(ctx, band.name)
        ctx.rules_state.loose |= {band.name}
    elif all(struck) and notes.MAY_HAVE_LOST_CONTACT.get(ctx, band.name):
        notes.MAY_HAVE_LOST_CONTACT.clear(ctx, band.name)
        ctx.rules_state.loose -= {band.name}


def walk_away(band: Band) -> None:
    """A whole unit's move shows that casualties did end its combat."""
    ctx = band.ctx
    if notes.MAY_HAVE_LOST_CONTACT.get(ctx, band.name) and band.name in ctx.rules_state.loose:
        parties = [band, *band.foes]
        band.part(citations.RESULTS)
        for each in parties:
            if not each.foes:
                notes.MAY_HAVE_LOST_CONTACT.clear(ctx, each.name)
                notes.FOLLOWS_UP_IN.clear(ctx, each.name)
