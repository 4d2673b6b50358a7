import base64
import html
import re

import pytest

import battlelog
from battlelog.app.disputes import rule_as_shown
from battlelog.app.game_repository import open_game
from battlelog_events.integrity.grants import ORGANISER
from battlelog_projections.disputes.proposals import Decision, propose
from battlelog_projections.disputes.review import Review
from battlelog_schemas.errors import Conflict
from tests.disputed_game import AS_A_MISS, AWKWARD, BATTLE, HEADER, LATER, SHOT, awkward_battle, store_battle

SIGNED = ("--by", "Referee", "--reason", "The dice say so")


@pytest.fixture
def stored(data):
    return store_battle(data)


def borr(cli, game, *options):
    model = cli("replay", game, "--json", *options).json["models"]["Borr"]
    return model["status"], model["wounds"]


def test_a_dispute_is_shown_to_the_referee_and_settled_by_a_ruling(cli, stored):
    game, shot = stored
    for _ in range(2):
        assert cli("dispute", game, "--event", shot + 1, "--by", "Slag", "--reason", "A miss").status == 0
    assert [(d["about"], d["status"]) for d in cli("disputes", "--json").json] == [(shot + 1, "open")]

    case = cli("case", "sump-bridge", "--json").json
    assert case["seq"] == shot
    assert "needed 5" in case["played"]["violations"][0]
    assert (case["played"]["before"]["Borr"], case["played"]["after"]["Borr"]) == (
        "active, W 2/2",
        "pinned, W 1/2",
    )
    assert "Slag disputes" in cli("case", game).out

    assert cli("rule", game, "uphold", "--event", shot, *SIGNED, "--json").json["changes"] == []
    assert cli("disputes", "--json").json == []
    assert cli("disputes", "--all", "--json").json[0]["status"] == "ruled"


def test_ruling_on_a_disputes_own_number_rules_on_its_step(cli, stored):
    game, shot = stored
    flag = battlelog.dispute(game, shot, author="Slag", reason="A miss")
    assert cli("rule", game, "void", "--event", flag, *SIGNED).status == 0
    assert (borr(cli, game), battlelog.disputes()) == (("active", 2), [])


def test_a_correction_is_previewed_then_changes_the_state_from_then_on(cli, stored):
    game, shot = stored
    correction = ("rule", game, "correct", "--event", shot, "--instead", AS_A_MISS, "--json")
    before = cli("export", game).out
    preview = cli(*correction, "--dry-run").json
    assert preview["changes"] == ["Borr regains 1 wound", "Borr active"]
    assert preview["corrected"]["violations"] == []
    assert cli("export", game).out == before

    ruling = cli(*correction, *SIGNED).json
    assert ruling == preview | {"written": True}
    assert borr(cli, game) == ("active", 2)
    assert borr(cli, game, "--at", ruling["seq"] - 1) == borr(cli, game, "--as-played") == ("pinned", 1)
    assert cli("export", game).out.startswith(before[: before.rindex('{"count"')])
    assert cli("verify", game).status == 0


def test_later_play_is_still_judged_as_it_was_played(cli, data):
    game, shot = store_battle(data, BATTLE + LATER)
    audit = cli("audit", game, "--json").json
    ruling = battlelog.rule(game, "correct", shot, instead=AS_A_MISS, author="R", reason="r")
    assert ruling.changes == ["Borr regains 1 wound"]
    assert cli("audit", game, "--json").json["violations"] == audit["violations"]


def test_a_status_that_later_play_overtook_is_left_but_a_casualty_is_not(data):
    game, shot = store_battle(data, BATTLE + LATER)
    hurt = battlelog.rule(game, "correct", shot, instead=f"{SHOT} -> Borr seriously injured", dry_run=True)
    assert (hurt.changes, hurt.overtaken) == (["Borr regains 1 wound"], ["Borr seriously injured"])
    out = battlelog.rule(game, "correct", shot, instead=f"{SHOT} -> Borr out of action", dry_run=True)
    assert "Borr out of action" in out.changes


def test_a_new_ruling_on_a_step_replaces_the_last(cli, stored):
    game, shot = stored
    for decision, state in [("void", ("active", 2)), ("void", ("active", 2)), ("uphold", ("pinned", 1))]:
        assert cli("rule", game, decision, "--event", shot, *SIGNED).status == 0
        assert borr(cli, game) == state


@pytest.mark.parametrize(("changes", "state"), [("Borr active", ("active", 1)), ("nothing", ("pinned", 1))])
def test_the_referee_may_set_the_changes(cli, stored, changes, state):
    game, shot = stored
    assert cli("rule", game, "void", "--event", shot, "--changes", changes, *SIGNED).status == 0
    assert borr(cli, game) == state


def test_a_result_can_be_voided_and_set(cli, data):
    game, _ = store_battle(data, BATTLE + "result: Ember wins\n")
    cli("rule", game, "void", *SIGNED)
    assert cli("replay", game, "--json").json["winner"] is None
    cli("rule", game, "result", "--result", "Slag wins 3-1", *SIGNED)
    assert cli("replay", game, "--json").json["winner"] == "Slag"
    assert cli("replay", game, "--json", "--as-played").json["winner"] == "Ember"


def test_taking_back_a_roll_takes_its_consequences_and_accuses_nobody(cli, stored):
    game, shot = stored
    battlelog.dispute(game, shot, author="Slag", reason="Cocked die")
    ruling = cli("rule", game, "retract", "--event", shot + 3, *SIGNED, "--json").json
    assert "Taken back: Tull passes" in ruling["changes"]
    assert borr(cli, game) == ("active", 2)
    assert cli("audit", game, "--json").json["violations"] == []
    assert battlelog.disputes(settled=True)[0].status == "taken back"
    assert "wound 5" in battlelog.case_html(game).partition("<h2>Taken back")[2].partition("<h2>")[0]


def test_play_cannot_be_taken_back_from_under_a_ruling(cli, stored):
    game, shot = stored
    cli("rule", game, "void", "--event", shot, *SIGNED)
    assert cli("rule", game, "retract", "--event", shot, *SIGNED).status == 2
    assert borr(cli, game) == ("active", 2)


def test_a_ruled_game_survives_the_notation(cli, stored, tmp_path):
    game, shot = stored
    battlelog.dispute(game, shot, author="Slag", reason='A "miss" -> # surely')
    battlelog.rule(game, "correct", shot, instead=AS_A_MISS, author="R", reason="Yes")
    battlelog.rule(game, "result", result="draw", author="R", reason="Time")
    (copy := tmp_path / "copy.battle").write_text(cli("export", game, "--format", "battle").out)
    assert cli("replay", copy, "--json").json == cli("replay", game, "--json").json


def test_a_ruling_is_refused_if_play_has_changed_what_its_author_saw(data, stored):
    game, shot = stored
    decision = Decision("void", shot)
    shown = propose(Review(open_game(game, data)), decision)
    store_battle(data, BATTLE + LATER)
    with pytest.raises(Conflict, match="moved on"):
        rule_as_shown(ORGANISER, data, game, shown, reason="r", author="R")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("uphold", "--event", 2, "--by", "R"), "needs a reason"),
        (("uphold", "--event", 2, "--reason", "r", "--by", " "), "needs an author"),
        (("uphold", *SIGNED), "which event"),
        (("void", "--event", 0, *SIGNED), "no event 0"),
        (("void", "--event", 999, *SIGNED), "no event 999"),
        (("void", "--event", 2, *SIGNED), "Only an action"),
        (("retract", "--event", 1, *SIGNED), "not play"),
        (("correct", "--event", 5, *SIGNED), "corrected line"),
        (("correct", "--event", 8, "--instead", "Kess shots Borr", *SIGNED), "shoots"),
        (("correct", "--event", 8, "--instead", "round 2", *SIGNED), "must be an action"),
        (("correct", "--event", 8, "--instead", " # ", *SIGNED), ""),
        (("result", "--result", "Slug wins", *SIGNED), "Slag"),
        (("void", "--changes", "Borr active", *SIGNED), "changes of your own"),
    ],
)
def test_a_bad_ruling_is_explained_and_writes_nothing(cli, stored, arguments, cause):
    before = cli("export", stored[0]).out
    run = cli("rule", stored[0], *arguments)
    assert run.status == 2
    assert cause in run.err
    assert cli("export", stored[0]).out == before


def test_the_case_file_holds_the_exact_log_and_keeps_names_as_text(cli, data, tmp_path):
    game, shot = store_battle(data, awkward_battle())
    battlelog.dispute(game, shot, author=AWKWARD[0], reason=AWKWARD[4])
    battlelog.rule(game, "void", shot, author=AWKWARD[4], reason="</pre>" + AWKWARD[0])
    assert cli("case", game, "--html", tmp_path / "case.html").status == 0
    page = (tmp_path / "case.html").read_text(encoding="utf-8")
    assert not re.search("<script|<img|https?://", page)
    assert all(name in html.unescape(page) for name in [*AWKWARD, "needed 5"])
    assert (
        base64.b64decode(html.unescape(re.search('base64,([^"]+)', page)[1])).decode()
        == cli("export", game).out
    )


@pytest.mark.parametrize(
    ("other", "status", "words"),
    [
        ("# Another copy\n" + BATTLE.replace("shoots", "SHOOTS"), 0, ["the same"]),
        (
            BATTLE.replace("wound 5", "wound 6"),
            1,
            ["first:  event 10 (line 16): wound 5", "The roll is 5 in the first log and 6 in the second."],
        ),
        (HEADER, 1, ["the first has", "second: it has ended"]),
        (
            BATTLE.replace("Player 02", "Player 03"),
            1,
            ["same play", "Slag: player is Player 02 in the first log and Player 03 in the second."],
        ),
        (
            BATTLE.replace("Tull (Gunner): autogun, flak armour", "Tull (Gunner): autogun"),
            1,
            ["Slag, Tull: flak armour is only in the first log."],
        ),
    ],
)
def test_two_logs_are_compared_down_to_the_first_difference(cli, tmp_path, other, status, words):
    (tmp_path / "a.battle").write_text(BATTLE)
    (tmp_path / "b.battle").write_text(other)
    run = cli("compare", tmp_path / "a.battle", tmp_path / "b.battle")
    assert run.status == status
    assert [word for word in words if word not in run.out] == [], run.out
