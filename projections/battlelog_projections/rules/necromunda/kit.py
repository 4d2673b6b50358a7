"""Sorts a fighter's listed equipment into weapons, ammunition, gear and unknown items."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice

from msgspec.structs import replace

from battlelog_events.formats import cells, text
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.catalogue.necromunda import (
    Catalogue,
    FighterEntry,
    GearEntry,
    ProfileEntry,
    WeaponEntry,
)
from battlelog_schemas.forces import FITTED_TO, Gear, Model, Stat, Weapon, WeaponProfile
from battlelog_schemas.roster import RosterEntry
from . import roster_profiles
from .item_names import Listing, gear_named, is_master_crafted, listing, profile_named

_BETWEEN_ITEMS = re.compile(r" (?:and|with|&|\+) | w/ ?", re.IGNORECASE)
_MOST_JOINTS = 8


@dataclass
class Carried:
    """One weapon in a fighter's hands. It has no `entry` if only the roster knows it."""

    name: str
    entry: WeaponEntry | None
    listed_as: str
    profiles: dict[str, WeaponProfile]
    master_crafted: bool = False
    accessories: list[GearEntry] = field(default_factory=list)

    def freeze(self) -> Weapon:
        added = ("Master-Crafted",) if self.master_crafted else ()
        order = [profile.name for profile in self.entry.profiles] if self.entry else []
        in_order = {name: self.profiles[name] for name in order if name in self.profiles} | self.profiles
        profiles = tuple(
            WeaponProfile(name, each.stats, tuple(dict.fromkeys(each.traits + added)))
            for name, each in in_order.items()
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
    items = [item for item in map(_priced, (*entry.weapons, *map(Weapon, names))) if item.name]
    read = [(item, listing(item.name, gang, catalogue)) for item in items]
    # Weapons first, so that ammunition finds them wherever it was listed.
    whole = [(item, found) for item, found in read if found and not found.refill]
    refills = [(item, found) for item, found in read if found and found.refill]
    for item, found in whole + refills:
        with _at_stated_price(item, kit):
            _add_weapon(item, found, kit)
    others = [Weapon(other) for _, found in whole + refills for other in found.others]
    for item in [item for item, found in read if not found] + others:
        with _at_stated_price(item, kit):
            _add_other(item, kit)
    for item, found in whole:
        _offer_grenade(item, found, kit)
    _fit_accessories(kit)
    for blank in (each for each in kit.carried if not each.profiles):
        kit.notes.append(f"the catalogue has no figures for the {blank.name}, so its attacks are unchecked")
    return kit


def beast_named(name: str, gang: str | None, catalogue: Catalogue) -> FighterEntry | None:
    """The type of beast or brute that an item of kit stands for."""
    if catalogue.weapon(name, gang) or catalogue.gear(name):
        return None
    fighter = catalogue.fighter(gang, name)
    return fighter if fighter and fighter.category in ("Beast", "Brute") else None


def known_names(catalogue: Catalogue) -> Iterator[str]:
    for weapon in catalogue.weapons():
        yield weapon.name
        yield from (name for profile in weapon.profiles for name in profile.bought_as)
    yield from (gear.name for gear in catalogue.all_gear())


@lru_cache(maxsize=8)
def _known_keys(catalogue: Catalogue) -> frozenset[str]:
    return frozenset(map(key, known_names(catalogue)))


def _parts(item: str, kit: Kit) -> list[tuple[str, int]]:
    """The names and quantities in one item: `2x stub gun`, or `axe and mesh armour`."""

    def is_known(written: str) -> bool:
        name = cells.priced(written)[0]
        if found := listing(name, kit.gang, kit.catalogue):
            return not found.others
        return bool(gear_named(name, kit.catalogue) or beast_named(name, kit.gang, kit.catalogue))

    # Takes the longest known run from the front each time, so that a weapon keeps its accessories.
    parts, rest = [], item
    while not is_known((part := cells.counted(rest))[0]):
        joints = reversed(list(islice(_BETWEEN_ITEMS.finditer(rest), _MOST_JOINTS)))
        joint = next((each for each in joints if is_known(cells.counted(rest[: each.start()])[0])), None)
        if joint is None:
            return [(item, 1) if is_known(item) else cells.counted(item)]
        parts.append(cells.counted(rest[: joint.start()]))
        rest = rest[joint.end() :]
    return [*parts, part]


def _priced(item: Weapon) -> Weapon:
    name, price = cells.priced(item.name)
    return item if price is None else replace(item, name=name, cost=price)


@contextmanager
def _at_stated_price(item: Weapon, kit: Kit) -> Iterator[None]:
    """Puts an item's own price, if it has one, in place of the catalogue's prices for its parts."""
    first = len(kit.prices)
    yield
    if item.cost is not None and not beast_named(item.name, kit.gang, kit.catalogue):
        name = kit.prices[first][0] if kit.prices[first:] else item.name
        kit.prices[first:] = [(name, item.cost)]


def _fit_accessories(kit: Kit) -> None:
    """Adds each weapon's accessories to the gear, marked with the name that events use for that weapon."""
    keys = Model("", weapons=tuple(Weapon(each.name) for each in kit.carried)).weapons_by_key()
    for weapon, carried in zip(keys, kit.carried, strict=True):
        kit.gear += [replace(each.freeze(), traits=(FITTED_TO + weapon,)) for each in carried.accessories]


def _add_weapon(item: Weapon, found: Listing, kit: Kit) -> None:
    weapon = found.weapon
    # The same line twice is a quantity, not ammunition for the first.
    takers = [each for each in kit.carried if each.name == weapon.name and each.listed_as != item.name]
    if found.refill and not takers and not found.accessories and _add_ammunition(item, kit):
        return
    if found.refill and takers and found.accessories:
        takers = [min(takers, key=lambda each: found.accessories[0] in each.accessories)]
    if not (found.refill and takers):
        standard = {profile.name: profile.freeze() for profile in weapon.profiles if profile.standard}
        takers = [Carried(weapon.name, weapon, item.name, standard)]
        kit.carried += takers
        kit.prices.append((weapon.name, weapon.cost))
    kit.prices += [(profile.name, profile.cost) for profile in found.profiles if not profile.standard]
    kit.prices += [(accessory.name, accessory.cost) for accessory in found.accessories]
    for taker in takers:
        taker.master_crafted |= found.master_crafted
        taker.accessories += found.accessories
        _load(taker, weapon, item, found.profiles, kit)


def _load(taker: Carried, weapon: WeaponEntry, item: Weapon, named: Sequence[ProfileEntry], kit: Kit) -> None:
    """Gives a weapon the profiles that an item names, and then any that the roster prints for it."""
    for profile in named:
        taker.profiles.setdefault(profile.name, profile.freeze())
    for own in item.profiles:
        usual = roster_profiles.counterpart(own, weapon, named)
        for accessory in taker.accessories:
            own = roster_profiles.without_accessory(own, usual, accessory.name) if usual else own
        stated, unread = roster_profiles.usable(own, usual)
        _report_unread(item, unread, kit)
        if unread and usual is None:
            kit.unknown.append(f"{item.name} ({own.name})" if own.name else item.name)
            continue
        # A figure that cannot be played, unlike "see text", is not the catalogue's figure.
        kit.unknown += [
            f"{item.name} ({label} {cell})" for label, cell in unread.items() if re.search(r"\d", str(cell))
        ]
        taker.profiles[stated.name] = stated
        traits = set(stated.traits) - {"Master-Crafted"}
        if usual is None or (stated.stats, traits) != (usual.freeze().stats, set(usual.traits)):
            note = f"the roster's profile for {item.name} is not the catalogue's, and is the one used"
            kit.notes.append(note)


def _report_unread(item: Weapon, unread: dict[str, Stat], kit: Kit) -> None:
    for label, cell in unread.items():
        kit.notes.append(f'the {label} of {item.name} is "{cell}", which is not a figure that can be played')


def _add_other(item: Weapon, kit: Kit) -> None:
    if not item.profiles and beast_named(item.name, kit.gang, kit.catalogue):
        # It is a model of its own, and has its price there.
        return
    if gear := gear_named(item.name, kit.catalogue):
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
    elif key(item.name) in _known_keys(kit.catalogue):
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
    read = [roster_profiles.usable(profile) for profile in item.profiles]
    if unread := {label: cell for _, found in read for label, cell in found.items()}:
        _report_unread(item, unread, kit)
        kit.unknown.append(item.name)
        return
    profiles = [profile for profile, _ in read]
    name, *extras = text.fold(item.name.replace("*", "")).split(" with ")
    fitted = [gear for extra in extras if (gear := gear_named(extra, kit.catalogue))]
    kit.unknown += [extra for extra in extras if not gear_named(extra, kit.catalogue)]
    owner, _, ammunition = name.partition(" - ")
    takers = [
        each for each in kit.carried if ammunition and key(owner) in map(key, (each.name, each.listed_as))
    ]
    for taker in takers:
        taker.profiles |= {profile.name or ammunition: profile for profile in profiles}
    if not takers:
        by_name = {profile.name: profile for profile in profiles}
        kit.carried.append(Carried(name, None, item.name, by_name, accessories=fitted))
    kit.notes.append(f"{item.name} is not in the catalogue, so the roster's own profile is used")


def _offer_grenade(item: Weapon, found: Listing, kit: Kit) -> None:
    """Lets a launcher fire a grenade that is sold under one name for throwing and launching."""
    for each in kit.carried if found.weapon.weapon_class == "grenade" else ():
        profile = each.entry.ammunition(item.name) if each.entry else None
        if profile and profile.name not in each.profiles:
            each.profiles[profile.name] = profile.freeze()
            kit.notes.append(f"{item.name} could be for throwing or for the {each.name}, so both are allowed")
