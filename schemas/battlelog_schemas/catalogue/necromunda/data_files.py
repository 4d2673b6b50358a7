"""Loads the built-in TOML files, each only when it is first needed."""

import re
import tomllib
from functools import cache
from pathlib import Path

from battlelog_schemas.catalogue.necromunda.rows import Row

DATA = Path(__file__).parent / "data"
WEAPON_FILES = ("weapons", "outside-weapons")
GEAR_FILES = ("gear", "outside-gear")


@cache
def _read(file: str) -> dict[str, dict[str, Row]]:
    return tomllib.loads((DATA / f"{file}.toml").read_text(encoding="utf-8"))


def section(file: str, name: str) -> dict[str, Row]:
    return _read(file).get(name, {})


def gang_section(gang: str, name: str) -> dict[str, Row]:
    """Returns a section of a gang's own file. It is empty for a gang that a club added."""
    if gang not in section("gangs", "gangs"):
        return {}
    return section("gangs/" + re.sub(r"\W+", "-", gang.lower()), name)


@cache
def traits() -> tuple[str, ...]:
    """Every spelling of a weapon trait."""
    return tuple(tomllib.loads((DATA / "traits.toml").read_text(encoding="utf-8"))["traits"])
