"""Builds weapons from the profiles that a roster prints."""

import re
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from battlelog_events.formats import cells, text
from battlelog_events.formats.rosters.selections import Profile
from battlelog_schemas.forces import Stat, Weapon, WeaponProfile

_MODE = re.compile(r"\s+-\s+|\s*[(:]")


def weapons(
    name: str | None, profiles: Sequence[Profile], read_profile: Callable[[Profile], WeaponProfile]
) -> list[Weapon]:
    """Groups profiles into the weapon called `name`. With no name, or one such as `Bolt pistol and
    chainsword`, the profiles are grouped into several weapons by their own names."""
    by_weapon: dict[str, list[Profile]] = {}
    loose = name is None or _is_bundle(name, profiles)
    for profile in profiles:
        owner = _MODE.split(profile.name)[0] if loose or name is None else name
        by_weapon.setdefault(owner or profile.name, []).append(profile)
    return [
        Weapon(owner, tuple(replace(read_profile(each), name=_mode(owner, each, len(own))) for each in own))
        for owner, own in by_weapon.items()
    ]


def with_accessories(weapon: Weapon, accessories: Sequence[str]) -> Weapon:
    """Names a weapon together with what is fitted to it, as a list of kit would."""
    return replace(weapon, name=" with ".join([weapon.name, *accessories]))


def figure(label: str, written: str) -> Stat:
    """Parses a Necromunda weapon's figure. A range can depend on Strength too: a grenade's is `Sx3`."""
    value = cells.stat(written)
    if label == "strength" or (isinstance(value, str) and value[0] in "Ss"):
        return cells.strength(written)
    return value


def traits(written: str) -> tuple[str, ...]:
    """Splits `Rapid Fire(1), Blast (3”)` into traits, each with one space before its bracket."""
    return tuple(re.sub(r"\s*\(\s*", " (", text.plain(trait)) for trait in cells.listed(written))


def _is_bundle(name: str, profiles: Sequence[Profile]) -> bool:
    parts = re.split(r" and | & |, ", text.fold(name))
    return len(parts) > 1 and set(parts) == {text.fold(_MODE.split(p.name)[0]) for p in profiles}


def _mode(weapon: str, profile: Profile, modes: int) -> str:
    """Names a fire mode by what its profile adds to the weapon's name. It is empty if there is no choice."""
    stem = weapon.removesuffix(" (master-crafted)").rstrip("* ")
    mode = re.sub(rf"^\W*{re.escape(stem)}(?!\w)", "", profile.name, flags=re.IGNORECASE)
    if modes == 1 and mode == profile.name:
        return ""
    mode = mode.strip(" -:,*➤")
    mode = mode[1:-1] if mode.startswith("(") and mode.endswith(")") else mode
    return mode or ("standard" if modes > 1 else "")
