"""Checking one game: its chain, its state and its play."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from battlelog.app.data_folder import DataFolder, data_folder
from battlelog_schemas.errors import BadInput, refuse_newer

if TYPE_CHECKING:
    from battlelog_events.store.chain import Log
    from battlelog_projections.audit.report import Report
    from battlelog_projections.games import Game
    from battlelog_projections.replay.state import GameState

GameReference = str | os.PathLike[str]
"""A stored game's id or label, or a `.battle` or `.jsonl` file."""


class Verification(Struct, frozen=True):
    """`first_bad_event` is where the chain breaks. `head` is None for a battle file, which has no chain."""

    ok: bool
    events: int
    head: str | None
    message: str
    first_bad_event: int | None = None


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


class Unchecked(Struct, frozen=True):
    rule: str
    count: int
    reason: str


class Audit(Struct, frozen=True):
    """`coverage` is the steps checked over the steps due. `effects` were declared and taken as given."""

    violations: list[Violation]
    unchecked: list[Unchecked]
    coverage: float
    verdict: str
    origin: str
    effects: list[str]


def verify(game: GameReference, *, receipt: str | None = None, data: DataFolder = None) -> Verification:
    """Check a game's hash chain and app dice and, given a receipt, that it has not been rewritten since."""
    from battlelog_events.store import chain
    from battlelog_projections.games import log_of, open_game
    from battlelog_projections.recorder.evidence import examine_bodies
    from battlelog_schemas.envelope import FORMAT_VERSION, format_of

    reference, folder = os.fspath(game), data_folder(data)
    log = log_of(reference, folder)
    if log is None:
        events = len(open_game(reference, folder).records)
        if receipt is not None:
            raise BadInput("a battle file has no hash chain for a receipt to vouch for.", reference)
        return Verification(
            True, events, None, "A battle file has no hash chain, so there is nothing to verify."
        )
    events, head = len(log.bodies), chain.head(log.bodies).hex()
    if log.broken:
        return Verification(False, events, head, f"The chain is broken at {log.broken}.", log.broken.seq)
    newest = max(map(format_of, log.bodies), default=0)
    refuse_newer("log", newest, FORMAT_VERSION, reference)
    ok, proof = (True, _WITHOUT_RECEIPT) if receipt is None else _against_receipt(log, receipt, folder)
    dice = examine_bodies(log.bodies)
    told = " ".join([f"The chain is consistent: {events:,} events, head {head}.", proof, *dice.findings])
    return Verification(ok and not dice.broken, events, head, told, dice.broken.seq if dice.broken else None)


_WITHOUT_RECEIPT = (
    "A consistent log could still have been rewritten by whoever holds it: check it against a receipt "
    "with --receipt."
)


def _against_receipt(log: "Log", receipt: str, folder: Path) -> tuple[bool, str]:
    from battlelog_events.integrity import receipts

    checked = receipts.check(log.bodies, receipt)
    own = (
        " (this data folder's key)" if checked.key and checked.key == receipts.own_fingerprint(folder) else ""
    )
    return checked.matches, checked.message + (
        f" It was signed by {checked.key}{own}." if checked.key else ""
    )


def replay(
    game: GameReference, at: int | None = None, *, as_played: bool = False, data: DataFolder = None
) -> Replay:
    """The state after event `at`, or at the end. With `as_played`, rulings change nothing."""
    from battlelog_projections.games import open_game

    return replayed(open_game(os.fspath(game), data_folder(data)), at, as_played)


def replayed(game: "Game", at: int | None, as_played: bool = False) -> Replay:
    from battlelog_projections.disputes.review import without_rulings
    from battlelog_projections.replay import fold

    if at is not None and not 0 <= at <= len(game.records):
        raise BadInput(f"there is no event {at}: the game has events 1 to {len(game.records)}.", game.source)
    records = game.records if at is None else game.records[: max(at, 1)]
    state = fold.replay(without_rulings(records) if as_played else records)
    return state_as_replay(state, len(game.records) if at is None else at)


def state_as_replay(state: "GameState", seq: int) -> Replay:
    from battlelog_projections.replay.describe import describe_result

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
    from battlelog_projections.games import audit_game, open_game

    return report_as_audit(audit_game(open_game(os.fspath(game), data_folder(data))))


def report_as_audit(report: "Report") -> Audit:
    from battlelog_projections.replay.describe import describe_event, describe_step

    steps = {judged.step.seq: judged.step for judged in report.steps}
    return Audit(
        [
            Violation(v.seq, v.line, str(v.rule), v.message, describe_step(steps[v.seq]))
            for v in report.violations
        ],
        [Unchecked(str(gap.rule), count, gap.why) for gap, count in report.unchecked.items()],
        report.coverage,
        report.verdict,
        report.state.opened.origin,
        [describe_event(effect) for effect in report.effects],
    )
