"""Finds a scenario by any spelling of its name, among a ruleset's files and a club's."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path

from battlelog_projections.kernel.declarations import Declarations, Section
from battlelog_projections.kernel.scenarios.definition import Scenario, SystemWords, read_scenario
from battlelog_schemas.catalogue import ClubFile
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.errors import BadInput

SCENARIOS = Section[str, Path]("scenario")
_ORNAMENT = re.compile(r"^\W*(?:scenario\b)?\W*(?:\d+\b(?=.*[a-z]))?|\bthe\b|\bscenario\b|\bn\b", re.I)


def scenarios_in(folder: Path) -> Declarations:
    """Declares a folder's scenarios. In an edition, each replaces the one whose file has the same name."""
    declare = Declarations()
    for path in sorted(folder.glob("*.toml")):
        declare.add(SCENARIOS, path.stem, path)
    return declare


@lru_cache(256)
def read(file: Path | ClubFile, words: SystemWords) -> Scenario:
    if isinstance(file, Path):
        return read_scenario(file.read_text(encoding="utf-8"), file.name, words)
    return read_scenario(file.text, file.source, words)


def _key(name: str) -> str:
    return key(_ORNAMENT.sub("", name))


def _match(written: str, spellings: Iterable[str]) -> str | None:
    """The spelling meant: the whole name, or else a part of `Ambush / Wasteland Ambush`, or a near miss."""
    known = {_key(name): name for name in spellings}
    for part in (written, *re.split(r"[/(]| - ", written)[:2]):
        if _key(part) in known:
            return known[_key(part)]
    # "Ambush 2" is a sequel, and not a slip.
    close = get_close_matches(_key(written), known, 1, 0.9) if not re.search(r"\d\W*$", written) else []
    return known[close[0]] if close else None


@lru_cache(256)
def find(written: str, files: tuple[Path, ...], words: SystemWords) -> Scenario | None:
    scenarios = (read(file, words) for file in files)
    named = {name: scenario for scenario in scenarios for name in (scenario.name, *scenario.also)}
    return named.get(_match(written, named) or "")


def find_club_file(written: str, files: Iterable[ClubFile], words: SystemWords) -> ClubFile | None:
    """The club's file of this name. One with a mistake is refused only if it is the one asked for."""
    named = {name: file for file in files for name in _names(file, words)}
    if found := named.get(_match(written, named) or ""):
        read(found, words)
    return found


def club_names(files: Iterable[ClubFile], words: SystemWords) -> list[str]:
    return [next(_names(file, words)) for file in files]


def _names(file: ClubFile, words: SystemWords) -> Iterator[str]:
    try:
        scenario = read(file, words)
        yield from (scenario.name, *scenario.also)
    except BadInput:
        yield from re.findall(r"""(?m)^name *= *["'](.+)["']""", file.text)[:1]
    yield Path(file.source).stem
