"""Groups a log's events into steps: each a marker, such as an action, with the events that it caused."""

from collections.abc import Sequence
from typing import Any, get_args

from msgspec import Struct

from battlelog_schemas import events as ev
from battlelog_schemas.envelope import GameRecord
from battlelog_schemas.errors import BadInput

_PERMANENT = (ev.GameOpened, ev.Retracted, ev.Disputed, ev.Ruled, ev.Noted)
_MARKERS = frozenset(get_args(ev.Marker))

StepEvents = tuple[ev.Declared | ev.Rolled | ev.Chose | ev.Outcome, ...]
"""An action with its dice, choices and outcomes, as a ruling holds a corrected one."""


class Step(Struct):
    """`written` outcomes were entered by a person; `derived` ones were filled in by rules `derived_by`."""

    seq: int
    marker: ev.Marker
    rolls: list[ev.Rolled] = []
    choices: list[ev.Chose] = []
    written: list[ev.Outcome] = []
    derived: list[ev.Outcome] = []
    derived_by: str | None = None
    roll_seqs: list[int] = []

    @property
    def outcomes(self) -> list[ev.Outcome]:
        return self.written + self.derived


def step_from(seq: int, events: StepEvents, marker: ev.Marker) -> Step:
    """Makes a step of loose events. `marker` is used if they hold no action."""
    rolls = [event for event in events if isinstance(event, ev.Rolled)]
    return Step(
        seq,
        next((event for event in events if isinstance(event, ev.Declared)), marker),
        rolls,
        [event for event in events if isinstance(event, ev.Chose)],
        [event for event in events if isinstance(event, ev.Outcome)],
        roll_seqs=list(range(seq + 1, seq + 1 + len(rolls))),
    )


def opening(records: Sequence[GameRecord]) -> ev.GameOpened:
    if not records or not isinstance(first := records[0].event, ev.GameOpened):
        raise BadInput("a game's log must begin with its opening event", place="event 1")
    return first


def record_at(records: Sequence[GameRecord], seq: int) -> GameRecord:
    if not 1 <= seq <= len(records):
        raise BadInput(f"there is no event {seq}: this game has events 1 to {len(records)}.")
    return records[seq - 1]


def standing(records: Sequence[GameRecord]) -> Sequence[GameRecord]:
    """The records that have not been taken back. Disputes, rulings and their effects never are."""
    if ev.Retracted not in {type(record.event) for record in records}:
        return records
    rulings = {record.seq for record in records if isinstance(record.event, ev.Ruled)}
    permanent: list[GameRecord] = []
    play: list[GameRecord] = []
    for record in records:
        if isinstance(record.event, ev.Retracted):
            while play and play[-1].seq >= record.event.since:
                play.pop()
        lasting = isinstance(record.event, _PERMANENT) or record.cause in rulings
        (permanent if lasting else play).append(record)
    return sorted(permanent + play, key=lambda record: record.seq)


def steps(records: Sequence[GameRecord]) -> list[Step]:
    opening(records)
    return group_into_steps(standing(records))


def is_play(step: Step) -> bool:
    return not isinstance(step.marker, ev.Disputed | ev.Ruled | ev.Retracted | ev.GameEnded)


def last_play(played: Sequence[Step]) -> Step | None:
    """The only step whose dice may be still to come."""
    return next(filter(is_play, reversed(played)), None)


def group_into_steps(records: Sequence[GameRecord]) -> list[Step]:
    """Groups records into steps, including any that were later taken back."""
    found: list[Step] = []
    by_seq: dict[int | None, Step] = {}
    for record in records:
        # Looking the type up is several times quicker than `isinstance` with a union.
        event: Any = record.event
        kind = type(event)
        if kind in _MARKERS:
            by_seq[record.seq] = step = Step(record.seq, event)
            found.append(step)
        elif found and kind is not ev.Noted:
            step = by_seq.get(record.cause) or found[-1]
            if kind is ev.Rolled:
                step.rolls.append(event)
                step.roll_seqs.append(record.seq)
            elif kind is ev.Chose:
                step.choices.append(event)
            elif record.derived is None:
                step.written.append(event)
            else:
                step.derived.append(event)
                step.derived_by = record.derived
    return found
