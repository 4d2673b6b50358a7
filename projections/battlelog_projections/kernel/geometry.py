"""Flat geometry in inches, for games that log positions."""

import math
from collections.abc import Iterable

from battlelog_projections.replay.state import Point
from battlelog_schemas.forces import Board, Terrain

TOLERANCE = 0.25
"""The error allowed to a tape measure, in inches."""

distance = math.dist


def rounded(point: Point) -> Point:
    return round(point[0], 1) + 0.0, round(point[1], 1) + 0.0


def bearing(start: Point, end: Point) -> float:
    return math.atan2(end[1] - start[1], end[0] - start[0])


def ahead(start: Point, angle: float, inches: float) -> Point:
    return start[0] + inches * math.cos(angle), start[1] + inches * math.sin(angle)


def along(start: Point, end: Point, point: Point) -> tuple[float, float]:
    """How far a point lies along the line from start towards end, and how far to one side of it."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    px, py = point[0] - start[0], point[1] - start[1]
    length = math.hypot(dx, dy) or 1.0
    return (px * dx + py * dy) / length, abs(px * dy - py * dx) / length


def distance_to(point: Point, piece: Terrain) -> float:
    start, end = (piece.x1, piece.y1), (piece.x2, piece.y2)
    forward, aside = along(start, end, point)
    return aside if 0 < forward < distance(start, end) else min(distance(point, start), distance(point, end))


def crossing(start: Point, end: Point, piece: Terrain) -> float | None:
    """The fraction of the way from start to end at which the line meets a piece of terrain."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    ex, ey = piece.x2 - piece.x1, piece.y2 - piece.y1
    cross = dx * ey - dy * ex
    if not cross:
        return None
    px, py = piece.x1 - start[0], piece.y1 - start[1]
    fraction = (px * ey - py * ex) / cross
    return fraction if 0 <= fraction <= 1 and 0 <= (px * dy - py * dx) / cross <= 1 else None


def blocked(start: Point, end: Point, pieces: Iterable[Terrain]) -> bool:
    for piece in pieces:  # noqa: SIM110 - the hottest loop of a simulation
        if crossing(start, end, piece) is not None:
            return True
    return False


def walls(board: Board | None) -> list[Terrain]:
    return [piece for piece in board.terrain if piece.kind == "wall"] if board else []


def terrain_near(start: Point, end: Point, board: Board | None) -> list[Terrain]:
    """The terrain within an inch of the box round a line: a quick way to rule out most of a board."""
    (x1, y1), (x2, y2) = start, end
    left, right = (x1 - 1, x2 + 1) if x1 < x2 else (x2 - 1, x1 + 1)
    low, high = (y1 - 1, y2 + 1) if y1 < y2 else (y2 - 1, y1 + 1)
    return [
        piece
        for piece in (board.terrain if board else ())
        if (piece.x1 >= left or piece.x2 >= left)
        and (piece.x1 <= right or piece.x2 <= right)
        and (piece.y1 >= low or piece.y2 >= low)
        and (piece.y1 <= high or piece.y2 <= high)
    ]


def walls_near(start: Point, end: Point, board: Board | None) -> list[Terrain]:
    return [piece for piece in terrain_near(start, end, board) if piece.kind == "wall"]


def walk(start: Point, end: Point, board: Board | None) -> float:
    """A lower bound on the walking distance between two points: the longest detour round any one wall."""
    longest = distance(start, end)
    for wall in walls_near(start, end, board):
        if crossing(start, end, wall) is not None:
            corners = (wall.x1, wall.y1), (wall.x2, wall.y2)
            longest = max(longest, min(distance(start, at) + distance(at, end) for at in corners))
    return longest


def travel(start: Point, angle: float, inches: float, board: Board | None, clearance: float = 0.6) -> Point:
    """Where a straight move ends, stopping short of walls and the edge of the board."""
    end = ahead(start, angle, inches + clearance)
    nearby = walls_near(start, end, board)
    met = [fraction for wall in nearby if (fraction := crossing(start, end, wall)) is not None]
    x, y = ahead(start, angle, max(min(met, default=1) * (inches + clearance) - clearance, 0))
    if board:
        x, y = min(max(x, 0), board.width), min(max(y, 0), board.height)
    return rounded((x, y))
