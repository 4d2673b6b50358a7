"""What a stream is, and how each type of stream is decoded and folded. Nothing here touches a store."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.json import Decoder

from battlelog_events.store.chain import Log
from battlelog_schemas.envelope import Record, decode_all
from battlelog_schemas.errors import BadInput, BrokenChain

E = TypeVar("E")
S = TypeVar("S")


class Stream(Struct, frozen=True):
    """A stream's entry in the store. A copy that `diverges_from` another is kept but not counted."""

    id: str
    kind: str
    label: str | None
    diverges_from: str | None
    events: int
    head: bytes


class History(Struct, Generic[E], frozen=True):
    """A verified log, both decoded and as stored. `source` is its stream's id or its file's name.

    `digests` are its hashes end to end, which only a cached history has.
    """

    source: str
    records: list[Record[E]]
    bodies: list[bytes]
    digests: bytes = b""


@dataclass(frozen=True)
class StreamType(Generic[E, S]):
    """A type of stream, with events `E` and state `S`. Its first event has an `id` and a `label`.

    `fold` is also given the cached state of a shorter version of the log, if there is one. `check` refuses
    a log that must not be stored. `copies_keep_id` says that a diverging copy opens with the original's id.
    """

    kind: str
    decoder: "Decoder[Record[E]]"
    fold: Callable[[History[E], S | None], S]
    check: Callable[[Sequence[Record[E]]], None] = lambda _: None
    copies_keep_id: bool = True

    def read(self, log: Log, source: str, earlier: S | None = None) -> tuple[History[E], S]:
        """Decodes and folds a log, and refuses one whose chain is broken."""
        bodies = intact(log, source)
        try:
            history = History(source, decode_all(bodies, self.decoder), bodies)
            return history, self.fold(history, earlier)
        except BadInput as error:
            raise error.at(source) from error


def intact(log: Log, source: str) -> list[bytes]:
    """A log's events, provided that its chain is unbroken."""
    if log.broken:
        cause = f"the hash chain is broken: {log.broken.reason}."
        raise BrokenChain(cause, source, f"event {log.broken.seq}")
    return log.bodies
