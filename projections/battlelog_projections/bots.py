"""The interface of a game system's bots. Each system has an instance, `BOTS`, in its `bots` module."""

from abc import ABC, abstractmethod
from functools import cache
from importlib import import_module
from random import Random
from typing import Any, Generic

from battlelog_projections.kernel.ruleset import S
from battlelog_projections.kernel.seeded_game import SeededGame
from battlelog_projections.rulesets import RULESETS, ruleset_named
from battlelog_schemas.events import GameOpened
from battlelog_schemas.forces import Board, Side


class Bots(ABC, Generic[S]):
    """Plays simulated games. Its choices use a generator of their own, so they never disturb the dice."""

    @abstractmethod
    def forces(self) -> list[str]:
        """The gangs or armies that bots can field."""

    @abstractmethod
    def recruit(self, force: str, side: str, rng: Random) -> Side:
        """Builds a random crew. Its models' names may be the same as those of other sides."""

    @abstractmethod
    def board(self, rng: Random) -> Board | None: ...

    def settings(self) -> dict[str, str]:
        """The settings that simulated games are opened with."""
        return {}

    def with_crews(self, opened: GameOpened, rng: Random) -> GameOpened:
        """Fits the sides to the game's scenario."""
        return opened

    @abstractmethod
    def play_on(self, match: SeededGame[S], rng: Random) -> None:
        """Plays to a result from any point between steps, first placing models whose position is unknown."""


@cache
def bots_for(rules: str) -> Bots[Any]:
    bots: Bots[Any] = import_module(f"{RULESETS[ruleset_named(rules).name]}.bots").BOTS
    return bots
