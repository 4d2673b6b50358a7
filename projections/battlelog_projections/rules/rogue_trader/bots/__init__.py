"""Bots for Rogue Trader, with invented forces."""

from functools import cache
from importlib.resources import files
from random import Random

from battlelog_projections import notation_codec
from battlelog_projections.bots import Bots
from battlelog_projections.kernel.seeded_game import SeededGame
from battlelog_schemas.forces import Board, Model, Side
from ..state import RogueTraderState
from .player import Player


@cache
def _units() -> dict[str, list[list[Model]]]:
    source = files(__package__).joinpath("forces.battle")
    found: dict[str, dict[str, list[Model]]] = {}
    for side in notation_codec.parse(source.read_text("utf-8"), source.name, None).opened.sides:
        for model in side.models:
            found.setdefault(side.name, {}).setdefault(model.unit or model.name, []).append(model)
    return {force: list(units.values()) for force, units in found.items()}


class RogueTraderBots(Bots[RogueTraderState]):
    def forces(self) -> list[str]:
        return list(_units())

    def recruit(self, force: str, side: str, rng: Random) -> Side:
        """Its first two units, and two of the rest."""
        first, second, *rest = _units()[force]
        models = tuple(model for unit in (first, second, *rng.sample(rest, 2)) for model in unit)
        return Side(side, gang=force, models=models, rating=sum(model.cost or 0 for model in models))

    def board(self, rng: Random) -> Board | None:
        """Only distances are logged."""
        return None

    def play_on(self, game: SeededGame[RogueTraderState], rng: Random) -> None:
        Player(game, rng).play_on()


BOTS = RogueTraderBots()
