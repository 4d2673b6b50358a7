"""The commands that store, export and check games, as a user runs them."""

import subprocess
import sys

import pytest

import battlelog
from tests.games import CLEAN, DISPUTED


@pytest.fixture
def write(tmp_path):
    def written(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return written


def test_audit_exits_by_what_it_finds(cli):
    assert cli("audit", CLEAN).status == 0
    run = cli("audit", DISPUTED, "--json")
    assert run.status == 1
    assert [violation["line"] for violation in run.json["violations"]] == [15, 17]
    assert run.json["coverage"] == 1


def test_bad_input_is_one_message_and_nothing_stored(cli, write, data):
    run = cli("import", CLEAN, write("bad.battle", "rules: necromunda\nrond 1"))
    assert (run.status, run.out) == (2, "")
    assert "bad.battle, line 2" in run.err
    assert not data.exists()
    for arguments in (("audit", "nothing"), ("replay", "no.battle"), ("replay", CLEAN, "--at", 999)):
        assert cli(*arguments).status == 2


def test_a_file_is_read_without_being_stored(cli):
    assert cli("replay", CLEAN, "--json").json["winner"] == "Thorns"
    assert cli("games", "--json").json == []


def test_replay_stops_at_an_event(cli):
    early = cli("replay", CLEAN, "--at", 2, "--json").json
    assert (early["round"], early["winner"], early["models"]["Tuck"]["status"]) == (1, None, "active")
    assert "Tuck shoots Wren" in cli("replay", CLEAN).out


def test_importing_again_extends_or_keeps_beside(write):
    text = CLEAN.read_text()
    short, other = (
        write("short.battle", text.split("round 2")[0]),
        write("other.jsonl", battlelog.export(write("other.battle", text.replace("ammo 4", "ammo 5")))),
    )
    shouted = write("shouted.battle", text.upper())
    outcomes = [
        battlelog.import_files(file)[0].outcome
        for file in (short, CLEAN, CLEAN, short, shouted, other, other)
    ]
    assert outcomes == ["stored", "extended", "unchanged", "unchanged", "unchanged", "diverging", "unchanged"]
    original, copy = battlelog.games()
    assert copy.diverges_from == original.id
    assert battlelog.export("sump-bridge") == battlelog.export(CLEAN)


def test_a_label_shared_by_two_games_is_not_guessed(cli, write):
    cli("import", CLEAN, write("later.battle", CLEAN.read_text().replace("2026-05-02", "2026-05-09")))
    run = cli("audit", "sump-bridge")
    assert run.status == 2
    assert all(game.id in run.err for game in battlelog.games())


def test_a_log_round_trips_byte_for_byte_even_saved_on_windows(write, tmp_path):
    battlelog.import_files(CLEAN)
    log = battlelog.export("sump-bridge")
    elsewhere = tmp_path / "elsewhere"
    battlelog.import_files(write("log.jsonl", b"\xef\xbb\xbf" + log.replace(b"\n", b"\r\n")), data=elsewhere)
    assert battlelog.export("sump-bridge", data=elsewhere) == log


def test_a_simulated_game_stays_simulated_through_the_notation(cli, write, tmp_path):
    [game] = cli("simulate", "--games", 1, "--seed", 7, "--json").json["ids"]
    assert battlelog.simulate(2, 7)[0] == game
    exported = write("sim.battle", cli("export", game, "--format", "battle").out)
    assert battlelog.import_files(exported)[0].outcome == "unchanged"
    battlelog.import_files(exported, data=tmp_path / "elsewhere")
    assert [(g.id, g.origin) for g in battlelog.games(data=tmp_path / "elsewhere")] == [(game, "simulated")]


def test_changing_removing_or_reordering_any_line_fails_verify_at_that_event(write):
    lines = battlelog.export(DISPUTED).splitlines(keepends=True)
    for at, line in enumerate(lines):
        tampered = [
            [*lines[:at], line.replace(b":", b":1", 1), *lines[at + 1 :]],
            [*lines[:at], *lines[at + 1 :]],
            [*lines[:at], line[:20] + b"\n", *lines[at + 1 :]],
        ]
        if at + 1 < len(lines):
            tampered.append([*lines[:at], lines[at + 1], line, *lines[at + 2 :]])
        for version in tampered:
            verdict = battlelog.verify(write("log.jsonl", b"".join(version)))
            assert (verdict.ok, verdict.first_bad_event) == (False, at + 1)


def test_verify_says_what_it_does_not_prove(cli, write):
    log = battlelog.export(CLEAN)
    assert "could still have been rewritten" in cli("verify", write("log.jsonl", log)).out
    assert "no hash chain" in cli("verify", CLEAN).out
    broken = write("broken.jsonl", log.replace(b'"faces":[6]', b'"faces":[1]', 1))
    run = cli("verify", broken)
    assert run.status == 1
    assert "event 5" in run.out
    assert cli("import", broken).status == 2


def test_audit_loads_no_analytics_library():
    program = f"import battlelog, sys; battlelog.audit({str(CLEAN)!r}); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "msgspec" in loaded
    assert not {"apache_beam", "duckdb", "streamlit", "numpy", "pyarrow"}.intersection(loaded)


def test_the_reference_examples_audit_as_their_comments_say(shared):
    examples = shared / "examples"
    market = battlelog.audit(examples / "rust-market.battle")
    assert market.violations == []
    assert [each.rule for each in market.unchecked if "positions" not in each.reason] == ["The result"]
    end = battlelog.replay(examples / "rust-market.battle").models
    assert [(model.status, model.wounds, model.flesh_wounds) for model in list(end.values())[:2]] == [
        ("active", 2, 0),
        ("pinned", 0, 2),
    ]
    assert (end["Dace"].status, end["Holt"].status) == ("fled", "out of action")

    assert [violation.line for violation in battlelog.audit(examples / "disputed.battle").violations] == [
        20,
        32,
        35,
    ]
    assert battlelog.replay(examples / "disputed.battle").models["Holt"].wounds == 1

    real = battlelog.audit(examples / "real-rosters.battle")
    assert (real.violations, real.coverage) == ([], 0)
