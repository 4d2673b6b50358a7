"""A model and its weapons, read once from what was frozen with the game."""

import re
from enum import auto

from battlelog_projections.kernel.abilities import AbilityIndex, Capability
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.events import WeaponUse
from battlelog_schemas.forces import Model, Stat, WeaponProfile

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
    OPEN = auto()
    LARGE = auto()
    SMALL = auto()
    LEAD = auto()
    LEADERLESS = auto()
    FLY = auto()
    FRIGHTEN = auto()
    FEAR = auto()
    HATE = auto()
    UNFEELING = auto()
    COWER = auto()
    CLAW = auto()
    SAVE = auto()
    REPEL = auto()
    SQUINT = auto()
    STRIDE = auto()
    STUMBLE = auto()
    CORRODE = auto()
    MEND = auto()
    JUGGLE = auto()
    CLOSE = auto()
    SLOW = auto()
    FOLLOW = auto()
    NATURAL = auto()
    IMPROVISED = auto()


def number(value: Stat) -> float | None:
    """Halves may be written as the book does."""
    if isinstance(value, str) and (half := re.fullmatch(r'([-+]?)(\d{0,3})(?:½|1/2)"?', value)):
        return float(f"{half[1]}{half[2] or 0}.5")
    return None if value is None or isinstance(value, str) else value


def figures(stats: dict[str, Stat]) -> dict[str, Stat]:
    return {_SAME.get(key(name), key(name)): value for name, value in stats.items()}


class Arm:
    """One profile of a weapon."""

    def __init__(self, index: AbilityIndex, use: WeaponUse, profile: WeaponProfile) -> None:
        self.use, self.name = use, use.weapon
        self.stats = figures(profile.stats)
        self.abilities = index.named(("trait",), profile.traits)
        self.can = self.abilities.can
        self.unknown = [*self.abilities.unknown, *(name for name in self.stats if name not in _KNOWN)]
        self.ranged = self.stats.get("long") is not None

    def figure(self, name: str) -> float | None:
        """Nought if left out, and None if it is lost or unreadable."""
        value = self.stats.get(key(name))
        return 0 if value is None else number(value)

    def strength(self, wielder: int, *, close: bool) -> int | None:
        value = self.stats.get("strength")
        if isinstance(value, str):
            return wielder + int(bonus[1] or 0) if (bonus := _STRONGER.fullmatch(value)) else None
        if value is None:
            return wielder if close else None
        return max(int(value), wielder) if close and not self.can(Can.NATURAL) else int(value)


class Fighter:
    """`save` is its armour's score, 7 for none, and None where the book does not say how pieces combine."""

    def __init__(self, index: AbilityIndex, model: Model, side: str) -> None:
        self.model, self.name, self.side = model, model.name, side
        self.unit = model.unit or model.name
        typed = [model.type] if index.find(("special rule",), model.type) else []
        plain = (item.name for item in model.gear if not item.stats)
        names = (*typed, *model.rules, *model.skills, *plain, *(t for g in model.gear for t in g.traits))
        self.abilities = index.named(("special rule", "power", "mutation"), names)
        self.can = self.abilities.can
        blank = (weapon.name for weapon in model.weapons if not weapon.profiles)
        self.unknown = [*model.unknown, *self.abilities.unknown, *blank]
        self.arms = [
            Arm(index, WeaponUse(name, profile.name or None), profile)
            for name, weapon in model.weapons_by_key().items()
            for profile in weapon.profiles
        ]
        self.machine = any(map(self.can, (Can.VEHICLE, Can.DREADNOUGHT, Can.ROBOT)))
        self.lifeless = self.machine or bool(self.can(Can.BUILDING))
        worn = [figures(item.stats) for item in model.gear]
        carried = {arm.name: arm.stats for arm in self.arms if not self.machine}.values()
        self.burden = sum(abs(number(item.get("move")) or 0) for item in (*worn, *carried))
        saves = [model.profile["Sv"]] if "Sv" in model.profile else [g["save"] for g in worn if "save" in g]
        save = (number(saves[0] or 7) if len(saves) == 1 else None) if saves else 7
        self.save = None if save is None else int(save)

    def printed(self, name: str) -> float | None:
        value = self.model.profile.get(name, LOST)
        return 0 if value is None else number(value)

    def arm(self, use: WeaponUse) -> Arm | None:
        fitting = (a for a in self.arms if a.name == use.weapon and use.profile in (None, a.use.profile))
        return next(fitting, None)
