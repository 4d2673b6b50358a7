"""The steps between games, against the outside reference's figures."""

import pytest

import battlelog
from battlelog.app.campaigns import CampaignService
from battlelog_projections.campaign.dice import Dice
from battlelog_projections.kernel import Declarations
from battlelog_projections.rules.necromunda.campaign.tables import EDITION_TABLES
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas.errors import BadInput
from tests.campaign_gangs import fighter, play, start

CREWS = {"Ann": "Rook, Holt", "Bob": "Vex, Posy"}


@pytest.fixture
def ash(data):
    return start(data)


@pytest.fixture
def fallen(ash, data):
    """Vex is Out of Action and has yet to roll, and Posy is still on the table."""
    return play(data, "one", CREWS, "Rook shoots Vex -> Vex out of action\nresult: Ann wins")


def give_xp(service, player, name, xp):
    service.take(player, "adjust", {"what": "XP", "fighter": name, "amount": str(xp), "reason": "A test."})


@pytest.mark.parametrize(
    ("dice", "typed", "result"),
    [
        ("2D6x10", "3 4", 70),
        ("2D6x10", "7", 70),
        ("D6+50", "2", 52),
        ("D66", "52", 52),
        ("D66", "5 2", 52),
        ("(D3+1)x10", "3", 40),
        ("-D3", "2", -2),
    ],
)
def test_typed_dice(dice, typed, result):
    assert Dice.parse(dice).typed("", typed).result == result


@pytest.mark.parametrize(
    ("dice", "typed"), [("D66", "70"), ("D66", "5"), ("2D6", "13"), ("2D6", "1"), ("D3", "4"), ("D6", "²")]
)
def test_impossible_dice_are_refused(dice, typed):
    with pytest.raises(BadInput):
        Dice.parse(dice).typed("", typed)


@pytest.mark.parametrize(
    ("roll", "status", "worse"),
    [
        ("26", "fit", {}),
        ("45", "recovering", {}),
        ("46", "recovering", {"Ld": 1, "Cl": 1}),
        ("54", "recovering", {"M": -1}),
        ("56", "recovering", {"T": -1}),
        ("66", "dead", {}),
    ],
)
def test_a_lasting_injury(fallen, roll, status, worse):
    before = dict(fighter(fallen, "Bob", "Vex").profile)
    fallen.take("Bob", "injury", {"roll": roll})
    vex = fighter(fallen, "Bob", "Vex")
    assert vex.status == status
    assert {key: vex.profile[key] - before[key] for key in before if vex.profile[key] != before[key]} == worse
    assert fighter(fallen, "Ann", "Rook").xp == 2 + (status == "dead")
    assert fallen.gang("Bob").stash == ["lasgun"] * (status == "dead")


def test_the_kit_of_the_dead_is_lost_if_nobody_is_left(ash, data):
    after = play(
        data, "one", {"Ann": "Rook", "Bob": "Vex"}, "Rook shoots Vex -> Vex out of action\nresult: Ann wins"
    )
    after.take("Bob", "injury", {"roll": "66"})
    assert after.gang("Bob").stash == []
    assert "exactly one Leader" in after.gang("Bob").advice[0]
    assert after.take("Bob", "promote", {"fighter": "Posy", "type": "Gang Queen"}).advice == ()


@pytest.mark.parametrize(
    ("answers", "status", "injuries", "paid"),
    [
        ({"pay": "no"}, "dead", ["Critical Injury"], 0),
        ({"pay": "yes", "roll": "1"}, "dead", ["Critical Injury"], 70),
        ({"pay": "yes", "roll": "5", "injury": "3"}, "recovering", ["Hand Injury"], 70),
        ({"pay": "yes", "roll": "6"}, "recovering", [], 70),
    ],
)
def test_the_doc(fallen, answers, status, injuries, paid):
    fallen.take("Bob", "injury", {"roll": "63"})
    fallen.take("Bob", "doc", {"visit": "yes", "price": "3 4"})
    fallen.take("Bob", "treatment", answers)
    vex = fighter(fallen, "Bob", "Vex")
    assert (vex.status, vex.injuries, fallen.gang("Bob").credits) == (status, injuries, 745 - paid)


def test_the_critically_injured_do_not_recover_without_the_doc(fallen, data):
    fallen.take("Bob", "injury", {"roll": "63"})
    after = play(data, "two", {"Ann": "Holt", "Bob": "Wren"}, "result: draw", "detail: every roll")
    assert fighter(after, "Bob", "Vex").status == "recovering"
    assert "Enter your casualties, XP and rewards" in after.gang("Bob").to_do


@pytest.mark.parametrize(("roll", "status"), [("45", "fit"), ("63", "recovering")])
def test_downtime_ends_recovery_unless_the_doc_is_due(fallen, roll, status):
    fallen.take("Bob", "injury", {"roll": roll})
    for _ in range(3):
        fallen.end_cycle()
    assert fighter(fallen, "Bob", "Vex").status == status


def test_an_advancement_still_to_choose_does_not_prolong_recovery(ash, data):
    play(
        data,
        "one",
        CREWS,
        "Rook shoots Posy -> Posy out of action\nresult: draw\nPosy convalesces: lasting 45",
    )
    ash.take("Bob", "advance", {"fighter": "Posy", "roll": "4"})
    assert fighter(ash, "Bob", "Posy").status == "recovering"
    ash.report_result(["Ann", "Bob"], None)
    assert fighter(ash, "Bob", "Posy").status == "fit"


def test_a_gang_that_concedes_leaves_its_casualties_to_be_captured(ash, data):
    after = play(data, "one", CREWS, "Rook shoots Vex -> Vex out of action\nBob concedes\nresult: Ann wins")
    assert any(title.startswith("Roll for a captive") for title in after.gang("Ann").to_do)


def test_the_seriously_injured_succumb_on_a_2_and_a_lesson_earns_its_d3(ash, data):
    after = play(
        data,
        "one",
        CREWS,
        "Rook shoots Vex -> Vex seriously injured\nRook shoots Posy -> Posy seriously injured\nresult: draw",
    )
    for step, roll in (("succumb", "3"), ("succumb", "2"), ("injury", "11")):
        after.take("Bob", step, {"roll": roll})
    lesson = next(offer for offer in after.offers("Bob") if "Lesson" in offer.title)
    after.take("Bob", lesson.step, {"roll": "3"})
    assert [(each.status, each.xp) for each in after.gang("Bob").fighters[:2]] == [
        ("fit", 0),
        ("recovering", 3),
    ]


@pytest.fixture
def routed(ash, data):
    after = play(
        data,
        "one",
        CREWS,
        "Rook shoots Vex -> Vex out of action\nHolt shoots Posy -> Posy out of action\nresult: Ann wins",
    )
    after.take("Bob", "injury", {"roll": "62"})
    after.take("Bob", "injury", {"roll": "12"})
    return after


@pytest.mark.parametrize(("roll", "status"), [("10", "fit"), ("11", "captured")])
def test_a_captive_needs_13_and_is_never_the_critically_injured(routed, roll, status):
    routed.take("Ann", "capture", {"bonus": "0", "roll": roll})
    assert [each.status for each in routed.gang("Bob").fighters] == ["recovering", status, "fit"]


def test_a_captive_sells_for_half_rounded_up_to_5(routed):
    routed.take("Ann", "capture", {"bonus": "0", "roll": "12"})
    routed.take("Ann", "captive", {"fighter": "Posy of Bob", "fate": "sell"})
    assert (routed.gang("Ann").credits, routed.gang("Bob").rating) == (710 + 30, 200)


def test_the_sale_of_a_captive_lapses_with_the_game_in_which_they_were_taken(routed, data):
    routed.take("Ann", "capture", {"bonus": "0", "roll": "12"})
    routed.take("Ann", "captive", {"fighter": "Posy of Bob", "fate": "sell"})
    battlelog.rule("one", "void", 5, reason="Out of range.", author="Ref")
    after = CampaignService(data, "Ash")
    assert (after.gang("Ann").credits, fighter(after, "Bob", "Posy").status) == (710, "fit")


def test_a_territory_given_away_after_a_void_is_pointed_out(ash, data):
    game = ash.report_result(["Ann", "Bob"], "Ann", stake="Tunnels").game
    ash.take("Ann", "give", {"to": "Cat", "what": "Tunnels"})
    battlelog.withdraw(game, reason="Entered twice.")
    (notice,) = CampaignService(data, "Ash").campaign.notices
    assert notice.text.endswith("Ann does not hold Tunnels.")


def test_downtime_frees_and_lends_credits_and_the_end_awards_triumphs(routed):
    routed.take("Ann", "capture", {"bonus": "0", "roll": "12"})
    for _ in range(3):
        routed.end_cycle()
    assert (routed.campaign.phase, fighter(routed, "Bob", "Posy").status) == ("Downtime", "fit")
    assert [routed.gang(player).credits for player in CREWS] == [710 + 30 + 250, 745 + 250]
    routed.take("Bob", "hire", {"type": "Gang Sister", "name": "Ivy"})
    for _ in range(4):
        routed.end_cycle()
    assert [routed.gang(player).credits for player in CREWS] == [740, 745]
    assert routed.campaign.ended
    assert {row.player: row.triumphs for row in routed.table()} == {
        "Ann": ["Slaughterer"],
        "Bob": ["Creditor"],
        "Cat": [],
    }


def test_a_result_alone_lets_the_players_enter_the_rest(ash):
    ash.report_result(["Ann", "Bob"], "Ann")
    ash.take("Bob", "report", {"what": "a casualty", "fighter": "Vex", "attacker": "Holt of Ann"})
    ash.take("Bob", "report", {"what": "Reputation", "amount": "-2"})
    ash.take("Ann", "report", {"what": "Reputation", "amount": "2"})
    ash.take("Bob", "report", {"what": "nothing more"})
    assert (fighter(ash, "Ann", "Holt").xp, ash.gang("Ann").reputation, ash.gang("Bob").reputation) == (
        2,
        4,
        1,
    )
    assert ash.gang("Bob").to_do == ["Income from Settlement: D6x10 credits", "Roll Vex's Lasting Injury"]


def test_an_injury_logged_after_a_bare_result_counts(ash, data):
    after = play(data, "one", CREWS, "result: Ann wins\nPosy convalesces: lasting 66", "detail: result")
    assert fighter(after, "Bob", "Posy").status == "dead"
    assert after.gang("Bob").to_do[0] == "Enter your casualties, XP and rewards"


def test_a_repeated_advancement_costs_2_more_except_for_a_juve(ash):
    for name in ("Rook", "Skiv"):
        give_xp(ash, "Ann", name, 20)
        for _ in range(2):
            ash.take("Ann", "advance", {"fighter": name, "advancement": "T"})
    rook, skiv = fighter(ash, "Ann", "Rook"), fighter(ash, "Ann", "Skiv")
    assert (rook.xp, skiv.xp, rook.profile["T"], rook.value) == (2, 4, 5, 175 + 60)
    assert ash.draft("Ann", "advance", {"fighter": "Rook", "advancement": "T"}).advice == [
        "Rook's T is already the best that it may be.",
        "Rook spends 12 XP, and has only 2.",
    ]


def test_a_ganger_rolls_and_then_chooses_or_becomes_a_specialist(ash):
    give_xp(ash, "Ann", "Holt", 18)
    ash.take("Ann", "advance", {"fighter": "Holt", "roll": "4"})
    assert list(ash.draft("Ann", "increase", {}).next.options) == ["WS", "BS"]
    ash.take("Ann", "increase", {"advancement": "BS"})
    ash.take("Ann", "advance", {"fighter": "Holt", "roll": "6 6"})
    ash.take("Ann", "advance", {"fighter": "Holt", "advancement": "Int"})
    holt = fighter(ash, "Ann", "Holt")
    assert (holt.type, holt.xp, holt.profile["BS"], holt.value) == ("Gunner Specialist", 3, 3, 100)


def test_a_random_skill_that_is_known_is_rolled_again(ash):
    answers = {"fighter": "Rook", "advancement": "random Primary skill", "set": "Leadership", "roll": "1"}
    ash.take("Ann", "advance", answers)
    assert ash.draft("Ann", "advance", answers).next.key == "roll2"
    ash.take("Ann", "advance", answers | {"roll2": "2"})
    assert fighter(ash, "Ann", "Rook").skills == ["Commanding Presence", "Inspirational"]


def test_a_gang_is_founded_from_its_lists_and_rules_only_advise(ash):
    ash.found("Dee", "house orlock", "The Haulers")
    ash.take("Dee", "hire", {"type": "Road Captain", "name": "Mace", "skill": "Inspirational"})
    assert ash.take("Dee", "buy", {"for": "Mace", "item": "autogun"}).advice == ()
    assert (ash.gang("Dee").credits, ash.gang("Dee").rating) == (880, 120)
    rare = {"for": "the stash", "item": "lascannon"}
    assert "is Rare (10)" in ash.draft("Dee", "buy", rare).advice[0]
    ash.take("Dee", "seek", {"leader": "1", "champion": "0", "roll": "8"})
    assert ash.take("Dee", "buy", rare).advice == ()
    ash.take("Dee", "buy", {"for": "the stash", "item": "something else", "name": "relic", "price": "900"})
    assert [(notice.text.endswith("has only 725."), notice.disturbed) for notice in ash.campaign.notices] == [
        (True, False)
    ]


def test_kit_moves_with_its_value_and_sells_for_at_least_5(ash):
    ash.take("Ann", "move", {"from": "Rook", "item": "boltgun", "to": "Holt"})
    assert [(each.value, each.kit[-1]) for each in ash.gang("Ann").fighters[:2]] == [
        (120, "mesh armour"),
        (130, "boltgun"),
    ]
    ash.take("Ann", "sell", {"from": "Holt", "item": "boltgun", "roll": "2"})
    ash.take("Ann", "sell", {"from": "Holt", "item": "autogun", "roll": "6"})
    assert ash.gang("Ann").credits == 710 + 35 + 5


def test_ammunition_counts_only_with_its_weapon(ash):
    for name in ("Holt", "Skiv"):
        ash.take("Ann", "buy", {"for": name, "item": "dum-dum for stub gun"})
    _, holt, skiv = ash.cards("Ann")
    assert ([weapon.name for weapon in holt.weapons], len(skiv.weapons[0].profiles)) == (["autogun"], 2)


def test_the_pool_has_three_territories_a_gang_and_one_for_each_house(ash):
    ash.take(None, "draw", {}, roller=lambda sides: 1)
    assert list(ash.campaign.territories)[:3] == ["Mine Workings", "Synth Still", "Slag Furnace"]
    assert len(ash.campaign.territories) == 9


def test_an_edition_replaces_tables_as_data(tmp_path):
    (tmp_path / "edition.toml").write_text('budget = 1200\ninjuries = [{ rolls = [11, 66], name = "Scar" }]')
    declare = Declarations()
    declare.add(EDITION_TABLES, "test", tmp_path / "edition.toml")
    base = ruleset_named("necromunda")
    tables = base.derive("necromunda-test", "Test", "1", [declare]).campaign_rules().tables
    assert (tables.budget, tables.injury(66).name, tables.capture_on) == (1200, "Scar", 13)
    assert base.campaign_rules().tables.injury(66).dead


def test_a_territorys_reputation_follows_its_holder(data):
    service = start(data)
    seen = []
    for territory, holder in (
        ("Gambling Den", "Ann"),
        ("Tunnels", "Ann"),
        ("Tunnels", "Ann"),
        ("Tunnels", "Bob"),
    ):
        service.take(None, "territory", {"territory": territory, "holder": holder, "reason": "A test."})
        seen.append((service.gang("Ann").reputation, service.gang("Bob").reputation))
    # Each has 1 and a Settlement. Only Ann's Orlocks gain by the Tunnels.
    assert seen == [(3, 2), (4, 2), (4, 2), (3, 2)]
