"""Frozen profiles, compiled once a game into what the rules look things up in."""

import re
from enum import Enum

from msgspec import Struct
from msgspec.structs import replace

from battlelog_projections.kernel.abilities import Abilities
from battlelog_projections.rules.necromunda.capabilities import Arm
from battlelog_projections.rules.necromunda.declarations import LEARNT, ability, effects_of
from battlelog_schemas.events import WeaponUse
from battlelog_schemas.forces import Model, Stat, WeaponProfile

_OF_STRENGTH = re.compile(r"S(?:([+x-])(\d+))?")


class WieldedWeapon(Struct, frozen=True):
    """One profile of one weapon. `use` names it as events do."""

    use: WeaponUse
    name: str
    stats: dict[str, Stat]
    traits: tuple[str, ...]
    effects: Abilities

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

    def can(self, capability: Arm) -> int:
        return self.abilities.can(capability)

    @property
    def shoots(self) -> bool:
        return not self.can(Arm.MELEE)

    @property
    def fights(self) -> bool:
        return bool(self.can(Arm.MELEE) or self.can(Arm.SIDEARM))

    def changed(
        self, add: tuple[str, ...] = (), remove: tuple[str, ...] = (), **stats: Stat
    ) -> "WieldedWeapon":
        """The same weapon with traits added or removed by name, and cells replaced."""
        traits = (*(trait for trait in self.traits if trait.split(" (")[0] not in remove), *add)
        return replace(self, stats=self.stats | stats, traits=traits, effects=effects_of(("trait",), traits))


def arms_of(key: str, name: str, profile: WeaponProfile) -> WieldedWeapon:
    use = WeaponUse(key, profile.name or None)
    return WieldedWeapon(use, name, profile.stats, profile.traits, effects_of(("trait",), profile.traits))


def unarmed() -> WieldedWeapon:
    return arms_of("unarmed", "unarmed", WeaponProfile("", {"strength": "S", "damage": 1}, ("Melee",)))


class Fighter:
    def __init__(self, model: Model, side: str, settings: tuple[str, ...] = ()) -> None:
        """Of the `settings` that are on, some are units that everyone has."""
        self.model = model
        self.name = model.name
        self.side = side
        self.arms = {
            key: [arms_of(key, weapon.name, profile) for profile in weapon.profiles]
            for key, weapon in model.weapons_by_key().items()
        }
        # A fighter type's rule may share its name with a wyrd power, as Precognition does.
        inborn = tuple(name for name in model.rules if ability(("rule",), name))
        learnt = tuple(name for name in model.skills + model.rules if name not in inborn)
        parts = effects_of(LEARNT, learnt), effects_of(("rule",), inborn)
        abilities = Abilities(dict.fromkeys(parts[0].units + parts[1].units), parts[0].unknown)
        gear = [(item, ability(("gear",), item.name)) for item in model.gear]
        # Armour that is only a save needs no unit.
        strange = [item.name for item, unit in gear if not unit and not item.stats]
        units = [*abilities.units, *dict.fromkeys(unit for _, unit in gear if unit)]
        units += effects_of(("setting",), settings).units
        self.abilities = Abilities(units, dict.fromkeys([*model.unknown, *abilities.unknown, *strange]))

    def base(self, key: str) -> int:
        """A characteristic as it is printed. A dash is 0."""
        value = self.model.profile.get(key)
        return int(value) if isinstance(value, int | float) else 0

    def carries(self, capability: Enum) -> bool:
        return any(arms.abilities.can(capability) for arms in self.every_arms())

    def every_arms(self) -> list[WieldedWeapon]:
        return [arms for profiles in self.arms.values() for arms in profiles]
