"""Reduces English phrases to stems, so that "shoots", "shoot" and "shot" are one word."""

import re
from functools import lru_cache

from battlelog_events.formats.text import fold

ARTICLES = ("a", "an", "the", "his", "her", "its", "their")
_IRREGULAR = {
    **{"shot": "shoot", "fought": "fight", "threw": "throw", "ran": "run", "took": "take", "stood": "stand"},
    **{"fell": "fall", "held": "hold", "struck": "strike", "left": "leave", "went": "go", "got": "get"},
    **{"did": "do", "are": "is", "dropped": "drop", "stepped": "step", "rammed": "ram", "knives": "knife"},
    **{"lobbed": "lob", "stabbed": "stab"},
}
_ENDING = re.compile(r"(?<=\w\w)(?:ies|ied|(?<![aeiou])y|es|ed|e|(?<!s)s)$")


@lru_cache(maxsize=8192)
def stems(phrase: str) -> tuple[str, ...]:
    """The stem of each word, leaving out articles in the middle: "opens the door" is "open door"."""
    parts = re.split("[ -]", fold(phrase))
    kept = (word for at, word in enumerate(parts) if word not in ARTICLES or at in (0, len(parts) - 1))
    return tuple(_ENDING.sub("", _IRREGULAR.get(word, word)) for word in kept)


def shortens(short: str, full: str) -> bool:
    """Whether each word of `short` begins or ends one of `full`: "max" of "maximal", "axe" of "chainaxe"."""
    wanted, whole = (stems(" ".join(re.findall(r"\w+", text))) for text in (short, full))
    return "".join(wanted) == "".join(whole) or all(
        any(
            word == part or (len(part) > 1 and part in (word[: len(part)], word[-len(part) :]))
            for word in whole
        )
        for part in wanted
    )
