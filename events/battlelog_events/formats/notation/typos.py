"""Tells a mistyped name from one that the catalogue does not have."""

import re
from collections.abc import Iterable
from itertools import starmap

from battlelog_events.formats.text import fold

_SHORTEST = 5
_LISTED = 20


class KnownNames:
    """A catalogue's names, prepared once so that thousands of items can be compared with them."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_letters = {_letters(name): name for name in names}
        self._singulars = {letters.removesuffix("s") for letters in self._by_letters}

    def meant_by(self, written: str) -> str | None:
        """Returns the known name that is one keystroke away, unless what was written is itself known."""
        wanted = _letters(written)
        if len(wanted) < _SHORTEST or wanted.removesuffix("s") in self._singulars:
            return None
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        near = process.extractOne(wanted, self._by_letters.keys(), scorer=OSA.distance, score_cutoff=1)
        return self._by_letters[near[0]] if near else None


def slip_of(written: str, known: Iterable[str]) -> str | None:
    """Returns the known phrase that this is a slip of the fingers for. A merely similar word is not one."""
    from rapidfuzz.distance import OSA

    wanted = fold(written[:200])

    def is_close(typed: str, meant: str) -> bool:
        return OSA.distance(typed, meant, score_cutoff=2) <= (2 if len(typed) > 7 else 1)

    slips = []
    for phrase in known:
        meant = fold(phrase).rstrip(":")
        starts_alike = wanted[:1] == meant[:1] or sorted(wanted) == sorted(meant)
        if starts_alike and is_close(wanted, meant) and all(starmap(is_close, _word_pairs(wanted, meant))):
            slips.append((OSA.distance(wanted, meant), phrase))
    return min(slips)[1] if slips and len(wanted) > 1 else None


def _word_pairs(one: str, other: str) -> Iterable[tuple[str, str]]:
    words, others = one.split(), other.split()
    return zip(words, others, strict=True) if len(words) == len(others) else ()


def hint(found: str, choices: Iterable[str]) -> str:
    """A sentence for an error: the choice that `found` begins by mistyping, or else a short list of all."""
    known = list(dict.fromkeys(choices))
    for count in (4, 3, 2, 1):
        if meant := slip_of(" ".join(found.split()[:count]), known):
            return f' Did you mean "{meant}"?'
    last_word = fold(found).split()[-1:]
    if last_word and (same_ending := [each for each in known if fold(each).split()[1:] == last_word]):
        return f" Write one of: {', '.join(same_ending[:_LISTED])}."
    return f" The choices are: {', '.join(known)}." if 0 < len(known) <= _LISTED else ""


def _letters(name: str) -> str:
    return re.sub(r"[\W\d]", "", fold(name).partition("(")[0])
