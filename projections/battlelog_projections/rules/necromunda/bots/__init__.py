"""Bots that play Necromunda on a flat board."""

from random import Random

from battlelog_projections.bots import Bots
from battlelog_projections.kernel.seeded_game import SeededGame
from battlelog_projections.rules.necromunda.bots import crews, game, ground
from battlelog_projections.rules.necromunda.state import NecromundaState
from battlelog_schemas.forces import Board, Side


class NecromundaBots(Bots[NecromundaState]):
    def forces(self) -> list[str]:
        return crews.gangs()

    def recruit(self, force: str, side: str, whim: Random) -> Side:
        return crews.recruit(force, side, whim)

    def board(self, whim: Random) -> Board:
        return ground.board(whim)

    def play_on(self, match: SeededGame[NecromundaState], whim: Random) -> None:
        game.play_on(match, whim)


BOTS = NecromundaBots()
