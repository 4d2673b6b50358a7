"""The 2026 campaign, against the outside reference's figures."""

from functools import partial
from random import Random

import pytest

import battlelog
from battlelog.app import campaigns
from battlelog_events.formats.rosters import read_roster
from battlelog_projections.rules.necromunda_2026.campaign import market
from battlelog_projections.rules.necromunda_2026.campaign.tables import LISTS
from battlelog_schemas.catalogue.necromunda_2026 import GANGS
from tests.campaign_gangs import fighter, play, start

CREWS = {"Ann": "Rook, Holt, Skiv", "Bob": "Vex, Posy"}
OUT = "Rook shoots Posy -> Posy out of action\nresult: Ann wins"


@pytest.fixture
def service(data):
    return start(data, rules="N26")


@pytest.fixture
def fought(service, data):
    return partial(play, data, "one", CREWS)


def do(service, player, title, **answers):
    """Takes the first task whose title has these words, or else the step of this name."""
    due = (each.step for each in service.offers(player) if each.due and title in each.title)
    return service.take(player, next(due, title), answers)


def gained(service, player, step, **answers):
    before = service.gang(player).credits
    do(service, player, step, **answers)
    return service.gang(player).credits - before


def test_a_gang_joins_with_starting_xp_a_settlement_and_a_territory_to_roll(service):
    assert [each.xp for each in service.gang("Ann").fighters] == [61, 13, 1]
    assert service.gang("Ann").to_do == ["Roll your starting territory"]
    for player, roll in {"Ann": "31", "Bob": "32", "Cat": "66"}.items():
        do(service, player, "settle", roll=roll)
    assert [(sheet.territories, sheet.reputation) for sheet in map(service.gang, ("Ann", "Bob", "Cat"))] == [
        (["Settlement", "Generatorium"], 2),
        (["Settlement", "Generatorium 2"], 2),
        (["Settlement", "Fighting Pit"], 1),
    ]
    service.take(None, "draw", {}, roller=partial(Random(1).randint, 1))
    assert sum(each.holder is None for each in service.territories()) == 9


def test_a_battle_gives_xp_reputation_and_a_purse_but_no_income(fought):
    service = fought("Holt shoots Vex -> Vex out of action\nresult: Ann wins")
    assert [each.xp for each in service.gang("Ann").fighters] == [62, 17, 2]
    assert [(row.reputation, row.takedowns) for row in service.table()] == [(2, 1), (1, 0), (1, 0)]
    assert "The battle's reward: 2D3x10 credits" in service.gang("Ann").to_do
    assert "The battle's reward: D3x10 credits" in service.gang("Bob").to_do
    assert not any("Income" in title for title in service.gang("Ann").to_do)


@pytest.mark.parametrize("logged", [True, False])
@pytest.mark.parametrize(
    ("roll", "status", "changes", "skills", "xp"),
    [
        ("12", "fit", {}, ["Hatred (Orlock)"], 64),
        ("14", "fit", {}, ["Hatred (Rook)"], 64),
        ("16", "fit", {"Ld": 7}, [], 64),
        ("46", "recovering", {}, [], 64),
        ("51", "recovering", {"BS": 5}, [], 64),
        ("61", "captured", {}, [], 64),
        ("66", "dead", {}, [], 65),
    ],
)
def test_lasting_injuries(service, fought, logged, roll, status, changes, skills, xp):
    before = fighter(service, "Bob", "Posy").profile
    service = fought(OUT + f"\nPosy convalesces: lasting {roll}" * logged)
    if not logged:
        do(service, "Bob", "Lasting Injury", roll=roll)
    posy = fighter(service, "Bob", "Posy")
    assert (posy.status, posy.profile, posy.skills) == (status, before | changes, skills)
    assert fighter(service, "Ann", "Rook").xp == xp
    assert service.gang("Bob").stash == ["lasgun"] * (status == "dead")


def test_a_gang_that_concedes_loses_the_kit_of_its_dead(fought):
    service = fought(OUT.replace("result", "Bob concedes\nresult") + "\nPosy convalesces: lasting 66")
    assert (fighter(service, "Bob", "Posy").status, service.gang("Bob").stash) == ("dead", [])


def test_recovery_lasts_the_cycle_and_costs_the_action(fought, data):
    fought(OUT + "\nPosy convalesces: lasting 31")
    service = play(data, "two", {"Ann": "Rook", "Bob": "Vex"}, "result: Bob wins")
    assert fighter(service, "Bob", "Posy").status == "recovering"
    service.end_cycle()
    assert fighter(service, "Bob", "Posy").status == "fit"
    assert [title[:4] for title in service.gang("Bob").to_do if "Post-cycle" in title] == ["Vex'", "Wren"]


def test_a_second_injurys_recovery_outlasts_the_void_of_the_first(fought, data):
    fought(OUT + "\nPosy convalesces: lasting 31")
    do(play(data, "two", CREWS, OUT.replace("Rook", "Holt")), "Bob", "Lasting Injury", roll="32")
    battlelog.withdraw("one", reason="A test.", data=data)
    assert fighter(campaigns.CampaignService(data, "Ash"), "Bob", "Posy").status == "recovering"


def test_a_ransom_goes_to_the_captor(fought):
    service = fought(OUT + "\nPosy convalesces: lasting 62, escape 4")
    before = service.gang("Ann").credits
    do(service, "Bob", "ransom", roll="3")
    assert gained(service, "Bob", "Pay 30", pay="yes") == -30
    assert (service.gang("Ann").credits - before, fighter(service, "Bob", "Posy").status) == (
        30,
        "recovering",
    )


@pytest.mark.parametrize(
    ("answers", "cost", "status", "injuries"),
    [
        ({"bonus": "0", "roll": "1"}, 30, "dead", ["Critical Injury"]),
        ({"bonus": "1", "roll": "2", "injury": "5"}, 80, "fit", ["Enfeebled"]),
        ({"bonus": "1", "roll": "3"}, 80, "fit", []),
    ],
)
def test_the_doc_uses_the_escorts_action(fought, answers, cost, status, injuries):
    service = fought(OUT + "\nPosy convalesces: lasting 63")
    service.end_cycle()
    assert gained(service, "Bob", "the doc", escort="Vex", **answers) == -cost
    posy = fighter(service, "Bob", "Posy")
    assert (posy.status, posy.injuries) == (status, injuries)
    assert "Vex's Post-cycle Action" not in service.gang("Bob").to_do


@pytest.mark.parametrize("worse", [0, 2])
def test_bionics_give_back_only_what_the_injury_took(service, fought, worse):
    answers = {"what": "characteristic", "fighter": "Posy", "characteristic": "BS", "reason": "A test."}
    service.take("Bob", "adjust", answers | {"amount": str(-worse)})
    service = fought(OUT + "\nPosy convalesces: lasting 51")
    service.end_cycle()
    assert gained(service, "Bob", "Vex's Post", action="bionics", fighter="Posy", injury="Eye Injury") == -50
    posy = fighter(service, "Bob", "Posy")
    assert (posy.profile["BS"], posy.injuries) == (4 + worse, [])


def test_bionics_lapse_with_the_game_that_did_the_harm(fought, data):
    service = fought(OUT + "\nPosy convalesces: lasting 51")
    service.end_cycle()
    do(service, "Bob", "Vex's Post", action="bionics", fighter="Posy", injury="Eye Injury")
    battlelog.withdraw("one", reason="A test.", data=data)
    service = campaigns.CampaignService(data, "Ash")
    assert fighter(service, "Bob", "Posy").profile["BS"] == 4
    assert "Vex's Post-cycle Action" in service.gang("Bob").to_do


def test_income_work_and_trade(service):
    do(service, "Bob", "settle", roll="41")
    before = service.gang("Bob").credits
    service.end_cycle()
    assert service.gang("Bob").credits - before == 15 + 15 + 10
    assert gained(service, "Bob", "Posy's Post", action="work") == 15
    do(service, "Bob", "Vex's Post", action="trade")
    buy = partial(do, service, "Bob", "buy", **{"for": "Vex"})
    assert not buy(item="meltagun").advice
    assert not buy(item="heavy bolter").advice
    assert "Trade Points" in buy(item="long las").advice[0]
    assert gained(service, "Bob", "sell", item="lasgun", **{"from": "Posy"}) == 8
    recruit = {"territory": "Settlement", "type": "Gang Sister", "name": "Ivy", "skill": "Medicate"}
    assert gained(service, "Bob", "boon", **recruit) == -15 - 15
    assert (fighter(service, "Bob", "Ivy").value, fighter(service, "Bob", "Ivy").xp) == (40, 13)
    assert "boon" not in [each.step for each in service.offers("Bob")]


def test_ranks_bring_advancements_and_promotions(service):
    for name, xp in (("Skiv", "12"), ("Holt", "24")):
        service.take("Ann", "adjust", {"what": "XP", "fighter": name, "amount": xp, "reason": "A test."})
    due = [title.split()[-2] for title in service.gang("Ann").to_do if "advances" in title]
    assert due == ["4", "7", "10", "13", "19", "25", "31", "37"]
    do(service, "Ann", "Skiv advances at 13", skill="Gunfighter")
    do(service, "Ann", "Holt advances at 37", roll="5")
    assert list(service.draft("Ann", "increase", {}).next.options) == [
        "Ld", "Int", "random Primary skill", "Cl", "Wil", "chosen Primary skill", "random Secondary skill",
    ]  # fmt: skip
    sets = service.draft("Ann", "increase", {"advancement": "random Secondary skill"}).next.options
    assert list(sets) == ["Combat", "Shooting"]
    do(service, "Ann", "Choose Holt's", advancement="random Secondary skill", set="Shooting", roll="4")
    _, holt, skiv = service.cards("Ann")
    assert (holt.rules[0], holt.skills, holt.cost) == ("Champion", ("Marksman",), 85)
    assert (skiv.rules[0], skiv.skills, skiv.cost) == ("Ganger", ("Gunfighter",), 55)
    do(service, "Ann", "retire", fighter="Rook")
    assert list(service.draft("Ann", "promote", {}).next.options) == ["Holt"]


def test_downtime_takeover_and_triumphs(service):
    do(service, "Bob", "settle", roll="55")
    for _ in range(4):
        service.end_cycle()
    assert service.gang("Cat").credits == 735 + 4 * 25 + 250
    do(service, "Cat", "buy", item="boltgun", **{"for": "Krag"})
    service.report_result(["Ann", "Bob"], "Ann", stake="Gambling Den")
    assert [service.gang(player).reputation for player in ("Ann", "Bob")] == [1 + 1 + 2, 1]
    service.end_cycle()
    assert service.gang("Cat").credits == 735 + 5 * 25
    # Ann and Bob have fought one battle each, and the wealthier takes it.
    richer = max(("Ann", "Bob"), key=lambda player: service.gang(player).wealth)
    assert [row.player for row in service.table() if "Warmonger" in row.triumphs] == [richer]


def test_a_gangs_spreadsheet_joins_again_as_it_was(fought):
    service = fought(OUT + "\nPosy convalesces: lasting 53")
    assert not service.join("Dan", read_roster(service.spreadsheet("Bob"), "bob.csv")).advice
    assert service.spreadsheet("Dan") == service.spreadsheet("Bob")


def test_every_list_names_what_the_catalogue_has_and_every_gang_can_be_founded(data):
    service = campaigns.new(data, "Ash", "N26")
    for house, listed in LISTS.items():
        assert set(listed.kit) <= set(market.goods(house)), house
        assert all(market.price(house, "", item) for item in listed.kit), house
    for house, gang in GANGS.items():
        assert set(LISTS[house].skills) <= set(gang.types), house
        service.found(house, house)
        answers = {}
        while question := service.draft(house, "hire", answers).next:
            answers[question.key] = next(iter(question.options), "First")
        service.take(house, "hire", answers)
        assert service.gang(house).wealth == 1000
        assert len(service.cards(house)) == 1
