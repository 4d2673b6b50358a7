"""Tells which edition of Necromunda a roster was written for."""

import re
from collections.abc import Iterator

from battlelog_schemas.catalogue.necromunda import Catalogue
from battlelog_schemas.roster import Roster, RosterEntry
from .model_builder import fighter_type

RULES_2026 = "necromunda-2026"

_PSYCHOLOGY = ("Ld", "Cl", "Wil", "Int")
_FIRST_EDITION = {"M", "WS", "BS", "S", "T", "W", "I", "A", "Ld"}
_NAMED_2026 = re.compile(r"\b(2026|n26|blades of the matriarch|forge smelters)\b", re.IGNORECASE)
_TRAIT_2026 = re.compile(r"(ammo|damage|lethality) \(", re.IGNORECASE)


def objection(roster: Roster, rules: str, catalogue: Catalogue) -> str | None:
    """Why these rules would misread the roster, if they would. `catalogue` is the 2022 one."""
    if roster.rules and all(entry.profile.keys() == _FIRST_EDITION for entry in roster.entries):
        return (
            "is for the first Necromunda or its Community Edition: nobody has Cool, Willpower or Intelligence"
        )
    if rules == RULES_2026:
        earlier = next((entry for entry in roster.entries if _has_target_numbers(entry)), None)
        if earlier is None or any(_signs_of_2026(roster, catalogue)):
            return None
        return f"is for an edition of Necromunda before 2026: {earlier.name}'s Cool is a number to beat"
    sign = next(_signs_of_2026(roster, catalogue), None)
    return sign and f"is for the 2026 edition of Necromunda ({RULES_2026}): {sign}"


def _signs_of_2026(roster: Roster, catalogue: Catalogue) -> Iterator[str]:
    yield from (
        f'it says "{name}"' for name in (roster.system, roster.gang) if _NAMED_2026.search(name or "")
    )
    for entry in roster.entries:
        for weapon in entry.weapons:
            for profile in weapon.profiles:
                if "lethality" in map(str.lower, profile.stats):
                    yield f"{weapon.name} has a Lethality"
                yield from (
                    f"{weapon.name} has {trait}" for trait in profile.traits if _TRAIT_2026.match(trait)
                )
    if _higher_is_better(roster, catalogue):
        yield "its Leadership, Cool, Willpower and Intelligence are better when higher"


def _has_target_numbers(entry: RosterEntry) -> bool:
    return any(label in entry.with_plus for label in _PSYCHOLOGY)


def _higher_is_better(roster: Roster, catalogue: Catalogue) -> bool:
    """Weighs the statlines' shape and their figures. The less the shape says, the more the figures must."""
    entries = [each for each in roster.entries if not each.typed and each.profile.keys() >= {*_PSYCHOLOGY}]
    if not entries or 2 * sum(map(_has_target_numbers, entries)) >= len(entries):
        return False
    pairs = list(_stated_and_usual(entries, roster.gang, catalogue))
    from_usual = sum(abs(stated - usual) for stated, usual in pairs)
    # Rolling 2D6 for 5 or more is as likely as rolling for 9 or less.
    from_reversed = sum(abs(stated - (14 - usual)) for stated, usual in pairs)
    has_save = any("Sv" in entry.profile and "WS" in entry.profile for entry in entries)
    plus_for_skills_only = any("WS" in entry.with_plus for entry in entries)
    if has_save and plus_for_skills_only:
        return 2 * from_usual >= len(pairs) and from_usual + len(pairs) >= from_reversed
    if has_save or plus_for_skills_only:
        return from_usual > max(from_reversed, len(pairs))
    some_worse = any(stated > usual + 2 for stated, usual in pairs)
    some_better = any(stated < usual - 1 for stated, usual in pairs)
    return some_worse and some_better and from_usual - from_reversed >= len(pairs)


def _stated_and_usual(
    entries: list[RosterEntry], gang: str | None, catalogue: Catalogue
) -> Iterator[tuple[int, int]]:
    for entry in entries:
        fighter = fighter_type(gang, entry.type, catalogue)
        for label in _PSYCHOLOGY:
            stated, usual = entry.profile[label], fighter.profile.get(label) if fighter else None
            if isinstance(stated, int) and isinstance(usual, int) and stated:
                yield stated, usual
