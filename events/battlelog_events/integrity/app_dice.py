"""Works out and checks app dice, which come from values that the phones commit to.

See docs/reference/recorder.md.
"""

from collections.abc import Callable, Sequence
from hashlib import sha256

from msgspec import Struct

from battlelog_events.integrity.commitments import commitment
from battlelog_events.store.chain import Break
from battlelog_schemas import events as ev
from battlelog_schemas.envelope import GameRecord

SOURCE, COMMITTED, CALLED, RELEASED = "dice source", "dice commitment", "dice called", "dice value"
LAPTOP_ROLL = "rolled by the laptop"
PHYSICAL, PHONES, LAPTOP = "physical", "phones", "laptop"
FacesOf = Callable[[str], Sequence[ev.Face]]
"""The faces of the die for a purpose, in the rules' own order."""


def faces_from_values(values: Sequence[str], faces: Sequence[ev.Face], dice: int) -> tuple[ev.Face, ...]:
    """Derives faces from the released values alone, so that whoever writes the log cannot steer them."""
    seeds = ("\n".join(["battlelog dice 1", *values, str(die)]) for die in range(1, dice + 1))
    return tuple(faces[int.from_bytes(sha256(seed.encode()).digest()) % len(faces)] for seed in seeds)


class RollRequest(Struct):
    """A roll requested at event `seq` and logged at event `roll`. `owed` are the sides still to release
    a value. `values` are keyed by side, or by "" for the laptop."""

    seq: int
    purpose: str
    owed: list[str]
    values: dict[str, str] = {}
    roll: int | None = None

    @property
    def by_laptop(self) -> bool:
        return "" in self.values


class AppDiceReplay:
    """Replays and checks the app dice of a log. `broken` is the first event that the logged values
    contradict. `remarks` are oddities that a referee should see, which need not be cheating."""

    def __init__(self, opened: ev.GameOpened, records: Sequence[GameRecord], faces_of: FacesOf) -> None:
        self.game = opened.id
        self.sides = [side.name for side in opened.sides]
        self.faces_of = faces_of
        self.source = PHYSICAL
        self.commitments: dict[str, str] = {}
        self.used: set[str] = set()
        self.call: RollRequest | None = None
        self.rolled: list[RollRequest] = []
        self.remarks: list[str] = []
        self.broken: Break | None = None
        self._shown: list[tuple[int, ev.Rolled]] = []
        self._records = records
        for record in records:
            if isinstance(record.event, ev.Noted):
                self._note(record.seq, record.event)
            elif self.source != PHYSICAL or self.call or self._shown:
                self._check_event(record)

    def faces(self, call: RollRequest, dice: int) -> tuple[ev.Face, ...]:
        values = [call.values[side] for side in (*self.sides, "") if side in call.values]
        faces = self.faces_of(call.purpose)
        return faces_from_values(values, faces, dice) if faces else ()

    def _note(self, seq: int, note: ev.Noted) -> None:
        side, purpose, value = (note.fields.get(name, "") for name in ("side", "purpose", "value"))
        if note.topic in (SOURCE, CALLED, LAPTOP_ROLL):
            self._abandon_call(seq)
        if note.topic == SOURCE:
            self.source = note.fields.get("source", PHYSICAL)
        elif note.topic == COMMITTED:
            self._commit(seq, side, note.fields.get("hash", ""))
        elif note.topic == CALLED:
            self.call = RollRequest(seq, purpose, list(self.sides))
        elif note.topic == LAPTOP_ROLL:
            self.call = RollRequest(seq, purpose, [], {"": value})
        elif note.topic == RELEASED:
            self._release(seq, side, value)

    def _commit(self, seq: int, side: str, digest: str) -> None:
        if self.call and side in self.call.owed:
            self._abandon_call(seq)
        if digest in self.used:
            self._mark_broken(seq, f"{side} committed to a value that is not fresh")
        if side in self.commitments:
            self.remarks.append(f"Event {seq}: {side}'s commitment was replaced without being used.")
        self.commitments[side] = digest
        self.used.add(digest)

    def _release(self, seq: int, side: str, value: str) -> None:
        if self.call is None or side not in self.call.owed:
            self._mark_broken(seq, f"a value of {side} was released when none was called for")
            return
        if self.commitments.pop(side, None) != commitment(self.game, side, value):
            self._mark_broken(seq, f"the value released is not the one that {side} committed to")
        self.call.owed.remove(side)
        self.call.values[side] = value

    def _check_event(self, record: GameRecord) -> None:
        event, call = record.event, self.call
        if isinstance(event, ev.Rolled) and call and not call.owed:
            if (event.purpose, event.faces) != (call.purpose, self.faces(call, len(event.faces))):
                self._mark_broken(record.seq, "this roll is not what the released values give")
            call.roll = record.seq
            self.rolled.append(call)
            self._shown.append((record.seq, event))
            self.call = None
        # What the rules derive does not interrupt a roll. They never derive a roll itself.
        elif isinstance(event, ev.Rolled) or not (record.derived or isinstance(event, ev.Disputed)):
            self._abandon_call(record.seq)
            if isinstance(event, ev.Rolled) and self.source != PHYSICAL:
                self.remarks.append(f"Event {record.seq}: a {event.purpose} roll was not made by the app.")
        if isinstance(event, ev.Retracted):
            self._undo(record, event.since)

    def _undo(self, record: GameRecord, since: int) -> None:
        """Remarks on each roll taken back, except one that a re-roll logs again as its `first`."""
        following = self._records[record.seq].event if record.seq < len(self._records) else None
        while self._shown and self._shown[-1][0] >= since:
            seq, roll = self._shown.pop()
            if not (isinstance(following, ev.Rolled) and following.first == roll.faces):
                self.remarks.append(
                    f"Event {record.seq}: {record.by or 'someone'} took back the {roll.purpose} roll of "
                    f"{'+'.join(map(str, roll.faces))} (event {seq}) after it was shown."
                )

    def _abandon_call(self, seq: int) -> None:
        call, self.call = self.call, None
        if call and not call.owed:
            reason = f"every value was released for a {call.purpose} roll, and it is not logged"
            self._mark_broken(seq, reason)
        elif call:
            seen = f" after {' and '.join(call.values)} had released theirs" if call.values else ""
            self.remarks.append(
                f"Event {call.seq}: the {call.purpose} roll was given up. "
                f"The value of {' and '.join(call.owed)} was withheld{seen}."
            )

    def _mark_broken(self, seq: int, reason: str) -> None:
        self.broken = self.broken or Break(seq, reason)
