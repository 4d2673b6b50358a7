"""Every event and field that can be stored is in a fixture, and is still read."""

import json
import sqlite3
import typing
from contextlib import closing
from pathlib import Path

import msgspec
import pytest
from msgspec import inspect

from battlelog_projections.recorder.lobby import Lobby
from battlelog_projections.recorder.seats import Seat
from battlelog_schemas.campaign import CampaignRecord
from battlelog_schemas.envelope import GameRecord, Record
from battlelog_schemas.ledger import LedgerEvent
from battlelog_schemas.tournament import TournamentRecord

TESTS = Path(__file__).parent.parent
RECORDS = {
    "game": GameRecord,
    "tournament": TournamentRecord,
    "campaign": CampaignRecord,
    "ledger": Record[LedgerEvent],
}


@pytest.fixture(scope="module")
def stored():
    """The bytes of each event and lobby in the fixtures, with what they decode to."""
    found = []
    for file in TESTS.glob("version_*/fixtures/*/events.sqlite"):
        with closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as db:
            for kind, bodies in db.execute("SELECT kind, body FROM events JOIN streams ON key = stream"):
                found += [(body, RECORDS[kind]) for body in bodies.split(b"\n")]
    for file in TESTS.glob("version_*/fixtures/*/lobbies/**/*.json"):
        found.append((file.read_bytes(), Seat if file.parent.name == "gangs" else Lobby))
    return [(body, msgspec.json.decode(body, type=kind)) for body, kind in found]


def declared(kind, found):
    """Adds each (struct,) and (struct, field) that a type can hold."""
    if isinstance(kind, inspect.StructType):
        name = (typing.get_origin(kind.cls) or kind.cls).__name__
        found |= {(name,), *((name, field.name) for field in kind.fields)}
        parts = [field.type for field in kind.fields]
    else:
        parts = [getattr(kind, part) for part in ("type", "item_type", "value_type") if hasattr(kind, part)]
        parts += getattr(kind, "types", ())
    for part in parts:
        declared(part, found)
    return found


def used(value, written):
    """Yields each (struct,) and (struct, field) that was written. A key that is no longer read fails."""
    if isinstance(value, msgspec.Struct):
        yield (name := type(value).__name__,)
        fields = dict(zip(value.__struct_encode_fields__, value.__struct_fields__, strict=True))
        for key in written.keys() - {value.__struct_config__.tag_field}:
            yield name, fields[key]
            yield from used(getattr(value, fields[key]), written[key])
    elif isinstance(value, dict):
        for key, each in value.items():
            yield from used(each, written[key])
    elif isinstance(value, tuple):
        for pair in zip(value, written, strict=True):
            yield from used(*pair)


def test_the_fixtures_hold_every_field(stored):
    wanted = set().union(*(declared(inspect.type_info(kind), set()) for kind in (*RECORDS.values(), Lobby)))
    held = {each for body, value in stored for each in used(value, json.loads(body))}
    assert ("Entry", "task") in wanted
    assert wanted - held == set()
