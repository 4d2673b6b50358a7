"""Converts a row of TOML, built in or a club's, to an entry. Stat lines are written as the book has them."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal, TypeVar, get_args

import msgspec
from msgspec import Meta, Struct, field
from msgspec.structs import asdict

from battlelog_schemas.catalogue.necromunda import entries
from battlelog_schemas.errors import BadInput, did_you_mean
from battlelog_schemas.forces import Stat

Row = Mapping[str, object]
Count = Annotated[int, Meta(ge=0, le=100_000)]
Name = Annotated[str, Meta(min_length=1, max_length=200)]
Names = tuple[Name, ...]

_NUMBER = re.compile(r"[+-]?[0-9]{1,3}|[0-9]{1,2}\+")
_TYPOGRAPHY = str.maketrans({**dict.fromkeys("–—−", "-"), **dict.fromkeys('"”″', ""), "×": "x"})
_NO_FIGURES = "?"  # The weapon's name and price are known, and its attacks go unchecked.
_SIGNED = ("acc_short", "acc_long", "ap")
_RANGE = r"E|T|Sx[0-9]"
_WORDS = {
    "range_short": _RANGE,
    "range_long": _RANGE,
    "strength": r"S([+-][0-9]|x[0-9])?|\*",
    "ap": r"\*",
    "damage": r"\*|D[36]",
    "ammo": r"\*",
}
CHOICES = {
    "category": entries.Category,
    "class": entries.WeaponClass,
    "specialist": entries.WeaponClass,
    "kind": entries.GearKind,
    "stats": entries.GearStat,
}
_PROFILE_KEYS = {"Crew": entries.CREW_KEYS, "Vehicle": entries.VEHICLE_KEYS}


class _Row(Struct, kw_only=True, forbid_unknown_fields=True):
    page: Count | None = None
    source: entries.Source = "book"
    aliases: Names = ()


class _Gang(_Row, kw_only=True):
    champions: Count = 2
    alignment: Literal["Law-Abiding", "Outlaw"] | None = None


class _Fighter(_Row, kw_only=True):
    category: entries.Category
    profile: str
    cost: Count | None = None
    rules: Names = ()
    weapons: Names = ()
    gear: Names = ()
    skills: Names = ()
    classes: tuple[entries.WeaponClass, ...] | None = None
    specialist: tuple[entries.WeaponClass, ...] | None = None
    upgrades: dict[Name, entries.Upgrade] = {}


class _Profile(Struct, forbid_unknown_fields=True):
    stats: str
    traits: Names = ()
    bought_as: Names = ()
    cost: Count | None = None
    page: Count | None = None
    source: entries.Source | None = None


class _Weapon(_Row, kw_only=True):
    weapon_class: entries.WeaponClass = field(name="class")
    cost: Count | None = None
    slots: Count | None = None
    stats: str | None = None
    traits: Names = ()
    profiles: dict[Name, Row] = {}


class _Gear(_Row, kw_only=True):
    kind: entries.GearKind
    cost: Count | None = None
    stats: dict[entries.GearStat, Annotated[int, Meta(ge=1, le=7)]] = {}


Shape = TypeVar("Shape", bound=Struct)


def gang(name: str, row: Row) -> entries.GangEntry:
    return entries.GangEntry(name=name, **asdict(_convert(row, _Gang)))


def fighter(gang: str, name: str, row: Row) -> entries.FighterEntry:
    read = _convert(row, _Fighter)
    fields = asdict(read)
    fields["profile"] = cells(read.profile, _PROFILE_KEYS.get(read.category, entries.FIGHTER_KEYS))
    return entries.FighterEntry(gang=gang, type=name, **fields)


def weapon(name: str, row: Row, gang: str | None = None) -> entries.WeaponEntry:
    read = _convert(row, _Weapon)
    if read.traits and read.stats is None:
        raise BadInput("has `traits` but no `stats`. Give each of its profiles its own traits.")
    lines = {} if read.stats in (None, _NO_FIGURES) else {"": _Profile(read.stats, read.traits)}
    lines |= {mode.lower(): _convert(line, _Profile) for mode, line in read.profiles.items()}
    profiles = tuple(_profile(mode, line, read) for mode, line in lines.items())
    if read.stats != _NO_FIGURES and not any(profile.standard for profile in profiles):
        raise BadInput("needs `stats`, or a profile that is not bought separately")
    return entries.WeaponEntry(
        name=name.lower(),
        weapon_class=read.weapon_class,
        profiles=profiles,
        cost=read.cost,
        slots=int(read.weapon_class != "grenade") if read.slots is None else read.slots,
        gang=gang,
        page=read.page,
        source=read.source,
        aliases=read.aliases,
    )


def gear(name: str, row: Row) -> entries.GearEntry:
    return entries.GearEntry(name=name.lower(), **asdict(_convert(row, _Gear)))


def cells(line: str, keys: tuple[str, ...]) -> dict[str, Stat]:
    words = line.translate(_TYPOGRAPHY).split()
    if len(words) != len(keys):
        raise BadInput(f'"{line[:80]}" has {len(words)} values. It needs {len(keys)}: {" ".join(keys)}.')
    return {name: _cell(name, word) for name, word in zip(keys, words, strict=True)}


def _profile(mode: str, line: _Profile, owner: _Weapon) -> entries.ProfileEntry:
    stats = cells(line.stats, entries.WEAPON_KEYS)
    source = line.source or owner.source
    page = (line.page or owner.page) if source == "book" else None
    return entries.ProfileEntry(mode, stats, line.traits, line.bought_as, line.cost, page, source)


def _cell(name: str, word: str) -> Stat:
    if word == "-":
        return None
    if name == "strength" and re.fullmatch(r"\+[0-9]", word):
        return f"S{word}"
    if _NUMBER.fullmatch(word) and (name in _SIGNED or word[0] not in "+-"):
        return int(word.removesuffix("+"))
    spelt = word.upper().replace("X", "x")
    if name in _WORDS and re.fullmatch(_WORDS[name], spelt):
        return spelt
    raise BadInput(f'"{word[:20]}" is not a value for {name}')


def _convert(row: Row, shape: type[Shape]) -> Shape:
    try:
        return msgspec.convert(row, shape, strict=False)
    except msgspec.ValidationError as error:
        known = shape.__struct_encode_fields__
        if unknown := [name for name in row if name not in known]:
            raise BadInput(f'"{unknown[0]}" is not a key here.{did_you_mean(unknown[0], known)}') from error
        raise BadInput(_error_message(error)) from error


def _error_message(error: msgspec.ValidationError) -> str:
    message = str(error).replace("`$.", "`").replace("Object missing required field", "needs")
    for name, choices in CHOICES.items():
        if f"`{name}" in message and message.startswith("Invalid enum"):
            return f"{message}. Choose from: {', '.join(get_args(choices))}."
    return message
