"""Rogue Trader's profiles, weapons, armour and points values, read from `rogue_trader.toml`."""

from importlib.resources import files

from msgspec import Struct, toml

from battlelog_schemas.forces import Gear, Stat, Weapon


class ModelType(Struct, frozen=True, forbid_unknown_fields=True):
    profile: dict[str, Stat] = {}
    rules: tuple[str, ...] = ()


class Catalogue(Struct, frozen=True, forbid_unknown_fields=True):
    types: dict[str, ModelType]
    weapons: list[Weapon]
    hand_weapons: list[str]
    armour: list[Gear]
    prices: dict[str, int | float]


CATALOGUE = toml.decode(files(__package__).joinpath("rogue_trader.toml").read_bytes(), type=Catalogue)
