import pytest

import battlelog
from battlelog_pipelines.statistics.casualties import casualties_against_odds
from battlelog_pipelines.statistics.luck import Luck, luck_by_game, luck_by_roll
from battlelog_pipelines.statistics.selection import Selection
from battlelog_pipelines.statistics.stakes import stakes
from battlelog_pipelines.warehouse import Warehouse
from battlelog_projections.rulesets import RULESETS, ruleset_named
from tests.pipelines.statistics.handmade import Handmade

DUEL = """
rules: necromunda
side Ash
  gang: Escher
  Lyra (Gang Sister, BS 4+): lasgun
side Iron
  gang: Orlock
  Holt (Gunner, T 3, W 1): shotgun
Lyra shoots Holt with lasgun at 20": hit 4, firepower 1, wound 4, injury serious
"""


def stake(purpose, face=None):
    return next(s["gain"] for s in stakes("necromunda") if (s["purpose"], s["face"]) == (purpose, face))


def lucks(data, *rolls):
    made = Handmade(data)
    made.game(logged=True)
    made.fighter("A")
    made.fighter("B")
    for seq, roll in enumerate(rolls):
        made.add("rolls", **{"seq": seq, "side": "A", "die": "D6", "faces": ["4"], "first_faces": []} | roll)
    made.publish()
    with Warehouse(data) as warehouse:
        return [roll.luck for roll in luck_by_roll(warehouse, Selection(), "g0")]


def test_luck_is_the_surprise_times_the_stake_whatever_the_face(data):
    low_and_passed = {"purpose": "bottle", "faces": ["1"], "chance": 0.25, "passed": True}
    high_and_failed = {"purpose": "hit", "faces": ["5"], "chance": 1 / 6, "passed": False}
    certain = {"purpose": "hit", "faces": ["6"], "chance": 1.0, "passed": True}
    assert lucks(data, low_and_passed, high_and_failed, certain) == pytest.approx(
        [0.75 * stake("bottle"), -stake("hit") / 6, 0]
    )
    assert stake("bottle") > stake("hit") > 0


def test_a_re_roll_is_no_luck_in_itself(data):
    roll = {"purpose": "hit", "chance": 0.5, "passed": True, "first_faces": ["1"], "first_passed": False}
    assert lucks(data, roll) == [0]


def test_an_injury_dice_counts_by_its_face_and_averages_to_nothing(data):
    faces = ruleset_named("necromunda").vocabulary.purposes["injury"].die.faces
    gains = lucks(data, *({"purpose": "injury", "faces": [face], "about": "B"} for face in faces))
    assert sum(gains) == pytest.approx(0)
    assert gains[faces.index("out")] > 0 > gains[faces.index("flesh")]
    recovery = {"purpose": "injury", "faces": ["out"], "about": "A"}
    assert lucks(data, recovery) == [-gains[faces.index("out")]]


def test_a_serious_injury_and_more_firepower_are_good_luck_for_the_shooter(cli, data, tmp_path):
    autogun = DUEL.replace("lasgun", "autogun").replace("firepower 1, wound 4", "firepower 3, wound 4 1 1")
    (file := tmp_path / "duel.battle").write_text(autogun.replace("wound 4 1 1", "wound 4, wound 1, wound 1"))
    cli("import", file)
    battlelog.build()
    with Warehouse(data) as warehouse:
        (side,) = luck_by_game(warehouse, Selection())
        luck = {roll.purpose: roll.luck for roll in luck_by_roll(warehouse, Selection(), side.game_id)}
    assert (side.side, luck["firepower"]) == ("Ash", stake("firepower", "3"))
    assert (
        luck["firepower"] > stake("firepower", "2") > 0 > stake("firepower", "1") > stake("firepower", "ammo")
    )
    assert -stake("injury", "out") > luck["injury"] > 0 > -stake("injury", "flesh")


def test_an_unnoted_die_is_left_out(data):
    assert lucks(data, {"purpose": "hit", "faces": ["?"], "chance": 0.5, "passed": True}) == []


def test_a_few_rolls_have_no_percentile():
    assert Luck(luck=1.645, variance=1, rolls=5).percentile is None
    assert Luck(luck=1.645, variance=1, rolls=50).percentile == pytest.approx(0.95, abs=1e-3)


def test_every_roll_of_every_system_has_a_stake():
    purposes = {(rules, name) for rules in RULESETS for name in ruleset_named(rules).vocabulary.purposes}
    assert {(s["rules"], s["purpose"]) for s in stakes(*RULESETS)} == purposes


def test_in_bots_games_the_dice_give_what_is_expected(data):
    battlelog.simulate(games=20, seed=1)
    battlelog.build()
    with Warehouse(data) as warehouse:
        sides = luck_by_game(warehouse, Selection(simulated=True))
    assert len(sides) == 40
    assert 0.5 < sum(side.luck**2 for side in sides) / sum(side.variance for side in sides) < 1.8
    weapons = battlelog.stats("weapons", simulated=True)
    for seen, expected in (("hits", "expected_hits"), ("unsaved_wounds", "expected_unsaved")):
        count, due = (sum(getattr(row, column) for row in weapons) for column in (seen, expected))
        assert count != due
        assert abs(count - due) < 3 * due**0.5
    assert sum(result.rolls for result in battlelog.dice(simulated=True)) > 1000


def test_casualties_are_set_against_exact_odds(cli, data, tmp_path):
    (file := tmp_path / "duel.battle").write_text(DUEL)
    cli("import", file)
    battlelog.build()
    with Warehouse(data) as warehouse:
        overall, by_range, by_target = casualties_against_odds(
            warehouse, Selection(), data, "weapon", "lasgun"
        )
    assert (overall.attacks, by_range.part, by_target.part) == (1, "18 to 24", "Gunner")
    assert (overall.serious_injuries, overall.out_of_action) == (1, 0)
    # BS 4+, Strength 3 against Toughness 3, no armour, and one Injury dice.
    assert overall.expected_serious_injuries == pytest.approx(1 / 2 * 1 / 2 * 3 / 6)
    assert overall.expected_out_of_action == pytest.approx(1 / 2 * 1 / 2 * 1 / 6)
    assert [(test.player, test.die, test.rolls) for test in battlelog.dice(file)] == [
        ("Ash", "D6", 2),
        ("Ash", "Firepower", 1),
        ("Ash", "Injury", 1),
    ]
