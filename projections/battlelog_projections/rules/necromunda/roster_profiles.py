"""Reads the weapon profiles printed in a roster, which override the catalogue's."""

from collections.abc import Sequence
from itertools import permutations

from battlelog_schemas.catalogue.names import key
from battlelog_schemas.catalogue.necromunda import ProfileEntry, WeaponEntry, rows
from battlelog_schemas.errors import BadInput
from battlelog_schemas.forces import Stat, WeaponProfile
from .weapon_names import profile_named

_RENAMED = {"pistol": "Sidearm", "pulverize": "Pulverise"}
_SPELT_OUT = {"template": "T", "engaged": "E", "melee": "E"}


def usable(printed: WeaponProfile, usual: ProfileEntry | None = None) -> WeaponProfile | None:
    """The printed profile in the catalogue's spelling. A cell that is no figure, such as `see text`,
    takes the catalogue's value; with no such value the profile cannot be used."""
    stats = dict(usual.stats) if usual else {}
    for label, cell in printed.stats.items():
        try:
            stats[label] = _figure(label, cell)
        except BadInput:
            if usual is None:
                return None
    traits = tuple(each for trait in printed.traits for each in _traits(trait, usual.traits if usual else ()))
    stats = {label: cell for label, cell in stats.items() if cell is not None}
    return WeaponProfile(usual.name if usual else printed.name.lower(), stats, traits)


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
    if not isinstance(cell, str):
        return cell
    return rows.cells(_SPELT_OUT.get(cell.lower(), cell), (label,))[label]
