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


def proceedings(review: Review, index: int | None) -> list[Step]:
    """The disputes and rulings on one step, or with None the rulings on the whole game, in order."""
    heard = (step for step in review.steps if isinstance(step.marker, ev.Disputed) or review.is_ruling(step))
    return [step for step in heard if concerned(review, step) == index]


def ruled_on(review: Review) -> set[int | None]:
    """The indexes of the steps that have a ruling, and None if the whole game has one."""
    return {concerned(review, step) for step in review.steps if isinstance(step.marker, ev.Ruled)}


def unruled_findings(review: Review) -> list[int]:
    """The indexes of the steps with a violation or a query that no ruling has settled.

    A ruling on the whole game settles everything before it.
    """
    settled = ruled_on(review)
    on_the_game = [step.seq for step in proceedings(review, None) if isinstance(step.marker, ev.Ruled)]
    since = max(on_the_game, default=0)
    found = sorted({*review.violations, *review.queries} - settled)
    return [index for index in found if review.steps[index].seq > since]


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
        event = game.records[flag.about - 1].event if gone else review.steps[index].marker
        text = describe_event(event, review.distances)
        status: Status = "ruled" if ruled else "open"
        if review.taken_back.get(flag.about, 0) > step.seq:
            status = "taken back"
        where = game.id, opened.label, opened.origin, step.seq
        found.append(Dispute(*where, flag.about, text, flag.author, flag.reason, status))
    return found


def first_of_interest(review: Review, otherwise: int | None = None) -> int:
    """The step to show first: a dispute or a finding, waiting ones first; else `otherwise` or the last."""
    disputes, waiting = disputes_in(review), unruled_findings(review)
    indexes = [
        *(review.index_of(dispute.seq) for dispute in disputes if dispute.status == "open"),
        *(index for index in waiting if index in review.violations),
        *(review.index_of(dispute.seq) for dispute in disputes),
        *sorted(review.violations),
        *waiting,
        len(review.steps) - 1 if otherwise is None else otherwise,
    ]
    return subject_of(review, indexes[0])
