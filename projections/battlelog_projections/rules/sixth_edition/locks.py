"""Which units are locked in combat with which."""

from collections.abc import Callable

from . import citations, notes, vocabulary
from .state import Context
from .units import Unit, every_unit


def lock(one: Unit, other: Unit) -> None:
    ctx, pair = one.ctx, (min(one.host, other.host), max(one.host, other.host))
    if pair not in ctx.rules_state.locks:
        ctx.rules_state.locks += (pair,)
    ctx.rules_state.combat_in_doubt -= set(pair)
    for unit in (one, other):
        if not unit.shows(vocabulary.LOCKED):
            notes.NEWLY_LOCKED.mark(ctx, unit.host)
            unit.gain(vocabulary.LOCKED, citations.LOCKED)


def release(ctx: Context, leaves: Callable[[Unit], bool]) -> None:
    """Ends the combats of the units that leave, and of those that are destroyed."""

    def stays(name: str) -> bool:
        unit = Unit(ctx, name)
        return bool(unit.alive) and not leaves(unit)

    ctx.rules_state.locks = tuple(pair for pair in ctx.rules_state.locks if all(map(stays, pair)))
    locked = {name for pair in ctx.rules_state.locks for name in pair}
    for unit in [Unit(ctx, name) for name in ctx.rules_state.units if name not in ctx.rules_state.joined]:
        if unit.name not in locked:
            unit.lose(vocabulary.LOCKED, citations.LOCKED)


def put_in_doubt(ctx: Context, unit_name: str) -> None:
    """Puts in doubt whether a unit's combat goes on. Later lines will show."""
    ctx.rules_state.combat_in_doubt |= set(combat_of(ctx, unit_name))


def end_if_in_doubt(unit: Unit) -> None:
    """Ends a combat that was in doubt, now that a line shows the unit to be out of it."""
    if unit.host in unit.ctx.rules_state.combat_in_doubt and unit.foes:
        unit.ctx.unchecked(citations.LOCKED, "the log leaves it open whether a combat had ended")
        release(unit.ctx, lambda other: other.name == unit.host)


def combat_of(ctx: Context, unit_name: str) -> list[str]:
    """Every unit in the same multiple combat."""
    found = [unit_name]
    for name in found:
        for pair in ctx.rules_state.locks:
            found += [other for other in pair if name in pair and other not in found]
    return found


def combats(ctx: Context) -> list[list[str]]:
    found: list[list[str]] = []
    for unit in every_unit(ctx) if ctx.rules_state.locks else ():
        if unit.foes and not any(unit.name in combat for combat in found):
            found.append(combat_of(ctx, unit.name))
    return found
