"""One game as rows of the warehouse's tables, whether it is a log, a tournament's result, or both."""

import datetime
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import asdict, replace

from battlelog_events.formats.text import fold
from battlelog_events.store.segments import Entry
from battlelog_pipelines.build.attacks import Attack, AttackTracker
from battlelog_pipelines.build.detail_level import detail_of, first_side
from battlelog_pipelines.build.roll_rows import Key, roll_and_face_rows
from battlelog_projections import limit_checks
from battlelog_projections.audit.report import Report
from battlelog_projections.disputes.as_ruled import as_ruled, ruled_steps
from battlelog_projections.disputes.review import Review
from battlelog_projections.games import Game
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.steps import opening
from battlelog_projections.rulesets import ruleset_named
from battlelog_projections.tournament.results import PlayedGame, PlayedSide
from battlelog_schemas import events as ev
from battlelog_schemas.envelope import GAME_DECODER, decode_all
from battlelog_schemas.errors import BadInput
from battlelog_schemas.forces import Side
from battlelog_schemas.tables import UNSPECIFIED_RULES
from battlelog_schemas.vocabulary import Vocabulary

Row = dict[str, object]
Rows = dict[str, Sequence[object]]
"""Rows by table name. A column that a row leaves out is null."""

_POINTS = {"win": 1.0, "draw": 0.5, "loss": 0.0}
_OUTCOMES = {"shared win": "win", "void": None, "unfinished": None}


class SideRow(Struct, frozen=True):
    side: str
    player: str | None
    gang: str | None
    rating: int | None
    outcome: str | None
    score: float | None
    first_priority: bool | None


def result_rows(played: PlayedGame) -> Rows:
    """The rows of a tournament result that has no log."""
    side_rows = [_tournament_side(side.player, side) for side in played.sides]
    key = _columns((played.id, _rules_name(played.rules), played.origin))
    game: Row = {
        "event": played.event,
        "event_round": played.round,
        "date": _day(played.date),
        "scenario": played.scenario,
        "logged": False,
        "detail": "result",
        "finished": played.finished or played.bye,
        "void": played.void,
        "bye": played.bye,
    }
    return _game_and_sides(key, game, side_rows, [{} for _ in side_rows])


def logged_rows(entry: Entry, bodies: list[bytes], played: PlayedGame | None) -> Rows:
    """Audit a logged game and return its rows.

    A linked tournament result overrides the log's, because it already includes the log's rulings.
    """
    records = decode_all(bodies, GAME_DECODER)
    # A game from another club's segment was never checked on import.
    limit_checks.check_log(records)
    opened = opening(records)
    # A diverging copy that was chosen to count is stored under the original's id and a suffix.
    if not re.fullmatch(rf"{re.escape(opened.id)}(-[0-9a-f]{{8}})?", entry.id):
        raise BadInput(f'it is the game "{opened.id}" under another id')
    review = Review(Game(entry.id, entry.id, records, bodies))
    ruleset, report = review.ruleset, review.report
    vocabulary, state = ruleset.vocabulary, report.state
    detail = detail_of(report, vocabulary)
    game: Row = {
        "label": opened.label,
        "event": played.event if played else opened.event or opened.campaign,
        "event_round": played and played.round,
        "date": _day(opened.date) or _day(played.date if played else None),
        "scenario": opened.scenario or (played and played.scenario),
        "logged": True,
        "detail": detail,
        "finished": state.result is not None,
        "void": state.void,
        "bye": False,
        "rounds": state.round,
        "events": entry.events,
        "violations": len(report.violations),
        "coverage": report.coverage,
        "head": entry.head.hex(),
    }
    first = first_side(report, vocabulary, detail)
    side_rows = [_logged_side(state, side, first) for side in opened.sides]
    if played:
        game |= {"finished": played.finished, "void": played.void}
        side_rows = _with_tournament_result(side_rows, played)

    key = (entry.id, ruleset.name, opened.origin)
    common = _columns(key)
    tracker = AttackTracker(vocabulary, as_ruled(review))
    rolls, faces = roll_and_face_rows(key, _as_rolled(review))
    losses = [_losses(state, side, vocabulary, detail != "result") for side in opened.sides]
    return _game_and_sides(common, game, side_rows, losses) | {
        "models": [common | row for row in _models(state, vocabulary, tracker)],
        "kit": [(*key, *item) for item in _kit(opened)],
        "attacks": [common | _attack(state, attack) for attack in tracker.attacks],
        "rolls": rolls,
        "faces": faces,
        "findings": [common | row for row in _findings(report)],
    }


def _as_rolled(review: Review) -> Report:
    """The steps whose dice count as luck: none that a referee struck out or corrected."""
    if not review.has_rulings:
        return review.report
    standing = [each.report for each in ruled_steps(review) if not each.struck and not each.corrected]
    return replace(review.report, steps=standing)


def _columns(key: Key) -> Row:
    return dict(zip(("game_id", "rules", "origin"), key, strict=True))


def _game_and_sides(key: Row, game: Row, side_rows: list[SideRow], extras: list[Row]) -> Rows:
    counted = bool(game["finished"]) and not game["void"] and len(side_rows) > 1
    winners = [seat.side for seat in side_rows if seat.outcome == "win"]
    game |= {"counted": counted, "sides": len(side_rows), "winner": winners[0] if len(winners) == 1 else None}
    sides = [
        {
            **key,
            **asdict(seat),
            **extra,
            "seat": number,
            "counted": counted,
            "points": _POINTS.get(seat.outcome or "") if counted else None,
        }
        for number, (seat, extra) in enumerate(zip(side_rows, extras, strict=True), 1)
    ]
    return {"games": [key | game], "sides": sides}


def _tournament_side(name: str, side: PlayedSide) -> SideRow:
    outcome = _OUTCOMES.get(side.outcome, side.outcome)
    return SideRow(name, side.player, side.gang, side.rating, outcome, side.score, side.first_priority)


def _logged_side(state: GameState, side: Side, first: str | None) -> SideRow:
    outcome = None
    if (result := state.result) and not state.void:
        winners = set(result.winners)
        all_won = len(winners) > 1 and winners >= state.sides.keys()
        outcome = "draw" if all_won or not winners else "win" if side.name in winners else "loss"
    costs = [model.cost for model in side.models if model.cost is not None]
    cost = sum(costs) if costs and len(costs) == len(side.models) else None
    rating = cost if side.rating is None else side.rating
    score = result.scores.get(side.name) if result else None
    return SideRow(
        side.name, side.player, side.gang, rating, outcome, score, first == side.name if first else None
    )


def _with_tournament_result(side_rows: list[SideRow], played: PlayedGame) -> list[SideRow]:
    theirs = {side.side: _tournament_side(side.side, side) for side in played.sides if side.side}
    return [
        replace(
            other,
            gang=seat.gang or other.gang,
            rating=other.rating if seat.rating is None else seat.rating,
            score=seat.score if other.score is None else other.score,
            first_priority=other.first_priority if seat.first_priority is None else seat.first_priority,
        )
        if (other := theirs.get(seat.side))
        else seat
        for seat in side_rows
    ]


def _rules_name(written: str | None) -> str:
    """The ruleset's name. A game that battlelog has no rules for keeps its own name, normalised."""
    with suppress(BadInput):
        return ruleset_named(written).name if written else UNSPECIFIED_RULES
    return fold(written or "")


def _day(written: str | None) -> datetime.date | None:
    with suppress(ValueError):
        return datetime.date.fromisoformat((written or "")[:10])
    return None


def _fled(status: str, vocabulary: Vocabulary) -> bool:
    return status in vocabulary.gone and status not in (*vocabulary.lost, *vocabulary.absent)


def _losses(state: GameState, side: Side, vocabulary: Vocabulary, known: bool) -> Row:
    statuses = [state.models[model.name].status for model in side.models]
    return {
        "models": len(statuses),
        "casualties": sum(status in vocabulary.lost for status in statuses) if known else None,
        "fled": sum(_fled(status, vocabulary) for status in statuses) if known else None,
    }


def _models(state: GameState, vocabulary: Vocabulary, tracker: AttackTracker) -> Iterator[Row]:
    for name, model in state.profiles.items():
        piece, attack = state.models[name], tracker.felled_by.get(name)
        yield {
            "side": state.side_of[name],
            "model": name,
            "type": model.type or None,
            "unit": model.unit,
            "cost": model.cost,
            "status": piece.status,
            "wounds": piece.wounds,
            "conditions": piece.all_conditions(),
            "casualty": piece.status in vocabulary.lost,
            "fled": _fled(piece.status, vocabulary),
            "felled_by": attack and attack.step.step.seq,
        }


def _kit(opened: ev.GameOpened) -> Iterator[tuple[str, str, str, str, int | None]]:
    for side in opened.sides:
        for model in side.models:
            yield from ((side.name, model.name, "weapon", item.name, item.cost) for item in model.weapons)
            yield from ((side.name, model.name, "gear", item.name, item.cost) for item in model.listed_gear)
            yield from ((side.name, model.name, "skill", skill, None) for skill in model.skills)


def _attack(state: GameState, attack: Attack) -> Row:
    action, use = attack.action, attack.use
    row: Row = {
        "seq": attack.step.step.seq,
        "round": attack.step.round,
        "side": state.side_of.get(action.actor or ""),
        "model": action.actor,
        "type": _type(state, action.actor),
        "verb": action.verb,
        "weapon": use and _weapon_name(state, action.actor, use.weapon),
        "profile": use and (use.profile or None),
        "range": action.distance,
        "target": action.target,
        "target_side": state.side_of.get(action.target or ""),
        "target_type": _type(state, action.target),
        "dice_logged": attack.dice_logged,
        "wounds_lost": attack.wounds_lost,
        "serious_injuries": attack.serious_injuries,
        "out_of_action": attack.out_of_action,
        "ran_dry": attack.ran_dry,
    }
    if attack.dice_logged:
        row |= {
            "hit_rolls": attack.hit.made,
            "hits": attack.hit.passed,
            "expected_hits": attack.hit.expected,
            "total_hits": attack.total("hits"),
            "wound_rolls": attack.wound.made,
            "wounds": attack.wound.passed,
            "expected_wounds": attack.wound.expected,
            "unsaved_wounds": attack.total("unsaved"),
            "expected_unsaved": attack.total("unsaved") + attack.save.passed - attack.save.expected,
        }
    return row


def _members(state: GameState, name: str | None) -> tuple[str, ...]:
    return (name,) if name and name in state.profiles else state.members.get(name or "", ())


def _type(state: GameState, name: str | None) -> str | None:
    """A model's type, or the commonest type in a unit."""
    types = [state.profiles[member].type for member in _members(state, name)]
    return max(dict.fromkeys(types), key=types.count, default=None) or None


def _weapon_name(state: GameState, bearer: str | None, key: str) -> str:
    """The name of the weapon with this key: a second stub gun has the key `stub gun 2`."""
    for member in _members(state, bearer):
        if weapon := state.profiles[member].weapons_by_key().get(key):
            return weapon.name
    return key


def _findings(report: Report) -> Iterator[Row]:
    for kind, findings in (("violation", report.violations), ("query", report.queries)):
        for found in findings:
            yield {
                "kind": kind,
                "rule": found.rule.name,
                "seq": found.seq,
                "message": found.message,
                "count": 1,
            }
    for gap, count in report.unchecked.items():
        yield {"kind": "unchecked", "rule": gap.rule.name, "message": gap.why, "count": count}
