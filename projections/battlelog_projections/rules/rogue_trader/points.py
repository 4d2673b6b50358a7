"""Points values of creatures, vehicles, weapons and equipment."""

from collections.abc import Mapping
from math import ceil, floor

from battlelog_projections.kernel import Ruleset
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.catalogue.rogue_trader import CATALOGUE
from battlelog_schemas.forces import Gear, Weapon
from .models import Can, Model, number
from .psionics import LEVELS
from .state import RogueTraderState

HUMAN = {name: number(usual) or 0 for name, usual in CATALOGUE.types["Human"].profile.items()}
# The points for each step above a human, for each point of a vehicle's figures, and for its TRR.
_STEP = {"WS": 0.5, "S": 1, "T": 1, "W": 4, "A": 4}
_VEHICLE = {"Speed": 0.25, "Acc": 0.5, "Air": 1, "Min": -1, "AirAcc": 0.5, "Cp": 2, "T": 3, "W": 5}
_TURNING = {0.5: 10, 1: 5, 2: 2}
PRICES = {key(name): price for name, price in CATALOGUE.prices.items()}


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
    free = any(weapon.name in CATALOGUE.hand_weapons and weapon.cost is None for weapon in stored.weapons)
    levels = ruleset[LEVELS]
    known = [each.name for each in model.abilities.instances if each.name in levels]
    powers = sum(5 * 2 ** (levels[name] - 1) for name in known)
    psyker = 10 * (model.printed("Mastery") or 0) + (model.printed("Psi") or 0) + powers
    return float(sum(filter(None, prices)) + psyker - 0.5 * free)
