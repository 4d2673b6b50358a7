import re

import pytest

import battlelog
from battlelog.app import tokens
from battlelog_events.integrity.grants import SPECTATOR, Grant

PACK = """\
rounds = 2
top_cut = 2
budget = 1000
scenarios = ["Ambush", "Stand-off"]
tie_breaks = ["victory_points", "sos"]

[bonuses]
Painted = 1
"""
ODD = ["<script>alert(1)</script>", "**x**", "'; DROP", "=1+1"]


@pytest.fixture
def run(cli, tmp_path):
    """Runs a `tournament` command that must succeed on an event called Open."""
    (tmp_path / "pack.toml").write_text(PACK)
    assert (
        cli("tournament", "new", "Open", "--pack", tmp_path / "pack.toml", "--date", "2025-03-15").status == 0
    )

    def command(name, *arguments):
        done = cli("tournament", name, "open", *arguments)
        assert done.status == 0, done.err
        return done

    return command


def test_a_weekend_from_the_command_line(cli, run, tmp_path):
    (tmp_path / "gang.csv").write_text("name,type,cost\nVex,Gang Queen,700\nLyra,Gang Sister,400\n")
    assert "over the budget of 1000" in run("register", "Anna", "--roster", tmp_path / "gang.csv").err
    run("register", "Bruno", "Cleo", "Dmitri", "--gang", "Orlock")
    (a, b), (c, d) = (table["players"] for table in run("pair", "--json").json)
    assert f"{b} wins 5-2" in run("result", 1, "--winner", b, "--score", "5-2").out
    assert f"{c} wins 4-1" in run("result", 2, "--score", "4-1").out
    run("register", "Edith")
    run("drop", d)
    second = run("pair", "--json").json
    assert [set(table["players"]) for table in second] == [{b, c}, {a, "Edith"}]
    assert "Stand-off" in run("slips").out
    run("result", 1, "--winner", c)
    run("result", 2, "--draw")
    run("bonus", "Edith", "painted")

    correction = ("correct", 1, "--round", 1, "--winner", a, "--reason", "Misread")
    assert re.search(rf"{a} +4 → 2 +1 → 4", run(*correction).out)
    assert [row.player for row in battlelog.standings("Open")][:2] == [c, b]
    run(*correction, "--yes")
    assert [table["players"] for table in run("tables", "--json").json] == [
        table["players"] for table in second
    ]

    assert run("cut", "--json").json[0]["players"] == [c, a]
    run("result", 1, "--winner", a)
    assert "finished" in run("finish").out
    table = cli("standings", "Open", "--json").json
    assert [(row["rank"], row["player"], row["points"]) for row in table[:3]] == [
        (1, a, 4),
        (2, c, 6),
        (3, "Edith", 2),
    ]

    run("export", "-o", tmp_path / "open.jsonl")
    assert cli("standings", tmp_path / "open.jsonl", "--json", "--data", tmp_path / "elsewhere").json == table
    assert not (tmp_path / "elsewhere").exists()
    assert "Correction" in run("stats").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["register", "Open", "Cleo", "anna"], '"Anna" is already registered'),
        (["register", "Open", "Sam", "sam"], '"sam" is listed twice, so nobody was registered'),
        (["new", "open"], "already a tournament called"),
        (["register", "Open", "Bye"], "cannot be a player's name"),
        (["drop", "Open", "Ana"], 'Did you mean "Anna"'),
        (["pair", "Opne"], 'Did you mean "Open"'),
        (["pair", "Open"], "no result yet"),
        (["result", "Open", 2, "--draw"], "round 1 has no table 2"),
        (["result", "Open", 1], "say who won"),
        (["result", "Open", 1, "--draw", "--void"], "only one of"),
        (["result", "Open", 1, "--score", "3"], "a figure for each"),
        (["result", "Open", 1, "--score", "x-1"], "not a number"),
        (["correct", "Open", 1, "--draw", "--reason", "x", "--yes"], "no result to correct"),
        (["cut", "Open", 8], "from 2 to 2"),
        (["export", "Open", "--format", "pdf"], 'no format "pdf"'),
        (["link", "Open", 1, "nothing"], "nothing"),
    ],
)
def test_a_mistake_gets_one_message_and_stores_nothing(cli, run, arguments, message):
    run("register", "Anna", "Bruno")
    run("pair")
    before = battlelog.tournament("Open").state().events
    done = cli("tournament", *arguments)
    assert (done.status, done.out) == (2, "")
    assert message in done.err
    assert battlelog.tournament("Open").state().events == before


def test_a_code_is_personal_revocable_and_in_no_export(run, data):
    run("register", *ODD)
    run("pair")
    run("result", 1, "--draw")

    def new_code():
        return re.search(r"token=(\w+)", run("code", "**x**", "--address", "http://192.0.2.1:8501").out)[1]

    service, old, token = battlelog.tournament("Open"), new_code(), new_code()
    assert tokens.grant_for(data, old) == SPECTATOR
    assert tokens.grant_for(data, token) == Grant("player", service.id, "**x**")
    outputs = [service.slips(), *(service.export(form).decode() for form in ("html", "csv", "jsonl"))]
    assert not any(token in output or "<img" in output for output in outputs)
    for page in outputs[:2]:
        assert "&lt;script&gt;" in page
        assert "<script" not in page
    assert ",'=1+1" in outputs[2]

    run("amend", "**x**", "--name", "Xavier")
    assert tokens.grant_for(data, token) == SPECTATOR


def test_several_events_make_a_season(cli, tmp_path):
    (tmp_path / "season.csv").write_text("event,player,opponent,result\nSpring,A,B,win\nAutumn,B,A,draw\n")
    done = cli("standings", tmp_path / "season.csv", "--json")
    assert [(row["player"], row["points"]) for row in done.json] == [("A", 4), ("B", 1)]
    assert "one table for 2 events" in done.err


BATTLE = """\
game: top-table
rules: necromunda
event: open
detail: result
side Ash
  player: Anna
side Iron
  player: Bruno
result: Ash wins 5-2
"""


@pytest.mark.parametrize("order", [1, -1])
def test_a_ruling_in_an_imported_game_flows_into_the_standings(cli, tmp_path, order):
    (tmp_path / "Open.csv").write_text("round,player,opponent,result\n1,Bruno,Anna,loss\n")
    (tmp_path / "game.battle").write_text(BATTLE)
    assert cli("import", *[tmp_path / "Open.csv", tmp_path / "game.battle"][::order]).status == 0
    assert battlelog.standings("Open")[0].player == "Anna"
    ruling = cli(
        "rule",
        "top-table",
        "result",
        "--result",
        "Iron wins 4-1",
        "--reason",
        "Illegal crew",
        "--by",
        "Ref",
    )
    assert ruling.status == 0, ruling.err
    assert [(row.player, row.points, row.margin) for row in battlelog.standings("Open")] == [
        ("Bruno", 3, 3),
        ("Anna", 0, -3),
    ]
    assert cli("verify", "Open").status == 0


def test_an_ambiguous_date_stops_an_import_until_it_is_explained_but_not_the_standings(cli, tmp_path):
    (file := tmp_path / "club.csv").write_text("date,player,opponent,result\n01/02/2024,A,B,win\n")
    table = cli("standings", file, "--json")
    assert (table.json[0]["player"], "ambiguous" in table.err) == ("A", True)
    refused = cli("import", file)
    assert (refused.status, "--dates" in refused.err) == (2, True)
    assert cli("import", file, "--dates", "month-first").status == 0
    assert battlelog.tournament("club").state().opened.date == "2024-01-02"


def test_a_roster_draws_advice_and_is_registered_all_the_same(run, tmp_path):
    roster = "Name,Type,Weapons\nVex,Gang Queen,enforcer boltgun\nLyra,Gang Sister,lasgun\n"
    (tmp_path / "gang.csv").write_text(roster)
    registered = run("register", "Anna", "--roster", tmp_path / "gang.csv")
    assert 'Advice on the roster of "Anna": Vex: neither the equipment list' in registered.err
    assert "Playing: 1" in registered.out


def test_a_renamed_event_is_verified_by_its_new_name(cli):
    cli("tournament", "new", "Sump Cup")
    cli("tournament", "rename", "Sump Cup", "Sump Open")
    code = cli("receipt", "Sump Open", "--json").json["code"]
    assert cli("verify", "Sump Open", "--receipt", code).status == 0
