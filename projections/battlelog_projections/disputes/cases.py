"""Finds a game's disputes and rulings, and the step that each is about."""

from typing import Literal

from msgspec import Struct

from battlelog_projections.disputes.review import Review
from battlelog_projections.replay.describe import describe_event
from battlelog_projections.replay.steps import Step
from battlelog_schemas import events as ev

Status = Literal["open", "ruled", "taken back"]


class Dispute(Struct, frozen=True):
    """A flag raised at event `seq` on event `about`, which is part of `step`."""

    game: str
    label: str | None
    origin: ev.Origin
    seq: int
    about: int
    step: str
    author: str
    reason: str
    status: Status


def concerned(review: Review, step: Step) -> int | None:
    """The index of the step that a dispute or a ruling is about."""
    index = None
    while (
        isinstance(step.marker, ev.Disputed | ev.Ruled) and 0 < (about := step.marker.about or 0) < step.seq
    ):
        index = review.index_of(about)
        step = review.steps[index]
    return index


def subject_of(review: Review, index: int) -> int:
    """The index of the step that a dispute or a ruling is about, or of any other step itself."""
    subject = concerned(review, review.steps[index])
    return index if subject is None else subject


def proceedings(review: Review, index: int) -> list[Step]:
    """The disputes and rulings on one step, in order."""
    return [step for step in review.steps if concerned(review, step) == index]


def disputes_in(review: Review) -> list[Dispute]:
    """Lists a game's disputes. A later ruling on its step, or on the whole game, settles each."""
    game, opened = review.game, review.game.opened
    last_ruled = {concerned(review, s): s.seq for s in review.steps if isinstance(s.marker, ev.Ruled)}
    found = []
    for step in review.steps:
        flag, index = step.marker, concerned(review, step)
        if not isinstance(flag, ev.Disputed) or index is None:
            continue
        gone = flag.about in review.taken_back
        ruled = max(last_ruled.get(index, 0), last_ruled.get(None, 0)) > step.seq
        text = describe_event(game.records[flag.about - 1].event if gone else review.steps[index].marker)
        status: Status = "ruled" if ruled else "open"
        if review.taken_back.get(flag.about, 0) > step.seq:
            status = "taken back"
        where = game.id, opened.label, opened.origin, step.seq
        found.append(Dispute(*where, flag.about, text, flag.author, flag.reason, status))
    return found


def first_of_interest(review: Review) -> int:
    """The step to show first: an open dispute, else any dispute, else a violation, else the last."""
    disputes = sorted(disputes_in(review), key=lambda dispute: dispute.status != "open")
    if disputes:
        return subject_of(review, review.index_of(disputes[0].seq))
    return min(review.violations, default=len(review.steps) - 1)
