"""The one write path: load and verify a stream, decide, check the new events and append them."""

from collections.abc import Callable, Sequence
from typing import Generic

from msgspec import Struct

from battlelog_events.store.reader import Reader
from battlelog_events.store.sqlite import stale
from battlelog_events.store.streams import E, History, S, intact
from battlelog_schemas.envelope import Record, encode
from battlelog_schemas.errors import BadInput


class Changed(Struct, Generic[S], frozen=True):
    """The state after a change, and its last event. It is `repeated` if its key had been used before."""

    state: S
    version: int
    repeated: bool = False


class Repository(Reader[E, S]):
    """Reads and writes the streams of one type. Callers group writes with `store.transaction()`."""

    def create(
        self,
        stream_id: str,
        records: Sequence[Record[E]],
        *,
        label: str | None,
        diverges_from: str | None = None,
    ) -> S:
        """Opens a stream. It is a `Conflict` if the id is taken."""
        history, state = self._extended(History(stream_id, [], []), None, records, label)
        self.append_encoded(stream_id, history.bodies, label=label, diverges_from=diverges_from)
        return state

    def change(
        self,
        stream_id: str,
        decide: Callable[[S], Sequence[Record[E]]],
        *,
        expected: int | None = None,
        key: str | None = None,
    ) -> Changed[S]:
        """Appends the records that `decide` makes from the current state.

        It is a `Conflict` if the stream's last event is not `expected`, or if another writer gets in while
        `decide` runs. A `key` that was used before stores nothing, whatever has been written since.
        """
        if key is not None and (last := self.store.appended(stream_id, key)) is not None:
            return Changed(self.load(stream_id), last, repeated=True)
        before, state = self._load(stream_id)
        version = len(before.records)
        if expected not in (None, version):
            raise stale(self.type.kind, version)
        if not (records := decide(state)):
            return Changed(state, version)
        after, state = self._extended(before, state, records, self.stream(stream_id).label)
        last = self.store.append(
            stream_id, after.bodies[version:], expected=version, idempotency_key=key, kind=self.type.kind
        )
        self._remember(after, state)
        return Changed(state, last)

    def append_encoded(
        self,
        stream_id: str,
        bodies: Sequence[bytes],
        *,
        expected: int = 0,
        label: str | None = None,
        diverges_from: str | None = None,
    ) -> int:
        """Appends, byte for byte, events that were checked when they were imported or simulated."""
        if expected:
            intact(self.log(stream_id), stream_id)
        return self.store.append(
            stream_id,
            bodies,
            expected=expected,
            kind=self.type.kind,
            label=label,
            diverges_from=diverges_from,
        )

    def _extended(
        self, before: History[E], state: S | None, records: Sequence[Record[E]], label: str | None
    ) -> tuple[History[E], S]:
        """Proves that the longer log can be read back, since one bad event would end the whole stream."""
        try:
            bodies = list(map(encode, records))
            decoded = list(map(self.type.decoder.decode, bodies))
        except (ValueError, OverflowError) as error:
            raise BadInput(f"that value cannot be stored: {str(error).replace('$.event.', '')}") from error
        if any(record.seq != seq for seq, record in enumerate(decoded, len(before.records) + 1)):
            raise ValueError("new records must be numbered on from the stream's last event")
        after = History(before.source, before.records + decoded, before.bodies + bodies, before.digests)
        try:
            self.type.check(after.records)
            return after, self.type.fold(after, state)
        except BadInput as error:
            raise BadInput(error.cause, label) from error
