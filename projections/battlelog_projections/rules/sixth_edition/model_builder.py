"""Fits a roster's model to the draft, and says what a roster lacks for it."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from battlelog_projections.kernel import Ruleset
from battlelog_schemas import forces
from battlelog_schemas.catalogue.sixth_edition import weapon_named
from battlelog_schemas.forces import Gear
from .capabilities import Can, abilities_of
from .models import Model


def equipped(ruleset: Ruleset[Any], stored: forces.Model) -> forces.Model:
    """Gives a model the draft's own weapons and wargear for the items that came without a profile."""
    bare = [item.name for item in stored.gear if not item.stats and not item.traits]
    weapons = {name: found for name in (*stored.unknown, *bare) if (found := weapon_named(name))}
    others = [name for name in stored.unknown if name not in weapons]
    unknown = [name for name in others if name in abilities_of(ruleset, (name,)).unknown]
    return replace(
        stored,
        profile=_with_facings(stored.profile),
        weapons=(*stored.weapons, *(weapons[name] for name in (*stored.unknown, *bare) if name in weapons)),
        gear=(
            *(item for item in stored.gear if item.name not in weapons),
            *(Gear(name) for name in others if name not in unknown),
        ),
        unknown=tuple(unknown),
    )


def _with_facings(profile: dict[str, forces.Stat]) -> dict[str, forces.Stat]:
    """Reads `AV 14/13/10` as the front, side and rear armour."""
    values = re.fullmatch(r"(\d{1,2})/(\d{1,2})/(\d{1,2})", str(profile.get("AV")))
    if not values:
        return profile
    facings = dict(zip(("Front", "Side", "Rear"), map(int, values.groups()), strict=True))
    return facings | {name: value for name, value in profile.items() if name != "AV"}


def lacking(ruleset: Ruleset[Any], roster: Sequence[forces.Model]) -> Iterator[str]:
    """What the draft needs, and a list for a published edition does not give."""
    yield (
        "For the sixth-edition draft of January 2012 (not the published game), this roster lacks Move and "
        "Evasion values, which are worked out from each model's unit type."
    )
    models = [Model(ruleset, equipped(ruleset, stored), "") for stored in roster]
    weapons = [weapon for model in models for weapon in model.weapons]
    with_roles = {model.unit for model in models if model.can(Can.ROLE)}
    with_hull_points = [stored.type for stored in roster if "HP" in stored.profile]
    lists = {
        "These cannot be applied under the draft, so the steps of their bearers go unchecked": [
            *(what for model in models for what in model.unknown),
            *(what for weapon in weapons for what in weapon.unknown),
        ],
        "The draft gives Rapid Fire a number of shots, which is missing, and taken as 1, for": [
            weapon.name
            for stored in roster
            for weapon in stored.weapons
            if any(trait.lower() == "rapid fire" for profile in weapon.profiles for trait in profile.traits)
        ],
        "Objectives are worth more to Troops, and no role is given for": [
            model.unit for model in models if model.unit not in with_roles and not model.is_vehicle
        ],
        "No capacity or fire points are given for": [
            model.name for model in models if model.can(Can.TRANSPORT) and "Capacity" not in model.stats
        ],
        "The draft has no Hull Points, so they have no effect for": with_hull_points,
        "The file has no weapon profile for": [stored.type for stored in roster if not stored.weapons],
    }
    yield from (f"{start}: {', '.join(dict.fromkeys(names))}." for start, names in lists.items() if names)
