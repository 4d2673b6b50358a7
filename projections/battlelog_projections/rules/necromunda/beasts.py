"""Turns a beast that is listed in its owner's kit into a model of its own."""

from collections import Counter

from msgspec.structs import replace

from battlelog_events.formats import cells
from battlelog_schemas.catalogue.necromunda import Catalogue, FighterEntry
from battlelog_schemas.roster import Roster, RosterEntry
from .kit import beast_named
from .model_builder import fighter_type


def with_beasts(roster: Roster, catalogue: Catalogue) -> Roster:
    """Adds an entry at the end for each beast in a fighter's kit, unless the roster gives it one already."""
    owned = [
        (owner, beast, price)
        for owner in roster.entries
        for item, price in map(cells.priced, owner.items)
        for name in cells.repeated([cells.counted(item)])
        if (beast := beast_named(name, roster.gang, catalogue))
    ]
    if not owned:
        return roster
    types = (
        fighter_type(roster.gang, kind, catalogue)
        for kind in [e.type for e in roster.entries] + [*roster.gone]
    )
    listed = Counter(fighter.type for fighter in types if fighter)
    added = []
    for owner, beast, price in owned:
        listed[beast.type] -= 1
        if listed[beast.type] < 0:
            added.append(_entry(beast, owner, price))
    cells.check_models(len(roster.entries) + len(added))
    return replace(roster, entries=(*roster.entries, *added))


def _entry(beast: FighterEntry, owner: RosterEntry, price: int | None) -> RosterEntry:
    return RosterEntry(
        name=beast.type,
        type=beast.type,
        items=beast.weapons + beast.gear,
        skills=beast.skills,
        unit=owner.unit,
        # A stated cost covers all of the owner's kit.
        cost=price if owner.cost is None else 0,
        recovering=owner.recovering,
        place=owner.place,
    )
