"""Fitting a typed model or a roster's to the draft, and saying what a roster lacks for it."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from battlelog_projections.kernel.ruleset import Ruleset
from battlelog_projections.rules.sixth_edition import armoury
from battlelog_projections.rules.sixth_edition.effects import Can, abilities_of
from battlelog_projections.rules.sixth_edition.troopers import Trooper
from battlelog_schemas.forces import Gear, Model


def equipped(ruleset: Ruleset[Any], model: Model) -> Model:
    """An item that came without a profile may be one of the draft's own weapons, or its wargear."""
    bare = [item.name for item in model.gear if not item.stats and not item.traits]
    weapons = {name: found for name in (*model.unknown, *bare) if (found := armoury.weapon_named(name))}
    others = [name for name in model.unknown if name not in weapons]
    unknown = [name for name in others if name in abilities_of(ruleset, (name,)).unknown]
    return replace(
        model,
        weapons=(*model.weapons, *(weapons[name] for name in (*model.unknown, *bare) if name in weapons)),
        gear=(
            *(item for item in model.gear if item.name not in weapons),
            *(Gear(name) for name in others if name not in unknown),
        ),
        unknown=tuple(unknown),
    )


def lacking(ruleset: Ruleset[Any], models: Sequence[Model]) -> Iterator[str]:
    """What the draft needs, and a list for a published edition does not give."""
    yield (
        "For the sixth-edition draft of January 2012 (not the published game), this roster lacks Move and "
        "Evasion values, which are worked out from each model's unit type."
    )
    troopers = [Trooper(ruleset, equipped(ruleset, model), "") for model in models]
    arms = [arm for trooper in troopers for arm in trooper.arms]
    with_roles = {trooper.unit for trooper in troopers if trooper.can(Can.ROLE)}
    lists = {
        "These cannot be applied under the draft, so the steps of their bearers go unchecked": [
            *(what for trooper in troopers for what in trooper.unknown),
            *(what for arm in arms for what in arm.unknown),
        ],
        "The draft gives Rapid Fire a number of shots, which is missing, and taken as 1, for": [
            weapon.name
            for model in models
            for weapon in model.weapons
            if any(trait.lower() == "rapid fire" for profile in weapon.profiles for trait in profile.traits)
        ],
        "Objectives are worth more to Troops, and no role is given for": [
            trooper.unit for trooper in troopers if trooper.unit not in with_roles and not trooper.is_vehicle
        ],
        "No capacity or fire points are given for": [
            trooper.name for trooper in troopers if trooper.can(Can.CARRY) and "Capacity" not in trooper.stats
        ],
        "The draft has no Hull Points, so they have no effect for": [
            m.type for m in models if "HP" in m.profile
        ],
        "The file has no weapon profile for": [model.type for model in models if not model.weapons],
    }
    yield from (f"{start}: {', '.join(dict.fromkeys(names))}." for start, names in lists.items() if names)
