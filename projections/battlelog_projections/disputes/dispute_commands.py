"""Decides the events of a dispute or a ruling. `by` and `at` are logged as their writer and time."""

from collections.abc import Sequence

from msgspec.structs import replace

from battlelog_projections.disputes.cases import disputes_in, proceedings, subject_of
from battlelog_projections.disputes.proposals import Decision, Proposal
from battlelog_projections.disputes.review import Review
from battlelog_projections.games import Game
from battlelog_projections.replay.steps import StepEvents, record_at
from battlelog_schemas import events as ev
from battlelog_schemas.envelope import GameRecord
from battlelog_schemas.errors import BadInput
from battlelog_schemas.log_formats import new_record

TEXT_CHARACTERS = 2_000
THE_REFEREE, AS_THE_DICE_FELL = "The referee", "as the dice fell"


def dispute(game: Game, about: int, reason: str, author: str) -> ev.Disputed:
    record_at(game.records, about)
    reason, author = one_line(reason, "a dispute needs a reason"), one_line(author, "say who disputes it")
    return ev.Disputed(about, reason, author)


def already_open(game: Game, event: ev.Disputed) -> int | None:
    """The number of an open dispute that is the same as this one, which is then not stored again."""
    same = {record.seq for record in game.records if record.event == event}
    earlier = disputes_in(Review(game)) if same else []
    return next((each.seq for each in earlier if each.seq in same and each.status == "open"), None)


def signature(decision: Decision, reason: str, author: str) -> tuple[str, str]:
    """A ruling's reason and author, tidied. One that follows the dice needs neither."""
    if decision.as_the_dice_fell:
        reason, author = reason.strip() or AS_THE_DICE_FELL, author.strip() or THE_REFEREE
    return one_line(reason, "a ruling needs a reason"), one_line(author, "a ruling needs an author")


def ruling(proposal: Proposal, reason: str, author: str) -> list[ev.GameEvent]:
    """A ruling's own event, and then those that it causes."""
    decision = proposal.decision
    if decision.kind == "retract":
        return [ev.Retracted(proposal.since, f"{author}: {reason}")]
    ruled = ev.Ruled(decision.kind, reason, author, decision.about, _instead(proposal))
    return [ruled, proposal.result] if proposal.result else [ruled, *proposal.changes]


def _instead(proposal: Proposal) -> StepEvents:
    """The corrected action with all its outcomes, so that it reads the same whatever the rules become."""
    if proposal.corrected is None:
        return ()
    step = proposal.corrected.step
    assert isinstance(step.marker, ev.Declared)
    return (step.marker, *step.rolls, *step.choices, *step.outcomes)


def already_retracted(review: Review, decision: Decision, reason: str, author: str) -> int | None:
    """The number of the same referee's same take-back, which is then not stored again."""
    seq = review.taken_back.get(decision.about or 0) if decision.kind == "retract" else None
    earlier = review.game.records[seq - 1].event if seq else None
    return seq if isinstance(earlier, ev.Retracted) and earlier.reason == f"{author}: {reason}" else None


def already_ruled(review: Review, proposal: Proposal, reason: str, author: str) -> int | None:
    """The number of the same ruling, if it is still the last word on its subject."""
    about, ruled = proposal.decision.about, ruling(proposal, reason, author)[0]
    index = None if about is None else subject_of(review, review.index_of(about))
    last = next((s for s in reversed(proceedings(review, index)) if s.marker != proposal.result), None)
    if last is None or not isinstance(ruled, ev.Ruled) or not isinstance(last.marker, ev.Ruled):
        return None
    same = replace(last.marker, about=about) == ruled and proposal.changes in ([], last.outcomes)
    if index is None:
        disputed_since = any(dispute.status == "open" for dispute in disputes_in(review))
        same = same and not disputed_since and proposal.result in (None, review.report.state.result)
    return last.seq if same else None


def step_records(game: Game, events: Sequence[ev.GameEvent], by: str, at: str) -> list[GameRecord]:
    """Numbers events as the game's next step: the first is the cause of the rest."""
    seq = len(game.records) + 1
    return [
        new_record(seq + offset, event, seq if offset else None, by=by, at=at)
        for offset, event in enumerate(events)
    ]


def one_line(typed: str, if_empty: str) -> str:
    text = " ".join(typed.encode(errors="replace").decode().split())
    if not text:
        raise BadInput(f"{if_empty}.")
    if len(text) > TEXT_CHARACTERS:
        raise BadInput(f"a name or a reason can have at most {TEXT_CHARACTERS:,} characters.")
    return text
