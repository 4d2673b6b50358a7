"""Notices a roster that was written for an edition before 2026, whose figures mean something else."""

from battlelog_projections.rules.necromunda import model_builder as earlier_builder, roster_editions
from battlelog_schemas.catalogue import necromunda as earlier
from battlelog_schemas.catalogue.necromunda_2026 import GANGS, gang_name, item_name
from battlelog_schemas.forces import Stat
from battlelog_schemas.roster import Roster, RosterEntry
from . import model_builder

_PSYCHOLOGY = {"Ld", "Cl", "Wil", "Int"}
_ADVANCES = 2
"""How many steps towards the earlier figures are put down to advancements and injuries."""
_EARLIER = "is for an edition of Necromunda before 2026"


def objection(roster: Roster) -> str | None:
    """Why the 2026 rules would misread a roster. None if it shows no sign of an earlier edition."""
    catalogue = earlier.load(None)
    if found := roster_editions.objection(roster, roster_editions.RULES_2026, catalogue):
        return found
    if roster_editions.objection(roster, "necromunda", catalogue):
        return None
    for weapon in (weapon for entry in roster.entries for weapon in entry.weapons):
        if any({"damage", "ammo"} <= profile.stats.keys() for profile in weapon.profiles):
            return f"{_EARLIER}: {weapon.name} has a Damage and an Ammo figure"
    listed = (item for entry in roster.entries if not entry.typed for item in entry.items)
    dropped = sorted({item for item in listed if catalogue.gear(item) and not item_name(item)})
    if dropped and not any("Sv" in entry.profile for entry in roster.entries):
        return f"{_EARLIER}: it lists {dropped[0]}, and nobody has a Save"
    lean = 0  # How many steps nearer the fighters' figures are to the earlier profiles than to 2026's.
    for entry in (each for each in roster.entries if each.profile.keys() >= _PSYCHOLOGY):
        old = earlier_builder.fighter_type(roster.gang, entry.type, catalogue)
        new = model_builder.types_named(gang_name(roster.gang or ""), entry.type)
        if old and new:
            gang, kind = new[0]
            lean += _distance(entry, GANGS[gang].types[kind].profile) - _distance(entry, old.profile)
        elif old and "Sv" not in entry.profile:
            return f"{_EARLIER}: {entry.name} is a {entry.type}, and has no Save"
    return f"{_EARLIER}: its figures are nearer to theirs" if lean > _ADVANCES else None


def _distance(entry: RosterEntry, usual: dict[str, Stat]) -> int:
    pairs = ((entry.profile.get(label), usual.get(label)) for label in ("I", *sorted(_PSYCHOLOGY)))
    return sum(abs(a - b) for a, b in pairs if isinstance(a, int) and isinstance(b, int))
