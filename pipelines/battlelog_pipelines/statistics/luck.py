"""Luck: what the dice gave against what was to be expected, weighted by what each roll decides."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import sqrt
from statistics import NormalDist

from msgspec import Struct

from battlelog_pipelines.statistics.intervals import ENOUGH_ROLLS
from battlelog_pipelines.statistics.selection import Selection, rows
from battlelog_pipelines.statistics.stakes import stakes
from battlelog_pipelines.warehouse import Warehouse


class Luck(Struct, frozen=True, kw_only=True):
    """`luck` is in models: +2 is as good as two more enemies lost, or two fewer friends."""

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


def total(parts: Sequence[Luck]) -> Luck:
    return Luck(
        luck=sum(part.luck for part in parts),
        variance=sum(part.variance for part in parts),
        rolls=sum(part.rolls for part in parts),
    )


def luck_by_roll(warehouse: Warehouse, selection: Selection, game: str) -> list[RollLuck]:
    return rows(warehouse, selection, RollLuck, "lucky", "luck_by_roll", stakes=stakes(), game=game)


def luck_by_game(warehouse: Warehouse, selection: Selection) -> list[SideLuck]:
    return rows(warehouse, selection, SideLuck, "lucky", "luck_by_game", stakes=stakes(), game=None)


def luck_by_player(sides: Iterable[SideLuck]) -> dict[tuple[str, str], list[SideLuck]]:
    """The games of each ruleset and named player."""
    games: defaultdict[tuple[str, str], list[SideLuck]] = defaultdict(list)
    for side in sides:
        if side.player is not None:
            games[side.rules, side.player].append(side)
    return dict(games)
