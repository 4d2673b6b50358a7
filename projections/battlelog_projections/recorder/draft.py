"""The events of one move, before they are stored."""

from datetime import UTC, datetime

from battlelog_events.integrity.tokens import Grant
from battlelog_projections.recorder.recording import Recording
from battlelog_schemas import events as ev
from battlelog_schemas.envelope import FORMAT_VERSION, GameRecord, Record


class NotYours(Exception):
    """The move is another role's to make."""


class Draft:
    def __init__(self, recording: Recording, writer: Grant) -> None:
        self.writer = writer
        self._recording = recording
        self._added: list[GameRecord] = []

    @property
    def now(self) -> Recording:
        """The game with all that has been added."""
        if self._added:
            self._recording, self._added = self._recording.extended(self._added), []
        return self._recording

    @property
    def side(self) -> str:
        if self.writer.role != "side" or self.writer.name is None:
            raise NotYours("Only a side's own phone can do this.")
        return self.writer.name

    def add(self, event: ev.GameEvent, cause: int | None = None, *, derived: bool = False) -> int:
        seq = self._recording.seq + len(self._added) + 1
        self._added.append(
            written(seq, event, self.writer, cause, self._recording.ruleset.version if derived else None)
        )
        return seq

    def note(self, topic: str, **fields: str) -> None:
        self.add(ev.Noted(topic, fields))


def written(
    seq: int, event: ev.GameEvent, writer: Grant, cause: int | None = None, derived: str | None = None
) -> GameRecord:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    return Record(FORMAT_VERSION, seq, event, cause, derived, str(writer), now)
