"""Distance, line of sight and cover on a flat board (p. 18). Every base is taken to be 1" across."""

import math

from battlelog_projections.kernel import geometry
from battlelog_projections.replay.state import GameState, Point
from . import vocabulary

BASE = 1.0
_ACROSS_A_BASE = (0.0, -0.5, 0.5, -0.25, 0.25)
TEMPLATE_LENGTH = 8
# The book gives only the template's length. Its width is our estimate, so a log can overrule it with a fact.
_TEMPLATE_HALF_WIDTH = 1.25


def places(state: GameState, also: str | None = None) -> dict[str, Point] | None:
    """Where everyone on the battlefield is, or None unless that is known of them all.

    `also` counts even if it has just left: a weapon that overheats still fires.
    """
    if state.opened.board is None:
        return None
    found = {}
    for name, piece in state.models.items():
        if piece.status not in vocabulary.GONE or name == also:
            if piece.position is None:
                return None
            found[name] = piece.position
    return found


def gap(state: GameState, one: str, other: str) -> float | None:
    """Inches from base to base."""
    start, end = state.models[one].position, state.models[other].position
    return max(geometry.distance(start, end) - BASE, 0) if start and end else None


def within(state: GameState, one: str, other: str, inches: float) -> bool | None:
    """Whether two fighters are this close with no wall between (p. 19). None without positions."""
    return near(state, state.models[one].position, state.models[other].position, inches)


def near(state: GameState, start: Point | None, end: Point | None, inches: float) -> bool | None:
    if start is None or end is None:
        return None
    return geometry.distance(start, end) - BASE <= inches and not walled_off(state, start, end)


def walled_off(state: GameState, start: Point, end: Point) -> bool:
    return geometry.blocked(start, end, geometry.walls_near(start, end, state.opened.board))


def _rays(start: Point, end: Point) -> list[Point]:
    across = geometry.bearing(start, end) + math.pi / 2
    return [geometry.ahead(end, across, offset * BASE) for offset in _ACROSS_A_BASE]


def sees(state: GameState, start: Point, end: Point) -> bool:
    walls = geometry.walls_near(start, end, state.opened.board)
    return not walls or not all(geometry.blocked(start, ray, walls) for ray in _rays(start, end))


def cover(state: GameState, start: Point, end: Point) -> int:
    """0, 1 (partial) or 2 (full), from terrain. An obstacle within an inch of the attacker is ignored."""
    pieces = [
        piece
        for piece in geometry.terrain_near(start, end, state.opened.board)
        if piece.kind == "wall" or geometry.distance_to(start, piece) > 1 + BASE / 2
    ]
    hidden = sum(geometry.blocked(start, ray, pieces) for ray in _rays(start, end)) if pieces else 0
    return 0 if not hidden else 1 if hidden <= len(_ACROSS_A_BASE) // 2 else 2


def can_face_away(start: Point, target: Point, closer: list[Point]) -> bool:
    """Whether some 90° vision arc holds the target and none of the closer enemies."""
    towards = geometry.bearing(start, target)
    offsets = [(geometry.bearing(start, other) - towards) % math.tau for other in closer]
    if not offsets:
        return True
    # No turn of the head loses an enemy who stands dead in line with the target.
    left, right = min(offsets), math.tau - max(offsets)
    return min(left, right) > 1e-9 and left + right > math.pi / 2


def beside_the_line(everyone: dict[str, Point], attacker: str, target: str) -> list[str]:
    """Fighters within an inch of a line of fire, the nearest to the attacker first."""
    start, end = everyone[attacker], everyone[target]
    length = geometry.distance(start, end)
    found = []
    for name, place in everyone.items():
        along, aside = geometry.along(start, end, place)
        if name not in (attacker, target) and 0 < along < length + BASE and aside <= 1 + BASE / 2:
            found.append((along, name))
    return [name for _, name in sorted(found)]


def under_blast(state: GameState, everyone: dict[str, Point], centre: Point, diameter: int) -> list[str]:
    return [
        name
        for name, place in everyone.items()
        if geometry.distance(centre, place) <= (diameter + BASE) / 2 and not walled_off(state, centre, place)
    ]


def under_template(state: GameState, everyone: dict[str, Point], attacker: str, towards: Point) -> list[str]:
    start = everyone[attacker]
    caught = []
    for name, place in everyone.items():
        along, aside = geometry.along(start, towards, place)
        half_width = _TEMPLATE_HALF_WIDTH * along / TEMPLATE_LENGTH
        under = 0 < along <= TEMPLATE_LENGTH + BASE and aside <= half_width + BASE / 2
        if under and name != attacker and not walled_off(state, start, place):
            caught.append(name)
    return caught


def away(state: GameState, name: str, source: Point | None, inches: float) -> Point:
    """Where a fighter ends up when it goes straight away from a point."""
    start = state.models[name].position or (0.0, 0.0)
    return geometry.travel(start, geometry.bearing(source or start, start), inches, state.opened.board)
