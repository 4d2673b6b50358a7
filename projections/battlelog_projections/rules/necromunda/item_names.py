"""Reads a listed item by its parts, in any order: `Master-crafted lasgun w/ mono-sight`, `Rad-Autogun`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations

from battlelog_events.formats import text
from battlelog_schemas.catalogue.names import Entry, key
from battlelog_schemas.catalogue.necromunda import (
    Catalogue,
    FighterEntry,
    GearEntry,
    ProfileEntry,
    WeaponEntry,
)

_MASTER_CRAFTED = re.compile(r"\b(master[ -]?crafted|mc|m/c)\b", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")
_WITH = re.compile(r"\b(?:with|and|plus|w)\b|[+&]")
_BETWEEN_PARTS = re.compile(rf"{_WITH.pattern}|\b(?:for|on)\b|[/,;:()\[\]]| - ")
# Words that lists put in or leave out without changing what is meant.
_OPTIONAL = frozenset({"", "weapon", "cyberteknika", "booby", "cargo"})
# A mundane bionic is the usual one, and a hardpoint is often named by who fires it and where to.
_MUNDANE = re.compile(r"\bmundane\b( \w+(?=\)))?")
_HARDPOINT = re.compile(r"(crew|passenger)(\W+(front|left|right|rear))+", re.IGNORECASE)
_KINDS_OF_SHOT = frozenset(
    {"ammo", "ammunition", "round", "shell", "shot", "bolt", "grenade", "fire", "blast", "mode", "power"}
)
# Every run of words is tried as a name, so a longer item is left unread.
_MOST_WORDS = 24


@dataclass(frozen=True)
class Listing:
    """A weapon, with the profiles and accessories named beside it and the `others` that it comes with.
    A `refill`, such as `Stub gun - dum-dum`, adds to that weapon if another line lists it."""

    weapon: WeaponEntry
    profiles: tuple[ProfileEntry, ...] = ()
    accessories: tuple[GearEntry, ...] = ()
    others: tuple[str, ...] = ()
    master_crafted: bool = False
    refill: bool = False


def is_master_crafted(item: str) -> bool:
    """Whether an item is that upgrade alone."""
    return bool(key(item)) and not key(_MASTER_CRAFTED.sub("", item))


def gear_named(name: str, catalogue: Catalogue) -> GearEntry | None:
    name = "weapon hardpoint" if _HARDPOINT.fullmatch(name) else _MUNDANE.sub("", text.fold(name))
    return catalogue.gear(name) or _gear_by_words(catalogue).get(_words(name))


def weapon_named(name: str, gang: str | None, catalogue: Catalogue) -> WeaponEntry | None:
    if weapon := catalogue.weapon(name, gang):
        return weapon
    reordered = _weapons_by_words(catalogue).get(_words(name))
    return catalogue.weapon(reordered.name, gang) if reordered else None


def fighter_named(name: str, gang: str | None, catalogue: Catalogue) -> FighterEntry | None:
    if fighter := catalogue.fighter(gang, name):
        return fighter
    reordered = _fighters_by_words(catalogue).get(_words(name))
    return catalogue.fighter(gang, reordered.name) if reordered else None


def profile_named(weapon: WeaponEntry, name: str) -> ProfileEntry | None:
    """The profile that `Scatter`, `photon ammo` or `Inferno ammo (shotgun)` means on this weapon."""
    if bought := weapon.ammunition(name):
        return bought
    words = _words(name)
    owner = {word for spelling in (weapon.name, *weapon.aliases) for word in _words(spelling)}
    for ignored in (frozenset[str](), _KINDS_OF_SHOT, _KINDS_OF_SHOT | owner | {"for"}):
        wanted = [word for word in words if word not in ignored]
        fitting = [each for each in weapon.profiles if wanted and _is_called(each, wanted)]
        if len(fitting) == 1:
            return fitting[0]
    return None


@lru_cache(maxsize=4096)
def listing(item: str, gang: str | None, catalogue: Catalogue) -> Listing | None:
    """Reads an item that names a weapon. None if it names none, or has words that may change the weapon."""
    name = text.fold(item.replace("*", " "))
    if weapon := catalogue.weapon(name, gang):
        return Listing(weapon)
    if catalogue.gear(name):
        return None
    plain = _MASTER_CRAFTED.sub(" ", name)
    readings = _readings(plain, gang, catalogue)
    found = min(readings, key=lambda reading: len(reading.others), default=None)
    return replace(found, master_crafted=plain != name) if found else None


def _readings(name: str, gang: str | None, catalogue: Catalogue) -> Iterator[Listing]:
    """Tries each run of words as the weapon, longest first."""
    words = list(_WORD.finditer(name))
    runs = combinations(range(len(words) + 1), 2) if len(words) <= _MOST_WORDS else ()
    for first, end in sorted(runs, key=lambda run: run[0] - run[1]):
        start, stop = words[first].start(), words[end - 1].end()
        if _WITH.fullmatch(words[end - 1][0]):
            continue
        weapon = weapon_named(name[start:stop], gang, catalogue)
        if weapon and (found := _with_parts(weapon, name[:start], name[stop:], catalogue)):
            yield found


def _with_parts(weapon: WeaponEntry, before: str, after: str, catalogue: Catalogue) -> Listing | None:
    parts: list[ProfileEntry | GearEntry] = []
    others = []
    # "autogun with bayonet" is an autogun and something else; "autogun (relic)" may be another gun.
    own, *added = _WITH.split(after, maxsplit=1)
    for written, is_own in [(f"{before} {own}", True), *((each, False) for each in added)]:
        for phrase in filter(key, _BETWEEN_PARTS.split(written)):
            if found := _parts(tuple(_WORD.findall(phrase)), weapon, catalogue):
                parts += found
            elif is_own:
                return None
            else:
                others.append(phrase.strip(" -"))
    profiles = tuple(part for part in parts if isinstance(part, ProfileEntry))
    accessories = tuple(part for part in parts if isinstance(part, GearEntry))
    standard = [profile for profile in weapon.profiles if profile.standard]
    whole = all(profile in profiles for profile in standard)
    described = not key(before) and (bool(added) or after.lstrip().startswith(("(", "[")))
    return Listing(
        weapon, profiles, accessories, tuple(others), refill=bool(parts) and not whole and not described
    )


def _parts(
    words: tuple[str, ...], weapon: WeaponEntry, catalogue: Catalogue
) -> list[ProfileEntry | GearEntry] | None:
    """Splits words into this weapon's profiles and accessories, longest first. None if any are left over."""
    parts: list[ProfileEntry | GearEntry] = []
    while words:
        for end in range(len(words), 0, -1):
            name = " ".join(words[:end])
            gear = gear_named(name, catalogue) or catalogue.gear(f"{name} pack")
            if part := profile_named(weapon, name) or (gear if gear and gear.kind == "accessory" else None):
                parts.append(part)
                words = words[end:]
                break
        else:
            return None
    return parts


def _is_called(profile: ProfileEntry, words: list[str]) -> bool:
    """Whether the words are one of a profile's names, or its first word: `photon` for `photon flash`."""
    for name in filter(None, (profile.name, *profile.bought_as)):
        own = [word for word in map(key, _WORD.findall(name)) if word and word not in _KINDS_OF_SHOT]
        if words in (sorted(own), own[:1], list(_words(name)), [key("".join(own))]):
            return True
    return False


@lru_cache(maxsize=8192)
def _words(name: str) -> tuple[str, ...]:
    """A name's words, in the singular and in alphabetical order, with `tunnelling` as `tunneling`."""
    words = (
        key(re.sub("ives$", "ife", word)) for word in _WORD.findall(text.fold(name).replace("lling", "ling"))
    )
    return tuple(sorted(word for word in words if word not in _OPTIONAL))


def _by_words(entries: Iterable[Entry]) -> dict[tuple[str, ...], Entry]:
    """Indexes entries by the words of their names. Words that fit two names find neither."""
    found: dict[tuple[str, ...], dict[str, Entry]] = {}
    for entry in entries:
        for words in filter(None, map(_words, (entry.name, *entry.aliases))):
            found.setdefault(words, {})[entry.name] = entry
    return {words: next(iter(named.values())) for words, named in found.items() if len(named) == 1}


@lru_cache(maxsize=8)
def _weapons_by_words(catalogue: Catalogue) -> dict[tuple[str, ...], WeaponEntry]:
    return _by_words(catalogue.weapons())


@lru_cache(maxsize=8)
def _gear_by_words(catalogue: Catalogue) -> dict[tuple[str, ...], GearEntry]:
    return _by_words(catalogue.all_gear())


@lru_cache(maxsize=8)
def _fighters_by_words(catalogue: Catalogue) -> dict[tuple[str, ...], FighterEntry]:
    return _by_words(catalogue.fighters())
