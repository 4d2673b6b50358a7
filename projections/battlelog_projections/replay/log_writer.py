"""Turns steps into numbered records."""

from battlelog_projections.replay.steps import Step
from battlelog_schemas.envelope import GameRecord
from battlelog_schemas.events import GameEnded, GameEvent, Ruled
from battlelog_schemas.log_formats import new_record


class LogWriter:
    """Builds a log in memory. Derived outcomes are stamped with `version`, the version of the rules."""

    def __init__(self, version: str) -> None:
        self.version = version
        self.records: list[GameRecord] = []

    @property
    def next_seq(self) -> int:
        return len(self.records) + 1

    def add(self, step: Step) -> None:
        records, seq = self.records, self.next_seq
        previous = records[-1].event if records else None
        ruled = (
            isinstance(step.marker, GameEnded)
            and isinstance(previous, Ruled)
            and previous.decision == "result"
        )
        records.append(new_record(seq, step.marker, seq - 1 if ruled else None))
        event: GameEvent
        for event in (*step.rolls, *step.choices, *step.written):
            records.append(new_record(len(records) + 1, event, seq))
        for event in step.derived:
            records.append(new_record(len(records) + 1, event, seq, step.derived_by or self.version))
