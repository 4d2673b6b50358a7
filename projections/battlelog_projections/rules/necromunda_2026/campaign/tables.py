"""The campaign's tables, the gangs' lists, and what they say about a fighter."""

from importlib.resources import files

from msgspec import toml

from battlelog_projections.campaign.rules import CampaignTables, Row
from battlelog_projections.campaign.state import Campaign, Fighter
from battlelog_schemas.catalogue.necromunda_2026 import GANGS, FighterType, changed
from ..model_builder import RANKS, types_named


class Doc(Row, frozen=True):
    """A D6 between `dies_up_to` and `recovers_from` leaves an injury. Each +1 on it costs extra."""

    price: int
    price_per_bonus: int
    dies_up_to: int
    recovers_from: int


class BattleRewards(Row, frozen=True):
    winner: str
    others: str
    side_job: str
    reputation: int
    lost_territory: int = 0


class Boon(Row, frozen=True):
    ganger_discount: int = 0
    kit: tuple[str, ...] = ()


class Tables(CampaignTables, frozen=True, kw_only=True):
    doc: Doc
    bionics: int
    wages: int
    most_workers: dict[str, int]
    training_xp: int
    trade_points: dict[str, int]
    credits_per_reputation: int
    least_sale: int
    ranks: tuple[int, ...]
    ganger_at: int
    ganger_value: int
    champion_at: int
    specialisms: tuple[str, ...]
    advancements: dict[str, tuple[int, int]]
    skills: dict[str, tuple[str, ...]]
    battle_rewards: dict[str, BattleRewards]
    boons: dict[str, Boon]


class GangList(Row, frozen=True):
    kit: tuple[str, ...] = ()
    skills: dict[str, str] = {}
    not_applied: str = ""


TABLES = toml.decode((files(__package__) / "campaign.toml").read_bytes(), type=Tables)
LISTS = toml.decode((files(__package__) / "lists.toml").read_bytes(), type=dict[str, GangList])


def type_of(house: str | None, name: str) -> FighterType | None:
    found = types_named(house, name)
    return GANGS[found[0][0]].types[found[0][1]] if len(found) == 1 else None


def types_of(house: str | None) -> dict[str, FighterType]:
    return GANGS[house].types if house and house in GANGS else {}


def list_of(house: str | None, fighter_type: str = "") -> GangList:
    return LISTS.get(fighter_type.partition(" ")[0]) or LISTS.get(house or "", GangList())


def promoted(rules: tuple[str, ...], fighter: Fighter) -> tuple[str, ...]:
    """A fighter's subtypes and rules, with the highest rank that is among its Advancements."""
    gained = [rank for rank in RANKS if rank in fighter.advancements][-1:]
    lost = (*RANKS, "Loner") if gained == ["Leader"] else RANKS if gained else ()
    return (*gained, *(rule for rule in rules if rule not in lost))


def subtypes(campaign: Campaign, fighter: Fighter) -> set[str]:
    kind = type_of(campaign.gangs[fighter.player].house, fighter.type)
    return set(promoted(kind.rules if kind else fighter.rules, fighter))


def skill_sets(house: str | None, fighter_type: str, access: str) -> list[str]:
    """A type's sets with the access "P" or "S". With no row or no such access, all are open."""
    row = list_of(house).skills.get(fighter_type, "")
    own = [name for name, letter in zip(TABLES.skills, row, strict=False) if letter == access]
    return own or list(TABLES.skills)


def can_change(fighter: Fighter, label: str, steps: int) -> bool:
    figure = fighter.profile.get(label)
    return isinstance(figure, int) and changed(label, figure, steps) != figure
