import re
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from battlelog_events.store.reader import readable
from battlelog_events.store.repository import Changed, Repository
from battlelog_events.store.sqlite import Store
from battlelog_events.store.streams import StreamType
from battlelog_schemas.envelope import Record, encode
from battlelog_schemas.errors import BadInput, BrokenChain, Conflict, NotFound, StorageError
from tests.tampering import edit_event, run_unguarded


class Opened(msgspec.Struct, tag="opened"):
    id: str
    label: str


class Added(msgspec.Struct, tag="added"):
    amount: int


def amounts(history, _earlier):
    found = tuple(record.event.amount for record in history.records[1:])
    if sum(found) < 0:
        raise BadInput("the purse would be overdrawn")
    return found


PURSE = StreamType("purse", msgspec.json.Decoder(Record[Opened | Added]), amounts)


def add(amount):
    return lambda now: [Record(1, len(now) + 2, Added(amount))]


@pytest.fixture(params=["uncached", "cached"])
def purses(data, request):
    with Store(data) as store:
        purses = Repository(store, PURSE, {} if request.param == "cached" else None)
        purses.create("p", [Record(1, 1, Opened("p", "Purse"))], label="Purse")
        assert purses.change("p", add(5), expected=1, key="first") == Changed((5,), 2)
        yield purses


def test_a_stale_version_is_a_conflict(purses):
    with pytest.raises(Conflict) as refused:
        purses.change("p", add(1), expected=1)
    assert (refused.value.version, purses.load("p")) == (2, (5,))


def test_a_rival_who_writes_during_the_decision_wins(purses, data):
    def overtaken(now):
        with Store(data) as rival:
            Repository(rival, PURSE).change("p", add(7))
        return add(1)(now)

    with pytest.raises(Conflict):
        purses.change("p", overtaken)
    assert purses.load("p") == (5, 7)


def test_a_repeated_key_stores_nothing_and_gives_the_first_answer(purses):
    purses.change("p", add(2))
    assert purses.change("p", add(5), expected=1, key="first") == Changed((5, 2), 2, repeated=True)


@pytest.mark.parametrize(
    "tamper",
    [
        lambda data: edit_event(data, "p", 2),
        lambda data: run_unguarded(data, "UPDATE streams SET label = 'Another'"),
    ],
)
def test_a_broken_chain_is_neither_read_nor_extended(purses, data, tamper):
    tamper(data)
    for use in (
        lambda: purses.load("p"),
        lambda: purses.change("p", add(1)),
        lambda: purses.append_encoded("p", [encode(Record(1, 3, Added(1)))], expected=2),
    ):
        with pytest.raises(BrokenChain):
            use()
    assert (purses.stream("p").events, list(readable(purses.load, ["p"]))) == (2, [])


def test_a_failed_write_stores_nothing_and_can_be_repeated(purses):
    with closing(sqlite3.connect(purses.store.path)) as db:
        db.execute("CREATE TRIGGER full BEFORE INSERT ON appends BEGIN SELECT RAISE(ABORT, 'disk full'); END")
        with pytest.raises(StorageError, match="disk full"):
            purses.change("p", add(1), key="second")
        assert purses.load("p") == (5,)
        db.execute("DROP TRIGGER full")
    assert purses.change("p", add(1), key="second") == Changed((5, 1), 3)


def test_a_listing_does_not_hide_a_failing_store(purses, data):
    run_unguarded(data, "DROP TABLE events")
    with pytest.raises(StorageError):
        list(readable(purses.load, ["p"]))


def test_a_change_that_was_rolled_back_is_not_served_from_the_cache(purses):
    with pytest.raises(KeyError), purses.store.transaction():
        purses.change("p", add(1))
        raise KeyError
    assert purses.change("p", add(2)).state == (5, 2)


@pytest.mark.parametrize(
    ("amount", "cause"), [("one", "cannot be stored"), (-6, "Purse: the purse would be")]
)
def test_an_event_that_could_not_be_read_back_is_refused(purses, amount, cause):
    with pytest.raises(BadInput, match=cause):
        purses.change("p", add(amount))
    assert purses.load("p") == (5,)


def test_a_stream_of_another_type_is_not_found(purses):
    with pytest.raises(NotFound):
        Repository(purses.store, StreamType("wallet", PURSE.decoder, amounts)).load("p")


def test_locating_an_error_keeps_its_class():
    located = Conflict("too late", version=3).at("a.jsonl", 2)
    assert (type(located), located.version, str(located)) == (Conflict, 3, "a.jsonl, line 2: too late")


def test_only_the_repository_appends():
    """Pipelines may import the store to read it, so import-linter cannot hold this."""
    root = Path(__file__).parents[3]
    sources = [*root.glob("battlelog/**/*.py"), *root.glob("*/battlelog_*/**/*.py")]
    appending = [
        file.name for file in sources if re.search(rb"(store|Store\(.*\))\.append\(", file.read_bytes())
    ]
    assert appending == ["repository.py"]
