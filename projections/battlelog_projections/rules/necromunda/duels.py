"""What can be picked for a Necromunda attack between two fighters who are in no game."""

from collections.abc import Iterable

from battlelog_projections.kernel.coverage import CoverageEntry
from battlelog_projections.odds.duel import Choices
from battlelog_schemas.catalogue.necromunda import Catalogue


def choices(catalogue: Catalogue, covered: Iterable[CoverageEntry]) -> Choices:
    weapons = [
        f"{weapon.name} ({profile.name})" if profile.name else weapon.name
        for weapon in catalogue.weapons()
        for profile in weapon.profiles
        if profile.standard
    ]
    types = [fighter.type for fighter in catalogue.fighters() if "WS" in fighter.profile]
    gear = [item.name for item in catalogue.all_gear() if item.kind in ("armour", "field armour", "wargear")]
    skills = [entry.name for entry in covered if entry.kind == "skill" and entry.status != "recorded only"]
    unambiguous = [name for name in types if catalogue.fighter(None, name)]
    return Choices(sorted(unambiguous), sorted(set(weapons)), sorted(gear), sorted(skills))
