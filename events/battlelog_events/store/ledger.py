"""Reads the ledger, which says which stored games and tournaments count, and under what names."""

from msgspec import Struct
from msgspec.structs import replace

from battlelog_events.store.reader import Cache, Reader
from battlelog_events.store.sqlite import Store
from battlelog_events.store.streams import History, Stream, StreamType
from battlelog_schemas.ledger import (
    LEDGER_DECODER,
    FileImported,
    LedgerEvent,
    Renamed,
    Restored,
    Vouched,
    Withdrawn,
)

LEDGER_ID = "the ledger"


class Ledger(Struct):
    """Each field is keyed by a stream's id. A replaced stream is among the `withdrawn`."""

    withdrawn: dict[str, Withdrawn] = {}
    restored: set[str] = set()
    names: dict[str, str] = {}
    files: dict[str, set[str]] = {}
    vouched: dict[str, Vouched] = {}

    def counts(self, stream: Stream) -> bool:
        return stream.id not in self.withdrawn and (not stream.diverges_from or stream.id in self.restored)

    def listed(self, streams: list[Stream]) -> list[Stream]:
        """The streams that are not withdrawn, as renamed. Only an uncounted copy keeps `diverges_from`."""
        return [self.current(stream) for stream in streams if stream.id not in self.withdrawn]

    def current(self, stream: Stream) -> Stream:
        if stream.id in self.restored:
            stream = replace(stream, diverges_from=None)
        return replace(stream, label=self.names[stream.id]) if stream.id in self.names else stream

    def successor(self, stream_id: str) -> str:
        """The copy that replaced this one in the end, or itself if none did."""
        seen = set()
        while (gone := self.withdrawn.get(stream_id)) and gone.replaced_by and stream_id not in seen:
            seen.add(stream_id)
            stream_id = gone.replaced_by
        return stream_id

    def apply(self, event: LedgerEvent) -> None:
        match event:
            case Withdrawn():
                self.withdrawn[event.stream] = event
            case Restored():
                self.withdrawn.pop(event.stream, None)
                self.restored.add(event.stream)
            case Renamed():
                self.names[event.stream] = event.name
            case Vouched():
                self.vouched[event.stream] = event
            case FileImported():
                self.files.setdefault(event.stream, set()).add(event.file)


def _fold(history: History[LedgerEvent], _earlier: Ledger | None) -> Ledger:
    ledger = Ledger()
    for record in history.records:
        ledger.apply(record.event)
    return ledger


LEDGER = StreamType("ledger", LEDGER_DECODER, _fold)
_cache: Cache[LedgerEvent, Ledger] = {}


def read_ledger(store: Store) -> Ledger:
    """The ledger as it stands. It is shared between callers, so never change it."""
    return Reader(store, LEDGER, _cache).load(LEDGER_ID) if store.stream(LEDGER_ID) else Ledger()
