"""Where the bots picture each unit: one point on the table, which is never logged."""

from math import dist
from random import Random

from battlelog_projections.replay.state import Point
from .. import vocabulary
from ..units import Unit, every_unit

WIDTH, DEPTH = 48, 48


class Positions:
    def __init__(self, sides: list[str], rng: Random) -> None:
        self.sides, self.rng = sides, rng
        self.places: dict[str, Point] = {}
        self.objectives = [(x, rng.uniform(16, 32)) for x in (12.0, 24.0, 36.0)]

    def edge(self, unit: Unit) -> float:
        return DEPTH * (self.sides.index(unit.side) % 2)

    def place(self, unit: Unit) -> Point:
        """Passengers are where their transport is."""
        rules_state = unit.ctx.rules_state
        transport = rules_state.models.get(rules_state.aboard.get(unit.host, ""))
        name = transport.unit if transport else unit.host
        if name not in self.places:
            across, inwards = self.rng.uniform(6, WIDTH - 6), self.rng.uniform(6, 11)
            self.places[name] = across, abs(self.edge(unit) - inwards)
        self.places[unit.host] = self.places[name]
        return self.places[name]

    def gap(self, unit: Unit, point: Point) -> int:
        """From its nearest model, in whole inches."""
        return max(round(dist(self.place(unit), point)) - 2, 1)

    def enemies(self, unit: Unit) -> list[tuple[int, Unit]]:
        """Those in the open, the nearest first."""
        others = (other for other in every_unit(unit.ctx) if other.side != unit.side)
        seen = (o for o in others if not o.shows(vocabulary.EMBARKED) and not o.shows(vocabulary.IN_RESERVE))
        gaps = [(self.gap(unit, self.place(other)), other) for other in seen]
        return sorted(gaps, key=lambda pair: pair[0])

    def objective(self, unit: Unit) -> Point:
        return min(self.objectives, key=lambda point: self.gap(unit, point))

    def advance(self, unit: Unit, start: Point, goal: Point, inches: float) -> None:
        share = min(inches / max(dist(start, goal), 1), 1)
        x, y = start
        self.places[unit.host] = x + share * (goal[0] - x), y + share * (goal[1] - y)

    def to_edge(self, unit: Unit) -> int:
        return max(round(abs(self.place(unit)[1] - self.edge(unit))), 1)
