"""Armour, wargear, accessories and chems."""
