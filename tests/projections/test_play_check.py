"""Checks of one attack with no log. The numbers needed are worked out from the books, in the comments."""

import random

import pytest
from msgspec.structs import replace

from battlelog_projections.odds import situation
from battlelog_projections.odds.attack import statuses_for, told_apart
from battlelog_projections.odds.duel import Duel
from battlelog_projections.odds.duel_game import attack_of
from battlelog_projections.odds.play_check import PlayCheck
from battlelog_projections.odds.summary import in_game, of_attack
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas import events as ev
from battlelog_schemas.errors import BadInput
from tests.games import HEADER, game

EDITIONS = ["necromunda", "necromunda-2023", "necromunda-2026"]
TRIED, LONGEST = 4, 12


def attack(weapon="boltgun", inches=12, *facts, rules="necromunda", target="Gunner: mesh armour", **more):
    return attack_of(Duel("Gang Sister", target, (weapon,), inches, facts, **more), ruleset_named(rules))


def tapped(made, *labels):
    check = PlayCheck(made)
    for label in labels:
        check = PlayCheck(made, [*check.answers, (check.replies | check.extras)[label]])
    return check


def kinds(check, claims):
    return {label: check.verdict(claim).kind for label, claim in claims.items()}


@pytest.mark.parametrize("rules", EDITIONS)
def test_a_die_is_judged_as_soon_as_it_is_in(rules):
    # BS 4+ at long range, in the open.
    low, high = (tapped(attack(inches=20, rules=rules), face) for face in "34")
    assert list(kinds(low, low.readings).values()) == ["wrong", "right"]
    assert list(kinds(high, high.readings).values()) == ["right", "wrong"]
    assert "needed 4 (BS 4+), rolled 3, played as a hit" in low.verdict(True).text
    assert low.verdict(None) is None and len(low.dice) == 1


def test_the_audit_judges_how_the_attack_ended():
    check = tapped(attack(inches=20), "3", "1")
    assert check.outcome == "a miss"
    right = [label for label, kind in kinds(check, check.endings).items() if kind == "right"]
    assert right == ["it all missed", "target left active"]
    assert "p. 36" in check.verdict(True).text


@pytest.mark.parametrize("rules", EDITIONS)
def test_a_charge_that_falls_short_is_not_called_a_miss(rules):
    check = tapped(attack("chainsword", 8, charging=True, rules=rules), "1")
    assert check.outcome == "the charge falls short"
    assert check.verdict(check.endings["the charge fell short"]).kind == "right"


def test_an_aim_or_an_assist_that_was_not_picked_excuses_nothing():
    shot = tapped(attack(inches=20), "3", "1")
    assert shot.verdict(shot.endings["target left pinned"]).kind == "wrong"
    blow = tapped(attack("chainsword", None), "2")
    assert blow.verdict(blow.endings["target left seriously injured"]).kind == "wrong"
    assert tapped(attack("chainsword", None, "assists 1"), "2").verdict(True).kind == "right"


def test_an_illegal_shot_or_re_roll_needs_no_claim():
    hidden = replace(attack("lasgun", 12, "full cover"), earlier=(ev.StatusChanged("Target", "pinned"),))
    assert "could not be targeted" in PlayCheck(hidden).verdict(None).text
    again = tapped(attack(), "1", "Re-roll the hit die", "6")
    assert "no rule allows that re-roll" in again.verdict(None).text


def test_the_order_of_blows_is_not_judged_from_one_attack():
    slow = Duel("Gang Sister, I 1", "Gunner, I 5", ("fighting knife",))
    check = tapped(attack_of(slow, ruleset_named("necromunda-2026")), "5", "5", "1", "out")
    assert check.verdict(check.endings["target left out of action"]).kind == "right"


@pytest.mark.parametrize("rules", EDITIONS)
def test_a_fight_is_legal_against_a_target_in_any_status_on_offer(rules):
    fight = attack("chainsword", None, rules=rules)
    for status in statuses_for(fight):
        assert PlayCheck(replace(fight, earlier=(ev.StatusChanged("Target", status),))).verdict(None) is None


def test_earlier_flesh_wounds_lower_the_toughness():
    hurt = replace(attack("lasgun"), earlier=(ev.CounterChanged("Target", "flesh wound", 1),))
    assert "needed 3 (Strength 3 against Toughness 2)" in [roll.need for roll in situation.dice_ahead(hurt)]


def test_an_unknown_skill_makes_a_query_and_a_forgotten_die_proves_nothing():
    made = attack(inches=20)
    odd = replace(made.attacker.model, skills=("Lucky Spanner",))
    check = tapped(replace(made, attacker=replace(made.attacker, model=odd)), "3")
    assert check.verdict(True).kind == "query" and "Lucky Spanner" in check.verdict(True).text
    vague = tapped(made, "4", "1", "4", "1", "Forgotten", "Forgotten")
    assert vague.verdict(vague.endings["target left out of action"]).kind == "unchecked"


def test_dice_are_kept_for_as_long_as_they_fit_a_changed_situation():
    given = tapped(attack(inches=20), "4", "1", "5").answers
    assert PlayCheck(attack("boltgun", 20, "full cover"), given).answers == given[:2]


def test_two_fighters_with_one_name_are_told_apart():
    made = attack()
    twins = told_apart(made.attacker, made.attacker)
    assert tapped(replace(made, attacker=twins[0], target=twins[1]), "6").verdict(True).kind == "right"


@pytest.mark.parametrize("rules", EDITIONS)
def test_a_table_that_followed_the_dice_is_never_accused(rules):
    draw, ruleset = random.Random(16), ruleset_named(rules)
    offered = ruleset.duel_choices()
    for _ in range(TRIED):
        target = f"{draw.choice(offered.fighters)}: {draw.choice(offered.gear)}"
        made = attack(draw.choice(offered.weapons), 3, rules=rules, target=target)
        made = made if made.ranged else replace(made, inches=None, charging=draw.random() < 0.5)
        check = PlayCheck(made)
        if check.verdict(None):
            continue
        while check.question and len(check.answers) < LONGEST:
            faces = [answer for label, answer in check.replies.items() if label != "Forgotten"]
            check = PlayCheck(made, [*check.answers, draw.choice(faces)])
            assert check.verdict(None) is None, (str(made), target, check.answers)
        if check.outcome:
            assert "right" in kinds(check, check.endings).values(), (str(made), target, check.answers)


def test_only_what_this_weapon_can_use_is_offered():
    gun, flamer, sword = map(situation.options, (attack(), attack("flamer", 5), attack("chainsword", None)))
    assert (gun.aiming, gun.covers, gun.numbers) == (True, ["partial cover", "full cover"], [])
    assert not flamer.aiming
    assert (sword.aiming, sword.covers, sword.numbers) == (False, [], ["assists", "interference"])
    assert situation.options(attack(inches=30)) == gun
    assert situation.options(attack(rules="necromunda-2026")).covers == ["cover"]


@pytest.mark.parametrize("rules", EDITIONS)
@pytest.mark.parametrize("weapon", ["boltgun", "heavy stubber", "heavy flamer"])
def test_nothing_on_offer_is_illegal_in_itself(rules, weapon):
    made = attack(weapon, 5, rules=rules)
    offered = situation.options(made)
    # Aim is a Basic action, and Unwieldy makes the shot a Double one (p. 49).
    assert offered.aiming == (weapon == "boltgun")
    for flag in offered.flags:
        assert PlayCheck(replace(made, facts=(ev.Fact(flag),))).verdict(None) is None, flag


def test_blind_fire_is_checked_as_a_pinned_fighters_shot():
    assert "blind fire" in situation.options(attack()).flags
    # BS 4+ at long range, and -2.
    check = tapped(attack("boltgun", 20, "blind fire"), "5")
    assert (check.verdict(True).kind, check.verdict(False).kind) == ("wrong", "right")
    assert of_attack(check.attack).notes == []


@pytest.mark.parametrize("rules", EDITIONS)
def test_the_range_bands_are_the_weapons(rules):
    assert situation.bands(attack(rules=rules)) == [12, 24]


@pytest.mark.parametrize("inches", [-3, float("nan"), float("inf")])
def test_a_range_that_cannot_be_measured_is_refused(inches):
    with pytest.raises(BadInput, match="a range is from 0"):
        attack(inches=inches)


def test_positions_have_no_odds():
    with pytest.raises(BadInput, match="write an action"):
        in_game(game(HEADER), "positions")


def test_the_odds_answer_in_a_sentence_with_results_that_add_up():
    found = of_attack(attack("boltgun", 12, "partial cover", target="Gunner", aimed=True))
    assert found.summary == 'An aimed boltgun at 12" hits 67% and puts the target down 49% of the time.'
    chances = [result.probability for result in found.results]
    assert chances == sorted(chances, reverse=True) and sum(chances) == pytest.approx(1)


@pytest.mark.parametrize(
    ("made", "reach"),
    [
        *((attack(inches=30, rules=rules), 24) for rules in EDITIONS),
        (attack(inches=24.5), 24),
        (attack("flamer", 15), 8),
        (attack("frag grenades", 20), 9),
        (attack("chainsword", 16, charging=True), 8),
    ],
)
def test_the_odds_say_when_the_target_is_out_of_range(made, reach):
    found = of_attack(made)
    assert found.summary.startswith("The target is out of range") and found.summary.endswith(f'is {reach}".')
    assert not found.results
