"""Reads the rounds of a cut that a results file gives by name, such as "Semi-final"."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from battlelog_events.formats.results.rows import ResultRow
from battlelog_events.formats.text import keyword
from battlelog_schemas.tournament import NO_ROUND, THIRD_PLACE

_STAGES = {
    "Final": (2, r"(the |grand )?finals?|f"),
    THIRD_PLACE: (2, r"(third|3rd)([ /-]+(place|4th|fourth))*( play-?off| match| game)?|bronze( final)?"),
    "Semi-finals": (4, r"semi[ -]?(finals?)?( ?\d)?|semis|sf ?\d?"),
    "Quarter-finals": (8, r"quarter[ -]?(finals?)?( ?\d)?|quarters|qf ?\d?"),
}
"""Each stage's number of players, and its spellings."""
_BY_SIZE = re.compile(r"(?:top|last|round of) ?(\d{1,3})")


def stage_named(cell: str) -> str | None:
    written = keyword(cell)
    return next((stage for stage, (_, forms) in _STAGES.items() if re.fullmatch(forms, written)), None)


def stage_of_round(cell: str) -> str | None:
    """As `stage_named`. In the round's column "Top 8" is one round, where elsewhere it is the whole cut."""
    if sized := _BY_SIZE.fullmatch(keyword(cell)):
        named = (stage for stage, (size, _) in _STAGES.items() if size == int(sized[1]))
        return next(named, f"Top {int(sized[1])}")
    return stage_named(cell)


def _size(stage: str) -> int:
    return _STAGES[stage][0] if stage in _STAGES else int(stage.removeprefix("Top "))


def number_stages(games: Sequence[ResultRow]) -> list[ResultRow]:
    """Numbers one event's named rounds on from its last numbered one, the largest bracket first."""
    last = max(game.round for game in games)
    named = {at: _size(game.stage) for at, game in enumerate(games) if game.stage and game.round == NO_ROUND}
    sizes = sorted(set(named.values()), reverse=True)
    return [
        replace(game, round=last + 1 + sizes.index(named[at])) if at in named else game
        for at, game in enumerate(games)
    ]
