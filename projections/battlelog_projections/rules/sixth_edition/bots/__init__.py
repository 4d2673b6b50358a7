"""Bots for the sixth-edition draft of January 2012, with invented armies."""

from functools import cache
from importlib.resources import files
from random import Random

from battlelog_projections import notation_codec
from battlelog_projections.bots import Bots
from battlelog_projections.kernel.seeded_game import SeededGame
from battlelog_schemas.forces import Board, Side
from ..state import DraftState
from .player import Player

_COMPULSORY, _OPTIONAL = 3, 2


@cache
def _armies() -> dict[str, Side]:
    text = files(__package__).joinpath("armies.battle").read_text(encoding="utf-8")
    return {side.name: side for side in notation_codec.parse(text, "armies.battle", None).opened.sides}


class DraftBots(Bots[DraftState]):
    def forces(self) -> list[str]:
        return list(_armies())

    def recruit(self, force: str, side: str, rng: Random) -> Side:
        """An HQ, two units of Troops, and two others."""
        models = _armies()[force].models
        units = list(dict.fromkeys(model.unit for model in models))
        chosen = units[:_COMPULSORY] + rng.sample(units[_COMPULSORY:], _OPTIONAL)
        fielded = tuple(model for model in models if model.unit in chosen)
        return Side(side, gang=force, models=fielded, rating=sum(model.cost or 0 for model in fielded))

    def board(self, rng: Random) -> Board | None:
        """The bots keep rough places in their heads, and log only distances."""
        return None

    def play_on(self, game: SeededGame[DraftState], rng: Random) -> None:
        Player(game, rng).play_on()


BOTS = DraftBots()
