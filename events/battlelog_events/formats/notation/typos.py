"""Telling a slip of the fingers from a name that is simply not known."""

import re
from collections.abc import Iterable

from battlelog_events.formats.text import fold

_SHORTEST = 5


def slip_for(written: str, known: Iterable[str]) -> str | None:
    """The known name that is one keystroke away, unless what was written is known itself."""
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
