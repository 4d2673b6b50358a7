"""Points values of creatures, vehicles, weapons and equipment."""

from collections.abc import Mapping
from math import ceil, floor

from battlelog_projections.kernel import Ruleset
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.forces import Gear, Weapon
from .models import Can, Model
from .psionics import LEVELS
from .state import RogueTraderState

HUMAN = {
    "M": 4,
    "WS": 3,
    "BS": 3,
    "S": 3,
    "T": 3,
    "W": 1,
    "I": 3,
    "A": 1,
    "Ld": 7,
    "Int": 7,
    "Cl": 7,
    "WP": 7,
}
_STEP = {"WS": 0.5, "S": 1, "T": 1, "W": 4, "A": 4}
_VEHICLE = {"Speed": 0.25, "Acc": 0.5, "Air": 1, "Min": -1, "AirAcc": 0.5, "Cp": 2, "T": 3, "W": 5}
_TURNING = {0.5: 10, 1: 5, 2: 2}
HAND_WEAPONS = ("hand weapon", "hafted weapon", "sword", "knife", "club", "combat accessory")
_WEAPONS = {
    0.5: "bow, handbow, sling, antique pistol, laspistol, needle pistol, sawn-off shotgun, stub gun",
    1: "crossbow, musket, needle gun, needler, shotgun, auto-pistol, frag grenade, blind grenade",
    1.5: "auto-gun, lasgun, bolt pistol, chainsword",
    2: "bolt gun, bolter, flamer, graviton gun, shuriken catapult, hand flamer, web gun, crack grenade",
    4: "melta-bomb, haywire grenade, rad grenade, stasis grenade",
    4.5: "plasma pistol",
    5: "neuro-disruptor",
    5.5: "plasma gun",
    6: "power axe",
    7: "melta-gun, power sword",
    10: "heavy stub",
    15: "power glove, grenade launcher, heavy bolter",
    20: "heavy webber",
    30: "missile launcher",
    35: "auto-cannon",
    40: "force rod, force sword, distortion cannon, multi-laser",
    45: "las-cannon",
    50: "jokaero digital, conversion beamer, heavy plasma gun, multi-melta",
    100: "macro-cannon",
    200: "plasma cannon",
    250: "defense laser",
}
_GEAR = {
    0.5: "flak armour, chainmail, shield, auto sense, cameleoline, communicator, respirator",
    1: "mesh armour, plate armour, sealed suit, gravity chute, parawing",
    1.5: "carapace armour, refractor field",
    2: "displacer field, jump pack, rad-suit, suspensor",
    3: "conversion field, power board, rad-counter",
    4: "flight pack",
    5: "bio-scanner, medi-pack, targeter, ejector seat",
    6: "powered armour",
    20: "teleport homer",
    25: "stasis field",
}
PRICES = {
    key(name): price
    for kind in (_WEAPONS, _GEAR)
    for price, names in kind.items()
    for name in names.split(", ")
} | dict.fromkeys(map(key, HAND_WEAPONS), 0.5)


def formula(profile: Mapping[str, float], pips: int = 0) -> float:
    """A creature's score before any multiplier. `pips` are those of a natural save."""
    steps = sum((profile[name] - usual) * _STEP.get(name, 0.25) for name, usual in HUMAN.items())
    return max(5 + steps + pips / 2, 1)


def multiplier(score: int) -> float:
    return 1 if score <= 10 else 1.5 if score <= 15 else ceil(score / 10)


def creature(profile: Mapping[str, float], pips: int = 0) -> float:
    score = formula(profile, pips)
    return score if score <= 10 else ceil(score) * multiplier(ceil(score))


def _body(model: Model) -> float | None:
    pips = 7 - int(model.printed("Sv") or 7)
    if model.can(Can.VEHICLE):
        parts = sum((model.printed(name) or 0) * price for name, price in _VEHICLE.items())
        return parts + _TURNING.get(model.printed("TRR") or 0, 0) + 10 * pips
    profile = {name: value for name in HUMAN if (value := model.printed(name)) is not None}
    if len(profile) < len(HUMAN):
        return None
    cost = creature(profile, pips) + 25 * model.can(Can.DREADNOUGHT)
    return cost + (max(5, floor(cost / 10)) if model.can(Can.FLYING) else 0)


def _price(item: Weapon | Gear) -> float | None:
    natural = isinstance(item, Weapon) and all("Natural" in profile.traits for profile in item.profiles)
    return item.cost if item.cost is not None else 0 if natural else PRICES.get(key(item.name))


def value(ruleset: Ruleset[RogueTraderState], model: Model) -> float | None:
    """A model's points, or None if some part of it has no price. One plain hand weapon comes free."""
    stored = model.stored
    kit: list[Weapon | Gear] = [*stored.weapons, *stored.gear]
    prices = [_body(model), *map(_price, kit), *(PRICES.get(key(name)) for name in stored.unknown)]
    if None in prices:
        return None
    free = any(weapon.name in HAND_WEAPONS and weapon.cost is None for weapon in stored.weapons)
    levels = ruleset[LEVELS]
    powers = sum(
        5 * 2 ** (levels[each.name] - 1) for each in model.abilities.instances if each.name in levels
    )
    psyker = 10 * (model.printed("Mastery") or 0) + (model.printed("Psi") or 0) + powers
    return float(sum(filter(None, prices)) + psyker - 0.5 * free)
