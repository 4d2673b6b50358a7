"""From a move to the log that follows it."""

from collections.abc import Callable
from typing import Any

from battlelog_events.access import Grant
from battlelog_projections.disputes.filing import one_line
from battlelog_projections.recorder import moves, playing, pledging, undoing
from battlelog_projections.recorder.draft import Draft
from battlelog_projections.recorder.recording import Recording
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import Disputed


def decide(recording: Recording, writer: Grant, move: moves.Move) -> Recording:
    draft = Draft(recording, writer)
    _DECIDERS[type(move)](draft, move)
    return draft.now


def _dispute(draft: Draft, move: moves.Dispute) -> None:
    if not 1 <= move.about <= draft.now.seq:
        raise BadInput(f"there is no event {move.about}: this game has events 1 to {draft.now.seq}.")
    reason = one_line(move.reason, "a dispute needs a reason")
    draft.add(Disputed(move.about, reason, draft.writer.name or "The organiser"))


_DECIDERS: dict[type, Callable[[Draft, Any], None]] = {
    moves.Play: playing.play,
    moves.Line: playing.line,
    moves.Roll: playing.roll,
    moves.Skip: playing.skip,
    moves.Choose: playing.choose,
    moves.Override: playing.override,
    moves.Undo: undoing.undo,
    moves.Consent: undoing.consent,
    moves.Dispute: _dispute,
    moves.Hide: pledging.hide,
    moves.Reveal: pledging.reveal,
    moves.UseDice: pledging.use_dice,
    moves.Commit: pledging.commit,
    moves.CallDice: pledging.call_dice,
    moves.Release: pledging.release,
}
