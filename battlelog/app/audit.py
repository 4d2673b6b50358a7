"""Replays and audits one game."""

import os

from msgspec import Struct
from msgspec.structs import replace

from battlelog.app.data_folder import DataFolder, data_folder
from battlelog.app.game_repository import open_game
from battlelog_projections.audit.report import Report
from battlelog_projections.disputes.review import without_rulings
from battlelog_projections.games import Game, audit_game
from battlelog_projections.replay import fold
from battlelog_projections.replay.describe import describe_event, describe_result, describe_step
from battlelog_projections.replay.state import GameState
from battlelog_projections.rulesets import distances_in
from battlelog_schemas.errors import BadInput

GameReference = str | os.PathLike[str]
"""A stored game's id or label, or a `.battle` or `.jsonl` file."""


class ModelState(Struct, frozen=True):
    """`wounds` is what remains. `counters` holds every running total, the flesh wounds among them."""

    side: str
    unit: str | None
    status: str
    wounds: int
    flesh_wounds: int
    conditions: list[str]
    counters: dict[str, int]
    position: tuple[float, float] | None


class GroupState(Struct, frozen=True):
    conditions: list[str]
    counters: dict[str, int]


class Replay(Struct, frozen=True):
    """The state after event `seq`."""

    seq: int
    origin: str
    round: int
    winner: str | None
    result: str | None
    models: dict[str, ModelState]
    units: dict[str, GroupState]
    sides: dict[str, GroupState]


class Violation(Struct, frozen=True):
    """`line` is the line in a battle file. `rule` includes its book and page, and `step` is what was
    played."""

    seq: int
    line: int | None
    rule: str
    message: str
    step: str


class Query(Struct, frozen=True):
    """A step that is wrong unless the thing that `unless` names changes it. The rest is as in a violation."""

    seq: int
    line: int | None
    rule: str
    message: str
    unless: str
    step: str


class Unchecked(Struct, frozen=True):
    rule: str
    count: int
    reason: str


class Audit(Struct, frozen=True):
    """`coverage` is the steps checked over the steps due. `effects` were declared and taken as given.

    `notices` say what was guessed in reading a battle file.
    """

    violations: list[Violation]
    queries: list[Query]
    unchecked: list[Unchecked]
    coverage: float
    verdict: str
    origin: str
    effects: list[str]
    notices: list[str] = []


def load(game: GameReference, *, data: DataFolder = None) -> Game:
    return open_game(os.fspath(game), data_folder(data))


def replay(
    game: GameReference, at: int | None = None, *, as_played: bool = False, data: DataFolder = None
) -> Replay:
    """The state after event `at`, or at the end. With `as_played`, rulings change nothing."""
    return replayed(load(game, data=data), at, as_played)


def replayed(game: Game, at: int | None, as_played: bool = False) -> Replay:
    if at is not None and not 0 <= at <= len(game.records):
        raise BadInput(f"there is no event {at}: the game has events 1 to {len(game.records)}.", game.source)
    records = game.records if at is None else game.records[: max(at, 1)]
    state = fold.replay(without_rulings(records) if as_played else records)
    return state_as_replay(state, len(game.records) if at is None else at)


def state_as_replay(state: GameState, seq: int) -> Replay:
    models = {
        name: ModelState(
            side=state.side_of[name],
            unit=state.profiles[name].unit,
            status=piece.status,
            wounds=piece.wounds,
            flesh_wounds=piece.counters.get("flesh wound", 0),
            conditions=piece.all_conditions(),
            counters=dict(piece.counters),
            position=piece.position,
        )
        for name, piece in state.models.items()
    }
    units, sides = (
        {name: GroupState(piece.all_conditions(), dict(piece.counters)) for name, piece in pieces.items()}
        for pieces in (state.units, state.sides)
    )
    result = "void" if state.void else describe_result(state.result) if state.result else None
    return Replay(seq, state.opened.origin, state.round, state.winner, result, models, units, sides)


def audit(game: GameReference, *, data: DataFolder = None) -> Audit:
    """Check every step against the rules."""
    found = load(game, data=data)
    return replace(report_as_audit(audit_game(found)), notices=found.notices)


def report_as_audit(report: Report) -> Audit:
    steps = {judged.step.seq: judged.step for judged in report.steps}
    distances = distances_in(report.state.opened)
    violations = [
        Violation(v.seq, v.line, str(v.rule), v.message, describe_step(steps[v.seq], distances))
        for v in report.violations
    ]
    queries = [
        Query(q.seq, q.line, str(q.rule), q.message, q.unless, describe_step(steps[q.seq], distances))
        for q in report.queries
    ]
    return Audit(
        violations,
        queries,
        [Unchecked(str(gap.rule), count, gap.why) for gap, count in report.unchecked.items()],
        report.coverage,
        report.verdict,
        report.state.opened.origin,
        [describe_event(effect) for effect in report.effects],
    )
