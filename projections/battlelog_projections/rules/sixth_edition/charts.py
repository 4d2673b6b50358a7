"""The draft's charts, each as a formula that gives all its surviving cells."""

from math import ceil

NEVER, ALWAYS = 7, 1
SHAKEN, STUNNED, WEAPONS, IMMOBILISED, WRECKED, EXPLODES = range(1, 7)
DAMAGE_NAMES = dict(enumerate(("Shaken", "Stunned", "Weapons", "Immobilised", "Wrecked", "Explodes"), 1))


def within(value: int, least: int, most: int) -> int:
    return max(least, min(value, most))


def to_strike(skill: int, target_skill: int) -> int:
    if not skill or not target_skill:
        return ALWAYS if skill else NEVER
    if skill > target_skill:
        return 2 if skill >= 2 * target_skill else 3
    return 6 if target_skill >= 3 * skill else 5 if target_skill >= 2 * skill else 4


def to_shoot(skill: int, evasion: int) -> int:
    if not skill or not evasion:
        return ALWAYS if skill else NEVER
    return within(4 + evasion - skill, 2, 6)


def to_wound(strength: int, toughness: int) -> int:
    """The printed chart has its labels swapped: its rows are Toughness."""
    return NEVER if toughness - strength >= 4 else to_shoot(strength, toughness)


def majorities(values: list[int]) -> list[int]:
    """The values that at least half of the models equal or better, the highest first."""
    ranked = sorted(values, reverse=True)
    return list(dict.fromkeys(ranked[(len(ranked) - 1) // 2 :]))


def wounds_by_strength(strength: int, toughness: int) -> int:
    """Instant Death: what one unsaved wound costs."""
    return within(strength - toughness - 2, 1, 4)


def kill_points(cost: int, roll: int) -> int:
    step = (40, 50, 70)[(roll - 1) // 2]
    return max(ceil(cost / step), 1)
