"""Loads the built-in TOML files, each only when it is first needed."""

import re
import tomllib
from functools import cache
from pathlib import Path

from battlelog_schemas.catalogue.necromunda.entries import ANY_GANG
from battlelog_schemas.catalogue.necromunda.rows import Row

DATA = Path(__file__).parent / "data"
WEAPON_FILES = ("weapons", "outside-weapons")
GEAR_FILES = ("gear", "outside-gear")
_ANY_GANG_FILES = ("brutes", "hangers-on", "hired-guns", "named", "beasts", "vehicles")


@cache
def _read(file: str) -> dict[str, dict[str, Row]]:
    return tomllib.loads((DATA / f"{file}.toml").read_text(encoding="utf-8"))


def section(file: str, name: str) -> dict[str, Row]:
    """Returns the rows of a section. A `source` at the top of the file is the default for each of them."""
    document = _read(file)
    rows = document.get(name, {})
    if source := document.get("source"):
        return {title: {"source": source, **row} for title, row in rows.items()}
    return rows


def gang_section(gang: str, name: str) -> dict[str, Row]:
    """Returns a section of a gang's own file. It is empty for a gang that a club added."""
    if gang == ANY_GANG:
        sections = (section(f"any-gang/{file}", name) for file in _ANY_GANG_FILES)
        return {title: row for rows in sections for title, row in rows.items()}
    if gang not in section("gangs", "gangs"):
        return {}
    return section(f"gangs/{_file_name(gang)}", name)


def gang_lists(gang: str) -> Row:
    """Returns a gang's equipment lists and skill access. It is empty for a gang that a club added."""
    built_in = gang == ANY_GANG or gang in section("gangs", "gangs")
    return _read(f"lists/{_file_name(gang)}") if built_in else {}


def _file_name(gang: str) -> str:
    return re.sub(r"\W+", "-", gang.lower())


@cache
def traits() -> tuple[str, ...]:
    """Every spelling of a weapon trait."""
    return tuple(tomllib.loads((DATA / "traits.toml").read_text(encoding="utf-8"))["traits"])
