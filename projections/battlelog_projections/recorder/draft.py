"""The events of one move, before they are stored."""

from battlelog_events.integrity.grants import Grant
from battlelog_projections.recorder.recording import Recording
from battlelog_schemas import events as ev
from battlelog_schemas.envelope import GameRecord
from battlelog_schemas.errors import NotPermitted
from battlelog_schemas.log_formats import new_record


class Draft:
    def __init__(self, recording: Recording, writer: Grant, at: str, nonce: str) -> None:
        """`at` is the time, and `nonce` is a random value for a roll that the laptop makes."""
        self.writer, self.at, self.nonce = writer, at, nonce
        self.records: list[GameRecord] = []
        self._recording = recording

    @property
    def now(self) -> Recording:
        """The game with all that has been added."""
        if self.records and (pending := self.records[-1].seq - self._recording.seq):
            self._recording = self._recording.extended(self.records[-pending:])
        return self._recording

    @property
    def side(self) -> str:
        if self.writer.role != "side" or self.writer.name is None:
            raise NotPermitted("Only a side's own phone can do this.")
        return self.writer.name

    def add(self, event: ev.GameEvent, cause: int | None = None, *, derived: bool = False) -> int:
        seq = (self.records[-1].seq if self.records else self._recording.seq) + 1
        version = self._recording.ruleset.version if derived else None
        self.records.append(new_record(seq, event, cause, version, str(self.writer), self.at))
        return seq

    def note(self, topic: str, **fields: str) -> None:
        self.add(ev.Noted(topic, fields))
