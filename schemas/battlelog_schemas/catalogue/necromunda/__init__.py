"""Necromunda's gangs, fighters, weapons and gear."""

from .entries import FIGHTER_KEYS, WEAPON_KEYS, FighterEntry, GangEntry, GearEntry, ProfileEntry, WeaponEntry
from .lookup import Catalogue, load

__all__ = [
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
