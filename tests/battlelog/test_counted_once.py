"""Every game is counted once, or the import asks. The files here are model-written."""

import json
import shutil

import pytest

import battlelog
from battlelog.app.importing import import_upload
from battlelog.app.overlaps import Overlap
from battlelog_events.store.sqlite import Store
from tests.games import CLEAN

LIST = "player,opponent,result\n"
THREE = "Ann,Bob,win\nCy,Di,win\nAnn,Cy,loss\n"


def battle(header="", winner="Ash", players=("Ann", "Bob")):
    return (
        f"rules: necromunda\n{header}\ndetail: result\nside Ash\n  player: {players[0]}\n  gang: Escher\n"
        f"side Iron\n  player: {players[1]}\n  gang: Orlock\nresult: {winner} wins\n"
    )


@pytest.fixture
def bring(tmp_path):
    def run(name, text, **options):
        (tmp_path / name).write_text(text)
        return battlelog.import_files(tmp_path / name, **{"rules": "necromunda", **options})[0]

    return run


@pytest.fixture
def asks(bring, data):
    """Imports a file that must raise the question, and checks that nothing was written."""

    def run(*file, **options):
        with Store(data) as store:
            before = store.total_events()
            with pytest.raises(Overlap) as question:
                bring(*file, **options)
            assert store.total_events() == before
        return str(question.value)

    return run


def results():
    return [
        table.describe(table.result) for each in battlelog.tournaments() for table in each.state().tables()
    ]


def winners_in_the_warehouse():
    battlelog.build()
    return [row["player"] for row in battlelog.sql("SELECT player FROM sides WHERE points = 1 ORDER BY 1")]


def test_a_game_added_at_the_top_of_a_list(bring):
    bring("club.csv", LIST + THREE)
    assert bring("club.csv", LIST + "Bob,Di,draw\n" + THREE).outcome == "extended"
    assert results() == ["Ann wins", "Cy wins", "Cy wins", "Draw"]


DATED = "date,player,opponent,result\n01/02/2026,Ann,Bob,win\n03/04/2026,Cy,Di,win\n05/06/2026,Ann,Cy,loss\n"
ROUNDS = "round,player,opponent,result\n1,Ann,Bob,win\n1,Cy,Di,win\n2,Ann,Cy,loss\n"


@pytest.mark.parametrize(
    ("first", "second", "order"),
    [
        (LIST + THREE, LIST + THREE.replace("Ann", "Anne"), "day-first"),
        (LIST + THREE, LIST + THREE.replace("Ann", "Philippa"), "day-first"),
        (LIST + THREE, ROUNDS, "day-first"),
        (LIST + THREE, DATED, "day-first"),
        (DATED, DATED, "month-first"),
        (DATED, DATED.replace("01/02", "02/02"), "day-first"),
        (ROUNDS, ROUNDS.replace("2,Ann", "3,Ann"), "day-first"),
    ],
)
def test_a_mended_results_file_is_asked_about_and_replaces(bring, asks, first, second, order):
    bring("club.csv", first, dates="day-first")
    asks("club.csv", second, dates=order)
    assert bring("club.csv", second, dates=order, replace=True).outcome == "replaced"
    assert bring("club.csv", second, dates=order).outcome == "unchanged"
    assert (len(results()), len(battlelog.standings("club"))) == (3, 4)


def test_the_question_shows_both_and_names_the_flags(bring, cli, tmp_path):
    bring("club.csv", ROUNDS)
    (tmp_path / "club.csv").write_text(ROUNDS.replace("loss", "win"))
    run = cli("import", tmp_path / "club.csv")
    assert run.status == 2
    for words in ("club.csv", "round 2, Ann v Cy: Cy wins", "Ann v Cy: Ann wins", "--replace", "--separate"):
        assert words in run.err
    assert cli("import", tmp_path / "club.csv", "--replace", "--separate").status == 2
    assert cli("import", tmp_path / "club.csv", "--replace").status == 0
    assert results() == ["Ann wins", "Cy wins", "Ann wins"]


def test_replacing_one_round_keeps_the_others_and_the_pack(bring, tmp_path):
    header = "event,round,player,opponent,result\n"
    bring("one.csv", header + "Cup,1,Ann,Bob,win\n")
    bring("two.csv", header + "Cup,2,Ann,Cy,win\n")
    (tmp_path / "pack.toml").write_text("[points]\nwin = 5")
    battlelog.tournament("Cup").set_pack(tmp_path / "pack.toml")
    bring("two.csv", header + "Cup,2,Ann,Cy,loss\n", replace=True)
    assert bring("final.csv", header + "Cup,Final,Ann,Cy,win\n").outcome == "extended"
    assert {row.player: row.points for row in battlelog.standings("Cup")} == {"Ann": 5, "Cy": 5, "Bob": 0}


def test_a_week_that_begins_with_last_weeks_only_result(bring, asks):
    bring("week1.csv", LIST + "Ann,Bob,win\n")
    asks("week2.csv", LIST + "Ann,Bob,win\nCy,Di,win\n")
    for _ in range(2):
        bring("week2.csv", LIST + "Ann,Bob,win\nCy,Di,win\n", separate=True)
    assert bring("week1.csv", LIST + "Ann,Bob,win\n").outcome == "unchanged"
    assert len(results()) == 3


def test_an_answer_for_several_files_settles_only_the_doubts(bring, tmp_path):
    bring("a.battle", battle())
    (tmp_path / "b.battle").write_text(battle())
    battlelog.import_files(tmp_path / "a.battle", tmp_path / "b.battle", separate=True)
    assert len(battlelog.games()) == 2


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("copy.battle", "date: 2026-05-02\n", ""), ("a.battle", "2026-05-02", "2026-05-03")],
)
def test_a_battle_file_whose_date_was_added_or_mended(bring, asks, name, old, new):
    bring("a.battle", CLEAN.read_text().replace(old, new))
    asks(name, CLEAN.read_text())
    bring(name, CLEAN.read_text(), replace=True)
    assert [game.date for game in battlelog.games()] == ["2026-05-02"]


@pytest.mark.parametrize(
    ("name", "header", "asked"),
    [
        ("b.battle", "game: sump-bridge\ndate: 2026-03-01", True),
        ("a.battle", "game: sump-brige\ndate: 2026-03-02", True),
        ("a.battle", "game: toll-gate\ndate: 2026-03-08", False),
    ],
)
def test_a_mended_header_is_asked_about_and_another_game_is_not(bring, asks, name, header, asked):
    bring("a.battle", battle("game: sump-brige\ndate: 2026-03-01"))
    (asks if asked else bring)(name, battle(header))
    assert len(battlelog.games()) == (1 if asked else 2)


def test_a_mended_result_replaces_and_either_copy_can_be_chosen(bring, asks):
    event = battlelog.new_tournament("Cup")
    event.register("Ann", "Bob")
    event.pair()
    first = bring("a.battle", battle("game: final\nevent: Cup"))
    assert "won by Iron" in asks("a.battle", battle("game: final\nevent: Cup", "Iron"))
    bring("a.battle", battle("game: final\nevent: Cup", "Iron"), replace=True)
    assert (battlelog.replay("final").winner, results()) == ("Iron", ["Bob wins"])
    assert winners_in_the_warehouse() == ["Bob"]
    battlelog.withdraw(first.id, undo=True)
    assert (battlelog.replay("final").winner, results()) == ("Ash", ["Ann wins"])
    assert winners_in_the_warehouse() == ["Ann"]


def test_a_diverging_log_is_kept_uncounted_until_it_is_chosen(bring, tmp_path):
    bring("a.battle", battle("game: final"))
    (tmp_path / "b.battle").write_text(battle("game: final", "Iron"))
    copy = bring("b.jsonl", battlelog.export(tmp_path / "b.battle").decode())
    assert copy.outcome == "diverging"
    battlelog.withdraw(copy.id, undo=True)
    assert [(game.id, game.diverges_from) for game in battlelog.games()] == [(copy.id, None)]
    assert winners_in_the_warehouse() == ["Bob"]


def test_a_rematch_that_reads_the_same(bring, asks):
    assert [bring("monday.battle", battle()).outcome for _ in range(2)] == ["stored", "unchanged"]
    asks("friday.battle", battle())
    assert [bring("friday.battle", battle(), separate=True).outcome for _ in range(2)] == [
        "stored",
        "unchanged",
    ]
    assert winners_in_the_warehouse() == ["Ann", "Ann"]


@pytest.mark.parametrize(
    ("row", "header", "games"),
    [
        (",2026-03-01", "date: 2026-03-01", 1),
        (",2026-03-01", "date: 2026-03-08", 2),
        ("Cup,2025-03-01", "event: Cup\ndate: 2026-03-01", 2),
        ("Cup,2026-03-01", "event: Cup\ndate: 2026-03-15", 2),
        ("Cup,", "event: Cup", 1),
    ],
)
def test_a_result_and_a_log(bring, row, header, games):
    bring("r.csv", f"event,date,player,opponent,result\n{row},Ann,Bob,win\n")
    bring("a.battle", battle(header))
    assert winners_in_the_warehouse() == ["Ann"] * games


@pytest.mark.parametrize(
    ("log_first", "choice", "winners"),
    [(True, "replace", ["Ann"]), (False, "replace", ["Bob"]), (False, "separate", ["Ann", "Bob"])],
)
def test_a_result_and_a_log_of_one_day_that_disagree(bring, asks, log_first, choice, winners):
    files = [
        ("r.csv", "date,player,opponent,result\n2026-03-01,Ann,Bob,win\n"),
        ("a.battle", battle("date: 2026-03-01", "Iron")),
    ]
    first, second = reversed(files) if log_first else files
    bring(*first)
    asks(*second)
    bring(*second, **{choice: True})
    assert winners_in_the_warehouse() == winners


def test_an_events_log_after_its_results_file(bring, asks, tmp_path):
    bring("club.csv", ROUNDS)
    bring("club.csv", ROUNDS + "2,Bob,Di,win\n", data=tmp_path / "other")
    log = battlelog.tournament("club", data=tmp_path / "other").export("jsonl").decode()
    asks("club.jsonl", log)
    bring("club.jsonl", log, replace=True)
    assert len(results()) == 4


def test_results_with_no_rules_say_why_they_are_kept_apart(bring):
    assert "names no rules" in bring("club.csv", ROUNDS, rules=None).notices[0]
    assert (bring("club.csv", ROUNDS).notices, battlelog.tournament("club").state().pack.rules) == (
        (),
        "necromunda",
    )


def test_withdrawing_takes_a_game_or_event_out_of_everything_until_undone(bring, cli):
    bring("club.csv", LIST + "Cy,Di,win\n")
    bring("a.battle", battle("game: final"))
    battlelog.dispute("final", 2, reason="Not so", author="Bob")
    assert winners_in_the_warehouse() == ["Ann", "Cy"]
    assert cli("withdraw", "final").status == cli("withdraw", "nothing", "--reason", "x").status == 2
    for name in ("final", "club"):
        assert cli("withdraw", name, "--reason", "A test").status == 0
    assert "withdrawn" in bring("club.csv", LIST + "Cy,Di,win\n").notices[-1]
    assert "withdrawn" in bring("a.battle", battle("game: final")).notices[-1]
    assert battlelog.games() == battlelog.disputes() == results() == winners_in_the_warehouse() == []
    assert battlelog.verify("final").ok
    for name in ("final", "club"):
        assert cli("withdraw", name, "--undo", "--json").json["counted"]
    assert winners_in_the_warehouse() == ["Ann", "Cy"]


def test_a_renamed_event_is_found_by_its_name_and_still_matches_its_file(bring, cli):
    bring("club.csv", ROUNDS)
    assert cli("tournament", "rename", "club", "Spring Cup").status == 0
    assert bring("club.csv", ROUNDS + "2,Bob,Di,win\n").label == "Spring Cup"
    assert battlelog.standings("Spring Cup")[0].player == "Cy"
    battlelog.new_tournament("Open")
    assert cli("tournament", "rename", "Open", "spring cup").status == 2


def test_an_uploaded_roster_is_told_where_it_belongs(data):
    with pytest.raises(battlelog.BadInput, match="this is a gang's roster"):
        import_upload(data, b"name,type,weapons,cost\nVex,Gang Queen,lasgun,130\n", "gang.csv")


def test_export_writes_the_exact_bytes_to_a_file(bring, cli, tmp_path):
    game = bring("a.battle", battle(players=("Zoë", "Bob"))).id
    assert cli("export", game, "-o", tmp_path / "out.jsonl").out == ""
    assert (tmp_path / "out.jsonl").read_bytes() == battlelog.export(game)


@pytest.mark.parametrize("form", ["jsonl", "battle"])
def test_export_never_writes_over_the_file_that_it_reads(cli, tmp_path, form):
    notes = tmp_path / "notes.battle"
    notes.write_text(battle())
    assert cli("export", notes, "--format", form, "-o", notes).status == 2
    assert notes.read_text() == battle()


def test_a_campaign_export_that_has_dropped_its_earliest_battles_extends(bring):
    def export(days):
        gangs = [{"user_info": {"username": name}, "gangs": [{"id": name}]} for name in ("ann", "bob")]
        sides = json.dumps([{"gang_id": "ann", "is_winner": True}, {"gang_id": "bob"}])
        battles = [{"created_at": f"2026-03-{day:02}T19:00:00+00:00", "participants": sides} for day in days]
        return json.dumps({"campaign": {"campaign_name": "Sump"}, "members": gangs, "battle_logs": battles})

    bring("one.json", export([3, 2, 2, 1]))
    assert bring("two.json", export([5, 4, 3, 2])).outcome == "extended"
    assert results() == ["ann wins"] * 6


def test_segments_left_over_from_before_a_backup_was_restored(bring, data, tmp_path):
    bring("a.battle", battle("date: 2026-03-01"))
    battlelog.backup(tmp_path / "backup")
    bring("b.battle", battle("date: 2026-03-08", "Iron"))
    assert winners_in_the_warehouse() == ["Ann", "Bob"]
    shutil.copytree(tmp_path / "backup", data, dirs_exist_ok=True)
    assert "backup" in str(battlelog.build().set_aside)
    assert winners_in_the_warehouse() == ["Ann"]


def test_another_clubs_log_of_our_game_under_another_header(bring, data, tmp_path):
    bring("a.battle", CLEAN.read_text())
    bring("a.battle", CLEAN.read_text().replace("date: 2026-05-02\n", ""), data=tmp_path / "north")
    battlelog.build(data=tmp_path / "north")
    shutil.copytree(tmp_path / "north/segments", data / "segments/north")
    assert "same game" in str(battlelog.build().set_aside)
    assert battlelog.sql("SELECT game_id FROM games") == [{"game_id": battlelog.games()[0].id}]
