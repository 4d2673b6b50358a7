"""Fighters and their weapons with their abilities looked up, built once for each game."""

import re
from enum import Enum
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from battlelog_projections.kernel import Abilities, AbilityIndex
from battlelog_schemas.events import WeaponUse
from battlelog_schemas.forces import Model, Stat, WeaponProfile
from .capabilities import WeaponCan

Kind = Literal[
    "trait", "skill", "gear", "rule", "condition", "article", "dose", "power", "setting", "terrain",
    "core rule",
]  # fmt: skip
LEARNT: tuple[Kind, ...] = ("skill", "power", "rule")
"""What a roster may list among a fighter's skills."""
CONFERRED: tuple[Kind, ...] = ("condition", "article", "dose")
"""What a condition on a fighter may stand for. A dose is an item or rule at work on it, and is not listed."""

_OF_STRENGTH = re.compile(r"S(?:([+x-])(\d+))?")


class WieldedWeapon(Struct, frozen=True):
    """One profile of one weapon. `use` names it as events do."""

    use: WeaponUse
    name: str
    stats: dict[str, Stat]
    traits: tuple[str, ...]
    abilities: Abilities

    def number(self, stat: str) -> int | None:
        value = self.stats.get(stat)
        return int(value) if isinstance(value, int | float) else None

    def scaled(self, stat: str, strength: int) -> int | None:
        """A cell that may depend on its wielder's Strength: `4`, `S`, `S+1` or `Sx3`."""
        value = self.stats.get(stat)
        if not isinstance(value, str) or not (found := _OF_STRENGTH.fullmatch(value)):
            return self.number(stat)
        by = int(found[2] or 0)
        return strength * by if found[1] == "x" else strength - by if found[1] == "-" else strength + by

    def can(self, capability: WeaponCan) -> int:
        return self.abilities.can(capability)

    @property
    def shoots(self) -> bool:
        return not self.can(WeaponCan.MELEE)

    @property
    def fights(self) -> bool:
        return bool(self.can(WeaponCan.MELEE) or self.can(WeaponCan.SIDEARM))

    def changed(self, add: tuple[str, ...] = (), remove: tuple[str, ...] = (), **stats: Stat) -> Self:
        """The same weapon with traits added or removed by name, and cells replaced."""
        traits = (*(trait for trait in self.traits if trait.split(" (")[0] not in remove), *add)
        abilities = self.abilities.index.named(("trait",), traits)
        return replace(self, stats=self.stats | stats, traits=traits, abilities=abilities)


def wielded(index: AbilityIndex, key: str, name: str, profile: WeaponProfile) -> WieldedWeapon:
    use = WeaponUse(key, profile.name or None)
    traits = profile.traits
    # Some of the book's rows give the range T and leave out the trait.
    if profile.stats.get("range_long") == "T" and "Template" not in traits:
        traits += ("Template",)
    return WieldedWeapon(use, name, profile.stats, traits, index.named(("trait",), traits))


def unarmed(index: AbilityIndex) -> WieldedWeapon:
    return wielded(index, "unarmed", "unarmed", WeaponProfile("", {"strength": "S", "damage": 1}, ("Melee",)))


class Fighter:
    def __init__(self, index: AbilityIndex, model: Model, side: str, settings: tuple[str, ...] = ()) -> None:
        """Everyone has an edition's core rules, and the abilities named after the `settings` that are on."""
        self.model = model
        self.name = model.name
        self.side = side
        self.weapons = {
            key: [wielded(index, key, weapon.name, profile) for profile in weapon.profiles]
            for key, weapon in model.weapons_by_key().items()
        }
        # A fighter type's rule may share its name with a wyrd power, as Precognition does.
        inborn = tuple(name for name in model.rules if index.find(("rule",), name))
        learnt = tuple(name for name in model.skills + model.rules if name not in inborn)
        parts = index.named(LEARNT, learnt), index.named(("rule",), inborn)
        abilities = index.combined(tuple(dict.fromkeys(parts[0].instances + parts[1].instances)))
        gear = [(item, index.find(("gear",), item.name)) for item in model.listed_gear]
        # Armour that is only a save needs no ability.
        unknown_gear = [item.name for item, found in gear if not found and not item.stats]
        instances = [*abilities.instances, *dict.fromkeys(found for _, found in gear if found)]
        instances += index.named(("setting",), settings).instances + index.of_kind("core rule")
        unknown_kit = [*unknown_gear, *(weapon.name for weapon in model.weapons if not weapon.profiles)]
        unknown = dict.fromkeys([*model.unknown, *parts[0].unknown, *abilities.unknown, *unknown_kit])
        self.abilities = index.combined(tuple(instances), tuple(unknown))

    def base(self, key: str) -> int:
        """A characteristic as it is printed. A dash is 0."""
        value = self.model.profile.get(key)
        return int(value) if isinstance(value, int | float) else 0

    def carries(self, capability: Enum) -> bool:
        return any(weapon.abilities.can(capability) for weapon in self.all_weapons())

    def weapons_called(self, name: str) -> list[WieldedWeapon]:
        """The profiles of every weapon that has this name or key."""
        return [weapon for weapon in self.all_weapons() if name in (weapon.use.weapon, weapon.name)]

    def all_weapons(self) -> list[WieldedWeapon]:
        return [weapon for profiles in self.weapons.values() for weapon in profiles]
