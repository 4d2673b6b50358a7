"""Which units are locked in combat with which."""

from collections.abc import Callable

from battlelog_projections.rules.sixth_edition import citations, notes, vocabulary
from battlelog_projections.rules.sixth_edition.squads import Squad, every_squad
from battlelog_projections.rules.sixth_edition.state import Context


def lock(one: Squad, other: Squad) -> None:
    ctx, pair = one.ctx, (min(one.host, other.host), max(one.host, other.host))
    if pair not in ctx.rules_state.locks:
        ctx.rules_state.locks += (pair,)
    ctx.rules_state.loose -= set(pair)
    for squad in (one, other):
        if not squad.shows(vocabulary.LOCKED):
            notes.NEWLY_LOCKED.mark(ctx, squad.host)
            squad.gain(vocabulary.LOCKED, citations.LOCKED)


def release(ctx: Context, leaves: Callable[[Squad], bool]) -> None:
    """Part the units that leave, and those that are gone, from their foes."""

    def stays(name: str) -> bool:
        squad = Squad(ctx, name)
        return bool(squad.alive) and not leaves(squad)

    ctx.rules_state.locks = tuple(pair for pair in ctx.rules_state.locks if all(map(stays, pair)))
    locked = {name for pair in ctx.rules_state.locks for name in pair}
    for squad in [Squad(ctx, name) for name in ctx.rules_state.units if name not in ctx.rules_state.joined]:
        if squad.name not in locked:
            squad.lose(vocabulary.LOCKED, citations.LOCKED)


def loosen(ctx: Context, unit: str) -> None:
    """Its combat may or may not go on: later lines will show."""
    ctx.rules_state.loose |= set(combat_of(ctx, unit))


def part_if_loose(squad: Squad) -> None:
    """Call where a line shows the unit to be out of combat."""
    if squad.host in squad.ctx.rules_state.loose and squad.foes:
        squad.ctx.unchecked(citations.LOCKED, "the log leaves it open whether a combat had ended")
        release(squad.ctx, lambda other: other.name == squad.host)


def combat_of(ctx: Context, unit: str) -> list[str]:
    """Every unit in the same multiple combat."""
    found = [unit]
    for name in found:
        for pair in ctx.rules_state.locks:
            found += [other for other in pair if name in pair and other not in found]
    return found


def combats(ctx: Context) -> list[list[str]]:
    found: list[list[str]] = []
    for squad in every_squad(ctx) if ctx.rules_state.locks else ():
        if squad.foes and not any(squad.name in combat for combat in found):
            found.append(combat_of(ctx, squad.name))
    return found
