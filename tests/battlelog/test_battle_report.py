from pathlib import Path

import pytest

import battlelog
from battlelog.app.game_index import review_of
from battlelog.reports.battle_report import battle_report
from battlelog_projections.disputes.review import Review
from battlelog_projections.games import game_from_bytes
from tests.disputed_game import BATTLE, store_battle

EXAMPLES = Path(__file__).parents[2] / "examples"
SIDES = """game: <b>Sump</b>
rules: necromunda
side Ash
gang: Escher
Lyra (Gang Sister): lasgun
side Iron
gang: Orlock
Holt (Gunner): autogun
Dace (Gunner): autogun
"""
MISS = 'Holt shoots Lyra with autogun at 12": hit 1, firepower 1\n'


def told(text):
    report = battle_report(Review(game_from_bytes(text.encode(), "battle", None)))
    return report, {section.title: section.lines for section in report.sections}


def test_a_game_is_told_by_round_with_its_casualties_and_standouts():
    report, sections = told(
        f"""{SIDES}round 1
{MISS}round 2
Lyra shoots Holt with lasgun at 12": hit 6, firepower 1, wound 6, injury serious
end phase
Holt recovers: injury out
result: Ash wins
Holt convalesces: lasting 66
"""
    )
    assert report.result == "Result: Ash wins, in round 2."
    assert sections["The sides"] == [
        "Ash (Escher): 1 fighter, none lost.",
        "Iron (Orlock): 2 fighters, 1 lost.",
    ]
    assert sections["Round 1"] == ["No casualty was recorded."]
    assert sections["Round 2"] == [
        "Lyra shoots Holt with lasgun: Holt seriously injured.",
        "Holt out of action.",
    ]
    assert sections["Casualties"] == [
        "Holt (Iron): out of action, by Lyra with lasgun. Memorable Death (dead)."
    ]
    assert sections["Standouts"] == ["Lyra (Ash) took out Holt, and inflicted 1 wound."]
    assert (
        sections["The dice"][0] == "Ash passed 2 of 2 rolls, where fair dice pass about 1: too few to judge."
    )
    assert ("<b>Sump" in report.html(), "<b>Sump</b>" in report.text()) == (False, True)


@pytest.mark.parametrize(("hits", "verdict"), [(0, "10: the dice ran cold"), (8, "9: ordinary luck")])
def test_luck_is_named_only_when_it_is_unusual(hits, verdict):
    """Every roll needs 4+, but for the hits after the first: Lyra is then prone, and they need 5+."""
    hit = MISS.replace("hit 1, firepower 1", "hit 6, firepower 1, wound 1")
    _, sections = told(SIDES + "round 1\n" + MISS * (20 - 2 * hits) + hit * hits)
    (line,) = sections["The dice"]
    assert line == f"Iron passed {hits} of 20 rolls, where fair dice pass about {verdict}."


@pytest.mark.parametrize("name", ["inquisitor", "rogue-trader", "sixth-edition"])
def test_the_other_games_have_a_report_and_no_sheet(name):
    report, sections = told((EXAMPLES / f"{name}.battle").read_text())
    assert (report.sheet, {"Round 1", "Casualties", "The dice"} <= sections.keys()) == ([], True)


def test_a_scenario_adds_xp_for_those_who_can_earn_it():
    sides = SIDES.replace("side Ash", "scenario: Stand-Off\nside Ash") + "Rat (Hive Scum): stub gun\n"
    report, sections = told(f"{sides}round 1\nresult: Ash wins")
    assert {line.name: line.xp for line in report.sheet} == {"Lyra": 1, "Holt": 1, "Dace": 1, "Rat": 0}
    assert sections["XP"] == ["Ash: Lyra +1.", "Iron: Holt +1, Dace +1."]
    assert any(line.startswith("Ash: ") and "credits" in line for line in sections["Scenario rewards"])


def test_only_the_last_ruling_on_a_step_is_told_and_it_says_what_was_ruled(tmp_path):
    game, shot = store_battle(tmp_path, BATTLE)
    battlelog.rule(game, "uphold", shot, reason="too late", author="The referee", data=tmp_path)
    battlelog.rule(game, "void", shot, reason="out of sight", author="The referee", data=tmp_path)
    report = battle_report(review_of(tmp_path, game))
    assert report.sections[1].lines == [
        'The referee ruled that "Kess shoots Borr with lasgun" is void (out of sight).'
    ]
