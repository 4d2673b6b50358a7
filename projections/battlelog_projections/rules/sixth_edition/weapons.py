"""A weapon profile as the rules read it: its type, range, Strength, AP and rules."""

import re
from dataclasses import dataclass
from enum import Enum
from math import inf
from typing import Any

from battlelog_projections.kernel import Abilities, Ruleset
from battlelog_schemas.events import WeaponUse
from battlelog_schemas.forces import Stat, WeaponProfile
from .capabilities import Can, abilities_of

_TYPE = re.compile(
    r"(rapid fire|assault|heavy|ordi?nance|pistol|combat|melee) ?\(?(\d{1,2})?\)?( barrage)?", re.I
)
_STRENGTH = re.compile(r"(2)?(?:s|user)?([x×]2)?([-+]\d)?")
_RANGE = re.compile(r'g?(?:(\d{1,3})"?-)?(\d{1,3})"?')
_SPELLINGS = {"melee": "combat", "ordinance": "ordnance"}
_COLUMNS = {"s": "strength", "str": "strength", "rng": "range"}
TEMPLATE_REACH = 20
"""The draft gives no length for a template, so only a distance beyond any doubt is out of its range."""


class WeaponType(Enum):
    RAPID_FIRE = "rapid fire"
    ASSAULT = "assault"
    HEAVY = "heavy"
    ORDNANCE = "ordnance"
    PISTOL = "pistol"
    COMBAT = "combat"


@dataclass(frozen=True, eq=False, slots=True)
class Weapon:
    """Its Strength is the wielder's multiplied by `times`, with `plus` added.

    `unknown` lists whatever in its profile the rules cannot follow.
    """

    use: WeaponUse
    kind: WeaponType
    shots: int
    least_range: float
    reach: float
    times: int
    plus: int
    ap: int | None
    abilities: Abilities
    unknown: tuple[str, ...]

    def can(self, capability: Can) -> int:
        return self.abilities.can(capability)

    @property
    def name(self) -> str:
        return self.use.weapon

    @property
    def ranged(self) -> bool:
        return self.kind is not WeaponType.COMBAT

    @property
    def is_area(self) -> bool:
        return bool(self.can(Can.BLAST) or self.can(Can.TEMPLATE))

    @property
    def actions(self) -> int:
        """The Shooting actions that it takes to fire."""
        return 1 if self.kind is not WeaponType.ORDNANCE else 4 if self.can(Can.BARRAGE) else 2

    def strength(self, wielder: int) -> int:
        return max(min(self.times * wielder + self.plus, 10), 0)


def read_weapon(ruleset: Ruleset[Any], key: str, profile: WeaponProfile, of_model: tuple[str, ...]) -> Weapon:
    """Reads a profile. `of_model` are the weapon rules that its bearer has."""
    stats = {_COLUMNS.get(name.lower(), name.lower()): value for name, value in profile.stats.items()}
    kind, shots, traits = _type_and_rules(profile.traits)
    written_range, strength = (
        str(stats.get(name)).lower().replace(" ", "") for name in ("range", "strength")
    )
    traits += ["Template"] * (written_range in ("template", "hellstorm")) + ["Destroyer"] * (strength == "d")
    abilities = abilities_of(ruleset, (*traits, *of_model))
    ranges, scale = _ranges(written_range, abilities), _scale(stats.get("strength"), abilities)
    ap = stats.get("ap")
    if kind is None and stats.get("range") is None and "strength" in stats:
        kind = WeaponType.COMBAT
    sound = kind and scale and (ranges or kind is WeaponType.COMBAT) and isinstance(ap, int | None)
    least_range, reach = ranges or (0, inf)
    times, plus = scale or (0, 0)
    return Weapon(
        WeaponUse(key, profile.name or None),
        kind or WeaponType.ASSAULT,
        shots,
        least_range,
        reach,
        times,
        plus,
        ap if isinstance(ap, int) and ap else None,
        abilities,
        (*abilities.unknown, *([] if sound else [f"The profile of the {key}"])),
    )


def _type_and_rules(written: tuple[str, ...]) -> tuple[WeaponType | None, int, list[str]]:
    kind, shots, traits = None, 1, []
    for trait in written:
        if not (found := _TYPE.fullmatch(trait)):
            traits.append(trait)
        elif kind is not WeaponType.COMBAT:
            kind, shots = WeaponType(_SPELLINGS.get(found[1].lower(), found[1].lower())), int(found[2] or 1)
            traits += ["Barrage"] * bool(found[3])
    return kind, shots, traits + ["Coarse"] * any(trait.lower().startswith("pistol") for trait in written)


def _ranges(written: str, abilities: Abilities) -> tuple[float, float] | None:
    found = _RANGE.fullmatch(written)
    if abilities.can(Can.TEMPLATE):
        return 0, TEMPLATE_REACH + (int(found[2]) if found else 0)
    return (int(found[1] or 0), int(found[2])) if found else None


def _scale(strength: Stat, abilities: Abilities) -> tuple[int, int] | None:
    if isinstance(strength, int):
        return 0, strength
    if strength and (found := _STRENGTH.fullmatch(str(strength).lower().replace(" ", ""))):
        return 2 if found[1] or found[2] else 1, int(found[3] or 0)
    if abilities.can(Can.SNIPER):
        return 0, 3
    return (0, 0) if any(map(abilities.can, (Can.POISON, Can.HAYWIRE, Can.DESTROYER))) else None
