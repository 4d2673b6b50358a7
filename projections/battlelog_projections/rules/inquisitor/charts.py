"""Parses the three charts that Inquisitor's summary sheets lack, which a club supplies as settings."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from battlelog_schemas.errors import BadInput

HIT_LOCATIONS, RANGE_MODIFIERS, INJURY_EFFECTS = "hit locations", "range modifiers", "injury effects"
LOCATIONS = ("chest", "abdomen", "groin", "head", "left arm", "right arm", "left leg", "right leg")
_LOCATION = "|".join(LOCATIONS)


class Effect(NamedTuple):
    location: str
    level: int
    name: str
    amount: int


def _entries(text: str, pattern: str, example: str) -> Iterator[re.Match[str]]:
    for entry in filter(None, map(str.strip, text.split(","))):
        if not (found := re.fullmatch(pattern, entry)):
            raise BadInput(f'"{entry}" is not an entry such as "{example}".')
        yield found


@cache
def hit_locations(text: str) -> dict[int, str]:
    """Maps each roll from 1 to 100 to a location. Empty if the club gave no chart."""
    locations = {
        roll: found[3]
        for found in _entries(text, rf"(\d{{1,3}}) ?- ?(\d{{1,3}}) ({_LOCATION})", "1-15 right leg")
        for roll in range(int(found[1]), (int(found[2]) or 100) + 1)
    }
    if gaps := [roll for roll in range(1, 101) if locations and roll not in locations]:
        raise BadInput(f"the table has no location for a roll of {gaps[0]}.")
    return locations


@cache
def range_modifiers(text: str) -> list[tuple[str, int, int]]:
    """Lists each entry's range code, greatest distance in yards, and modifier."""
    entries = _entries(text, r"(\w+) (\d{1,4}) ([-+]?\d{1,3})", "a 10 -10")
    return sorted((found[1], int(found[2]), int(found[3])) for found in entries)


@cache
def injury_effects(text: str) -> list[Effect]:
    """Lists the effects of each injury level. An entry for "arm" or "leg" applies to both sides."""
    pattern = (
        rf"({_LOCATION}|arm|leg) (\d{{1,2}}) (stunned|bleeding|prone|out of action|dead)(?: (\d{{1,2}}))?"
    )
    return [
        Effect(location, int(found[2]), found[3], int(found[4] or 1))
        for found in _entries(text, pattern, "head 1 stunned 1")
        for location in LOCATIONS
        if location.endswith(found[1])
    ]
