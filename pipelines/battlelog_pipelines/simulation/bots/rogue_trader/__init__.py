"""Bots for Rogue Trader, with invented forces."""

from functools import cache
from importlib.resources import files
from random import Random

from battlelog_pipelines.simulation.bots import Bots
from battlelog_pipelines.simulation.bots.rogue_trader.commander import Commander
from battlelog_projections import battles
from battlelog_projections.kernel.rolling import Match
from battlelog_projections.rules.rogue_trader.memory import Memory
from battlelog_schemas.forces import Board, Model, Side


@cache
def _units() -> dict[str, list[list[Model]]]:
    source = files(__package__).joinpath("forces.battle")
    found: dict[str, dict[str, list[Model]]] = {}
    for side in battles.parse(source.read_text("utf-8"), source.name, None).opened.sides:
        for model in side.models:
            found.setdefault(side.name, {}).setdefault(model.unit or model.name, []).append(model)
    return {force: list(units.values()) for force, units in found.items()}


class RogueTraderBots(Bots[Memory]):
    def forces(self) -> list[str]:
        return list(_units())

    def recruit(self, force: str, side: str, whim: Random) -> Side:
        """Its first two units, and two of the rest."""
        first, second, *rest = _units()[force]
        models = tuple(model for unit in (first, second, *whim.sample(rest, 2)) for model in unit)
        return Side(side, gang=force, models=models, rating=sum(model.cost or 0 for model in models))

    def board(self, whim: Random) -> Board | None:
        """Only distances are logged."""
        return None

    def play_on(self, match: Match[Memory], whim: Random) -> None:
        Commander(match, whim).play_on()


BOTS = RogueTraderBots()
