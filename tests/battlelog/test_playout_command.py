import pytest

import battlelog
from battlelog.app.game_repository import open_game
from battlelog_pipelines.statistics.corrections import fork_at
from battlelog_pipelines.statistics.playouts import steps_in_question
from battlelog_projections.disputes.review import Review
from battlelog_projections.games import game_from_bytes

OPENING = """
game: duel
rules: necromunda
side Ash
  gang: Escher
  Vex (Gang Queen): boltgun, mesh armour
side Iron
  gang: Orlock
  Holt (Gunner): shotgun, flak armour
round 1
priority: Ash 5, Iron 2
"""
SHOT = 'Vex shoots Holt with boltgun at 20"'
MISS_PLAYED_AS_A_KILL = f"{SHOT}: hit 2, firepower 1, wound 5, injury out out -> Holt out of action"
FAIR_KILL = f"{SHOT}: hit 6, firepower 1, wound 5, injury out out"


def first_fork(play):
    review = Review(game_from_bytes((OPENING + play).encode(), "duel.battle"))
    return fork_at(review, steps_in_question(review)[0])


def holt(start, seed=""):
    return start(seed)[0].models["Holt"].status


@pytest.fixture
def battle(tmp_path):
    def write(play):
        (file := tmp_path / "duel.battle").write_text(OPENING + play)
        return file

    return write


def test_a_misread_die_is_read_by_the_rules():
    fork = first_fork(MISS_PLAYED_AS_A_KILL)
    assert (holt(fork.played), holt(fork.corrected)) == ("out of action", "active")


def test_dice_that_were_owed_are_rolled_afresh_in_each_playout():
    fork = first_fork(f"{SHOT}: hit 6, firepower 1, wound 5, save 6 -> Holt pinned")
    assert holt(fork.played) == "pinned"
    statuses = {holt(fork.corrected, str(seed)) for seed in range(40)}
    assert statuses >= {"seriously injured", "out of action"}


def test_an_action_that_was_not_allowed_is_struck_out():
    fork = first_fork(
        f"{SHOT}: hit 1, firepower ammo, ammo 1\nHolt passes\nend phase\n"
        f"round 2\npriority: Ash 5, Iron 2\n{FAIR_KILL}"
    )
    assert "struck out" in fork.correction
    assert (holt(fork.played), holt(fork.corrected)) == ("out of action", "active")


def test_a_mistake_that_won_the_game_mattered(cli, battle):
    file = battle(MISS_PLAYED_AS_A_KILL)
    result = cli("playout", file, "--runs", 40, "--json").json
    ash, iron = result["sides"]
    assert (result["simulated"], ash["chance"], iron["chance"]) == (True, 1, 0)
    assert ash["shift_low"] > 0 > iron["shift_high"]
    assert ash["shift"] == pytest.approx(ash["chance"] - ash["corrected"])
    assert any("no position" in assumption for assumption in result["assumptions"])
    text = cli("playout", file, "--runs", 40).out
    assert "It probably mattered" in text
    assert "simulation" in text


def test_a_correction_that_changes_nothing_shows_no_shift(battle):
    line = f"{SHOT}: hit 1, firepower 1"
    file = battle(line)
    event = Review(open_game(str(file), file.parent)).steps[-1].seq
    result = battlelog.playout(file, event=event, instead=line.replace("hit 1", "hit 2"), runs=20)
    assert [side.shift for side in result.sides] == [0, 0]
    assert battlelog.playout(file, event=event, runs=20).sides[0].chance == result.sides[0].chance


def test_a_disputed_event_is_struck_out_until_a_referee_corrects_it(cli, battle, data):
    cli("import", battle(FAIR_KILL))
    event = Review(open_game("duel", data)).steps[-1].seq
    assert cli("dispute", "duel", "--event", event, "--by", "Bo", "--reason", "no line of sight").status == 0
    assert "struck out" in battlelog.playout("duel", runs=1).correction

    ruling = (
        "--event",
        event,
        "--by",
        "Ref",
        "--reason",
        "it was a 1",
        "--instead",
        f"{SHOT}: hit 1, firepower 1",
    )
    assert cli("rule", "duel", "correct", *ruling).status == 0
    assert "hit 1" in battlelog.playout("duel", runs=1).correction


def test_a_much_larger_roster_wins(cli, tmp_path):
    files = [tmp_path / "many.csv", tmp_path / "one.csv"]
    for file, fighters in zip(files, (5, 1), strict=True):
        file.write_text("gang,name,type,weapons\n" + "Orlock,Holt,Gunner,autogun\n" * fighters)
    many, one = cli("playout", *files, "--runs", 20, "--json").json["sides"]
    assert many["chance_low"] > 0.5 > one["chance_high"]
    assert many["shift"] is None


@pytest.mark.parametrize(
    ("play", "options", "cause"),
    [
        (FAIR_KILL, [], "nothing here was disputed"),
        (FAIR_KILL, ["--event", 999], "no event 999"),
        (MISS_PLAYED_AS_A_KILL, ["--runs", 0], "from 1 to"),
        (MISS_PLAYED_AS_A_KILL, ["--instead", "Vex dances"], "dances"),
        (MISS_PLAYED_AS_A_KILL, ["--instead", "round 2"], "must be an action"),
    ],
)
def test_bad_input_is_refused(cli, battle, play, options, cause):
    run = cli("playout", battle(play), *options)
    assert (run.status, run.out) == (2, "")
    assert cause in run.err
