"""Searches the catalogue of fighters, weapons and gear, and returns the matches as rows."""

from collections.abc import Iterator

from msgspec import Struct

from battlelog.app.data_folder import DataFolder, data_folder
from battlelog_events.formats.files import read_club_file
from battlelog_schemas.catalogue.names import Named, key
from battlelog_schemas.catalogue.necromunda import (
    ANY_GANG,
    FIGHTER_KEYS,
    FighterEntry,
    GangEntry,
    GearEntry,
    WeaponEntry,
    lists,
    load,
)
from battlelog_schemas.forces import Stat


class _Row(Struct, frozen=True, kw_only=True):
    """`source` is "book", "outside" or "club". Only the book's rows have a `page`."""

    cost: int | None
    page: int | None
    source: str


class FighterRow(_Row, frozen=True, kw_only=True):
    """`weapons`, `gear` and `skills` come with the type. `primary` and `secondary` are its skill sets."""

    gang: str
    type: str
    category: str
    profile: dict[str, Stat]
    rules: tuple[str, ...]
    weapons: tuple[str, ...]
    gear: tuple[str, ...]
    skills: tuple[str, ...]
    primary: tuple[str, ...]
    secondary: tuple[str, ...]


class WeaponRow(_Row, frozen=True, kw_only=True, rename={"weapon_class": "class"}):
    """One profile. The `cost` of an `optional` one is added to the weapon's."""

    name: str
    profile: str
    range_short: Stat
    range_long: Stat
    acc_short: Stat
    acc_long: Stat
    strength: Stat
    ap: Stat
    damage: Stat
    ammo: Stat
    traits: tuple[str, ...]
    weapon_class: str
    slots: int
    optional: bool
    gang: str | None


class GearRow(_Row, frozen=True, kw_only=True):
    name: str
    kind: str
    stats: dict[str, Stat]


class Profiles(Struct, frozen=True):
    """`gang_weapons` are the rows that one gang uses in place of those in `weapons`.
    `offers` are the Trading Post's if it was asked for, or the equipment list of the one type that was."""

    fighters: list[FighterRow]
    vehicles: list[FighterRow]
    weapons: list[WeaponRow]
    gang_weapons: list[WeaponRow]
    gear: list[GearRow]
    offers: list[lists.Offer]


def catalogue(search: str = "", *, data: DataFolder = None) -> Profiles:
    """Necromunda's profiles, with the club's own. `search` keeps a gang, or the names that contain it."""
    known = load(read_club_file(data_folder(data)))
    gang = GangEntry(name=ANY_GANG) if key(search) == key(ANY_GANG) else known.gang(search)

    def wanted(entry: Named, owner: str | None = None) -> bool:
        if gang:
            return owner == gang.name
        return any(key(search) in key(name) for name in (entry.name, *entry.aliases))

    found = [each for each in known.fighters() if wanted(each, each.gang)]
    types = list(map(_fighter_row, found))
    weapons = [row for each in known.weapons() if wanted(each, each.gang) for row in _weapon_rows(each)]
    return Profiles(
        fighters=[row for row in types if row.category != "Vehicle"],
        vehicles=[row for row in types if row.category == "Vehicle"],
        weapons=[row for row in weapons if not row.gang],
        gang_weapons=[row for row in weapons if row.gang],
        gear=[_gear_row(each) for each in known.all_gear() if wanted(each)],
        offers=_offers(search, found),
    )


def _offers(search: str, found: list[FighterEntry]) -> list[lists.Offer]:
    if key(search) in (key("Trading Post"), key("Black Market")):
        return [
            offer for offer in lists.trading_post() if offer.illegal == (key(search) == key("Black Market"))
        ]
    # "Tek" is also part of Archeotek and Subtek.
    meant = [each for each in found if key(each.type) == key(search)] or found
    own = lists.equipment_list(meant[0]) if len(meant) == 1 else None
    return list(own.offers) if own else []


def _fighter_row(fighter: FighterEntry) -> FighterRow:
    dashes: dict[str, Stat] = {} if fighter.category == "Vehicle" else dict.fromkeys(FIGHTER_KEYS)
    access = lists.skill_access(fighter)
    return FighterRow(
        gang=fighter.gang,
        type=fighter.type,
        category=fighter.category,
        profile=dashes | fighter.profile,
        rules=fighter.rules,
        weapons=fighter.weapons,
        gear=fighter.gear,
        skills=fighter.skills,
        primary=access.primary if access else (),
        secondary=access.secondary if access else (),
        cost=fighter.cost,
        page=fighter.page,
        source=fighter.source,
    )


def _weapon_rows(weapon: WeaponEntry) -> Iterator[WeaponRow]:
    for profile in weapon.profiles:
        yield WeaponRow(
            name=weapon.name,
            profile=profile.name,
            traits=profile.traits,
            weapon_class=weapon.weapon_class,
            slots=weapon.slots,
            optional=not profile.standard,
            gang=weapon.gang,
            cost=weapon.cost if profile.standard else profile.cost,
            page=profile.page,
            source=profile.source,
            **profile.stats,
        )


def _gear_row(gear: GearEntry) -> GearRow:
    return GearRow(
        name=gear.name,
        kind=gear.kind,
        stats=dict(gear.stats),
        cost=gear.cost,
        page=gear.page,
        source=gear.source,
    )
