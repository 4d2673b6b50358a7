"""The versioned envelope around every stored event."""

from typing import Any, Generic, TypeVar

import msgspec

from battlelog_schemas.errors import BadInput, refuse_newer
from battlelog_schemas.events import GameEvent
from battlelog_schemas.forces import Value

FORMAT_VERSION = 2
"""The newest log format. `log_formats` says which events need it."""

E = TypeVar("E", covariant=True)


class Record(Value, Generic[E], frozen=True):
    """A stored event. `seq` counts from 1, and `cause` is the seq of the marker that opened its step.

    `derived` is the version of the rules that worked the event out; without it, a person entered it.
    `by` and `at` say who wrote it and when, where that is known.
    """

    v: int
    seq: int
    event: E
    cause: int | None = None
    derived: str | None = None
    by: str | None = None
    at: str | None = None


GameRecord = Record[GameEvent]


class _Versioned(msgspec.Struct):
    v: int


encode = msgspec.json.Encoder().encode
GAME_DECODER = msgspec.json.Decoder(GameRecord)


def decode_all(bodies: list[bytes], decoder: "msgspec.json.Decoder[Record[E]]") -> list[Record[E]]:
    """Decodes a log. The error names the first event that is unreadable, misnumbered or of a newer format."""
    records = []
    for seq, body in enumerate(bodies, 1):
        try:
            record = decoder.decode(body)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            refuse_newer("log", format_of(body), FORMAT_VERSION, place=f"event {seq}")
            raise BadInput(f"this is not a valid event ({error})", place=f"event {seq}") from error
        if not 1 <= record.v <= FORMAT_VERSION:
            refuse_newer("log", record.v, FORMAT_VERSION, place=f"event {seq}")
            raise BadInput(f"there is no log format {record.v}", place=f"event {seq}")
        if record.seq != seq:
            raise BadInput(f"it is numbered {record.seq}", place=f"event {seq}")
        records.append(record)
    return records


def format_of(body: bytes) -> int:
    """The format that an event says it is in, or 0 if it does not say."""
    try:
        return msgspec.json.decode(body, type=_Versioned).v
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return 0


def json_schema() -> dict[str, Any]:
    """The JSON Schema of one game record, generated from the structs."""
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(GameRecord)}
