"""A file from a later release is refused by name, and nobody is accused of editing it."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from battlelog_events.formats import jsonl

FIXTURES = Path(__file__).with_name("fixtures")


def newer(name):
    return (FIXTURES / "files" / name).read_bytes().replace(b'{"v":1,', b'{"v":99,')


def continued_by_a_newer_release(name):
    *earlier, last = jsonl.read((FIXTURES / "files" / name).read_bytes(), name).bodies
    return jsonl.write([*earlier, last.replace(b'{"v":1,', b'{"v":99,')])


def assert_refused(run, file, kind):
    assert (run.status, run.out) == (2, "")
    assert file in run.err
    assert f"{kind} format 99" in run.err
    assert "Upgrade battlelog" in run.err


@pytest.mark.parametrize("command", ["import", "verify", "replay", "audit", "export"])
@pytest.mark.parametrize(
    "content",
    [newer("ruled.jsonl"), continued_by_a_newer_release("ruled.jsonl"), b'{"v":99,"anything":"else"}\n'],
    ids=["another chain", "continued", "another shape"],
)
def test_a_log(cli, tmp_path, command, content):
    (tmp_path / "later.jsonl").write_bytes(content)
    assert_refused(cli(command, tmp_path / "later.jsonl"), "later.jsonl", "log")


def test_one_edited_version_number_is_still_an_edit(cli, tmp_path):
    edited = (FIXTURES / "files/ruled.jsonl").read_bytes().replace(b'{"v":1,', b'{"v":2,', 1)
    (tmp_path / "edited.jsonl").write_bytes(edited)
    run = cli("verify", tmp_path / "edited.jsonl", "--json")
    assert (run.status, run.json["first_bad_event"]) == (1, 1)


@pytest.mark.parametrize("command", ["import", "verify", "standings"])
@pytest.mark.parametrize("rewrite", [newer, continued_by_a_newer_release])
def test_a_tournaments_log(cli, tmp_path, command, rewrite):
    (tmp_path / "later.jsonl").write_bytes(rewrite("tournament.jsonl"))
    assert_refused(cli(command, tmp_path / "later.jsonl"), "later.jsonl", "log")


def test_a_battle_file(cli, tmp_path):
    typed, file = FIXTURES / "files/necromunda-typed.battle", tmp_path / "later.battle"
    file.write_bytes(b"Format: 1\n" + typed.read_bytes())
    assert cli("export", file).out == cli("export", typed).out != ""
    file.write_text("format: 99\nrules: a later game\n")
    assert_refused(cli("import", file), "later.battle, line 1", "notation")


@pytest.mark.parametrize(
    ("file", "command", "kind"),
    [("events.sqlite", "games", "store"), ("access.sqlite", "token", "token list")],
)
def test_a_database_is_left_as_it_was(cli, data, file, command, kind):
    shutil.copytree(FIXTURES / "club", data)
    with closing(sqlite3.connect(data / file)) as db:
        db.execute("PRAGMA user_version = 99")
    before = (data / file).read_bytes()
    assert_refused(cli(command), file, kind)
    assert (data / file).read_bytes() == before
