import pytest

import battlelog
from tests.games import CLEAN, EXAMPLES, HEADER, findings, game

PLAY = HEADER + (
    "detail: casualties\n"
    "Vex shoots Dace -> Dace out of action\nLyra shoots Holt -> Holt seriously injured\n"
    "Holt shoots Lyra -> Lyra broken\nLyra rallies -> Lyra rallied\nresult: Ash wins\n"
)


def sheet(tmp_path, rolls):
    (tmp_path / "game.battle").write_text(PLAY + rolls)
    assert battlelog.audit(tmp_path / "game.battle").violations == []
    return {line.name: line for line in battlelog.sheet(tmp_path / "game.battle")}


def test_xp_is_for_taking_out_an_enemy_its_rank_and_rallying(tmp_path):
    lines = sheet(tmp_path, "")
    assert {name: line.xp for name, line in lines.items()} == {"Vex": 2, "Lyra": 1, "Dace": 0, "Holt": 0}
    assert [line.to_roll for line in lines.values()] == [None, None, "lasting", "succumb"]


def test_a_death_earns_more_and_a_lesson_earns_its_d3(tmp_path):
    lines = sheet(tmp_path, "Dace convalesces: lasting 66\nHolt convalesces: succumb 2, lasting 11, lesson 3")
    assert (lines["Vex"].xp, lines["Dace"].lasting_injury, lines["Holt"].xp) == (3, "Memorable Death", 3)
    assert "dead" in lines["Dace"].effects


def test_an_injury_names_what_it_worsens_and_a_3_pulls_through(tmp_path):
    lines = sheet(tmp_path, "Dace convalesces: lasting 52\nHolt convalesces: succumb 3")
    assert lines["Dace"].effects == ["BS one worse", "in Recovery"]
    assert (lines["Holt"].lasting_injury, lines["Holt"].to_roll) == (None, None)


@pytest.mark.parametrize("rolls", ["Sable convalesces: succumb 6", "Tuck convalesces: lasting 12\n" * 2])
def test_a_roll_that_was_not_due_is_a_violation(rolls):
    assert len(findings(game(CLEAN.read_text() + rolls))) == 1


def test_the_command(cli):
    out = cli("sheet", CLEAN).out
    assert "1 for taking out Brack" in out
    assert 'XP "from the scenario" is counted' in out
    assert cli("sheet", EXAMPLES / "inquisitor.battle").status == 2
