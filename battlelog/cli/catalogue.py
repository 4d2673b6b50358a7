"""The command that lists the profiles of fighters, weapons and gear."""

from collections.abc import Mapping
from typing import Annotated

from typer import Argument

from battlelog.app import catalogue as use_cases
from battlelog.app.catalogue import FighterRow, GearRow, WeaponRow
from battlelog.cli.common import Data, Json, print_json, print_table, say
from battlelog_schemas.catalogue.necromunda import FIGHTER_KEYS, WEAPON_KEYS
from battlelog_schemas.catalogue.necromunda.entries import VEHICLE_KEYS
from battlelog_schemas.catalogue.necromunda.lists import Offer
from battlelog_schemas.forces import Stat

_SEARCH = 'A gang, a fighter type, "trading post", "black market" or part of a name. Default: everything.'
Search = Annotated[list[str] | None, Argument(help=_SEARCH)]

_WEAPON_COLUMNS = ("Short", "Long", "Acc S", "Acc L", "Str", "AP", "D", "Ammo")
_TARGET_NUMBERS = ("WS", "BS", "I", "Ld", "Cl", "Wil", "Int", "Hnd", "Sv", "ammo")
_MODIFIERS = ("acc_short", "acc_long", "ap")
_GEAR_STATS = {
    "save": "{}+",
    "save_blast": "{}+ against blasts",
    "save_front": "{}+ front",
    "save_rear": "{}+ rear",
    "save_bonus": "improved by {}",
    "field_save": "{}+ field",
}


def catalogue(search: Search = None, data: Data = None, as_json: Json = False) -> None:
    """List Necromunda's fighters, weapons and gear, with the page of each."""
    words = " ".join(search or ())
    found = use_cases.catalogue(words, data=data)
    if as_json:
        print_json(found)
        return
    tables = [
        (("Gang", "Fighter", "Category", *FIGHTER_KEYS), list(map(_fighter, found.fighters))),
        (("Gang", "Vehicle", "Category", *VEHICLE_KEYS), list(map(_fighter, found.vehicles))),
        (("Weapon", *_WEAPON_COLUMNS, "Traits"), list(map(_weapon, found.weapons + found.gang_weapons))),
        (("Gear", "Kind", "Save"), list(map(_gear, found.gear))),
    ]
    for columns, rows in tables:
        if rows:
            print_table((*columns, "Cost", "Page"), rows)
            say()
    if skilled := [row for row in found.fighters if words and row.primary]:
        sets = [[row.type, ", ".join(row.primary), ", ".join(row.secondary)] for row in skilled]
        print_table(("Fighter", "Primary skill sets", "Secondary"), sets)
        say()
    if found.offers:
        print_table((f'For sale: "{words}"', "Kind", "Cost", "Availability"), list(map(_offer, found.offers)))
    elif not any(rows for _, rows in tables):
        say(f'Nothing in the catalogue has "{words}" in its name.')


def _fighter(row: FighterRow) -> list[object]:
    return [row.gang, row.type, row.category, *_cells(row.profile), row.cost, row.page or row.source]


def _weapon(row: WeaponRow) -> list[object]:
    name = row.name + (f" ({row.profile})" if row.profile else "") + (f", {row.gang}" if row.gang else "")
    cost = f"+{row.cost}" if row.optional and row.cost is not None else row.cost
    cells = _cells({stat: getattr(row, stat) for stat in WEAPON_KEYS})
    return [name, *cells, ", ".join(row.traits), cost, row.page or row.source]


def _gear(row: GearRow) -> list[object]:
    save = ", ".join(_GEAR_STATS[stat].format(value) for stat, value in row.stats.items())
    return [row.name, row.kind, save, row.cost, row.page or row.source]


def _offer(offer: Offer) -> list[object]:
    name = f"{offer.weapon}: {offer.item}" if offer.weapon else offer.item
    availability = f"{'Illegal' if offer.illegal else 'Rare'} ({offer.rarity})" if offer.rarity else ""
    return [name, offer.kind, f"+{offer.cost}" if offer.weapon else offer.cost, availability]


def _cells(stats: Mapping[str, Stat]) -> list[str]:
    return [_as_printed(stat, value) for stat, value in stats.items()]


def _as_printed(stat: str, value: Stat) -> str:
    if not isinstance(value, int):
        return "-" if value is None else str(value)
    if stat in _MODIFIERS:
        return f"{value:+}"
    return f"{value}+" if stat in _TARGET_NUMBERS else str(value)
