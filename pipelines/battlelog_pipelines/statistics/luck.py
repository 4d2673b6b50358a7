"""Luck: what the dice gave against what was to be expected, weighted by what each roll decides."""

import datetime
from math import sqrt
from statistics import NormalDist

import msgspec
from msgspec import Struct

from battlelog_pipelines.statistics.intervals import ENOUGH_ROLLS
from battlelog_pipelines.statistics.selection import Selection, rows, sql_files, stored
from battlelog_pipelines.statistics.stakes import stakes
from battlelog_pipelines.warehouse import Warehouse
from battlelog_projections.rulesets import RULESETS


class Luck(Struct, frozen=True, kw_only=True):
    """Luck over some rolls, in models: +2 is as good as two more enemies lost, or two fewer friends."""

    luck: float
    variance: float
    rolls: int = 1

    @property
    def percentile(self) -> float | None:
        """The share of fair dice that would have done worse, or None for too few rolls."""
        if self.rolls < ENOUGH_ROLLS or self.variance <= 0:
            return None
        return NormalDist().cdf(self.luck / sqrt(self.variance))


class RollLuck(Luck, frozen=True, kw_only=True):
    seq: int
    round: int | None
    side: str | None
    player: str | None
    model: str | None
    purpose: str
    faces: list[str]
    needed: int | None
    chance: float | None
    passed: bool | None


class SideLuck(Luck, frozen=True, kw_only=True):
    rules: str
    game_id: str
    label: str | None
    date: datetime.date | None
    side: str
    player: str | None
    outcome: str | None


class PlayerLuck(Luck, frozen=True, kw_only=True):
    rules: str
    player: str


@stored
def luck_by_roll(warehouse: Warehouse, selection: Selection, game: str) -> list[RollLuck]:
    worth = stakes(selection.rules) if selection.rules else stakes(*RULESETS)
    found = warehouse.query(*sql_files("lucky", "luck_by_roll"), game=game, stakes=worth)
    return msgspec.convert(found.to_pylist(), list[RollLuck])


@stored
def luck_by_game(
    warehouse: Warehouse, selection: Selection, *, player: str | None = None, latest: int | None = None
) -> list[SideLuck]:
    return rows(warehouse, selection, SideLuck, "luck_by_game", player=player, latest=latest)


@stored
def luck_by_player(warehouse: Warehouse, selection: Selection) -> list[PlayerLuck]:
    return rows(warehouse, selection, PlayerLuck, "luck_by_player")
