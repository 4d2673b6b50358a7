"""A weapon that a battle file's header declares, as people would write it."""

import pytest

from battlelog_projections.games import audit_game, game_from_bytes


def shot(figures, dice="hit 3, firepower 1, wound 3, injury flesh", kit="rifle", facts=""):
    text = f"""rules: necromunda
        weapon: rifle ({figures})
        side A
        Ann (Gunner): {kit}
        side B
        Bo (Gunner)
        round 1
        priority: A 5, B 1
        Ann shoots Bo with rifle at 10"{facts}: {dice}"""
    return audit_game(game_from_bytes(text.encode(), "house.battle"))


@pytest.mark.parametrize(
    "figures",
    [
        "range_short 12, range_long 24, acc_short +1, strength 4, damage 1, ammo 4+",
        "short 12, long 24, short hit +1, S 4, D 1, Am 4+",
        'Short Range 12", Long Range 24", Acc Short +1, Str 4, AP -, Damage 1, Ammo 4+',
    ],
)
def test_its_figures_are_read_in_any_usual_spelling(figures):
    report = shot(figures)
    assert (report.violations, report.coverage) == ([], 1)
    [wrong] = shot(figures, "hit 2, firepower 1, wound 3, injury flesh").violations
    assert "needed 3" in wrong.message


@pytest.mark.parametrize(
    "figures",
    ["S 4, D 1, ammo 4+", "range 12/24, S 4, ammo 4+", "long 24, power 4, ammo 4+", "long 24, S 4, D 1"],
)
def test_a_figure_that_is_missing_or_unreadable_accuses_nobody(figures):
    assert shot(figures, "hit 4, firepower 1, wound 3, injury flesh").violations == []


def test_it_can_be_listed_with_an_accessory():
    kit, dice = "rifle with infra-sight", "hit 4, firepower 1, wound 3, injury flesh"
    report = shot("long 24, S 4, D 1, ammo 4+", dice, kit, ", partial cover")
    assert (report.violations, report.coverage) == ([], 1)
