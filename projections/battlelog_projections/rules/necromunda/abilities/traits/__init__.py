"""Weapon traits (pp. 43-49)."""
