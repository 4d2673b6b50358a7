"""Inquisitor's examples and a club's tables. Its rules are tested from the book, under tests/rules."""

import pytest

import battlelog
from battlelog_pipelines.simulation.games import play_game
from battlelog_projections import notation_codec
from battlelog_projections.games import audit_records
from tests.games import EXAMPLES, game

DISPUTED = (EXAMPLES / "inquisitor-disputed.battle").read_text()
SHOT = DISPUTED.split("round 1")[0] + "settings: club.txt\nKade shoots Morr with slug pistol at 14 yards"
TABLES = """\
hit locations = 1-50 left leg
  51-00 head
range modifiers = a 10 0, a 20 -30
injury effects = head 1 stunned 2
"""


def test_the_examples_audit_as_their_comments_say():
    assert battlelog.audit(EXAMPLES / "inquisitor.battle").violations == []
    mistakes = [
        number + 1 for number, line in enumerate(DISPUTED.splitlines(), 1) if line.startswith("# Mistake")
    ]
    assert [
        found.line for found in battlelog.audit(EXAMPLES / "inquisitor-disputed.battle").violations
    ] == mistakes


def with_tables(folder, tables, rolls):
    (folder / "club.txt").write_text(tables)
    (folder / "game.battle").write_text(f"{SHOT}: {rolls}")
    return folder / "game.battle"


def test_a_clubs_tables_are_enforced_and_frozen_with_the_game(tmp_path):
    [stored] = battlelog.import_files(with_tables(tmp_path, TABLES, "hit 35, location 51, damage 1+1"))
    [found] = battlelog.audit(with_tables(tmp_path, TABLES, "hit 36, location 51, damage 1+1")).violations
    assert "needed 35 or less (BS 65, range -30)" in found.message
    (tmp_path / "club.txt").unlink()
    assert battlelog.audit(stored.id).violations == []
    assert battlelog.replay(stored.id).models["Morr"].counters == {"head": 1, "injury total": 4, "stunned": 2}


def test_a_mistake_in_a_table_names_its_file_and_line(tmp_path):
    with pytest.raises(battlelog.BadInput, match=r"club\.txt, line 1: .* roll of 51"):
        battlelog.audit(with_tables(tmp_path, TABLES.replace("51-00", "52-00"), "hit 99"))


def test_odds_follow_the_tables(tmp_path):
    found = battlelog.odds(
        "Kade shoots Morr with slug pistol at 14", game=with_tables(tmp_path, TABLES, "hit 1"), at=1
    )
    chances = {chance.outcome: chance.exact for chance in found.outcomes}
    assert chances["At least a hit"] == "7/20"


@pytest.mark.parametrize("number", range(8))
def test_a_simulated_game_audits_clean_and_survives_the_notation(number):
    records = play_game("inquisitor", f"test {number}")
    assert audit_records(records).violations == []
    assert game(notation_codec.to_text(records)).records == records
