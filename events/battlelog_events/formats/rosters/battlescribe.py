"""Tells which game a BattleScribe or New Recruit roster is for, and calls that game's reader."""

import re

from battlelog_events.formats import cells
from battlelog_events.formats.rosters import necromunda, warhammer_40k
from battlelog_events.formats.rosters.selections import Document
from battlelog_schemas.errors import BadInput
from battlelog_schemas.roster import Roster

_WARHAMMER = re.compile(r"[34]0[,. ]?000|[34]0k|heresy|^$", re.IGNORECASE)
_NECROMUNDA = re.compile(r"necromunda|gang war|underhive|\bn[12]\d\b", re.IGNORECASE)
_LATER_EDITION = re.compile(r"\b(8|9|1\d)(th|e)\b", re.IGNORECASE)


def read(document: Document) -> Roster:
    profiles = [profile for top in document.selections for each in top.walk() for profile in each.profiles]
    with_cool = [
        p for p in profiles if {"Cl", "Wil"} <= cells.labelled(p.cells, cells.CHARACTERISTICS).keys()
    ]
    # The Horus Heresy's third edition has Cool and Willpower too, but its Weapon Skill is no target number.
    shaped_like_necromunda = any("WS" in cells.with_plus(p.cells) or not document.system for p in with_cool)
    if _NECROMUNDA.search(document.system) or (
        shaped_like_necromunda and not (document.system and _WARHAMMER.search(document.system))
    ):
        return necromunda.read(document)
    classic = _WARHAMMER.search(document.system) and not _LATER_EDITION.search(document.system)
    if classic and not with_cool and (not profiles or any(map(warhammer_40k.is_classic, profiles))):
        return warhammer_40k.read(document)
    raise BadInput(
        f"is a roster for {document.system or 'a game that it does not name'}, which is not supported. "
        "Rosters can be for Necromunda, or for Warhammer 40,000 with the classic statline "
        "(WS BS S T W I A Ld Sv, up to 7th edition)."
    )
