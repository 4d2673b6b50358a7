"""Reads the weapon profiles printed in a roster, which override the catalogue's."""

from collections.abc import Sequence
from itertools import permutations

from msgspec.structs import replace

from battlelog_schemas.catalogue.names import key
from battlelog_schemas.catalogue.necromunda import WEAPON_KEYS, ProfileEntry, WeaponEntry, rows
from battlelog_schemas.errors import BadInput
from battlelog_schemas.forces import Stat, WeaponProfile
from . import damage_dice
from .item_names import profile_named

_RENAMED = {"pistol": "Sidearm", "pulverize": "Pulverise", "mastercrafted": "Master-Crafted"}
_SPELT_OUT = {"template": "T", "engaged": "E", "melee": "E"}
# What an accessory adds in play. Roster builders print the weapon with this already added.
_ADDED_IN_PLAY = {"las-projector": ("acc_short", 1), "focusing crystal": ("ap", -2)}


def usable(
    printed: WeaponProfile, usual: ProfileEntry | None = None
) -> tuple[WeaponProfile, dict[str, Stat]]:
    """The printed profile in the catalogue's spelling, and its cells that are no figure, such as
    `see text`. Those keep the catalogue's value, if there is one."""
    stats, unread = dict(usual.stats) if usual else {}, {}
    for label, cell in printed.stats.items():
        try:
            stats[label] = _figure(label, cell)
        except BadInput:
            unread[label] = cell
    traits = tuple(each for trait in printed.traits for each in _traits(trait, usual.traits if usual else ()))
    stats = {label: cell for label, cell in stats.items() if cell is not None}
    return WeaponProfile(usual.name if usual else printed.name.lower(), stats, traits), unread


def without_accessory(printed: WeaponProfile, usual: ProfileEntry, accessory: str) -> WeaponProfile:
    """Takes an accessory's bonus out of a profile that includes it, so that it does not count twice."""
    label, bonus = _ADDED_IN_PLAY.get(accessory, ("", 0))
    base = usual.stats.get(label) or 0
    if not bonus or not isinstance(base, int) or printed.stats.get(label) != base + bonus:
        return printed
    return replace(printed, stats=printed.stats | {label: base or None})


def counterpart(
    printed: WeaponProfile, weapon: WeaponEntry, named: Sequence[ProfileEntry]
) -> ProfileEntry | None:
    """The catalogue's row for a printed profile. `named` are those that the item's own name mentions."""
    if printed.name not in ("", "standard") and key(printed.name) != key(weapon.name):
        # Catalogues name a mode at more length than we do: "Solid slug", "Plasma gun - Low power".
        longer = key(printed.name).replace("boltgun", "bolter")
        within = [profile for profile in weapon.profiles if profile.name and key(profile.name) in longer]
        return profile_named(weapon, printed.name) or (within[0] if len(within) == 1 else None)
    candidates = named or [profile for profile in weapon.profiles if profile.standard]
    return candidates[0] if len(candidates) == 1 else None


def _traits(written: str, usual: tuple[str, ...]) -> tuple[str, ...]:
    """The catalogue's spelling of a trait, or of two with the comma between them missing."""
    trait = _RENAMED.get(key(written), written)
    spellings = [*permutations(usual, 1), *permutations(usual, 2)]
    return next((each for each in spellings if key("".join(each)) == key(trait)), (trait,))


def _figure(label: str, cell: Stat) -> Stat:
    if label not in WEAPON_KEYS and cell is not None:
        raise BadInput(f'a weapon has no "{label}"')
    if not isinstance(cell, str):
        return cell
    if label == "damage" and damage_dice.parse(dice := cell.upper().replace(" ", "")):
        return dice
    return rows.cells(_SPELT_OUT.get(cell.lower(), cell), (label,))[label]
