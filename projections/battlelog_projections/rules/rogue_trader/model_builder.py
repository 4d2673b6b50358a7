"""Builds a game's model from a roster entry, with the few profiles and weapons that the book gives."""

from math import ceil

from msgspec.structs import replace

from battlelog_projections.kernel import Ruleset
from battlelog_schemas import forces
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.forces import Gear, Stat, Weapon, WeaponProfile
from battlelog_schemas.roster import RosterEntry
from . import points, vocabulary
from .abilities.mutations import MUTATING, Body
from .models import LOST, Model
from .state import RogueTraderState

Type = tuple[dict[str, Stat], tuple[str, ...]]


def _line(*values: int, **others: Stat) -> dict[str, Stat]:
    return {**dict(zip(vocabulary.PROFILE, values, strict=False)), **others}


def _structure(toughness: int, damage: int, **others: Stat) -> Type:
    return {"T": toughness, "W": damage, **others}, ("Building",)


_BEAST = ("Natural Weapons",)
_DOORS = {
    "Light Wooden": 1, "Plastic": 2, "Toughened Glass": 2, "Light Steel": 3, "Timber": 4, "Heavy Steel": 5,
    "Toughened Steel": 10,
}  # fmt: skip
TYPES: dict[str, Type] = {
    "Human": (_line(*points.HUMAN.values()), ()),
    "Squat": (_line(3, 4, 3, 3, 4, 1, 2, 1, 9, 7, 9, 9), ()),
    "Small Catachan Devil": (_line(4, 3, 0, 5, 5, 4, 8, 5, 10, 2, 10, 7), _BEAST),
    "Medium Catachan Devil": (_line(5, 3, 0, 6, 6, 6, 8, 7, 10, 2, 10, 7), _BEAST),
    "Large Catachan Devil": (_line(6, 3, 0, 7, 7, 8, 8, 9, 10, 2, 10, 7), _BEAST),
    "Imperial Battle Armour": (_line(6, 6, 6, 6, 6, 6, 6, 3, Sv=3), ("Dreadnought",)),
    "Imperial Battle Robot": (_line(6, 5, 5, 5, 5, 5, 5, 3, 10, 8, 10, 10, Sv=2), ("Robot",)),
    "Vincent Black Shadow": (
        _line(Speed=32, Acc=16, TRR=0.5, Cp=1, T=5, W=1, Sv=5),
        ("Vehicle", "Open-topped"),
    ),
    "Hut": _structure(7, 2),
    "Plexi-shelter": _structure(8, 3),
    "Timber Building": _structure(8, 5),
    "Stone Building": _structure(8, 5, Sv=5),
    "Tower": _structure(8, 10, Sv=5),
    "Stone Wall": _structure(8, 5, Sv=5),
    "Barricade": _structure(6, 5),
    **{f"{name} Door": _structure(6, damage) for name, damage in _DOORS.items()},
}


def _partly_known(name: str, known: dict[str, Stat], *traits: str) -> Weapon:
    """A weapon of which the book gives only some figures."""
    lost = dict.fromkeys(("short", "long", "short hit", "long hit", "strength", "save"), LOST)
    return Weapon(name, (WeaponProfile("", {**lost, **known}, traits),))


_WEAPONS = [
    _partly_known("bolt pistol", {"short": 8, "long": 16, "short hit": 2, "long hit": 0}, "Close"),
    _partly_known("plasma pistol", {"short": 6, "long": 18}, "Close"),
    _partly_known("laspistol", {"short hit": 2, "long hit": -1}, "Close"),
    _partly_known("lasgun", {"short": 12, "long": 18}),
    _partly_known("bolt gun", {"short hit": 1, "long hit": 0, "save": -1}),
    _partly_known("las-cannon", {"save": -6}),
    _partly_known("needler", {"save": 1}),
    Weapon("power sword", (WeaponProfile("", {"strength": 5, "save": LOST}, ("Close",)),)),
    *(Weapon(name, (WeaponProfile("", {}, ("Close",)),)) for name in points.HAND_WEAPONS),
]
_ARMOUR = [
    Gear("flak armour", {"save": 6}),
    Gear("mesh armour", {"save": 5, "move": 0.5}),
    Gear("carapace armour", {"save": 4}),
]
WEAPONS = {key(weapon.name): weapon for weapon in _WEAPONS}
ARMOUR = {key(name): gear for gear in _ARMOUR for name in (gear.name, gear.name.split()[0])}
_TYPES = {key(name): found for name, found in TYPES.items()}


def completed(ruleset: Ruleset[RogueTraderState], entry: RosterEntry, printed: forces.Model) -> forces.Model:
    """Adds to a model as `printed` the book's profile and kit, its mutations, and its points value."""
    base, rules = _TYPES.get(key(entry.type), ({}, ()))
    stated = dict(entry.profile)
    if "D" in stated:
        # A vehicle's W is its weapon points, and its D what creatures call Wounds.
        stated |= {"Mounts": stated["W"]} if "W" in stated else {}
        stated["W"] = stated.pop("D")
    items = [key(name) for name in entry.items]
    stored = replace(
        printed,
        profile=base | stated,
        weapons=(*entry.weapons, *(WEAPONS[name] for name in items if name in WEAPONS)),
        gear=(*entry.gear, *(ARMOUR[name] for name in items if name in ARMOUR)),
        rules=tuple(dict.fromkeys((*rules, *entry.rules))),
        unknown=tuple(name for name in entry.items if key(name) not in WEAPONS and key(name) not in ARMOUR),
    )
    body = Body(dict(stored.profile), list(stored.weapons))
    Model(ruleset.abilities, stored, "").abilities.fire(MUTATING, body)
    stored = replace(stored, profile=body.profile, weapons=tuple(body.weapons))
    worth = points.value(ruleset, Model(ruleset.abilities, stored, "")) if stored.cost is None else None
    return stored if worth is None else replace(stored, cost=ceil(worth))
