"""Bots that play Necromunda on a flat board."""

from random import Random

from battlelog_projections.bots import Bots
from battlelog_projections.kernel.seeded_game import SeededGame
from battlelog_schemas.events import GameOpened
from battlelog_schemas.forces import Board, Side
from ..ruleset import RULESET, Necromunda
from ..state import NecromundaState
from . import crews, game, objectives, positioning


class NecromundaBots(Bots[NecromundaState]):
    def __init__(self, ruleset: Necromunda) -> None:
        self.ruleset = ruleset

    def forces(self) -> list[str]:
        return crews.gangs(self.ruleset)

    def recruit(self, force: str, side: str, rng: Random) -> Side:
        return crews.recruit(self.ruleset, force, side, rng)

    def board(self, rng: Random) -> Board:
        return positioning.board(rng)

    def with_crews(self, opened: GameOpened, rng: Random) -> GameOpened:
        return objectives.with_crews(self.ruleset, opened, rng)

    def play_on(self, match: SeededGame[NecromundaState], rng: Random) -> None:
        game.play_on(match, rng)


BOTS = NecromundaBots(RULESET)
