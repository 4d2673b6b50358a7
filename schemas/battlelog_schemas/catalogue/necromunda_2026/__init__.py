"""The gangs, equipment and Lasting Injuries of Necromunda's 2026 edition, read from the TOML files here."""

import re
from collections import Counter
from collections.abc import Collection
from importlib.resources import files

from msgspec import Struct, toml

from battlelog_schemas.catalogue.names import key
from battlelog_schemas.forces import Stat, WeaponProfile

FIGHTER_KEYS = ("M", "WS", "BS", "S", "T", "W", "I", "A", "Sv", "Ld", "Cl", "Wil", "Int")
WEAPON_KEYS = ("range_short", "range_long", "strength", "ap", "lethality")
TO_BE_STATED = "?"


def _figures(labels: tuple[str, ...], row: str) -> dict[str, Stat]:
    cells = (None if c == "-" else int(c) if c.lstrip("-").isdigit() else c for c in row.split())
    return dict(zip(labels, cells, strict=True))


def _listed(text: str) -> tuple[str, ...]:
    return tuple(filter(None, text.split(", ")))


class WeaponRow(Struct, frozen=True, array_like=True):
    """One profile. `trade_points` is None for what the Trading Post does not sell."""

    cost: int
    figures: str
    traits: str
    trade_points: int | None = None

    def profile(self, name: str) -> WeaponProfile:
        return WeaponProfile(name, _figures(WEAPON_KEYS, self.figures), _listed(self.traits))


class GearRow(Struct, frozen=True, forbid_unknown_fields=True):
    """`rules` are what it gives its bearer, and `weapon` is one that comes with it."""

    cost: int
    trade_points: int | None = None
    stats: dict[str, Stat] = {}
    rules: tuple[str, ...] = ()
    weapon: str | None = None


class FighterType(Struct, frozen=True, array_like=True):
    cost: int
    figures: str
    xp: int
    rules_text: str
    kit_text: str = ""

    @property
    def profile(self) -> dict[str, Stat]:
        return _figures(FIGHTER_KEYS, self.figures)

    @property
    def rules(self) -> tuple[str, ...]:
        return _listed(self.rules_text)

    @property
    def kit(self) -> tuple[str, ...]:
        return _listed(self.kit_text)


class Gang(Struct, frozen=True, forbid_unknown_fields=True):
    """`house` is the gang of which this list is a variant."""

    page: int
    types: dict[str, FighterType]
    aliases: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    weapons: dict[str, WeaponRow] = {}
    prices: dict[str, int] = {}
    house: str | None = None


class LastingInjury(Struct, frozen=True, forbid_unknown_fields=True):
    """`steps` says how much better each characteristic becomes, and `gains` names a condition."""

    up_to: int
    name: str
    fate: str | None = None
    steps: dict[str, int] = {}
    gains: str | None = None
    gains_d3_xp: bool = False
    attacker_xp: int = 0


class Escape(Struct, frozen=True, forbid_unknown_fields=True):
    """A captive's D6. Between the two figures, the captive is held for a `ransom` in credits."""

    dies_up_to: int
    free_from: int
    ransom: str


class InjuryTables(Struct, frozen=True, forbid_unknown_fields=True):
    survives_on: int
    escape: Escape
    usual: tuple[LastingInjury, ...]
    by_subtype: dict[str, tuple[LastingInjury, ...]]
    limits: dict[str, tuple[int, int]]


class _Equipment(Struct, frozen=True, forbid_unknown_fields=True):
    families: dict[str, tuple[str, ...]]
    aliases: dict[str, str]
    weapons: dict[str, WeaponRow]
    gear: dict[str, GearRow]


def _read(name: str) -> bytes:
    return files(__package__).joinpath(f"{name}.toml").read_bytes()


def _by_weapon(rows: dict[str, WeaponRow]) -> dict[str, dict[str, WeaponRow]]:
    grouped: dict[str, dict[str, WeaponRow]] = {}
    for title, row in rows.items():
        weapon, _, profile = title.partition(": ")
        grouped.setdefault(weapon, {})[profile] = row
    return grouped


def _short_forms(name: str) -> set[str]:
    """The keys of a name without "pattern", and of its endings of two words or more."""
    spellings = (name.split(), re.sub(r"[ -]pattern", "", name).split())
    endings = (" ".join(words[start:]) for words in spellings for start in range(len(words)))
    return {key(ending) for ending in endings if re.search(r"[ /-]", ending)}


def _unique_short_forms(names: tuple[str, ...]) -> dict[str, str]:
    forms = [(form, name) for name in names for form in _short_forms(name)]
    uses = Counter(form for form, _ in forms)
    return {form: name for form, name in forms if uses[form] == 1}


_EQUIPMENT = toml.decode(_read("equipment"), type=_Equipment)
GANGS = toml.decode(_read("gangs"), type=dict[str, Gang])
INJURIES = toml.decode(_read("injuries"), type=InjuryTables)
LASTING_INJURIES = {
    row.name: row for rows in (INJURIES.usual, *INJURIES.by_subtype.values()) for row in rows if row.name
}
WEAPONS, GEAR = _by_weapon(_EQUIPMENT.weapons), _EQUIPMENT.gear

_GANG_NAMES = {key(spelling): name for name, gang in GANGS.items() for spelling in (name, *gang.aliases)}
_ITEM_NAMES = _unique_short_forms((*WEAPONS, *GEAR))
_ITEM_NAMES |= {key(alias): name for alias, name in _EQUIPMENT.aliases.items()}
_ITEM_NAMES |= {key(name): name for name in (*WEAPONS, *GEAR)}
_FAMILIES = {key(name): family for family, names in _EQUIPMENT.families.items() for name in names}


def gang_name(written: str) -> str | None:
    return _GANG_NAMES.get(key(written))


def item_name(written: str) -> str | None:
    """The name under which `WEAPONS` or `GEAR` has an item. A short form serves if it fits only one."""
    return _ITEM_NAMES.get(key(written))


def weapon_rows(name: str, gang: str | None = None) -> dict[str, WeaponRow]:
    """A weapon's rows by profile, as this gang has them."""
    return _by_weapon(GANGS[gang].weapons if gang in GANGS else {}).get(name) or WEAPONS[name]


def gear_cost(name: str, gang: str | None, fighter_type: str) -> int:
    """An item's price for this type, or else for its gang, or else the usual one."""
    prices = GANGS[gang].prices if gang in GANGS else {}
    return prices.get(f"{fighter_type.partition(' ')[0]}: {name}", prices.get(name, GEAR[name].cost))


def family(name: str) -> str | None:
    """Whether a weapon or profile is "las", "plasma" or "melta"."""
    return _FAMILIES.get(key(name))


def lasting_injury(roll: int, subtypes: Collection[str]) -> LastingInjury:
    """The result of a D66 roll for a fighter with these subtypes."""
    own = [rows for subtype, rows in INJURIES.by_subtype.items() if subtype in subtypes]
    results = (next(row for row in rows if roll <= row.up_to) for rows in (*own, INJURIES.usual))
    return next(row for row in results if row.name)


def changed(label: str, figure: int, steps: int) -> int:
    """A characteristic some steps better. It goes no further past its limits than it already is."""
    worst, best = INJURIES.limits[label]
    moved = figure + (steps if best > worst else -steps)
    return min(max(moved, min(worst, best, figure)), max(worst, best, figure))
