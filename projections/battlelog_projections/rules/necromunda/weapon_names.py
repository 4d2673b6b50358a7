"""Parses a weapon as a roster names it: `Master-crafted chainsword`, `Grenade Launcher w/Frag+Krak`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from battlelog_events.formats import text
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.catalogue.necromunda import Catalogue, ProfileEntry, WeaponEntry

_MASTER_CRAFTED = re.compile(r"[(\[]?\bmaster[ -]?crafted\b[)\]]?")
_AFTER_THE_WEAPON = re.compile(r" with | w/ ?| w | ?\+ ?| - | ?\(| ?\[|: ?|, ?| ")
_BETWEEN_EXTRAS = re.compile(r"[/+&,()\[\]]|\band\b|\bwith\b|\bw/")
_FOR_A_WEAPON = re.compile(r"(.+?)(?: for | - | ?\((?:for )?)(.+)")
_COMBI = re.compile(r"combi[ -]?(weapon|pistol)")
_KIND_OF_SHOT = re.compile(r"\b(ammo|ammunition|rounds?|shells?|shots?|grenades?|fire|blast|mode|power)\b")


@dataclass(frozen=True)
class Listing:
    """A weapon, the profiles named with it, and whatever else it is said to come with.
    A `refill`, such as `Stub gun - dum-dum`, is only ammunition if another line lists the weapon."""

    weapon: WeaponEntry
    profiles: tuple[ProfileEntry, ...] = ()
    others: tuple[str, ...] = ()
    master_crafted: bool = False
    refill: bool = False


def is_master_crafted(item: str) -> bool:
    """Whether an item is that upgrade alone."""
    return key(item) == key("master-crafted")


def listing(item: str, gang: str | None, catalogue: Catalogue) -> Listing | None:
    name = text.fold(item.replace("*", " "))
    for spelling in (name, *_combi_spellings(name)):
        if weapon := catalogue.weapon(spelling, gang):
            return Listing(weapon)
    plain = _MASTER_CRAFTED.sub("", name).strip(" -,")
    if plain and plain != name and (found := listing(plain, gang, catalogue)):
        return replace(found, master_crafted=True)
    return next(_readings(name, gang, catalogue), None)


def profile_named(weapon: WeaponEntry, name: str) -> ProfileEntry | None:
    """The profile that `Scatter`, `scatter shot` or `Inferno ammo (shotgun)` means on this weapon."""
    if bought := weapon.ammunition(name):
        return bought
    parts = _FOR_A_WEAPON.fullmatch(text.fold(name))
    if parts and key(parts[2]) in map(key, (weapon.name, *weapon.aliases)):
        return profile_named(weapon, parts[1])
    short = _KIND_OF_SHOT.sub("", text.fold(name))
    spellings = {key(name), key(short)} - {""}
    return next((profile for profile in weapon.profiles if key(profile.name) in spellings), None)


def _combi_spellings(name: str) -> list[str]:
    """`Plasma/stub combi-pistol` has its parts the other way round from the catalogue."""
    kind = _COMBI.search(name)
    parts = _COMBI.sub("", name).split("/")
    if kind is None or len(parts) != 2:
        return []
    return [f"combi-{kind[1]} ({'/'.join(order)})" for order in (parts, parts[::-1])]


def _readings(name: str, gang: str | None, catalogue: Catalogue) -> Iterator[Listing]:
    for joint in reversed(list(_AFTER_THE_WEAPON.finditer(name))):
        weapon = catalogue.weapon(name[: joint.start()], gang)
        if weapon and (found := _with_extras(weapon, joint[0].strip(), name[joint.end() :], catalogue)):
            yield found


def _with_extras(weapon: WeaponEntry, joint: str, rest: str, catalogue: Catalogue) -> Listing | None:
    extras = [extra.strip() for extra in _BETWEEN_EXTRAS.split(rest) if key(extra)]
    profiles = tuple(filter(None, (profile_named(weapon, extra) for extra in extras)))
    others = tuple(extra for extra in extras if not profile_named(weapon, extra))
    # "autogun with bayonet" is an autogun and something else; "autogun (relic)" may be another gun.
    accessories = all((gear := catalogue.gear(other)) and gear.kind == "accessory" for other in others)
    if not accessories and joint not in ("with", "w/", "+"):
        return None
    standard = {profile.name for profile in weapon.profiles if profile.standard}
    whole = standard <= {profile.name for profile in profiles}
    return Listing(weapon, profiles, others, refill=joint in ("-", ":", "") and bool(extras) and not whole)
