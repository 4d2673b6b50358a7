"""Reads a Warhammer 40,000 army, up to 7th edition, from a BattleScribe or New Recruit roster."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from battlelog_events.formats import cells, text
from battlelog_events.formats.rosters import weapon_profiles
from battlelog_events.formats.rosters.selections import Document, Profile, Selection
from battlelog_schemas.errors import BadInput
from battlelog_schemas.forces import Gear, Stat, Weapon, WeaponProfile
from battlelog_schemas.roster import Roster, RosterEntry

_STATLINE = {
    **{label: cells.CHARACTERISTICS[label] for label in ("M", "WS", "BS", "S", "T", "W", "I", "A", "Ld")},
    "Sv": ("save",),
    "Front": ("front armour", "f", "fa"),
    "Side": ("side armour", "sa"),
    "Rear": ("rear armour", "r", "ra"),
    "AV": ("armour value",),
    "HP": ("hull points",),
    "Type": ("unit type", "building type"),
}
_WEAPON_CELLS = {"range": ("rng",), "strength": ("str", "s"), "ap": (), "type": ()}


@dataclass
class _Model:
    name: str
    type: str
    statline: Profile | None
    rules: list[str]
    cost: float
    weapons: list[Weapon] = field(default_factory=list)
    gear: list[Gear] = field(default_factory=list)

    def carries(self, name: str) -> bool:
        names = [weapon.name for weapon in self.weapons] + [gear.name for gear in self.gear]
        return text.fold(name) in map(text.fold, names)


@dataclass
class _Army:
    units: list[tuple[str, list[_Model]]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    size: int = 0


def read(document: Document) -> Roster:
    army = _Army()
    for selection in document.selections:
        _add_unit(selection, army)
    units = [(name, models) for name, models in army.units if models]
    names = text.unique_names([name for name, _ in units])
    entries = (
        entry for name, (_, models) in zip(names, units, strict=True) for entry in _entries(models, name)
    )
    notes = tuple(dict.fromkeys(army.notes))
    return Roster(document.faction, document.name, tuple(entries), document.cost, "sixth-edition", notes)


def is_classic(profile: Profile) -> bool:
    """Whether a statline is from before 8th edition, which dropped Initiative and armour facings."""
    labels = cells.labelled(profile.cells, _STATLINE).keys()
    return {"WS", "I"} <= labels or {"Front", "Rear"} <= labels or "AV" in labels


def _is_weapon(profile: Profile) -> bool:
    return {"strength", "ap"} <= cells.labelled(profile.cells, _WEAPON_CELLS).keys()


def _statlines(selection: Selection) -> list[Profile]:
    return list(filter(is_classic, selection.profiles))


def _has_models(selection: Selection) -> bool:
    return any(each.kind == "model" or _statlines(each) for each in selection.walk())


def _add_unit(selection: Selection, army: _Army) -> None:
    models: list[_Model] = []
    army.units.append((selection.custom_name or selection.name, models))
    models += _models(selection, [], army)


def _models(selection: Selection, above: list[Profile], army: _Army) -> list[_Model]:
    """Builds the models of one selection, with their kit. A unit inside it is added as a separate unit."""
    if not selection.number:
        return []
    own = _statlines(selection)
    promotion = _statline_upgrade(selection)
    inner = [child for child in selection.children if _is_member(child, own) and child is not promotion]
    members = [child for child in inner if not _is_own_unit(child)]
    bearers = []
    if _is_model(selection, above, members):
        bearers = _new_models(selection, _statlines(promotion) if promotion else own, above, army)
    followers = [model for child in members for model in _models(child, own + above, army)]
    for child in filter(_is_own_unit, inner):
        _add_unit(child, army)
    kit = [child for child in selection.children if not any(child is member for member in inner)]
    if bearers or followers:
        _equip(bearers or followers, selection, kit, army)
    return bearers + followers


def _is_member(child: Selection, statlines: list[Profile]) -> bool:
    return _has_models(child) or any(_same_name(child.name, statline.name) for statline in statlines)


def _is_own_unit(selection: Selection) -> bool:
    """Whether a selection is a retinue or a transport, and not a model or a group of models."""
    armoured = any("Front" in cells.labelled(each.cells, _STATLINE) for each in _statlines(selection))
    return selection.kind == "unit" or (armoured and "transport" in selection.group.lower())


def _statline_upgrade(selection: Selection) -> Selection | None:
    """Finds the upgrade that gives a model its statline, if the model has none of its own."""
    if selection.kind != "model" or _statlines(selection):
        return None
    return next((c for c in selection.children if c.kind == "upgrade" and _statlines(c)), None)


def _is_model(selection: Selection, above: list[Profile], members: list[Selection]) -> bool:
    own = _statlines(selection)
    if not members:
        named = any(_same_name(selection.name, statline.name) for statline in above)
        return selection.kind == "model" or bool(own) or named
    # A squad lists its members' statlines. A character with followers lists one that none of them uses.
    borrowed = any(
        not _statlines(each) for member in members for each in member.walk() if each.kind == "model"
    )
    unclaimed = [each for each in own if not any(_same_name(each.name, member.name) for member in members)]
    if selection.kind == "model" and (not own or not borrowed):
        return bool(unclaimed or _statline_upgrade(selection))
    return any(_same_name(selection.name, statline.name) for statline in unclaimed) and not borrowed


def _same_name(one: str, other: str) -> bool:
    return text.fold(one).rstrip("s") == text.fold(other).rstrip("s")


def _statline_named(name: str, statlines: Sequence[Profile]) -> Profile | None:
    """Finds a model's statline: by exact name, else by the longest part of the name, else the only one."""
    exact = [each for each in statlines if _same_name(name, each.name)]
    within = [each for each in statlines if text.fold(each.name) in text.fold(name)]
    around = [each for each in statlines if text.fold(name) in text.fold(each.name)]
    within.sort(key=lambda each: -len(each.name))
    return next(iter(exact or within or around), statlines[0] if len(statlines) == 1 else None)


def _new_models(selection: Selection, own: list[Profile], above: list[Profile], army: _Army) -> list[_Model]:
    army.size += selection.number
    cells.check_models(army.size)
    statline = _statline_named(selection.name, own or above) or next(iter(own), None)
    if statline is None:
        army.notes.append(f"The file has no statline for {selection.name}.")
    name = selection.custom_name or selection.name or "Model"
    return [_Model(name, selection.name, statline, [], 0) for _ in range(selection.number)]


def _equip(models: list[_Model], holder: Selection, kit: list[Selection], army: _Army) -> None:
    upgrades = [each for top in kit for each in top.walk() if each.number]
    chosen = {text.fold(upgrade.name) for upgrade in upgrades}
    loose = [profile for profile in holder.profiles if text.fold(profile.name) not in chosen]
    built_in = weapon_profiles.weapons(None, list(filter(_is_weapon, loose)), _weapon_profile)
    for model in models:
        model.cost += holder.cost / len(models)
        model.rules += holder.rules
        model.weapons += [weapon for weapon in built_in if not model.carries(weapon.name)]
        model.gear += [Gear(profile.name) for profile in loose if "wargear" in profile.kind]
    for upgrade in upgrades:
        recipients = list(_recipients(models, upgrade))
        weapons = _weapons(upgrade, holder)
        for model in recipients:
            _give(model, upgrade, weapons, upgrade.cost / len(recipients))
        if weapons and len({model.type for model in recipients}) > 1:
            army.notes.append(
                f"The file lists {upgrade.name} for {holder.name} as a whole, not for a model. "
                f"It was given to {len(recipients)} of the {len(models)} models."
            )


def _recipients(models: list[_Model], upgrade: Selection) -> Iterator[_Model]:
    """Yields a model for each copy of an upgrade. A squad's single free copy is given to every model."""
    if upgrade.number > cells.MAX_ITEMS * len(models):
        raise BadInput(f'has {upgrade.number} of "{upgrade.name}", more than its models can carry')
    lacking = [model for model in models if not model.carries(upgrade.name)]
    if upgrade.number == 1 and not upgrade.cost and len(models) > 1:
        yield from lacking
        return
    # With too few copies to go round, the commonest type of model gets them, the least armed first.
    types = [model.type for model in models]
    ranks = {kind: types.count(kind) for kind in set(types)}
    queue = models
    if upgrade.number % len(models):
        queue = sorted(lacking or models, key=lambda model: (-ranks[model.type], len(model.weapons)))
    for copy in range(upgrade.number):
        yield queue[copy % len(queue)]


def _weapons(upgrade: Selection, holder: Selection) -> list[Weapon]:
    profiles = upgrade.profiles or [each for each in holder.profiles if _same_name(each.name, upgrade.name)]
    return weapon_profiles.weapons(upgrade.name, list(filter(_is_weapon, profiles)), _weapon_profile)


def _give(model: _Model, upgrade: Selection, weapons: list[Weapon], cost: float) -> None:
    model.cost += cost
    model.weapons += weapons
    if not weapons:
        model.rules += upgrade.rules
        model.gear.append(Gear(upgrade.name))
    if len(model.weapons) + len(model.gear) > cells.MAX_ITEMS:
        raise BadInput(f"{model.name} has more than the limit of {cells.MAX_ITEMS} items")


def _weapon_profile(profile: Profile) -> WeaponProfile:
    found = cells.labelled(profile.cells, _WEAPON_CELLS)
    stats: dict[str, Stat] = {
        "range": cells.stat(found.get("range", "")),
        "strength": cells.strength(found["strength"]),
        "ap": cells.stat(found["ap"]),
    }
    return WeaponProfile(stats=stats, traits=weapon_profiles.traits(found.get("type", "")))


def _entries(models: list[_Model], unit: str) -> Iterator[RosterEntry]:
    """Yields a unit's entries. Costs are rounded as a running total, so that the unit's cost stays exact."""
    totals = map(round, accumulate((model.cost for model in models), initial=0.0))
    for model, (before, after) in zip(models, pairwise(totals), strict=True):
        yield _entry(model, unit, after - before)


def _entry(model: _Model, unit: str, cost: int) -> RosterEntry:
    stated = cells.labelled(model.statline.cells, _STATLINE) if model.statline else {}
    return RosterEntry(
        name=model.name,
        type=model.type,
        profile={label: cells.stat(written) for label, written in stated.items()},
        weapons=tuple(model.weapons),
        gear=tuple(model.gear),
        rules=tuple(dict.fromkeys(filter(None, model.rules))),
        unit=unit,
        cost=cost,
    )
