"""Weapons as a BattleScribe roster prints them."""

import re
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from battlelog_events.formats import text
from battlelog_events.formats.rosters import cells
from battlelog_events.formats.rosters.selections import Profile
from battlelog_schemas.forces import Weapon, WeaponProfile

_MODE = re.compile(r"\s+-\s+|\s*[(:]")


def weapons(
    name: str | None, profiles: Sequence[Profile], figures: Callable[[Profile], WeaponProfile]
) -> list[Weapon]:
    """The weapon that a selection of this name is. Profiles that lie loose on a model, or on a bundle
    such as `Bolt pistol and chainsword`, are a weapon each."""
    by_weapon: dict[str, list[Profile]] = {}
    loose = name is None or _is_bundle(name, profiles)
    for profile in profiles:
        owner = _MODE.split(profile.name)[0] if loose or name is None else name
        by_weapon.setdefault(owner or profile.name, []).append(profile)
    return [
        Weapon(owner, tuple(replace(figures(each), name=_mode(owner, each, len(own))) for each in own))
        for owner, own in by_weapon.items()
    ]


def traits(written: str) -> tuple[str, ...]:
    """`Rapid Fire(1), Blast (3”)` as separate traits, evenly spaced."""
    return tuple(re.sub(r"\s*\(\s*", " (", text.plain(trait)) for trait in cells.listed(written))


def _is_bundle(name: str, profiles: Sequence[Profile]) -> bool:
    parts = re.split(r" and | & |, ", text.fold(name))
    return len(parts) > 1 and set(parts) == {text.fold(_MODE.split(p.name)[0]) for p in profiles}


def _mode(weapon: str, profile: Profile, modes: int) -> str:
    """What a profile's name adds to its weapon's. An only profile under another name adds nothing."""
    stem = weapon.removesuffix(" (master-crafted)").rstrip("* ")
    mode = re.sub(rf"^\W*{re.escape(stem)}(?!\w)", "", profile.name, flags=re.IGNORECASE)
    if modes == 1 and mode == profile.name:
        return ""
    mode = mode.strip(" -:,*➤")
    mode = mode[1:-1] if mode.startswith("(") and mode.endswith(")") else mode
    return mode or ("standard" if modes > 1 else "")
