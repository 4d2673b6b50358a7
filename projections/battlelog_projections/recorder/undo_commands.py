"""Moves that undo the latest entry. Undoing a result or someone else's entry needs consent."""

from msgspec import Struct

from battlelog_events.integrity.grants import ORGANISER, Grant
from battlelog_projections.recorder import moves, play_commands
from battlelog_projections.recorder.draft import Draft
from battlelog_projections.recorder.recording import Recording, is_live
from battlelog_projections.replay.describe import describe_event
from battlelog_schemas import events as ev
from battlelog_schemas.envelope import GameRecord
from battlelog_schemas.errors import BadInput, NotPermitted

ASKED, REFUSED = "undo asked", "undo refused"


class Undoable(Struct, frozen=True):
    """The latest entry, which begins at event `since`. A result or a roll of the phones is `joint`, and no
    one side's own. `asked_by` is a side that waits for consent, unless that has been `refused`."""

    since: int
    text: str
    by: str | None
    joint: bool
    asked_by: str | None = None
    refused: bool = False

    def is_free_for(self, writer: Grant) -> bool:
        return writer == ORGANISER or (self.by == str(writer) and not self.joint)

    def awaits(self, writer: Grant) -> bool:
        """Whether this is someone who can answer the request."""
        if self.asked_by is None or writer.role not in ("side", "organiser") or writer.name == self.asked_by:
            return False
        return writer == ORGANISER or self.joint or self.by == str(writer)


def undoable(recording: Recording) -> Undoable | None:
    step = recording.latest.step
    entry = recording.records[step.seq - 1]
    if is_live(step):
        answers = (r for r in reversed(recording.recent) if r.cause == step.seq)
        entry = next((r for r in answers if isinstance(r.event, ev.Rolled | ev.Chose)), entry)
    if is_result := recording.state.result is not None and recording.closed:
        entry = next(r for r in reversed(recording.records) if r.event == recording.state.result)
    # A result that has a cause was set by a ruling.
    if entry.seq <= max(recording.last_ruling, 1) or (is_result and entry.cause):
        return None
    distances = recording.ruleset.vocabulary.distances
    text = describe_event(entry.event, distances) if is_live(step) or is_result else recording.latest.text
    by_phones = any(call.roll == entry.seq and not call.by_laptop for call in recording.dice.rolled)
    return Undoable(entry.seq, text, entry.by, is_result or by_phones, *_undo_request(recording, entry))


def _undo_request(recording: Recording, entry: GameRecord) -> tuple[str | None, bool]:
    """Returns who asked to undo an entry, and whether it was refused. Later play cancels a request."""
    for record in reversed(recording.records[entry.seq :]):
        event = record.event
        if isinstance(event, ev.Noted) and event.topic in (ASKED, REFUSED):
            return event.fields.get("side"), event.topic == REFUSED
        if not isinstance(event, ev.Noted | ev.Disputed):
            break
    return None, False


def undo(draft: Draft, _: moves.Undo) -> None:
    entry = undoable(draft.now)
    if entry is None:
        cause = "there is nothing that the table can take back."
        raise BadInput(f"{cause} Only the referee goes behind a ruling.")
    if entry.awaits(draft.writer):
        consent(draft, moves.Consent(agree=True))
    elif entry.is_free_for(draft.writer):
        _retract(draft, entry, "")
    else:
        draft.note(ASKED, side=draft.side, since=str(entry.since))


def consent(draft: Draft, move: moves.Consent) -> None:
    entry = undoable(draft.now)
    if entry is None or entry.asked_by is None:
        raise BadInput("nobody is waiting for consent.")
    if not entry.awaits(draft.writer):
        raise NotPermitted("This consent is not yours to give.")
    if move.agree:
        _retract(draft, entry, f"asked by {entry.asked_by}, agreed by {draft.writer.name or 'the referee'}")
    else:
        draft.note(REFUSED, since=str(entry.since))


def _retract(draft: Draft, entry: Undoable, reason: str) -> None:
    draft.add(ev.Retracted(entry.since, reason))
    play_commands.settle(draft)
