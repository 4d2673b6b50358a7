"""Finding an entry however its name was typed."""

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
    """A name without its case, accents, punctuation, spaces, "and", plural s or American spelling."""
    letters = _NOT_PART_OF_A_NAME.sub("", unicodedata.normalize("NFKD", name).casefold())
    return letters.replace("armor", "armour").rstrip("s")


def index(entries: Iterable[Entry]) -> dict[str, Entry]:
    """Entries by key. A name beats another entry's alias."""
    listed = list(entries)
    by_alias = {key(alias): entry for entry in listed for alias in entry.aliases}
    return by_alias | {key(entry.name): entry for entry in listed}
