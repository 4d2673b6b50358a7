"""Compares names and words however they were typed, and makes repeated names distinct."""

import unicodedata
from functools import lru_cache

_NOTHING = {"", "-", "--", "n/a", "na", "none", "null", "?"}
_PLAIN = str.maketrans(
    {
        **dict.fromkeys("“”„‟″", '"'),
        **dict.fromkeys("‘’‚′", "'"),
        **dict.fromkeys("–—−‑", "-"),
        **dict.fromkeys("\u200b\ufeff\u00ad", ""),
    }
)


def plain(text: str) -> str:
    """Replaces typographic quotes, dashes and spaces with their ASCII forms."""
    return " ".join(text.translate(_PLAIN).split())


@lru_cache(maxsize=8192)
def fold(name: str) -> str:
    """Normalises case, typography and "armor", so that two spellings of one name are equal."""
    return plain(name).casefold().replace("armor", "armour")


def keyword(cell: str) -> str:
    """Normalises a cell for comparing: lower case, plain characters, and no final full stop."""
    return plain(unicodedata.normalize("NFKC", cell)).casefold().rstrip(".!")


def is_blank(cell: str) -> bool:
    return keyword(cell) in _NOTHING


def unique_names(names: list[str]) -> list[str]:
    """Numbers repeated names in order: the second Tim becomes `Tim 2`."""
    written = {fold(name) for name in names}
    taken: set[str] = set()
    last_copy: dict[str, int] = {}
    distinct = []
    for name in names:
        candidate = name
        while fold(candidate) in taken or (candidate != name and fold(candidate) in written):
            last_copy[fold(name)] = copy = last_copy.get(fold(name), 1) + 1
            candidate = f"{name} {copy}"
        taken.add(fold(candidate))
        distinct.append(candidate)
    return distinct
