"""The charts to hit and to wound, each as a formula that fits all its cells."""

from math import ceil

LONGEST_SHOT = 9


def to_shoot(skill: int) -> int:
    return 7 - skill


def to_strike(attacker: int, defender: int) -> int:
    return max(2, 5 + (defender - attacker) // 2)


def to_wound(strength: int, toughness: int) -> int | None:
    """None where the hit has no effect."""
    return None if toughness - strength >= 4 else min(max(4 + toughness - strength, 2), 6)


def after_a_six(needed: int) -> int:
    """The score needed on a second die, after a 6, for a hit that needs more than 6."""
    return needed - 3


def round_up_to_half(inches: float) -> float:
    """Rounds up to the next half inch."""
    return ceil(round(inches * 2, 6)) / 2
