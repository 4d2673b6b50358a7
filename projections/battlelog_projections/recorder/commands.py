"""Decides the events of a move."""

from collections.abc import Callable
from typing import Any

from battlelog_events.integrity.grants import Grant
from battlelog_projections.disputes import dispute_commands
from battlelog_projections.games import Game
from battlelog_projections.recorder import commit_reveal, moves, play_commands, undo_commands
from battlelog_projections.recorder.draft import Draft
from battlelog_projections.recorder.recording import Recording
from battlelog_schemas.envelope import GameRecord


def decide(recording: Recording, writer: Grant, move: moves.Move, at: str, nonce: str) -> list[GameRecord]:
    draft = Draft(recording, writer, at, nonce)
    _DECIDERS[type(move)](draft, move)
    return draft.records


def _several(draft: Draft, several: moves.Several) -> None:
    for move in several.moves:
        _DECIDERS[type(move)](draft, move)


def _dispute(draft: Draft, move: moves.Dispute) -> None:
    game = Game(draft.now.opened.id, "", list(draft.now.records), [])
    event = dispute_commands.dispute(game, move.about, move.reason, draft.writer.name or "The organiser")
    if not dispute_commands.already_open(game, event):
        draft.add(event)


_DECIDERS: dict[type, Callable[[Draft, Any], None]] = {
    moves.Play: play_commands.play,
    moves.Line: play_commands.line,
    moves.Roll: play_commands.roll,
    moves.Batch: play_commands.batch,
    moves.Several: _several,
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
