"""From a move to the log that follows it."""

from collections.abc import Callable
from typing import Any

from battlelog_events.integrity.tokens import Grant
from battlelog_projections.disputes.dispute_commands import one_line
from battlelog_projections.recorder import commit_reveal, moves, play_commands, undo_commands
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
    moves.Play: play_commands.play,
    moves.Line: play_commands.line,
    moves.Roll: play_commands.roll,
    moves.Skip: play_commands.skip,
    moves.Choose: play_commands.choose,
    moves.Override: play_commands.override,
    moves.Undo: undo_commands.undo,
    moves.Consent: undo_commands.consent,
    moves.Dispute: _dispute,
    moves.Hide: commit_reveal.hide,
    moves.Reveal: commit_reveal.reveal,
    moves.UseDice: commit_reveal.use_dice,
    moves.Commit: commit_reveal.commit,
    moves.CallDice: commit_reveal.call_dice,
    moves.Release: commit_reveal.release,
}
