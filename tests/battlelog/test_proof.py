"""Receipts and the published log format, end to end, against a verifier that knows only the docs."""

import json
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

import battlelog
from battlelog.app import tokens
from battlelog_events.formats import jsonl
from battlelog_events.integrity import receipts
from battlelog_events.integrity.grants import SPECTATOR, Grant
from tests.disputed_game import AS_A_MISS, BATTLE, LATER, awkward_battle, store_battle
from tests.stranger import verify_log
from tests.tampering import run_unguarded

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def exported(cli, data):
    """A game's log, and the receipt that a player left with."""
    game, _ = store_battle(data)
    return cli("export", game).out.encode(), cli("receipt", "sump-bridge", "--json").json


def rechained(log, change):
    return jsonl.write(change(jsonl.read(log, "log").bodies))


@pytest.mark.parametrize("form", ["code", "signed"])
@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        (lambda bodies: bodies, 0, "receipt matches"),
        (lambda bodies: bodies[:-1], 1, "cut short"),
        (
            lambda bodies: [body.replace(b'"hit","faces":[3]', b'"hit","faces":[6]') for body in bodies],
            1,
            "rewritten",
        ),
    ],
)
def test_a_receipt_catches_a_consistent_forgery_on_another_machine(
    cli, exported, tmp_path, form, change, status, words
):
    log, receipt = exported
    (file := tmp_path / "game.jsonl").write_bytes(rechained(log, change))
    elsewhere = ("--data", tmp_path / "elsewhere")
    assert cli("verify", file, *elsewhere).status == 0
    run = cli("verify", file, "--receipt", receipt[form], *elsewhere)
    assert run.status == status
    assert words in run.out
    assert (receipt["key"] in run.out) == (form == "signed")
    assert (verify_log.verdict(file.read_bytes(), receipt[form]) == "ok") == (status == 0)


def test_a_receipt_still_holds_after_more_play_and_a_typo_accuses_nobody(cli, data, exported):
    code = exported[1]["code"]
    store_battle(data, BATTLE + LATER)
    assert "added since" in cli("verify", "sump-bridge", "--receipt", code).out
    assert cli("verify", "sump-bridge", "--receipt", "9" + code).status == 2
    assert cli("verify", "sump-bridge", "--receipt", "").status == 2


def test_a_sound_game_put_in_anothers_place_does_not_verify(cli, data):
    (first, _), (second, _) = store_battle(data), store_battle(data, BATTLE.replace("sump-bridge", "other"))
    run_unguarded(data, "UPDATE streams SET id = 'gone', label = NULL WHERE id = ?", first)
    run_unguarded(data, "UPDATE streams SET id = ?, label = 'sump-bridge' WHERE id = ?", first, second)
    for reference in (first, "sump-bridge"):
        run = cli("verify", reference)
        assert (run.status, "is filed as" in run.out) == (1, True)
        assert "is filed as" in cli("audit", reference).err


def test_the_strangers_verifier_runs_without_our_code(exported, tmp_path):
    log, receipt = exported
    assert not re.search(r"(import|from) (battlelog|tests)", Path(verify_log.__file__).read_text())
    (tmp_path / "game.jsonl").write_bytes(b"\xef\xbb\xbf" + log.replace(b"\n", b"\r\n\r\n"))
    command = [sys.executable, "-I", verify_log.__file__, tmp_path / "game.jsonl", receipt["signed"]]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "ok\n"


def test_both_verifiers_name_the_same_first_bad_event(exported):
    lines = exported[0].splitlines(keepends=True)
    for index in range(len(lines) - 2):
        removed = lines[:index] + lines[index + 1 :]
        changed = [*lines[:index], lines[index].replace(b'"v":1', b'"v":1 '), *lines[index + 1 :]]
        for damaged in map(b"".join, (removed, changed)):
            assert verify_log.verdict(damaged) == f"bad event {jsonl.read(damaged, 'log').broken.seq}"
    assert verify_log.verdict(b"".join(lines[:-1])) == "bad trailer"


def test_the_example_in_the_docs_verifies():
    example = re.search(r"```\n(\{.*?)```", (DOCS / "log-format.md").read_text(encoding="utf-8"), re.DOTALL)[
        1
    ].encode()
    assert verify_log.verdict(example) == "ok"
    assert jsonl.read(example, "example").broken is None


def test_logs_fit_the_published_schema(cli, data):
    game, shot = store_battle(data, awkward_battle())
    battlelog.dispute(game, shot, author="A", reason="r")
    game_2, shot = store_battle(data)
    battlelog.rule(game_2, "correct", shot, instead=AS_A_MISS, author="R", reason="r")
    battlelog.rule(game_2, "result", result="draw", author="R", reason="r")
    validator = jsonschema.Draft202012Validator(cli("schema").json)
    for stored in (game, game_2):
        for body in jsonl.read(cli("export", stored).out.encode(), stored).bodies:
            validator.validate(json.loads(body))
    assert not validator.is_valid({"v": 1, "seq": 2, "event": {"type": "rolled", "purpose": "hit"}})
    assert "TournamentOpened" in cli("schema", "--tournament").json["$defs"]


def test_a_receipt_can_be_saved_as_a_qr_code(cli, exported, tmp_path):
    assert cli("receipt", "sump-bridge", "--qr", tmp_path / "code.png").status == 0
    assert (tmp_path / "code.png").read_bytes().startswith(b"\x89PNG")
    assert cli("receipt", "sump-bridge", "--qr", tmp_path / "code.doc").status == 2


def test_tokens_are_issued_and_revoked_by_side(cli, data):
    game, _ = store_battle(data)
    token = cli("token", "sump-bridge", "slag").out
    assert tokens.grant_for(data, token) == Grant("side", game, "Slag")
    assert cli("token", game).status == cli("token", game, "Nobody").status == 2
    assert cli("token", game, "Slag", "--revoke", "--json").json == {"revoked": 1}
    assert tokens.grant_for(data, token) == SPECTATOR


def test_no_output_holds_the_key_or_a_token(cli, data, tmp_path):
    game, shot = store_battle(data)
    tokens = [battlelog.token(), battlelog.token(game, "Slag")]
    battlelog.dispute(game, shot, author="Slag", reason="r")
    battlelog.rule(game, "void", shot, author="R", reason="r")
    out = tmp_path / "out"
    commands = [
        ("backup", out),
        ("receipt", game, "--qr", out / "code.svg"),
        ("case", game, "--html", out / "case.html"),
    ]
    commands += [
        ("export", game),
        ("export", game, "--format", "battle"),
        ("disputes", "--all"),
        ("backup", out / "2"),
    ]
    runs = [cli(*command) for command in commands]
    assert {run.status for run in runs} == {0}
    written = b"".join(
        [(run.out + run.err).encode() for run in runs] + [f.read_bytes() for f in out.rglob("*.*")]
    )
    for secret in [*tokens, (data / receipts.KEY_FILE).read_text()]:
        assert secret.encode() not in written
        assert bytes.fromhex(secret) not in written
