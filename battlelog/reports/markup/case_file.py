"""A case and its log as one HTML file, which needs no script, server or network."""

import base64

from battlelog.reports import markup
from battlelog_events.formats import jsonl
from battlelog_projections.disputes.cases import concerned, first_of_interest, proceedings, subject_of
from battlelog_projections.disputes.review import Review
from battlelog_projections.recorder.evidence import examine


def case_file(review: Review, event: int | None = None) -> str:
    """The step of `event` first, then every other that was disputed or ruled on."""
    first = first_of_interest(review) if event is None else subject_of(review, review.index_of(event))
    subjects = dict.fromkeys([first, *(concerned(review, step) for step in review.steps)])
    log = jsonl.write(review.game.bodies)
    return markup.document(
        "case.html",
        review=review,
        subjects=[
            (review.scene(index), proceedings(review, index)) for index in subjects if index is not None
        ],
        on_the_game=proceedings(review, None),
        app_dice=examine(review.game.records).findings,
        log=log.decode(errors="replace"),
        encoded_log=base64.b64encode(log).decode(),
    )
