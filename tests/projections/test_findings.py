"""Queries, verdicts, and the rule that a finding says was forgotten."""

from pathlib import Path

import pytest

import battlelog
from battlelog.reports.markup import part
from battlelog_projections.disputes.review import Review
from battlelog_projections.games import audit_game
from tests.games import HEADER, findings, game

MISREAD = 'Ann shoots Gun with lasgun at 20", full cover: hit 2, firepower 1, wound 1 -> Gun pinned'
FAIR = 'Ann shoots Gun with lasgun at 10": hit 5, firepower 1, wound 1'


def battle(*lines, ann="lasgun", gun="(Gunner): autogun", others=""):
    header = f"rules: necromunda\nside A\n  gang: Van Saar\n  Ann (Tek): {ann}\nside B\n  Gun {gun}\n{others}"
    return "\n".join([header, "round 1", "priority: A 5, B 2", *lines])


def audited(*lines, **kit):
    return audit_game(game(battle(*lines, **kit)))


def test_a_mistake_by_the_bearer_of_an_unknown_item_is_a_query(tmp_path):
    path = tmp_path / "game.battle"
    path.write_text(battle(MISREAD, ann="lasgun, lucky spanner"))
    audit = battlelog.audit(path)
    [query] = audit.queries
    assert (audit.violations, query.line, query.unless) == ([], 10, "lucky spanner")
    assert "needed 5 (BS 3+, full cover -2), rolled 2" in query.message
    assert query.message.endswith("Wrong unless 'lucky spanner' changes it.")
    assert audit.verdict.startswith("1 query to settle.")


def test_the_pages_show_a_query():
    review = Review(game(battle(MISREAD, ann="lasgun, lucky spanner")))
    assert "Wrong unless" in part("findings", review)
    assert "bl-warn" in part("verdict", review)


def test_an_unknown_item_leaves_right_play_checked_and_is_listed_once():
    known, unknown = (audited("Ann aims", FAIR, ann=kit) for kit in ("lasgun", "lasgun, lucky spanner"))
    assert (unknown.queries, unknown.checked) == ([], known.checked)
    assert [gap.rule.name for gap in unknown.gaps] == ["lucky spanner"]


def test_an_unknown_item_excuses_neither_turn_order_nor_others():
    report = audited("Gun passes", gun="(Gunner): lucky spanner")
    assert (len(report.violations), report.queries) == (1, [])
    report = audited(MISREAD, others="  Hal (Gunner): lucky spanner")
    assert (len(report.violations), report.queries) == (1, [])


def test_what_was_filled_in_without_an_unknown_item_accuses_nobody_later():
    report = audited(FAIR, "Gun aims", ann="lasgun, lucky spanner")
    assert (report.violations, [query.unless for query in report.queries]) == ([], ["lucky spanner"])
    report = audited(FAIR + " -> Gun pinned", "Gun aims", ann="lasgun, lucky spanner")
    assert (len(report.violations), report.queries) == (1, [])


def test_a_card_that_says_nothing_makes_a_mistake_a_query():
    report = audited('effect "Lucky Find" on Ann, for the round', MISREAD)
    assert (report.violations, [query.unless for query in report.queries]) == ([], ["Lucky Find"])


@pytest.mark.parametrize(("result", "queries"), [("B wins 9-0", 1), ("A wins 3-0", 0), ("draw", 0)])
def test_a_result_is_unchecked_and_queried_if_the_winner_was_wiped_out(result, queries):
    kill = 'Ann shoots Gun with lasgun at 6": hit 5, firepower 1, wound 5, injury out'
    report = audited(kill, f"result: {result}")
    assert [gap.rule.name for gap in report.gaps] == ["The result"]
    assert (report.violations, len(report.queries)) == ([], queries)


def test_low_coverage_is_not_a_pass():
    report = audited("Ann shoots Gun -> Gun pinned", "Gun shoots Ann -> miss", "result: A wins")
    assert not report.passed
    assert report.verdict.startswith("Too little could be checked")
    assert audited(FAIR).verdict.startswith("No violation found")


@pytest.mark.parametrize(
    ("lines", "named"),
    [
        (
            ['Ann shoots Gun with rifle at 6": hit 5, wound 6, injury flesh'],
            "Rending (Necromunda p. 48)",
        ),
        (['Ann shoots Gun with sprayer at 6": hit 5, gas 1 -> Gun pinned'], "Gas (Necromunda p. 45)"),
        (
            [
                'Ann shoots Gun with plasma gun (low) at 6": hit 1, firepower ammo, ammo 1',
                "Ann reloads plasma gun: ammo 6",
            ],
            "Scarce (Necromunda p. 48)",
        ),
        (
            ["Ann aims", 'Ann shoots Gun with heavy stubber at 6": hit 1, firepower 1'],
            "Unwieldy (Necromunda p. 49)",
        ),
        (
            [
                'Ann shoots Hal with rifle at 6": hit 5, wound 5, injury out, nerve Gun 1+1',
                'Gun runs for cover 4": run 2+2',
                "Ike passes",
                'Gun runs for cover 4": run 2+2',
            ],
            "lost to Nerve",
        ),
    ],
)
def test_a_finding_names_the_rule_that_was_forgotten(lines, named):
    stats = "(range_long 16, strength 3, damage 1)"
    weapons = f"weapon: rifle {stats}; traits: Rending\nweapon: sprayer {stats}; traits: Gas\nside A"
    text = battle(
        *lines, ann="rifle, sprayer, plasma gun, heavy stubber", others="  Hal (Gunner)\n  Ike (Gunner)"
    )
    [violation] = audit_game(game(text.replace("side A", weapons))).violations
    assert named in violation.message


def test_a_rule_that_had_no_part_in_a_mistake_is_not_named():
    [violation] = audited(MISREAD.replace("lasgun", "boltgun"), ann="boltgun").violations
    assert violation.message.endswith("played as a hit.")


def test_a_smoke_grenade_on_target_is_no_miss():
    def outcomes(roll):
        report = audited(f'Ann shoots with smoke grenade at 8": hit {roll}, ammo 5', ann="smoke grenades")
        return [type(outcome).__name__ for outcome in report.steps[-1].step.outcomes]

    assert "Missed" not in outcomes(5)
    assert "Missed" in outcomes(1)


def test_a_game_that_is_measured_in_yards_is_told_in_yards(cli):
    path = Path(__file__).parents[2] / "examples/inquisitor.battle"
    for command in (["replay", path], ["case", path, "--event", 11]):
        assert "with slug pistol at 14 yards" in cli(*command).out


def test_a_hired_gun_earns_no_xp(tmp_path):
    path = tmp_path / "game.battle"
    kill = 'Ann shoots Gun with lasgun at 6": hit 5, firepower 1, wound 5, injury out'
    for kind, xp in (("Hive Scum", 0), ("Tek", 1)):
        path.write_text(battle(kill, "result: A wins").replace("Tek", kind))
        assert battlelog.sheet(path)[0].xp == xp


def test_an_absent_die_in_a_hurried_log_is_explained_without_guesses():
    header = HEADER.replace("side Ash", "detail: attacks\nside Ash")
    [(_, _, message)] = findings(game(header + "round 1\nVex shoots Holt: hit 1"))
    assert 'write "firepower ?"' in message
    assert "range" not in message
    assert "Melee" not in message


@pytest.mark.parametrize(("wounds", "legal"), [("1 3 1", True), ("1 1 3", True), ("1 1 2", False)])
def test_wound_rolls_of_two_weapons_may_be_in_dice_order_or_weapon_by_weapon(wounds, legal):
    header = HEADER.replace("boltgun, fighting knife", "axe, stub gun")
    charge = 'Vex charges Holt with axe and stub gun at 3": charge 1, hit 4 4 4 1 1, firepower 1'
    play = f"round 1\npriority: Ash 5, Iron 2\n{charge}, wound {wounds}, save 6"
    assert (findings(game(header + play)) == []) == legal


@pytest.mark.parametrize(("die", "listed"), [(2, True), (3, False)])
def test_an_unlogged_aim_is_listed_only_if_the_shot_needed_it(die, listed):
    shot = f'Ann shoots Gun with lasgun at 20": hit {die}, firepower 1, wound 1'  # BS 3+, at long range.
    report = audited("detail: attacks", shot)
    assert not report.violations
    assert ("Aim" in [gap.rule.name for gap in report.gaps]) == listed


@pytest.mark.parametrize(("inches", "penalty", "most"), [(8, 0, 7), (5, 3, 4)])
def test_a_charge_with_no_die_that_no_die_could_make_is_explained(inches, penalty, most):
    # Movement 4" and a D3.
    mud = f'effect "Mud" on Ann, for the game: charge -{penalty}'
    charge = f'Ann charges Gun with fighting knife at {inches}": hit 1 1'
    [violation] = audited("detail: attacks", mud, charge, ann="fighting knife").violations
    assert f'could charge at most {most}"' in violation.message
