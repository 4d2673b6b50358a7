"""Which models of a unit are in hand-to-hand combat. A log names only units, so this is often in doubt."""

from . import citations, notes
from .models import Model
from .state import Context
from .units import Unit


def note_charge(unit: Unit) -> None:
    """Notes who has charged. Call it before contact is made: models already fighting have not charged."""
    ctx = unit.ctx
    if notes.JOINED_COMBAT.get(ctx, unit.name) or (unit.foes and not notes.CHARGED.get(ctx, unit.name)):
        notes.JOINED_COMBAT.mark(ctx, unit.name)
        notes.JOINED_COMBAT.mark(ctx, unit.name, unit.logged_name)
    notes.CHARGED.mark(ctx, unit.name)


def may_have_charged(ctx: Context, model: Model, *, named: bool = True) -> tuple[bool, ...]:
    """Whether a model charged this turn, or both answers if the log leaves it open.

    `named` is false on a whole unit's line, where no die belongs to a particular model.
    """
    unit = model.unit
    if not notes.JOINED_COMBAT.get(ctx, unit):
        return (notes.CHARGED.get(ctx, unit),)
    if not named or notes.JOINED_COMBAT.get(ctx, unit, unit):
        return True, False
    return (notes.JOINED_COMBAT.get(ctx, unit, model.name),)


def end_round(unit: Unit) -> None:
    """Notes whether casualties may have ended a unit's combat, since nobody follows up a slain enemy."""
    ctx, parties = unit.ctx, [unit, *unit.foes]
    struck = [sum(notes.STRUCK.get(ctx, m.name) for m in each.members) for each in parties]
    fallen = sum(bool(notes.SLAIN_AT_RANK.get(ctx, m.name)) for each in parties for m in each.members)
    if unit.foes and fallen >= max(min(struck), 1):
        notes.MAY_HAVE_LOST_CONTACT.mark(ctx, unit.name)
        ctx.rules_state.combat_in_doubt |= {unit.name}
    elif all(struck) and notes.MAY_HAVE_LOST_CONTACT.get(ctx, unit.name):
        notes.MAY_HAVE_LOST_CONTACT.clear(ctx, unit.name)
        ctx.rules_state.combat_in_doubt -= {unit.name}


def walk_away(unit: Unit) -> None:
    """Ends a combat that was in doubt, now that the whole unit has moved."""
    ctx = unit.ctx
    if notes.MAY_HAVE_LOST_CONTACT.get(ctx, unit.name) and unit.combat_in_doubt:
        parties = [unit, *unit.foes]
        unit.disengage(citations.RESULTS)
        for each in parties:
            if not each.foes:
                notes.MAY_HAVE_LOST_CONTACT.clear(ctx, each.name)
                notes.FOLLOWS_UP_IN.clear(ctx, each.name)
