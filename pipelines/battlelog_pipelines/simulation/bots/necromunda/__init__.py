"""Bots that play Necromunda on a flat board."""

from random import Random

from battlelog_pipelines.simulation.bots import Bots
from battlelog_pipelines.simulation.bots.necromunda import crews, game, ground
from battlelog_projections.kernel.rolling import Match
from battlelog_projections.rules.necromunda.memory import Memory
from battlelog_schemas.forces import Board, Side


class NecromundaBots(Bots[Memory]):
    def forces(self) -> list[str]:
        return crews.gangs()

    def recruit(self, force: str, side: str, whim: Random) -> Side:
        return crews.recruit(force, side, whim)

    def board(self, whim: Random) -> Board:
        return ground.board(whim)

    def play_on(self, match: Match[Memory], whim: Random) -> None:
        game.play_on(match, whim)


BOTS = NecromundaBots()
