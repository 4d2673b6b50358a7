"""Reads a club's `catalogue.toml`. An entry with a built-in name overrides only the keys that it gives."""

import tomllib
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from battlelog_schemas.catalogue import ClubFile
from battlelog_schemas.catalogue.names import Entry, index, key
from battlelog_schemas.catalogue.necromunda import data_files, rows
from battlelog_schemas.catalogue.necromunda.entries import (
    ANY_GANG,
    FighterEntry,
    GangEntry,
    GearEntry,
    WeaponEntry,
)
from battlelog_schemas.catalogue.necromunda.rows import Row
from battlelog_schemas.errors import BadInput, did_you_mean

_SECTIONS = ("gangs", "fighters", "weapons", "gear")


class Club(Struct, frozen=True):
    """What a club adds or overrides."""

    gangs: tuple[GangEntry, ...] = ()
    fighters: tuple[FighterEntry, ...] = ()
    weapons: tuple[WeaponEntry, ...] = ()
    gear: tuple[GearEntry, ...] = ()


def parse_club(file: ClubFile) -> Club:
    try:
        document = tomllib.loads(file.text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"is not valid TOML: {error}", file.source) from error
    try:
        return _club(document)
    except BadInput as error:
        raise error.at(file.source) from error


def _club(document: Row) -> Club:
    for name in document:
        if name not in _SECTIONS:
            raise BadInput(f'"{name}" is not a section. Choose from: {", ".join(_SECTIONS)}.')
    gangs = _entries(document.get("gangs", {}), "gangs", data_files.section("gangs", "gangs"), rows.gang)
    weapons = _entries(document.get("weapons", {}), "weapons", _built_in_rows("weapons"), _weapon)
    gear = _entries(document.get("gear", {}), "gear", _built_in_rows("gear"), rows.gear)
    return Club(gangs, tuple(_fighters(document.get("fighters", {}), gangs)), weapons, gear)


def _fighters(section: object, added: tuple[GangEntry, ...]) -> Iterator[FighterEntry]:
    built_in = (rows.gang(*item) for item in data_files.section("gangs", "gangs").items())
    gangs = index([*built_in, *added, GangEntry(name=ANY_GANG)])
    seen = set()
    for name, types in _tables(section, "fighters").items():
        place = f"fighters.{name}"
        if (gang := gangs.get(key(name))) is None:
            hint = did_you_mean(name, (each.name for each in gangs.values()))
            raise BadInput(f'"{name}" is not a gang.{hint} A new gang goes under [gangs].', place=place)
        if gang.name in seen:
            raise BadInput(f'"{gang.name}" is listed twice', place=place)
        seen.add(gang.name)
        known = data_files.gang_section(gang.name, "fighters")
        yield from _entries(types, place, known, partial(rows.fighter, gang.name))


def _entries(
    section: object, place: str, built_in: dict[str, Row], read: Callable[[str, Row], Entry]
) -> tuple[Entry, ...]:
    stated = _tables(section, place)
    known = index(read(*item) for item in built_in.items()) if stated else {}
    entries: dict[str, Entry] = {}
    for written, row in stated.items():
        name = known[key(written)].name if key(written) in known else written.strip()
        try:
            if not key(name):
                raise BadInput("a name needs a letter or a digit")
            if key(name) in entries:
                raise BadInput(f'"{name}" is listed twice')
            entries[key(name)] = read(name, _overridden(built_in.get(name, {}), row))
        except BadInput as error:
            misspelt = name not in built_in and error.cause.startswith("needs")
            hint = f". It is read as a new entry.{did_you_mean(written, built_in)}" if misspelt else ""
            raise BadInput(error.cause + hint, place=f"{place}.{written}") from error
    return tuple(entries.values())


def _overridden(built_in: Row, stated: Row) -> Row:
    respelt = {name: _choice(name, value) for name, value in stated.items()}
    row = {**built_in, **respelt, "page": None, "source": "club"}
    if "profiles" in stated:
        profiles = _tables(built_in.get("profiles", {}), "profiles")
        modes = {key(mode): mode for mode in profiles}
        for written, line in _tables(stated["profiles"], "profiles").items():
            mode = modes.get(key(written), written)
            profiles[mode] = {**profiles.get(mode, {}), **line, "source": "club"}
        row["profiles"] = profiles
    return row


def _choice(name: str, value: object) -> object:
    """Corrects the spelling of a value from a fixed list: `category = "champion"` becomes Champion."""
    if name not in rows.CHOICES or not isinstance(value, str):
        return value
    return next((choice for choice in get_args(rows.CHOICES[name]) if key(choice) == key(value)), value)


def _weapon(name: str, row: Row) -> WeaponEntry:
    """Reads a weapon and respells `rapid fire 1` as `Rapid Fire (1)`, since the rules match exact names."""
    weapon = rows.weapon(name, row)
    profiles = (
        replace(profile, traits=tuple(_trait_spellings().get(key(trait), trait) for trait in profile.traits))
        for profile in weapon.profiles
    )
    return replace(weapon, profiles=tuple(profiles))


@cache
def _trait_spellings() -> dict[str, str]:
    return {key(trait): trait for trait in data_files.traits()}


def _built_in_rows(section: str) -> dict[str, Row]:
    files = data_files.WEAPON_FILES if section == "weapons" else data_files.GEAR_FILES
    return {name: row for file in files for name, row in data_files.section(file, section).items()}


def _tables(section: object, place: str) -> dict[str, Row]:
    if not isinstance(section, dict):
        raise BadInput(f"{place} must be a table with an entry for each name")
    for name, row in section.items():
        if not isinstance(row, dict):
            raise BadInput(f'"{name}" needs an entry to belong to, as in [{place}."its name"]', place=place)
    return dict(section)
