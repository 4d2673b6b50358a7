"""Works out the colours, model cards, dice, map and timeline that the HTML of a game shows."""

from itertools import cycle
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from battlelog.reports.palette import BLUE, GREEN, GREY, ORANGE, PALETTE, VERMILION
from battlelog_projections.audit.report import RollReport
from battlelog_projections.disputes.as_ruled import ruled_steps
from battlelog_projections.disputes.cases import concerned, ruled_on
from battlelog_projections.disputes.review import Review, Scene
from battlelog_projections.replay.describe import describe_step, plural
from battlelog_projections.replay.state import GameState, PieceState, starting_wounds
from battlelog_projections.replay.steps import Step
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas import events as ev
from battlelog_schemas.forces import Board, Model, Stat
from battlelog_schemas.vocabulary import D6, POSITIONS

_MOST_TICKS = 240
_NAMED_COLOURS = {"red": VERMILION, "blue": BLUE, "green": GREEN, "orange": ORANGE}
_PIPS = {1: (4,), 2: (2, 6), 3: (2, 4, 6), 4: (0, 2, 6, 8), 5: (0, 2, 4, 6, 8), 6: (0, 2, 3, 5, 6, 8)}


class Card(Struct, frozen=True):
    model: Model
    piece: PieceState
    colour: str
    tone: Literal["active", "other", "down", "gone"]
    starting_wounds: int
    profile: dict[str, str]
    changed: bool


class Tick(Struct, frozen=True):
    """A place on the timeline, `at` per cent of the way along."""

    at: float
    seq: int
    kind: str
    text: str = ""


def side_colours(opened: ev.GameOpened) -> dict[str, str]:
    return colours_for([side.name for side in opened.sides])


def colours_for(sides: list[str]) -> dict[str, str]:
    """A side called Red is not drawn in blue."""
    named = {side: _NAMED_COLOURS.get(side.casefold()) for side in sides}
    spare = cycle(colour for colour in PALETTE if colour not in named.values())
    return {side: colour or next(spare) for side, colour in named.items()}


def colour_of(state: GameState, name: str | None) -> str:
    """The colour of a side, or of the side that a model or a unit is on."""
    return side_colours(state.opened).get(state.side_of.get(name or "", name or ""), GREY)


def actor_colour(state: GameState, step: Step) -> str:
    return colour_of(state, step.marker.actor if isinstance(step.marker, ev.Declared) else None)


def distances(state: GameState) -> str:
    return ruleset_named(state.opened.rules).vocabulary.distances


def card(review: Review, state: GameState, name: str, earlier: GameState) -> Card:
    vocabulary, model, piece = review.ruleset.vocabulary, state.profiles[name], state.models[name]
    tone: Literal["active", "other", "down", "gone"] = "active" if piece.status == "active" else "other"
    tone = "gone" if piece.status in vocabulary.gone else "down" if piece.status in vocabulary.down else tone
    profile = {key: _stat(value, key in vocabulary.rolled_against) for key, value in model.profile.items()}
    changed = piece != earlier.models[name]
    return Card(model, piece, colour_of(state, name), tone, starting_wounds(model), profile, changed)


def _stat(value: Stat, rolled_against: bool) -> str:
    return "–" if value is None else f"{value}+" if rolled_against and isinstance(value, int) else str(value)


def units_of(state: GameState, side: str) -> dict[str | None, list[str]]:
    """A side's models by unit. Those in none come under None."""
    units: dict[str | None, list[str]] = {}
    for model in next(each.models for each in state.opened.sides if each.name == side):
        units.setdefault(model.unit, []).append(model.name)
    return units


def noted(faces: tuple[ev.Face, ...], total: int | None) -> tuple[ev.Face, ...]:
    """A roll's faces, or its total where only that was written down. A total is text, so it has no pips."""
    return faces if total is None else (str(total),)


def pips(roll: RollReport, face: ev.Face) -> tuple[int, ...]:
    """Which of nine cells hold a pip. A face with none is written out."""
    return _PIPS.get(face, ()) if roll.die == D6 and isinstance(face, int) else ()


def outcomes(step: Step) -> list[tuple[ev.Outcome, bool]]:
    """Each outcome worth showing, and whether it was filled in from the dice. The map shows positions."""
    found = [(outcome, False) for outcome in step.written] + [(outcome, True) for outcome in step.derived]
    return [pair for pair in found if not isinstance(pair[0], ev.ContactChanged | ev.Moved)]


def told(step: Step, distances: str) -> str:
    """A step in one line, without coordinates."""
    if step.marker == ev.Declared(POSITIONS):
        return f"Positions noted for {plural(len(step.outcomes), 'model')}"
    return describe_step(
        replace(step, written=[outcome for outcome, _ in outcomes(step)], derived=[]), distances
    )


def board(state: GameState) -> Board | None:
    """The board to draw, if any position is known."""
    points = [piece.position for piece in state.models.values() if piece.position]
    if state.opened.board and state.opened.board.width > 0 and state.opened.board.height > 0:
        return state.opened.board
    if not points:
        return None
    return Board(max(12, *(x + 2 for x, _ in points)), max(12, *(y + 2 for _, y in points)))


def aim(scene: Scene) -> tuple[float, ...] | None:
    """From the actor to its target, as x1, y1, x2, y2."""
    marker = scene.step.marker
    if not isinstance(marker, ev.Declared):
        return None
    start, end = (_place(scene.before, name) for name in (marker.actor, marker.target))
    return (*start, *end) if start and end else None


def _place(state: GameState, name: str | None) -> tuple[float, float] | None:
    names = state.members.get(name or "", (name or "",))
    pieces = (state.models[each] for each in names if each in state.models)
    return next((piece.position for piece in pieces if piece.position), None)


def place_on_timeline(review: Review, index: int) -> float:
    return round(100 * (index + 0.5) / len(review.steps), 2)


def ticks(review: Review) -> list[Step]:
    """Every step, or an even sample of a long game's."""
    count = min(len(review.steps), _MOST_TICKS)
    return [review.steps[n * len(review.steps) // count] for n in range(count)]


def marks(review: Review, as_ruled: bool) -> list[Tick]:
    """Rounds, rulings, findings, disputed steps and, as ruled, the play that depended on a mistake."""
    found = []
    disputed, ruled = {concerned(review, step) for step in review.steps}, ruled_on(review)
    for index, step in enumerate(review.steps):
        at = place_on_timeline(review, index)
        if isinstance(step.marker, ev.RoundStarted):
            found.append(Tick(at, step.seq, "round", str(step.marker.number)))
        if index in ruled:
            found.append(Tick(at, step.seq, "ruled"))
        elif findings := review.findings(index):
            kind = "violation" if index in review.violations else "query"
            found.append(Tick(at, step.seq, kind, findings[0].rule.name))
        elif index in disputed:
            found.append(Tick(at, step.seq, "disputed"))
        elif as_ruled and ruled_steps(review)[index].depended:
            found.append(Tick(at, step.seq, "depended"))
    return found
