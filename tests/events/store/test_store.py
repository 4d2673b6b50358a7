import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from battlelog_events.store import chain
from battlelog_events.store.sqlite import Store
from battlelog_schemas.errors import BadInput, Conflict
from tests.tampering import edit_event, run_unguarded

BODIES = [b'{"n":1}', b'{"n":2}', b'{"n":3}']


@pytest.fixture
def store(data):
    with Store(data) as store:
        store.append("g", BODIES, expected=0, label="Final")
        yield store


def test_a_stream_reads_back_with_its_chain(store):
    assert store.read("g") == chain.Log(BODIES)
    assert store.stream("g").head == chain.head(BODIES)
    assert [stream.id for stream in store.labelled("final")] == ["g"]


def test_a_stale_append_is_refused(store):
    with pytest.raises(Conflict) as refused:
        store.append("g", [b"{}"], expected=2)
    assert refused.value.version == 3
    assert store.read("g").bodies == BODIES


def test_a_repeated_append_stores_nothing_more(store):
    answers = [store.append("g", [b"{}"], expected=3, idempotency_key="tap") for _ in range(2)]
    assert answers == [4, 4]
    assert len(store.read("g").bodies) == 4


def test_of_rival_writers_exactly_one_wins(store, data):
    def append(number):
        with Store(data) as own:
            try:
                return own.append("g", [b'{"by":%d}' % number], expected=3)
            except Conflict:
                return None

    with ThreadPoolExecutor(6) as pool:
        assert [last for last in pool.map(append, range(6)) if last] == [4]
    assert store.read("g").broken is None


def test_a_failed_transaction_stores_nothing(store):
    with pytest.raises(Conflict), store.transaction():
        store.append("other", BODIES, expected=0)
        store.append("g", BODIES, expected=0)
    assert store.stream("other") is None


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE events SET body = '{}'",
        "DELETE FROM events",
        "DELETE FROM streams",
        "INSERT OR REPLACE INTO events SELECT stream, seq, '{}', hash FROM events",
        "INSERT OR REPLACE INTO events (rowid, stream, seq, body, hash) VALUES (1, 9, 9, '{}', '')",
        "UPDATE streams SET label = 'Semi-final'",
    ],
)
def test_stored_events_cannot_be_changed(store, statement):
    with sqlite3.connect(store.path) as db, pytest.raises(sqlite3.IntegrityError, match="never"):
        db.execute(statement)


@pytest.mark.parametrize(
    ("statement", "first_bad"),
    [
        ("UPDATE events SET body = replace(body, '3', '9')", 3),
        ("UPDATE events SET body = replace(body, char(10), '')", 2),
        ("UPDATE events SET body = body || char(10) || '{}' WHERE seq = 2", 4),
        ("UPDATE events SET hash = substr(hash, 1, 40) WHERE seq = 2", 3),
        ("UPDATE events SET seq = 7 WHERE seq = 2", 2),
        ("UPDATE streams SET events = 2", 3),
        ("DELETE FROM events WHERE seq = 1", 1),
        ("DELETE FROM events WHERE seq = 2", 2),
        ("DELETE FROM events", 1),
    ],
)
def test_editing_round_the_triggers_breaks_the_chain(store, data, statement, first_bad):
    run_unguarded(data, statement)
    assert store.read("g").broken.seq == first_bad


@pytest.mark.parametrize("seq", range(1, 7))
def test_an_edited_event_is_named_however_it_was_appended(store, data, seq):
    store.append("g", BODIES[:1], expected=3)
    store.append("g", BODIES[1:], expected=4)
    edit_event(data, "g", seq)
    assert store.read("g").broken.seq == seq


def test_a_stream_is_packed_as_it_was_when_listed(store):
    listed = store.stream("g")
    store.append("g", BODIES, expected=3)
    assert store.joined(listed) == b"\n".join(BODIES)


def test_an_event_that_would_read_back_as_two_is_not_stored(store):
    with pytest.raises(ValueError, match="line feed"):
        store.append("g", [b"{\n}"], expected=3)
    assert store.read("g") == chain.Log(BODIES)


def test_reading_leaves_no_folder_behind(data):
    with Store(data, create=False) as store:
        assert store.streams() == []
    assert not data.exists()


def test_a_newer_or_damaged_store_is_refused_by_name(data, tmp_path):
    Store(data).close()
    sqlite3.connect(data / "events.sqlite").executescript("PRAGMA user_version = 99")
    with pytest.raises(BadInput, match="store format 99"):
        Store(data)
    (tmp_path / "events.sqlite").write_text("not a database, and long enough to be taken for one" * 9)
    with pytest.raises(BadInput, match=r"events\.sqlite: the store cannot be used"):
        Store(tmp_path)
