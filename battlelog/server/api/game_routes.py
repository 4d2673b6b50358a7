"""API routes that anyone may read: the list of games, and a game's events, state and audit."""

from typing import Annotated

from msgspec import Meta, Struct

from battlelog.app import audit, games
from battlelog.server.api.endpoint import Call, Following, Nothing
from battlelog_projections.replay.fold import replay
from battlelog_schemas.envelope import GameRecord
from battlelog_schemas.errors import BadInput


class Events(Struct, frozen=True):
    """`seq` is the game's last event."""

    seq: int
    events: list[GameRecord]


class AtEvent(Struct, frozen=True):
    at: Annotated[int, Meta(ge=1, description="An event's number. Without it, the last.")] | None = None


def list_games(call: Call[Nothing]) -> list[games.Listed]:
    """List the stored games."""
    return games.games(data=call.config.folder)


def read_events(call: Call[Following]) -> Events:
    """Read or follow a game's events."""
    recording = call.recorder.recording(call.game)
    return Events(recording.seq, list(recording.records[call.given.after :]))


def read_state(call: Call[AtEvent]) -> audit.Replay:
    """The state of every model, as `battlelog replay --json` gives it."""
    recording, at = call.recorder.recording(call.game), call.given.at
    if at is None:
        return audit.state_as_replay(recording.state, recording.seq)
    if at > recording.seq:
        raise BadInput(f"there is no event {at}: the game has events 1 to {recording.seq}.")
    return audit.state_as_replay(replay(recording.records, at), at)


def read_audit(call: Call[Nothing]) -> audit.Audit:
    """The rules' verdict so far, as `battlelog audit --json` gives it."""
    return audit.report_as_audit(call.recorder.recording(call.game).report)
