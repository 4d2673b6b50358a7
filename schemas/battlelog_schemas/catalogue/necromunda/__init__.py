"""Necromunda's gangs, fighters, weapons and gear."""

from .entries import (
    ANY_GANG,
    FIGHTER_KEYS,
    WEAPON_KEYS,
    FighterEntry,
    GangEntry,
    GearEntry,
    ProfileEntry,
    WeaponEntry,
)
from .lookup import Catalogue, load

__all__ = [
    "ANY_GANG",
    "FIGHTER_KEYS",
    "WEAPON_KEYS",
    "Catalogue",
    "FighterEntry",
    "GangEntry",
    "GearEntry",
    "ProfileEntry",
    "WeaponEntry",
    "load",
]
