"""What a fighter may buy and learn: its equipment list, the Trading Post, and its skill sets."""

from collections.abc import Mapping
from functools import cache
from typing import Literal

import msgspec
from msgspec import Struct

from battlelog_schemas.catalogue.names import key
from battlelog_schemas.catalogue.necromunda import data_files
from battlelog_schemas.catalogue.necromunda.entries import FighterEntry
from battlelog_schemas.catalogue.necromunda.lookup import load

MASTER_CRAFTED = "master-crafted"


class Offer(Struct, frozen=True):
    """An item for sale, under its name in the catalogue.

    Ammunition (the name of a profile) and an upgrade (`MASTER_CRAFTED`) are bought for one `weapon`.
    At the Trading Post, `rarity` is the roll needed, or None if common. `illegal` means the Black Market.
    """

    item: str
    kind: Literal["weapon", "ammunition", "upgrade", "gear", "fighter"]
    cost: int
    weapon: str | None = None
    rarity: int | None = None
    illegal: bool = False


class EquipmentList(Struct, frozen=True):
    """What a new fighter may buy. With a `rarity`, that is the Trading Post up to this rarity."""

    offers: tuple[Offer, ...]
    page: int | None = None
    rarity: int | None = None


class SkillAccess(Struct, frozen=True):
    """A type's skill sets. A Ganger's apply once it is a Specialist.

    A new fighter picks `free` Primary skills."""

    primary: tuple[str, ...]
    secondary: tuple[str, ...]
    free: int


class _Type(Struct, forbid_unknown_fields=True):
    """`list` is the equipment list that it shares. `options` are for it alone, such as a Brute's upgrades."""

    primary: tuple[str, ...] = ()
    secondary: tuple[str, ...] = ()
    list: str | None = None
    options: dict[str, int] = {}
    rarity: int | None = None


class _Gang(Struct, forbid_unknown_fields=True):
    """A file in `lists/`. Every fighter with a list may also buy the gear in `for_all`, at its usual cost."""

    lists: tuple[str, ...] = ()
    pages: tuple[int, ...] = ()
    for_all: tuple[str, ...] = ()
    types: dict[str, _Type] = {}
    prices: dict[str, str] = {}


def equipment_list(fighter: FighterEntry) -> EquipmentList | None:
    """The type's list, without the classes of weapon that it may not use. None if it has no list."""
    gang = _gang(fighter.gang)
    row = _type(fighter) or _Type()
    offers, page = [_offer(item, cost) for item, cost in row.options.items()], fighter.page
    names = (row.list, fighter.type, fighter.type.removesuffix(" Specialist"))
    if name := next((name for name in names if name in gang.lists), None):
        column = gang.lists.index(name)
        prices = {item: line.split()[column] for item, line in gang.prices.items()}
        offers += [_offer(item, int(price)) for item, price in prices.items() if price != "-"]
        offers += [_offer(gear.name, gear.cost or 0) for gear in filter(None, map(load().gear, gang.for_all))]
        page = gang.pages[column] if gang.pages else None
    if limit := row.rarity:
        offers += [offer for offer in trading_post() if not offer.illegal and (offer.rarity or 0) <= limit]
    usable = tuple(offer for offer in offers if may_use(fighter, offer))
    return EquipmentList(usable, page, row.rarity) if offers else None


@cache
def trading_post() -> tuple[Offer, ...]:
    """Everything at the Trading Post and the Black Market. `may_use` says what one fighter can take."""
    prices = msgspec.convert(data_files.section("trading-post", "prices"), dict[str, str])
    return tuple(_on_sale(item, *line.split()) for item, line in prices.items())


def may_use(fighter: FighterEntry, offer: Offer) -> bool:
    """Whether the type may carry this. Only weapons and what is bought for them are restricted."""
    weapon = load().weapon(offer.weapon or offer.item)
    return weapon is None or fighter.may_carry(weapon)


def skill_access(fighter: FighterEntry) -> SkillAccess | None:
    """None if the type has no fixed skill sets: it learns none, or its gang chooses them."""
    row = _type(fighter)
    if row is None or not row.primary:
        return None
    return SkillAccess(row.primary, row.secondary, free=int(fighter.category in ("Leader", "Champion")))


@cache
def skill_sets() -> Mapping[str, tuple[str, ...]]:
    """The six skills of each set, in the order of a D6."""
    return msgspec.convert(data_files.section("skill-sets", "sets"), dict[str, tuple[str, ...]])


def set_of(skill: str) -> str | None:
    """The name of the set that a skill belongs to."""
    return next((name for name, skills in skill_sets().items() if key(skill) in map(key, skills)), None)


@cache
def _gang(name: str) -> _Gang:
    return msgspec.convert(data_files.gang_lists(name), _Gang)


def _type(fighter: FighterEntry) -> _Type | None:
    return _gang(fighter.gang).types.get(fighter.type.removesuffix(" Specialist"))


def _on_sale(item: str, availability: str, price: str) -> Offer:
    rarity = None if availability == "C" else int(availability[1:])
    return msgspec.structs.replace(_offer(item, int(price)), rarity=rarity, illegal=availability[0] == "I")


def _offer(item: str, cost: int) -> Offer:
    weapon, _, extra = item.partition(": ")
    if extra:
        return Offer(extra, "upgrade" if extra == MASTER_CRAFTED else "ammunition", cost, weapon)
    if load().weapon(item):
        return Offer(item, "weapon", cost)
    return Offer(item, "gear" if load().gear(item) else "fighter", cost)
