"""Writing disputes and rulings to a stored game. `by` is the role that the log records as their writer."""

from collections.abc import Sequence
from datetime import UTC, datetime

from battlelog_events.store.sqlite import Store
from battlelog_projections.disputes.cases import disputes_in
from battlelog_projections.disputes.proposals import Decision, Proposal, propose
from battlelog_projections.disputes.review import Review
from battlelog_projections.games import find, is_file, stored_game
from battlelog_schemas import events as ev
from battlelog_schemas.envelope import FORMAT_VERSION, Record, encode
from battlelog_schemas.errors import BadInput

TEXT_CHARACTERS = 2_000


def stored_id(store: Store, reference: str) -> str:
    if is_file(reference) and not store.stream(reference) and not store.labelled(reference):
        raise BadInput(
            "this needs a stored game. Import the file first, and give its id or label.", reference
        )
    return find(store, reference).id


def flag(store: Store, game: str, about: int, *, reason: str, author: str, by: str) -> int:
    """Dispute an event and return the dispute's own number. Raising an open dispute again changes nothing."""
    event = ev.Disputed(
        about, one_line(reason, "a dispute needs a reason"), one_line(author, "say who disputes it")
    )
    with store.transaction():
        review = Review(stored_game(store, game))
        review.index_of(about)
        for earlier in disputes_in(review):
            if (
                earlier.status == "open"
                and ev.Disputed(earlier.about, earlier.reason, earlier.author) == event
            ):
                return earlier.seq
        return _append(store, review, event, [], by)


def rule(
    store: Store,
    game: str,
    decision: Decision,
    *,
    reason: str,
    author: str,
    by: str,
    shown: list[str] | None = None,
) -> Proposal:
    """Write a ruling. `shown` is the effects that its author saw: if play has altered them, it is refused."""
    reason, author = one_line(reason, "a ruling needs a reason"), one_line(author, "a ruling needs an author")
    with store.transaction():
        review = Review(stored_game(store, game))
        proposal = propose(review, decision)
        if shown is not None and shown != proposal.effects():
            raise BadInput(
                "the game has moved on, and this ruling would now change something else. Look again."
            )
        if decision.kind == "retract":
            _append(store, review, ev.Retracted(proposal.since, f"{author}: {reason}"), [], by)
        else:
            ruling = ev.Ruled(decision.kind, reason, author, decision.about, _instead(proposal))
            _append(store, review, ruling, [proposal.result] if proposal.result else proposal.changes, by)
    return proposal


def _instead(proposal: Proposal) -> tuple[ev.Declared | ev.Rolled | ev.Chose | ev.Outcome, ...]:
    if proposal.corrected is None:
        return ()
    step = proposal.corrected.step
    assert isinstance(step.marker, ev.Declared)
    return (step.marker, *step.rolls, *step.choices, *step.written)


def _append(store: Store, review: Review, marker: ev.Marker, caused: Sequence[ev.GameEvent], by: str) -> int:
    seq, now = len(review.game.records) + 1, datetime.now(UTC).isoformat(timespec="seconds")
    records = [
        Record(FORMAT_VERSION, seq + offset, event, seq if offset else None, by=by, at=now)
        for offset, event in enumerate([marker, *caused])
    ]
    store.append(review.game.id, list(map(encode, records)), expected=seq - 1)
    return seq


def one_line(typed: str, if_empty: str) -> str:
    text = " ".join(typed.encode(errors="replace").decode().split())
    if not text:
        raise BadInput(f"{if_empty}.")
    if len(text) > TEXT_CHARACTERS:
        raise BadInput(f"a name or a reason can have at most {TEXT_CHARACTERS:,} characters.")
    return text
