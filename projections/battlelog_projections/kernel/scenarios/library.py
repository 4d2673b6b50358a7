"""Finds a scenario by any spelling of its name, among a ruleset's files and a club's."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cached_property, lru_cache
from importlib.resources.abc import Traversable

from battlelog_projections.kernel.declarations import Declarations, Section
from battlelog_projections.kernel.scenarios.definition import Scenario, SystemWords, read_scenario
from battlelog_schemas.catalogue import ClubFile
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.errors import BadInput

SCENARIOS = Section[str, Traversable]("scenario")
_ORNAMENT = re.compile(r"^\W*(?:scenario\b)?\W*(?:\d+\b(?=.*[a-z]))?|\bthe\b|\bscenario\b|\bn\b", re.I)


def scenarios_in(folder: Traversable) -> Declarations:
    """Declares a folder's scenarios. In an edition, each replaces the one whose file has the same name."""
    declare = Declarations()
    for file in sorted(folder.iterdir(), key=lambda file: file.name):
        if file.name.endswith(".toml"):
            declare.add(SCENARIOS, file.name, file)
    return declare


def _key(name: str) -> str:
    return key(_ORNAMENT.sub("", name[:200]))


def _match(written: str, spellings: Iterable[str]) -> str:
    """The spelling meant: the whole name, the start of `Ambush / Wasteland Ambush`, or a near miss."""
    known = {_key(name): name for name in spellings}
    for part in (written, re.split(r"[/(]", written)[0]):
        if _key(part) in known:
            return known[_key(part)]
    # "Ambush 2" is a sequel, and not a slip.
    close = [] if re.search(r"\d", _key(written)) else get_close_matches(_key(written), known, 1, 0.9)
    return known[close[0]] if close else ""


class Library:
    """One ruleset's scenarios. Their files are read when a game first names one."""

    def __init__(self, files: Iterable[Traversable], words: SystemWords) -> None:
        self._files, self._words = tuple(files), words
        self.find = lru_cache(256)(self._find)

    @cached_property
    def shipped(self) -> list[Scenario]:
        return [read_scenario(file.read_text("utf-8"), file.name, self._words) for file in self._files]

    def _find(self, name: str | None, frozen: str | None, usual: str | None) -> Scenario | None:
        if frozen:
            # One that a later battlelog wrote may use words that this one lacks.
            with contextlib.suppress(BadInput):
                return read_scenario(frozen, "scoring", self._words)
            return None
        named = {spelling: each for each in self.shipped for spelling in (each.name, *each.also)}
        return named.get(_match(name or "", named)) or named.get(usual or "")

    def names(self, club: ClubFile | None) -> list[str]:
        own = (next(self._spellings(file)) for file in (club.scenarios if club else ()))
        return list(dict.fromkeys([*(scenario.name for scenario in self.shipped), *own]))

    def text_to_freeze(self, name: str | None, stated: str | None, club: ClubFile | None) -> str | None:
        """A club's file with a mistake in it is refused only by a game that names it."""
        file = ClubFile(stated, '"scoring:"') if stated else None
        if name and club and club.scenarios and not file:
            named = {spelling: each for each in club.scenarios for spelling in self._spellings(each)}
            shipped = (spelling for each in self.shipped for spelling in (each.name, *each.also))
            file = named.get(_match(name, [*shipped, *named]))
        if file:
            read_scenario(file.text, file.source, self._words)
        return file.text if file else None

    def _spellings(self, file: ClubFile) -> Iterator[str]:
        try:
            scenario = read_scenario(file.text, file.source, self._words)
            yield from (scenario.name, *scenario.also)
        except BadInput:
            yield from re.findall(r"""(?m)^name *= *["'](.+)["']""", file.text)[:1]
        yield re.split(r"[/\\]", file.source)[-1].removesuffix(".toml")
