"""Matches catalogue entries by name, however the name was typed."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Protocol, TypeVar

_NOT_PART_OF_A_NAME = re.compile(r"\band\b|[\W_]")


class Named(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def aliases(self) -> tuple[str, ...]: ...


Entry = TypeVar("Entry", bound=Named)


@lru_cache(maxsize=8192)
def key(name: str) -> str:
    """Normalises a name: drops case, accents, punctuation, spaces, "and" and a final s; respells "armor"."""
    letters = _NOT_PART_OF_A_NAME.sub("", unicodedata.normalize("NFKD", name).casefold())
    return letters.replace("armor", "armour").rstrip("s")


def index(entries: Iterable[Entry]) -> dict[str, Entry]:
    """Maps the key of each name and alias to its entry. A name wins over another entry's alias."""
    listed = list(entries)
    by_alias = {key(alias): entry for entry in listed for alias in entry.aliases}
    return by_alias | {key(entry.name): entry for entry in listed}
