"""The catalogue's entry types. An entry's `freeze` gives the struct that is stored in a game."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from battlelog_schemas.catalogue.names import key
from battlelog_schemas.forces import Gear, Model, Stat, Weapon, WeaponProfile

FIGHTER_KEYS = ("M", "WS", "BS", "S", "T", "W", "I", "A", "Ld", "Cl", "Wil", "Int")
CREW_KEYS = ("BS", "Ld", "Cl", "Wil", "Int")
VEHICLE_KEYS = ("M", "Front", "Side", "Rear", "HP", "Hnd", "Sv")
WEAPON_KEYS = ("range_short", "range_long", "acc_short", "acc_long", "strength", "ap", "damage", "ammo")

# The `gang` of a fighter type that any gang may take.
ANY_GANG = "Any gang"

Source = Literal["book", "outside", "club"]
Category = Literal[
    "Leader", "Champion", "Prospect", "Ganger", "Juve", "Crew", "Brute", "Beast", "Hanger-on", "Hired Gun",
    "Vehicle",
]  # fmt: skip
WeaponClass = Literal["close combat", "pistol", "basic", "special", "heavy", "grenade"]
GearKind = Literal["armour", "field armour", "wargear", "accessory", "chem", "mount", "vehicle upgrade"]
GearStat = Literal["save", "save_blast", "save_front", "save_rear", "save_bonus", "field_save"]


class Entry(Struct, frozen=True, kw_only=True):
    """What all entries have. `page` is the rulebook's, and None if the entry is from elsewhere."""

    page: int | None = None
    source: Source = "book"
    aliases: tuple[str, ...] = ()


class GangEntry(Entry, frozen=True, kw_only=True):
    """A kind of gang. A new one may have this many `champions`. `alignment` is None if it may choose."""

    name: str
    champions: int = 2
    alignment: Literal["Law-Abiding", "Outlaw"] | None = None


class Upgrade(Struct, frozen=True, forbid_unknown_fields=True):
    """Special rules that a type may buy. Roster builders put its name after the type: "Phantom Psyker"."""

    cost: int
    rules: tuple[str, ...]
    aliases: tuple[str, ...] = ()


class FighterEntry(Entry, frozen=True, kw_only=True):
    """A fighter type. Its `cost` includes its `weapons`, `gear` and `skills`. `classes` are the weapon
    classes it may use (None: any), and `specialist` those after promotion (None: it cannot be promoted)."""

    gang: str
    type: str
    category: Category
    profile: dict[str, Stat]
    cost: int | None = None
    rules: tuple[str, ...] = ()
    weapons: tuple[str, ...] = ()
    gear: tuple[str, ...] = ()
    skills: tuple[str, ...] = ()
    classes: tuple[WeaponClass, ...] | None = None
    specialist: tuple[WeaponClass, ...] | None = None
    upgrades: dict[str, Upgrade] = {}

    @property
    def name(self) -> str:
        return self.type

    def may_carry(self, weapon: "WeaponEntry") -> bool:
        return self.classes is None or weapon.weapon_class in self.classes

    def freeze(self, name: str) -> Model:
        """A model with this type's profile and special rules, and no kit or skills."""
        return Model(name, self.type, dict(self.profile), rules=self.rules, cost=self.cost)


class ProfileEntry(Struct, frozen=True):
    """A fire mode or kind of ammunition. `stats` has every weapon key, with None for a dash.
    An optional one is bought separately for `cost`, under any of the names in `bought_as`."""

    name: str
    stats: dict[str, Stat]
    traits: tuple[str, ...] = ()
    bought_as: tuple[str, ...] = ()
    cost: int | None = None
    page: int | None = None
    source: Source = "book"

    @property
    def standard(self) -> bool:
        return not self.bought_as

    def freeze(self) -> WeaponProfile:
        stats: dict[str, Stat] = {name: cell for name, cell in self.stats.items() if cell is not None}
        return WeaponProfile(self.name, stats, self.traits)


class WeaponEntry(Entry, frozen=True, kw_only=True):
    """A weapon. `cost` is its usual price, or None if it is not sold. `gang` marks one gang's version."""

    name: str
    weapon_class: WeaponClass
    profiles: tuple[ProfileEntry, ...]
    cost: int | None = None
    slots: int = 1
    gang: str | None = None

    def ammunition(self, item: str) -> ProfileEntry | None:
        """The optional profile that an item such as "dum-dum rounds" adds to this weapon."""
        wanted = key(item)
        for profile in self.profiles:
            if not profile.standard and wanted in map(key, (profile.name, *profile.bought_as)):
                return profile
        return None

    def freeze(self, extras: Iterable[ProfileEntry] = ()) -> Weapon:
        """The weapon as it is sold, with any optional profiles that were bought for it."""
        bought = list(extras)
        profiles = [profile for profile in self.profiles if profile.standard or profile in bought]
        cost = None if self.cost is None else self.cost + sum(profile.cost or 0 for profile in profiles)
        return Weapon(self.name, tuple(profile.freeze() for profile in profiles), cost)


class GearEntry(Entry, frozen=True, kw_only=True):
    name: str
    kind: GearKind
    cost: int | None = None
    stats: dict[str, Stat] = {}

    def freeze(self) -> Gear:
        return Gear(self.name, dict(self.stats), cost=self.cost)
