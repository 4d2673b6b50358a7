"""Builds random crews for bots. They obey each type's weapon classes, but not its equipment list."""

from functools import cache
from random import Random

from battlelog_schemas.catalogue.necromunda.entries import FIGHTER_KEYS, FighterEntry
from battlelog_schemas.errors import BadInput, did_you_mean
from battlelog_schemas.forces import Model, Side
from battlelog_schemas.roster import RosterEntry
from ..fighters import Fighter
from ..ruleset import Necromunda

_BUDGET = (850, 1150)
_MOST_FIGHTERS = 10
_RARITY = 0.2
"""How often a weapon is drawn from the whole armoury, and not from the everyday ones."""

_EVERYDAY = {
    "basic": ("autogun", "lasgun", "shotgun", "boltgun", "combat shotgun"),
    "pistol": ("stub gun", "autopistol", "laspistol", "bolt pistol", "plasma pistol", "hand flamer"),
    "close combat": ("fighting knife", "axe", "chainsword", "maul", "stiletto knife", "power sword"),
    "special": ("plasma gun", "grenade launcher", "flamer", "meltagun", "long rifle"),
    "heavy": ("heavy stubber", "heavy bolter"),
    "grenade": ("frag grenade", "krak grenade"),
}
_BLADE_AND_PISTOL = ("close combat", "pistol")
_LOADOUTS = {
    "Leader": (("special",), ("basic", "close combat"), _BLADE_AND_PISTOL),
    "Champion": (("special",), ("heavy",), _BLADE_AND_PISTOL, ("close combat", "close combat")),
    "Ganger": (("basic",), ("basic",), ("basic", "close combat"), ("basic", "grenade"), _BLADE_AND_PISTOL),
    "Juve": (_BLADE_AND_PISTOL, ("pistol", "pistol"), ("pistol",)),
}
_ARMOUR = ("flak armour", "flak armour", "mesh armour")
_NAMES = (
    "Ash Bolt Brass Cinder Clank Cog Dreg Ember Flint Fuse Gasket Grit Hex Jag Knuckle Latch Murk Nail Ochre "
    "Piston Quill Rasp Rivet Scrap Shiv Slag Soot Spark Sprocket Tack Tar Torque Vent Vice Weld Wick Zinc"
)


def _fully_known(ruleset: Necromunda, model: Model) -> bool:
    """Whether the rules know everything about a model, so that its games can be checked in full."""
    fighter = Fighter(ruleset.abilities, model, "")
    return not fighter.abilities.unknown and not any(each.abilities.unknown for each in fighter.all_weapons())


@cache
def _types(ruleset: Necromunda, gang: str) -> dict[str, list[FighterEntry]]:
    by_rank: dict[str, list[FighterEntry]] = {}
    for entry in ruleset.catalogue.fighters():
        rank = "Juve" if entry.category == "Prospect" else entry.category
        complete = all(isinstance(entry.profile.get(key), int) for key in FIGHTER_KEYS)
        if entry.gang == gang and rank in _LOADOUTS and complete and _fully_known(ruleset, entry.freeze("")):
            by_rank.setdefault(rank, []).append(entry)
    return by_rank


@cache
def gangs(ruleset: Necromunda) -> list[str]:
    names = [gang.name for gang in ruleset.catalogue.gangs()]
    return [name for name in names if {"Leader", "Ganger"} <= _types(ruleset, name).keys()]


@cache
def _armoury(ruleset: Necromunda, weapon_class: str, *, everyday: bool) -> list[str]:
    return [
        weapon.name
        for weapon in ruleset.catalogue.weapons()
        if weapon.weapon_class == weapon_class
        and weapon.source == "book"
        and weapon.cost
        and (weapon.name in _EVERYDAY[weapon_class] or not everyday)
        and _fully_known(ruleset, Model("", weapons=(weapon.freeze(),)))
    ]


@cache
def _enforced(ruleset: Necromunda, kind: str) -> list[str]:
    abilities = ruleset.abilities.definitions.values()
    names = [each.name for each in abilities if each.kind == kind and not each.why_not_enforced]
    if kind == "gear":
        items = {name: ruleset.catalogue.gear(name) for name in names}
        names = [name for name, item in items.items() if item and item.kind in ("wargear", "field armour")]
    return sorted(names)


def recruit(ruleset: Necromunda, gang: str, side: str, rng: Random) -> Side:
    if gang not in gangs(ruleset):
        raise BadInput(f'bots cannot field "{gang}".{did_you_mean(gang, gangs(ruleset))}')
    types, budget = _types(ruleset, gang), rng.randint(*_BUDGET)
    ranks = ["Leader", "Ganger", "Champion", "Ganger", "Ganger", "Champion"]
    ranks += rng.choices(("Ganger", "Juve"), (2, 1), k=_MOST_FIGHTERS - len(ranks))
    # Each side takes alternate names, so that two crews rarely share one.
    names = rng.sample(_NAMES.split()[len(side) % 2 :: 2], len(ranks))
    models: list[Model] = []
    for rank, name in zip(ranks, names, strict=True):
        rank = rank if rank in types else "Ganger"
        model = _equipped(ruleset, rng.choice(types[rank]), rank, name, rng)
        if len(models) < 5 or sum(m.cost or 0 for m in (*models, model)) <= budget:
            models.append(model)
    return Side(side, gang=gang, models=tuple(models), rating=sum(model.cost or 0 for model in models))


def _equipped(ruleset: Necromunda, entry: FighterEntry, rank: str, name: str, rng: Random) -> Model:
    allowed = [
        kit for kit in _LOADOUTS[rank] if entry.classes is None or set(kit) <= {*entry.classes, "grenade"}
    ]
    kit = rng.choice(allowed or [("close combat",)])
    items = [rng.choice(_armoury(ruleset, kind, everyday=rng.random() > _RARITY)) for kind in kit]
    senior = rank in ("Leader", "Champion")
    if senior or rng.random() < 0.6:
        items.append("mesh armour" if senior else rng.choice(_ARMOUR))
    if rng.random() < _RARITY / 2:
        items.append(rng.choice(_enforced(ruleset, "gear")))
    skills: tuple[str, ...] = (rng.choice(_enforced(ruleset, "skill")),) if senior else ()
    if "Unsanctioned Psyker" in entry.rules:
        skills += (rng.choice(_enforced(ruleset, "power")),)
    model = ruleset.build_model(entry.gang, RosterEntry(name, entry.type, items=tuple(items), skills=skills))
    return model if _fully_known(ruleset, model) else _equipped(ruleset, entry, rank, name, rng)
