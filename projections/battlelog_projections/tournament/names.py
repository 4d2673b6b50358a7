"""Points out names that may be one name spelt twice. It never merges them."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from itertools import combinations

from battlelog_events.formats.text import fold
from battlelog_projections.tournament.state import Tournament

MOST_NOTICES = 20
_FILLERS = {"house", "the", "of", "gang", "clan", "club"}
_WORDS = re.compile(r"\d+|[^\W\d_]+")


def who_met(tournament: Tournament) -> set[frozenset[str]]:
    """The pairs of names that sat at one table, and so are certainly two people."""
    pairs = (pair for table in tournament.tables() for pair in combinations(table.players, 2))
    return {frozenset((one.name, other.name)) for one, other in pairs}


def gangs(tournament: Tournament) -> list[str]:
    registered = [player.gang for player in tournament.players.values()]
    fielded = [gang for table in tournament.tables() for gang in table.gangs]
    return list(dict.fromkeys(gang for gang in registered + fielded if gang))


def near_duplicates(
    kind: str, names: Iterable[str], distinct: Collection[frozenset[str]] = (), known: Iterable[str] = ()
) -> list[str]:
    """Notices about similar pairs among `names`, and between them and names `known` from elsewhere."""
    own = {fold(name): name for name in names}
    spelt = [*own.values(), *{fold(name): name for name in known if fold(name) not in own}.values()]
    pairs = [
        (spelt[one], spelt[other])
        for one, other in _similar(spelt)
        if one < len(own) and frozenset((spelt[one], spelt[other])) not in distinct
    ]
    notices = [f'{kind} "{one}" and "{other}" look alike. They count as two.' for one, other in pairs]
    return shortened(notices, f"pairs of {kind.lower()} look alike")


def respellings(new: Collection[str], old: Collection[str]) -> dict[str, str]:
    """For each name in `new` that looks like one in `old`, that name."""
    spelt = [*new, *old]
    pairs = _similar(spelt) if new and old else []
    return {spelt[one]: spelt[other] for one, other in pairs if one < len(new) <= other}


def shortened(notices: list[str], what: str) -> list[str]:
    more = len(notices) - MOST_NOTICES
    return notices if more <= 0 else [*notices[:MOST_NOTICES], f"{more} more {what}."]


def _words(name: str) -> list[str]:
    unaccented = "".join(c for c in unicodedata.normalize("NFKD", fold(name)) if not unicodedata.combining(c))
    words = [word.lstrip("0") or "0" for word in _WORDS.findall(unaccented)]
    return [word for word in words if word not in _FILLERS] or words or [name]


def _similar(names: list[str]) -> list[tuple[int, int]]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    # Numbers tell people apart (Player 1, Player 2), so only names with the same numbers are compared.
    by_numbers: dict[tuple[str, ...], dict[int, list[str]]] = {}
    for at, words in enumerate(map(_words, names)):
        by_numbers.setdefault(tuple(filter(str.isdigit, words)), {})[at] = words
    found = set()
    for group in by_numbers.values():
        as_written = {at: "".join(words) for at, words in group.items()}
        any_order = {at: "".join(sorted(words)) for at, words in group.items()}
        for keys in (as_written, any_order):
            for at, key in keys.items():
                typos = 2 if len(key) >= 10 else 1 if len(key) >= 4 else 0
                near = process.extract(key, keys, scorer=OSA.distance, score_cutoff=typos, limit=MOST_NOTICES)
                found |= {
                    (min(at, other), max(at, other))
                    for _, _, other in near
                    if other != at and not _differ_by_an_initial(group[at], group[other])
                }
    return sorted(found)


def _differ_by_an_initial(one: list[str], other: list[str]) -> bool:
    """Whether two names differ as "Tom B" and "Tom C" do, which is how a club tells two Toms apart."""
    differences = [set(one) - set(other), set(other) - set(one)]
    return all(words and all(len(word) == 1 for word in words) for words in differences)
