"""A model and its weapons as the rules read them, and the capabilities that abilities can give them."""

import re
from enum import auto

from battlelog_projections.kernel import AbilityIndex, Capability
from battlelog_schemas import forces
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.events import WeaponUse
from battlelog_schemas.forces import Stat, WeaponProfile

LOST = "?"
"""A figure that the book does not give."""
_STRONGER = re.compile(r"S(?:\+(\d))?|user", re.I)
_SPELLINGS = {"S": "strength", "D": "damage", "range": "long", "long range": "long", "short range": "short"}
_SAME = {key(other): key(usual) for other, usual in (_SPELLINGS | {"save modifier": "save"}).items()}
_FIGURES = ("short", "long", "short hit", "long hit", "strength", "damage", "save", "area", "deviates")
_KNOWN = {key(name) for name in (*_FIGURES, "move", "attacks", "limb", "points")}


class Can(Capability):
    """What a model's or a weapon's named rules give it."""

    VEHICLE = auto()
    EXTRA_MOUNTS = auto()
    DREADNOUGHT = auto()
    ROBOT = auto()
    BUILDING = auto()
    OPEN_TOPPED = auto()
    LARGE = auto()
    SMALL = auto()
    LEADER = auto()
    LEADERLESS = auto()
    FLYING = auto()
    CAUSES_FEAR = auto()
    FEARS = auto()
    HATES = auto()
    IGNORES_PSYCHOLOGY = auto()
    COWARDICE = auto()
    NATURAL_WEAPONS = auto()
    SAVE = auto()
    HARD_TO_HIT = auto()
    ONE_EYE = auto()
    LONG_LEGS = auto()
    SHORT_LEGS = auto()
    ACID = auto()
    REGENERATION = auto()
    EXTRA_HANDS = auto()
    CLOSE = auto()
    SLOW = auto()
    FOLLOWING_FIRE = auto()
    NATURAL = auto()
    IMPROVISED = auto()


def number(value: Stat) -> float | None:
    """A characteristic as a number, or None if it is not one. Accepts halves such as `3½`."""
    if isinstance(value, str) and (half := re.fullmatch(r'([-+]?)(\d{0,3})(?:½|1/2)"?', value)):
        return float(f"{half[1]}{half[2] or 0}.5")
    return None if value is None or isinstance(value, str) else value


def figures(stats: dict[str, Stat]) -> dict[str, Stat]:
    """A weapon's or an item's figures under their usual names."""
    return {_SAME.get(key(name), key(name)): value for name, value in stats.items()}


class Weapon:
    """One profile of a weapon."""

    def __init__(self, index: AbilityIndex, use: WeaponUse, profile: WeaponProfile) -> None:
        self.use, self.name = use, use.weapon
        self.stats = figures(profile.stats)
        self.abilities = index.named(("trait",), profile.traits)
        self.can = self.abilities.can
        self.unknown = [*self.abilities.unknown, *(name for name in self.stats if name not in _KNOWN)]
        self.ranged = self.stats.get("long") is not None

    def figure(self, name: str) -> float | None:
        """One of its figures: 0 if left out, and None if it is lost from the book or unreadable."""
        value = self.stats.get(key(name))
        return 0 if value is None else number(value)

    def strength(self, wielder: int, *, close: bool) -> int | None:
        value = self.stats.get("strength")
        if isinstance(value, str):
            return wielder + int(bonus[1] or 0) if (bonus := _STRONGER.fullmatch(value)) else None
        if value is None:
            return wielder if close else None
        return max(int(value), wielder) if close and not self.can(Can.NATURAL) else int(value)


class Model:
    """`save` is its armour's score: 7 for none, and None if the book does not say how pieces add up."""

    def __init__(self, index: AbilityIndex, stored: forces.Model, side: str) -> None:
        self.stored, self.name, self.side = stored, stored.name, side
        self.unit = stored.unit or stored.name
        typed = [stored.type] if index.find(("special rule",), stored.type) else []
        plain = (item.name for item in stored.gear if not item.stats)
        names = (*typed, *stored.rules, *stored.skills, *plain, *(t for g in stored.gear for t in g.traits))
        self.abilities = index.named(("special rule", "power", "mutation"), names)
        self.can = self.abilities.can
        blank = (weapon.name for weapon in stored.weapons if not weapon.profiles)
        self.unknown = [*stored.unknown, *self.abilities.unknown, *blank]
        self.weapons = [
            Weapon(index, WeaponUse(name, profile.name or None), profile)
            for name, weapon in stored.weapons_by_key().items()
            for profile in weapon.profiles
        ]
        self.machine = any(map(self.can, (Can.VEHICLE, Can.DREADNOUGHT, Can.ROBOT)))
        self.lifeless = self.machine or bool(self.can(Can.BUILDING))
        worn = [figures(item.stats) for item in stored.gear]
        carried = {weapon.name: weapon.stats for weapon in self.weapons if not self.machine}.values()
        self.burden = sum(abs(number(item.get("move")) or 0) for item in (*worn, *carried))
        saves = [stored.profile["Sv"]] if "Sv" in stored.profile else [g["save"] for g in worn if "save" in g]
        save = (number(saves[0] or 7) if len(saves) == 1 else None) if saves else 7
        self.save = None if save is None else int(save)

    def printed(self, name: str) -> float | None:
        """A characteristic from its profile, with no modifiers. None if it has no such figure."""
        value = self.stored.profile.get(name, LOST)
        return 0 if value is None else number(value)

    def weapon(self, use: WeaponUse) -> Weapon | None:
        fitting = (w for w in self.weapons if w.name == use.weapon and use.profile in (None, w.use.profile))
        return next(fitting, None)
