"""The bots' rough picture of the table: each unit is one point, and none of it is logged."""

from math import dist
from random import Random

from battlelog_projections.replay.state import Point
from battlelog_projections.rules.sixth_edition import vocabulary
from battlelog_projections.rules.sixth_edition.squads import Squad, every_squad

WIDTH, DEPTH = 48, 48


class Field:
    def __init__(self, sides: list[str], whim: Random) -> None:
        self.sides, self.whim = sides, whim
        self.places: dict[str, Point] = {}
        self.objectives = [(x, whim.uniform(16, 32)) for x in (12.0, 24.0, 36.0)]

    def edge(self, squad: Squad) -> float:
        return DEPTH * (self.sides.index(squad.side) % 2)

    def place(self, squad: Squad) -> Point:
        """Passengers are where their transport is."""
        rules_state = squad.ctx.rules_state
        ride = rules_state.troopers.get(rules_state.aboard.get(squad.host, ""))
        name = ride.unit if ride else squad.host
        if name not in self.places:
            self.places[name] = (
                self.whim.uniform(6, WIDTH - 6),
                abs(self.edge(squad) - self.whim.uniform(6, 11)),
            )
        self.places[squad.host] = self.places[name]
        return self.places[name]

    def gap(self, squad: Squad, point: Point) -> int:
        """From its nearest model, in whole inches."""
        return max(round(dist(self.place(squad), point)) - 2, 1)

    def enemies(self, squad: Squad) -> list[tuple[int, Squad]]:
        """Those in the open, the nearest first."""
        others = (other for other in every_squad(squad.ctx) if other.side != squad.side)
        seen = (o for o in others if not o.shows(vocabulary.EMBARKED) and not o.shows(vocabulary.IN_RESERVE))
        return sorted(
            ((self.gap(squad, self.place(other)), other) for other in seen), key=lambda pair: pair[0]
        )

    def objective(self, squad: Squad) -> Point:
        return min(self.objectives, key=lambda point: self.gap(squad, point))

    def advance(self, squad: Squad, start: Point, goal: Point, inches: float) -> None:
        share = min(inches / max(dist(start, goal), 1), 1)
        self.places[squad.host] = (
            start[0] + share * (goal[0] - start[0]),
            start[1] + share * (goal[1] - start[1]),
        )

    def to_edge(self, squad: Squad) -> int:
        return max(round(abs(self.place(squad)[1] - self.edge(squad))), 1)
