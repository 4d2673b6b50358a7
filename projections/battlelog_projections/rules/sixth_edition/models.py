"""A model as the rules read it: its unit type, special rules, weapons and saves."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from battlelog_projections.kernel import Ruleset
from battlelog_schemas import forces
from battlelog_schemas.catalogue.sixth_edition import UNIT_TYPES, WEAPONS, weapon_named
from battlelog_schemas.events import WeaponUse
from battlelog_schemas.forces import WeaponProfile
from .capabilities import WEAPON_RULE, Can, abilities_of, roll_of
from .weapons import Weapon, read_weapon

INFANTRY, GROUND_VEHICLE = "Infantry", "Ground Vehicle"

_TYPE_RULES = re.compile(
    r"\b(?:independent character|character|tank|open.topped|transport|super.heavy|flyer|swarm|fast)\b"
)


class Model:
    """One model of any unit type. `unit` is its own name if it belongs to none."""

    def __init__(self, ruleset: Ruleset[Any], stored: forces.Model, side: str) -> None:
        self.name, self.side, self.cost = stored.name, side, stored.cost
        self.unit = stored.unit or stored.name
        self.stats = {key: value for key, value in stored.profile.items() if isinstance(value, int)}
        written = str(stored.profile.get("Type") or stored.type).lower()
        self.type = _unit_type(written, armoured="Front" in self.stats or "AV" in self.stats)
        _, move, rules = UNIT_TYPES[self.type]
        self.move = self.stats.get("M", move)
        gear = [item.name for item in stored.gear if not item.stats and not item.traits]
        gear += [trait for item in stored.gear for trait in item.traits]
        rules = (*rules, *_TYPE_RULES.findall(written), *stored.rules, *stored.skills, *gear, *stored.unknown)
        behemoth = abilities_of(ruleset, rules).can(Can.TANK) and self.armour("Front") == 14
        self.abilities = abilities_of(ruleset, rules + ("Behemoth",) * behemoth)
        self.can = self.abilities.can
        self.is_vehicle = bool(self.can(Can.VEHICLE))

        of_model = tuple(
            f"{ability.name} ({ability.argument})"
            for ability in self.abilities.instances
            if ability.definition.kind == WEAPON_RULE
        )
        self.weapons = [
            read_weapon(ruleset, key, profile, of_model)
            for key, weapon in stored.weapons_by_key().items()
            for profile in weapon.profiles or (WeaponProfile(),)
        ]
        basic = WEAPONS["basic attack"]
        self.basic_attack = read_weapon(ruleset, basic.name, basic.profiles[0], of_model)
        kit = [weapon_named(item.name) for item in stored.weapons]
        self.has_assault_grenades = WEAPONS["assault grenades"] in kit
        self.has_defensive_grenades = WEAPONS["defensive grenades"] in kit
        self.armour_save = _best(*_saves(stored, "sv", "save"))
        wargear = self.can(Can.STORM_SHIELD), self.can(Can.INVULNERABLE_SAVE)
        self.invulnerable = _best(*_saves(stored, "inv", "invulnerable"), *wargear)
        self.rigid_save = _best(*_saves(stored, "rigid"), roll_of(self.can(Can.FEEL_NO_PAIN)))
        self.parries = any(w.can(Can.PARRY) and len(w.abilities.instances) == 1 for w in self.weapons)
        self.lacking = tuple(self._lacking(stored))
        self.unknown = (*self.abilities.unknown, *self.lacking)
        self.profile_key = repr(replace(stored, name="", cost=None))

    def _lacking(self, stored: forces.Model) -> Iterator[str]:
        garbled = [key for key, value in stored.profile.items() if key != "Type" and isinstance(value, str)]
        if garbled or not (self.armour("Front") if self.is_vehicle else {"T", "W"} <= self.stats.keys()):
            yield f"The profile of {self.name}"
        unsaid = (item for item in stored.gear if item.stats.keys() - {"save", "invulnerable", "rigid"})
        yield from (item.name for item in unsaid)

    def armour(self, facing: str) -> int:
        return self.stats.get(facing, self.stats.get("AV", 0))

    def saves(self, *, melee: bool) -> tuple[int, int, int]:
        """Armour, invulnerable and rigid, with 0 for none."""
        invulnerable = _best(self.invulnerable, 5) if melee and self.parries else self.invulnerable
        return 0 if self.is_vehicle else self.armour_save, invulnerable, self.rigid_save

    def weapons_named(self, use: WeaponUse) -> list[Weapon]:
        return [w for w in self.weapons if w.name == use.weapon and use.profile in (None, w.use.profile)]


def _unit_type(written: str, *, armoured: bool) -> str:
    for name, (words, _, rules) in UNIT_TYPES.items():
        if re.search(rf"\b(?:{words})", written) and (not armoured or "Vehicle" in rules):
            return name
    return GROUND_VEHICLE if armoured else INFANTRY


def _saves(stored: forces.Model, *keys: str) -> Iterator[int]:
    for stats in (stored.profile, *(item.stats for item in stored.gear)):
        yield from (value for key, value in stats.items() if key.lower() in keys and isinstance(value, int))


def _best(*saves: int) -> int:
    return min((max(save, 2) for save in saves if 0 < save <= 6), default=0)
