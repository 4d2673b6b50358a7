"""Generates a board for bots, deploys their fighters, and picks where they move."""

import math
from random import Random
from typing import NamedTuple

from battlelog_projections.kernel import geometry
from battlelog_projections.replay.state import GameState, Point
from battlelog_schemas.forces import Board, Terrain
from .. import vocabulary
from ..board import BASE

_SIZE = 36
_CELLS = 5
_DIRECTIONS = 10


class Crowd(NamedTuple):
    friends: list[Point]
    enemies: list[Point]


def board(rng: Random) -> Board:
    """Makes a board with one piece of terrain in each cell of a grid, so that nothing is walled in."""
    cell = _SIZE / _CELLS
    terrain = []
    for column in range(_CELLS):
        for row in range(_CELLS):
            wall = 0 < row < _CELLS - 1 and rng.random() < 0.55
            centre = ((column + rng.uniform(0.35, 0.65)) * cell, (row + rng.uniform(0.35, 0.65)) * cell)
            angle, half = math.pi / 2 * (rng.random() < 0.3), rng.uniform(1.5, 2.5)
            ends = [geometry.rounded(geometry.ahead(centre, angle, reach)) for reach in (-half, half)]
            terrain.append(Terrain("wall" if wall else "obstacle", *ends[0], *ends[1]))
    return Board(float(_SIZE), float(_SIZE), tuple(terrain))


def deployment(state: GameState, rng: Random) -> dict[str, Point]:
    """Places everyone who has no position. A game under way starts closer, and keeps its combats."""
    size = state.opened.board or Board(_SIZE, _SIZE)
    depth = max(0.42 - 0.08 * max(state.round - 1, 0), 0.15)
    taken = {name: piece.position for name, piece in state.models.items() if piece.position}
    places: dict[str, Point] = {}
    for index, side in enumerate(state.opened.sides):
        facing = math.tau * index / len(state.opened.sides) - math.pi / 2
        home = geometry.ahead((size.width / 2, size.height / 2), facing, depth * min(size.width, size.height))
        for model in side.models:
            piece = state.models[model.name]
            if piece.position or piece.status in vocabulary.GONE:
                continue
            if opponent := next((taken[name] for name in piece.contacts if name in taken), None):
                spot = geometry.ahead(opponent, rng.uniform(0, math.tau), BASE)
            else:
                spots = [_near(home, facing, size, rng) for _ in range(8)]
                spot = next((spot for spot in spots if is_free(spot, list(taken.values()))), spots[0])
            places[model.name] = taken[model.name] = geometry.rounded(spot)
    return places


def objective(state: GameState, side: str) -> Point:
    """Where a side's objective lies: 5" into the half of the enemy, in a game of two."""
    size, first = state.opened.board or Board(_SIZE, _SIZE), state.opened.sides[0].name
    return size.width / 2, size.height / 2 + (5 if side == first else -5)


def _near(home: Point, facing: float, size: Board, rng: Random) -> Point:
    along_the_edge = geometry.ahead(home, facing + math.pi / 2, rng.uniform(-0.35, 0.35) * size.width)
    x, y = geometry.ahead(along_the_edge, facing, rng.uniform(-2, 1.5))
    return min(max(x, 0), size.width), min(max(y, 0), size.height)


def is_free(spot: Point, others: list[Point], gap: float = 0.1) -> bool:
    return all(geometry.distance(spot, other) >= BASE + gap for other in others)


def best_move(
    state: GameState, start: Point, inches: float, enemy: Point, wanted: float, crowd: Crowd, rng: Random
) -> Point:
    """Picks a straight move towards being `wanted` inches from an enemy, in sight and in cover."""
    size = state.opened.board
    terrain = size.terrain if size else ()
    local = [piece for piece in terrain if geometry.distance_to(start, piece) < inches + 3]
    walls = geometry.walls(size)
    straight = geometry.bearing(start, enemy)
    friends, enemies = crowd

    def worth(spot: Point) -> float:
        hidden = geometry.blocked(spot, enemy, walls)
        sheltered = geometry.blocked(spot, geometry.ahead(spot, geometry.bearing(spot, enemy), 1.5), local)
        off_range = abs(geometry.distance(spot, enemy) - wanted)
        return 3 * (sheltered and not hidden and wanted > 3) - 2.5 * hidden - off_range + rng.random()

    reachable = (
        geometry.travel(start, straight + math.tau * turn / _DIRECTIONS, reach, size)
        for turn in range(_DIRECTIONS)
        for reach in ((inches - 0.1, inches / 2) if turn in (0, 1, _DIRECTIONS - 1) else (inches - 0.1,))
    )
    free = [spot for spot in reachable if is_free(spot, friends) and is_free(spot, enemies, gap=1.1)]
    return max(free, key=worth, default=start)
