"""Tells a mistyped name from one that the catalogue does not have."""

import re
from collections.abc import Iterable

from battlelog_events.formats.text import fold

_SHORTEST = 5


def typo_of(written: str, known: Iterable[str]) -> str | None:
    """Returns the known name that is one keystroke away, unless what was written is itself known."""
    wanted, names = _letters(written), {}
    if len(wanted) < _SHORTEST:
        return None
    for name in known:
        if (letters := _letters(name)).removesuffix("s") == wanted.removesuffix("s"):
            return None
        names[letters] = name
    from rapidfuzz.distance import OSA

    return next((names[letters] for letters in names if OSA.distance(wanted, letters) == 1), None)


def _letters(name: str) -> str:
    return re.sub(r"[\W\d]", "", fold(name).partition("(")[0])
