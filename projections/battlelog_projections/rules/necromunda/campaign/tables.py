"""The campaign's tables, read from TOML. An edition lays its own file over `dominion.toml`."""

import tomllib
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any, Literal

import msgspec

from battlelog_projections.campaign.rules import CampaignTables, Row
from battlelog_projections.kernel import Ruleset, Section
from battlelog_schemas.catalogue.necromunda.tables import LastingInjury, lasting_injuries

EDITION_TABLES = Section[str, Traversable]("file of campaign tables")
"""An edition declares its file here, under its own name. Each key in it replaces the one before,
and a quoted key such as "advancement.skills" replaces one within a table."""


class Awards(Row, frozen=True):
    """The XP for taking out an enemy, the extra for a Leader or Champion, and that for rallying."""

    takedown: int
    rank: int
    rally: int
    serious_injury: int = 0
    help: int = 0
    """For assisting a Recovery test that ends the Serious Injury."""
    taking_part: int = 0


class Escape(Row, frozen=True):
    """The D6 that a Captured fighter needs, and its modifiers. A natural 6 always escapes."""

    needed: int
    drew: int
    lost: int
    webbed: int


class Doc(Row, frozen=True):
    """A D6 between `dies_up_to` and `recovers_from` leads to a roll of `injury` on the injury table."""

    price: str
    dies_up_to: int
    recovers_from: int
    injury: str
    rerolled: tuple[str, ...] = ()


class Trade(Row, frozen=True):
    seek: str
    bonus: dict[str, int]
    reputation_per_bonus: int
    sale_loss: str
    least_sale: int


class Price(Row, frozen=True):
    xp: int
    value: int


class SkillPrice(Price, frozen=True):
    sets: Literal["primary", "secondary", "any"]
    chosen: bool = False
    promotes: bool = False


class GangerRoll(Row, frozen=True):
    up_to: int
    improves: tuple[str, ...] = ()


class Advancements(Row, frozen=True):
    """With no `ganger_rolls`, Gangers choose as everyone else does."""

    repeat_xp: int
    ganger_xp: int
    best: dict[str, int]
    most_gained: dict[str, int]
    ganger_rolls: tuple[GangerRoll, ...]
    characteristics: dict[str, Price]
    skills: dict[str, SkillPrice]


class Tables(CampaignTables, frozen=True, kw_only=True):
    xp: Awards
    survives_on: int
    capture_on: int
    hanger_on_leaves_on: int
    reputation_per_hanger_on: int
    advancements_for_promotion: int
    doc: Doc
    trade: Trade
    advancement: Advancements
    injuries: tuple[LastingInjury, ...] = ()
    crew_injuries: tuple[LastingInjury, ...] = ()
    roll_for_each_die: bool = False
    """Whether each Out of Action die brings a Lasting Injury."""
    webbed_rolls: tuple[int, ...] = ()
    escape: Escape | None = None
    """With this, captives come from the injury table, and there is no roll for one."""

    def injury(self, roll: int, *, crew: bool = False) -> LastingInjury:
        """The result of a D66 roll."""
        rows = (self.crew_injuries if crew else self.injuries) or lasting_injuries(crew)
        return next((row for row in rows if roll <= row.rolls[1]), rows[-1])


def tables_of(ruleset: Ruleset[Any]) -> Tables:
    editions: tuple[Any, ...] = tuple(ruleset[EDITION_TABLES].values())
    return _read(editions)


@cache
def _read(editions: tuple[Traversable, ...]) -> Tables:
    merged: dict[str, Any] = {}
    for file in (files(__package__) / "dominion.toml", *editions):
        for name, value in tomllib.loads(file.read_text(encoding="utf-8")).items():
            table, _, key = name.rpartition(".")
            (merged[table] if table else merged)[key] = value
    return msgspec.convert(merged, Tables)
