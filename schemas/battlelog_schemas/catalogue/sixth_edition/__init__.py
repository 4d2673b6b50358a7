"""The weapons and unit types of the sixth-edition draft. A game's own `weapon:` line wins over these."""

import tomllib
from pathlib import Path
from typing import Any

from battlelog_schemas.catalogue.names import key
from battlelog_schemas.forces import Weapon, WeaponProfile


def _weapon(name: str, row: dict[str, Any]) -> Weapon:
    stats = {stat: row.get(stat) for stat in ("range", "strength", "ap")}
    return Weapon(name, (WeaponProfile("", stats, tuple(row["traits"])),))


_DATA = tomllib.loads(Path(__file__).with_name("profiles.toml").read_text(encoding="utf-8"))
WEAPONS = {name: _weapon(name, row) for name, row in _DATA["weapons"].items()}
_BY_KEY = {key(name): weapon for name, weapon in WEAPONS.items()}
_BY_KEY |= {key(other): WEAPONS[name] for other, name in _DATA["other_weapon_names"].items()}

UNIT_TYPES: dict[str, tuple[str, int, tuple[str, ...]]] = {
    name: (row["words"], row["move"], tuple(row["rules"])) for name, row in _DATA["unit_types"].items()
}
"""Each with a pattern for the words that name it, its Move and its rules."""


def weapon_named(written: str) -> Weapon | None:
    return _BY_KEY.get(key(written))
