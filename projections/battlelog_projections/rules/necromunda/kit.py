"""Sorts a fighter's listed equipment into weapons, ammunition, gear and unknown items."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from battlelog_events.formats import text
from battlelog_events.formats.rosters import cells
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.catalogue.necromunda import Catalogue, ProfileEntry, WeaponEntry
from battlelog_schemas.forces import Gear, Weapon, WeaponProfile
from battlelog_schemas.roster import RosterEntry
from . import roster_profiles
from .weapon_names import Listing, is_master_crafted, listing, profile_named


@dataclass
class Carried:
    """One weapon in a fighter's hands. It has no `entry` if only the roster knows it."""

    name: str
    entry: WeaponEntry | None
    listed_as: str
    profiles: dict[str, WeaponProfile]
    master_crafted: bool = False

    def freeze(self) -> Weapon:
        added = ("Master-Crafted",) if self.master_crafted else ()
        order = [profile.name for profile in self.entry.profiles] if self.entry else []
        names = [name for name in dict.fromkeys([*order, *self.profiles]) if name in self.profiles]
        profiles = tuple(
            WeaponProfile(name, each.stats, tuple(dict.fromkeys(each.traits + added)))
            for name, each in zip(names, map(self.profiles.__getitem__, names), strict=True)
        )
        bought = [each for each in self.entry.profiles if each.name in self.profiles] if self.entry else []
        return Weapon(self.name, profiles, self.entry.freeze(bought).cost if self.entry else None)


@dataclass
class Kit:
    """A fighter's sorted equipment. `prices` lists what was bought; `notes` explain any guesses."""

    gang: str | None
    catalogue: Catalogue
    carried: list[Carried] = field(default_factory=list)
    gear: list[Gear] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    prices: list[tuple[str, int | None]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def sort_kit(entry: RosterEntry, gang: str | None, catalogue: Catalogue) -> Kit:
    kit = Kit(gang, catalogue, gear=list(entry.gear))
    names = cells.repeated(part for item in entry.items for part in _parts(cells.clean(item), kit))
    items = [*entry.weapons, *(Weapon(name) for name in names if name)]
    read = [(item, listing(item.name, gang, catalogue)) for item in items]
    # Weapons first, so that ammunition finds them wherever it was listed.
    whole = [(item, found) for item, found in read if found and not found.refill]
    refills = [(item, found) for item, found in read if found and found.refill]
    for item, found in whole + refills:
        _add_weapon(item, found, kit)
    others = [Weapon(other) for _, found in whole + refills for other in found.others]
    for item in [item for item, found in read if not found] + others:
        _add_other(item, kit)
    for item, found in whole:
        _offer_grenade(item, found, kit)
    return kit


def known_names(catalogue: Catalogue) -> Iterator[str]:
    for weapon in catalogue.weapons():
        yield weapon.name
        yield from (name for profile in weapon.profiles for name in profile.bought_as)
    yield from (gear.name for gear in catalogue.all_gear())


def _parts(item: str, kit: Kit) -> list[tuple[str, int]]:
    """The names and quantities in one item: `2x stub gun`, or `axe and mesh armour`."""

    def is_known(name: str) -> bool:
        return bool(listing(name, kit.gang, kit.catalogue) or kit.catalogue.gear(name))

    whole = cells.counted(item)
    if is_known(whole[0]):
        return [whole]
    parts = [cells.counted(part) for part in re.split(r" (?:and|&|\+) ", item)]
    if all(is_known(name) for name, _ in parts):
        return parts
    return [(item, 1) if is_known(item) else whole]


def _add_weapon(item: Weapon, found: Listing, kit: Kit) -> None:
    weapon = found.weapon
    # The same line twice is a quantity, not ammunition for the first.
    takers = [each for each in kit.carried if each.name == weapon.name and each.listed_as != item.name]
    if not (found.refill and takers):
        standard = {profile.name: profile.freeze() for profile in weapon.profiles if profile.standard}
        takers = [Carried(weapon.name, weapon, item.name, standard)]
        kit.carried += takers
        kit.prices.append((weapon.name, weapon.cost))
    kit.prices += [(profile.name, profile.cost) for profile in found.profiles if not profile.standard]
    for taker in takers:
        taker.master_crafted |= found.master_crafted
        _load(taker, weapon, item, found.profiles, kit)


def _load(taker: Carried, weapon: WeaponEntry, item: Weapon, named: Sequence[ProfileEntry], kit: Kit) -> None:
    for profile in named:
        taker.profiles.setdefault(profile.name, profile.freeze())
    for own in item.profiles:
        usual = roster_profiles.counterpart(own, weapon, named)
        stated = roster_profiles.usable(own, usual)
        if stated is None:
            kit.unknown.append(f"{item.name} ({own.name})" if own.name else item.name)
            continue
        taker.profiles[stated.name] = stated
        if usual is None or (stated.stats, set(stated.traits)) != (usual.freeze().stats, set(usual.traits)):
            note = f"the roster's profile for {item.name} is not the catalogue's, and is the one used"
            kit.notes.append(note)


def _add_other(item: Weapon, kit: Kit) -> None:
    if gear := kit.catalogue.gear(item.name):
        kit.gear.append(gear.freeze())
        kit.prices.append((gear.name, gear.cost))
    elif is_master_crafted(item.name) and len({each.name for each in _held(kit)}) == 1:
        next((each for each in _held(kit) if not each.master_crafted), _held(kit)[0]).master_crafted = True
    elif _add_ammunition(item, kit):
        return
    elif item.profiles:
        _add_printed(item, kit)
    elif found := listing(item.name, kit.gang, kit.catalogue):
        _add_weapon(item, found, kit)
        kit.unknown += found.others
    elif any(weapon.ammunition(item.name) for weapon in kit.catalogue.weapons()):
        kit.gear.append(Gear(text.fold(item.name)))
        kit.notes.append(f"no weapon carried can fire {item.name}")
    else:
        kit.unknown.append(item.name)


def _held(kit: Kit) -> list[Carried]:
    return [each for each in kit.carried if not each.entry or each.entry.weapon_class != "grenade"]


def _add_ammunition(item: Weapon, kit: Kit) -> bool:
    """Gives ammunition to every weapon that can fire it, since a roster does not say which."""
    takers = [
        (each, each.entry, profile)
        for each in kit.carried
        if each.entry and (profile := profile_named(each.entry, item.name))
    ]
    for taker, weapon, profile in takers:
        _load(taker, weapon, item, (profile,), kit)
    kit.prices += [(profile.name, profile.cost) for _, _, profile in takers[:1] if not profile.standard]
    if len(names := dict.fromkeys(taker.name for taker, _, _ in takers)) > 1:
        kit.notes.append(f"{item.name} could be for the {' or the '.join(names)}, so each may use it")
    return bool(takers)


def _add_printed(item: Weapon, kit: Kit) -> None:
    """A weapon, or ammunition named after a weapon, that only the roster has figures for."""
    profiles = list(filter(None, map(roster_profiles.usable, item.profiles)))
    if len(profiles) < len(item.profiles):
        kit.unknown.append(item.name)
        return
    name = text.fold(item.name.replace("*", ""))
    owner, _, ammunition = name.partition(" - ")
    takers = [
        each for each in kit.carried if ammunition and key(owner) in map(key, (each.name, each.listed_as))
    ]
    for taker in takers:
        taker.profiles |= {profile.name or ammunition: profile for profile in profiles}
    if not takers:
        kit.carried.append(Carried(name, None, item.name, {profile.name: profile for profile in profiles}))
    kit.notes.append(f"{item.name} is not in the catalogue, so the roster's own profile is used")


def _offer_grenade(item: Weapon, found: Listing, kit: Kit) -> None:
    """Lets a launcher fire a grenade that is sold under one name for throwing and launching."""
    for each in kit.carried if found.weapon.weapon_class == "grenade" else ():
        profile = each.entry.ammunition(item.name) if each.entry else None
        if profile and profile.name not in each.profiles:
            each.profiles[profile.name] = profile.freeze()
            kit.notes.append(f"{item.name} could be for throwing or for the {each.name}, so both are allowed")
