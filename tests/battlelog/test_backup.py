import sqlite3
import threading
from contextlib import closing

import pytest

from battlelog.app import tokens
from battlelog_events.integrity import receipts
from battlelog_events.integrity.grants import Grant
from battlelog_events.store.sqlite import FILE_NAME, Store
from tests.tampering import edit_event


def body(seq):
    return b'{"seq":%d}' % seq


@pytest.fixture
def stored(data):
    with Store(data) as store:
        store.append("game", [body(1), body(2)], expected=0)
        store.append("event", [body(1)], expected=0, kind="tournament")
        yield store


def test_a_store_being_written_is_copied_and_the_copy_carries_on(cli, data, stored, tmp_path):
    token = tokens.issue(data, Grant("side", "game", "Ash"))
    writing, done = threading.Event(), threading.Event()

    def write():
        with Store(data) as store:
            count = 2
            while not done.wait(0.001):
                count = store.append("game", [body(count + 1), body(count + 2)], expected=count)
                writing.set()

    writer = threading.Thread(target=write)
    writer.start()
    try:
        assert writing.wait(30)
        run = cli("backup", tmp_path / "copy", "--with-tokens", "--json")
    finally:
        done.set()
        writer.join()

    assert (run.status, run.json["games"], run.json["tournaments"]) == (0, 1, 1)
    with Store(tmp_path / "copy") as restored:
        log = restored.read("game")
        assert log.broken is None
        assert len(log.bodies) in range(4, 100_000, 2)
        assert log.bodies == stored.read("game").bodies[: len(log.bodies)]
        restored.append("game", [b"{}"], expected=len(log.bodies))
    assert tokens.grant_for(tmp_path / "copy", token) == Grant("side", "game", "Ash")
    with closing(sqlite3.connect(tmp_path / "copy" / FILE_NAME)) as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_the_signing_key_is_copied_only_when_asked_for(cli, data, stored, tmp_path):
    key = receipts.issue(data, [body(1)]).key
    (tmp_path / "with").mkdir()
    cli("backup", tmp_path / "without")
    cli("backup", tmp_path / "with", "--with-key")
    assert receipts.own_fingerprint(tmp_path / "without") is None
    assert receipts.own_fingerprint(tmp_path / "with") == key


def test_a_backup_overwrites_nothing(cli, data, stored):
    for target in (data, data / FILE_NAME, data / FILE_NAME / "inside"):
        run = cli("backup", target)
        assert run.status == 2
        assert str(target) in run.err
    assert stored.read("game").bodies == [body(1), body(2)]


def test_an_empty_data_folder_is_not_backed_up(cli, tmp_path):
    assert cli("backup", tmp_path / "copy").status == 2
    assert not (tmp_path / "copy").exists()


def test_a_broken_chain_is_copied_and_named(cli, data, stored, tmp_path):
    edit_event(data, "game", 2)
    run = cli("backup", tmp_path / "copy")
    assert run.status == 1
    assert "game, event 2" in run.err
