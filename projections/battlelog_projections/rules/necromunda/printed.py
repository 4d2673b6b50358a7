"""Weapon profiles that a roster prints for itself. They win over the catalogue's."""

from collections.abc import Sequence

from battlelog_projections.rules.necromunda.listings import profile_named
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.catalogue.necromunda import ProfileEntry, WeaponEntry, rows
from battlelog_schemas.errors import BadInput
from battlelog_schemas.forces import Stat, WeaponProfile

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
    spellings = {key(trait): trait for trait in usual.traits} if usual else {}
    return WeaponProfile(
        name=usual.name if usual else printed.name.lower(),
        stats={label: cell for label, cell in stats.items() if cell is not None},
        traits=tuple(spellings.get(key(trait), trait) for trait in printed.traits),
    )


def counterpart(
    printed: WeaponProfile, weapon: WeaponEntry, named: Sequence[ProfileEntry]
) -> ProfileEntry | None:
    """The catalogue's row for a printed profile. `named` are those that the item's own name mentions."""
    if printed.name not in ("", "standard") and key(printed.name) != key(weapon.name):
        return profile_named(weapon, printed.name)
    candidates = named or [profile for profile in weapon.profiles if profile.standard]
    return candidates[0] if len(candidates) == 1 else None


def _figure(label: str, cell: Stat) -> Stat:
    if not isinstance(cell, str):
        return cell
    return rows.cells(_SPELT_OUT.get(cell.lower(), cell), (label,))[label]
