"""The `eventsourcing` library on SQLite in its fastest fair form: its event store used directly, with a
msgspec mapper for the same events, and the same durability as ours. It does no hashing.
"""

from pathlib import Path
from typing import Any, cast

from eventsourcing.persistence import EventStore, Mapper, StoredEvent
from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteDatastore

from battlelog_schemas.envelope import GAME_DECODER, GameRecord, encode


class _MsgspecMapper:
    """Records do not name their game, so the mapper is told which is being written."""

    game = ""

    def to_stored_event(self, record: GameRecord) -> StoredEvent:
        return StoredEvent(self.game, record.seq, "record", encode(record))

    def to_domain_event(self, stored: StoredEvent) -> GameRecord:
        return GAME_DECODER.decode(stored.state)


class Peer:
    def __init__(self, path: Path) -> None:
        self._datastore = SQLiteDatastore(str(path), originator_id_type="text")
        recorder = SQLiteAggregateRecorder(self._datastore)
        recorder.create_table()
        with self._datastore.transaction(commit=False) as cursor:
            for pragma, expected in (("journal_mode", "wal"), ("synchronous", 2)):
                cursor.execute(f"PRAGMA {pragma}")
                if cursor.fetchone()[0] != expected:
                    raise SystemExit(f"The peer's {pragma} is not the same as ours.")
        self._mapper = _MsgspecMapper()
        self._events: EventStore[str] = EventStore(cast(Mapper[str], self._mapper), recorder)

    def append(self, game: str, records: list[GameRecord]) -> None:
        self._mapper.game = game
        self._events.put(cast(Any, records))

    def read(self, game: str) -> list[GameRecord]:
        return cast(list[GameRecord], list(self._events.get(game)))

    def close(self) -> None:
        self._datastore.close()
