"""XP and Lasting Injuries under the 2023 rules, against the outside reference's figures."""

import pytest

import battlelog
from battlelog.app import campaigns
from battlelog_events.formats.rosters import read_roster
from tests.campaign_gangs import ROSTERS, battle, fighter

CREWS = {"Ann": "Rook, Holt", "Bob": "Vex, Posy"}
SHOT = 'Rook shoots Posy with boltgun at 10": hit 6, firepower 1, wound 6, injury'


@pytest.fixture
def play(data):
    service = campaigns.new(data, "Ash", "N23")
    for player in CREWS:
        service.join(player, read_roster(ROSTERS[player].encode(), f"{player}.csv"))

    def play(lines, after="", header=""):
        text = battle("one", CREWS, f"{lines}\nresult: Ann wins\n{after}", f"detail: attacks\n{header}")
        (data / "one.battle").write_text(text.replace("rules: necromunda", "rules: N23"))
        battlelog.import_files(data / "one.battle")
        assert not battlelog.audit("one").violations
        return campaigns.CampaignService(data, "Ash")

    return play


@pytest.mark.parametrize(
    ("lines", "xp"),
    [
        (f"{SHOT} flesh flesh", {}),
        (f"{SHOT} serious flesh", {"Rook": 1}),
        (f"{SHOT} out flesh", {"Rook": 2}),
        (f"{SHOT} serious flesh\nRook finishes Posy", {"Rook": 2}),
        (f"{SHOT} serious flesh\nHolt finishes Posy", {"Rook": 1, "Holt": 2}),
        (f"{SHOT} serious flesh\nround 2\nRook finishes Posy", {"Rook": 3}),
        (
            f"{SHOT} serious flesh\nend phase\nPosy recovers, helped by Vex: injury flesh out",
            {"Rook": 1, "Vex": 1},
        ),
    ],
)
def test_xp_beyond_the_point_for_taking_part(play, lines, xp):
    service = play(lines)
    earned = {
        name: fighter(service, player, name).xp - 1 for player in CREWS for name in CREWS[player].split(", ")
    }
    assert {name: more for name, more in earned.items() if more} == xp


@pytest.mark.parametrize(
    ("rolls", "status", "changes"),
    [
        (["12"], "fit", {"Cl": -1}),
        (["36"], "fit", {}),
        (["43"], "fit", {"Ld": 1, "Cl": 1}),
        (["46"], "recovering", {"M": -1}),
        (["54", "2", "66", "42", "42"], "fit", {"Ld": 1}),
        (["54", "2", "12", "12"], "fit", {"Cl": -1}),
    ],
)
def test_a_lasting_injury(play, rolls, status, changes):
    service = play(f"{SHOT} out flesh")
    before = dict(fighter(service, "Bob", "Posy").profile)
    service.take("Bob", "injury", {f"roll{n if n > 1 else ''}": roll for n, roll in enumerate(rolls, 1)})
    posy = fighter(service, "Bob", "Posy")
    assert posy.status == status
    assert {
        key: posy.profile[key] - was for key, was in before.items() if posy.profile[key] != was
    } == changes


def test_taking_part_is_paid_once_when_the_scenario_pays_it_too(play):
    service = play(f"{SHOT} flesh flesh", header="scenario: Tunnel Skirmish")
    assert [line.entry.why.endswith("took part") for line in service.campaign.gang("Bob").behind("xp")] == [
        True
    ] * 2


@pytest.mark.parametrize("scenario", ["Tunnel Skirmish", "Stand-Off"])
def test_the_sheet_and_the_campaign_agree_on_xp(play, scenario):
    service = play(f"{SHOT} out flesh", header=f"scenario: {scenario}")
    sheet = {line.name: line for line in battlelog.sheet("one")}
    assert any("from the scenario" in why for why in sheet["Rook"].earned)
    assert {name: line.xp for name, line in sheet.items()} == {
        name: fighter(service, player, name).xp for player in CREWS for name in CREWS[player].split(", ")
    }


def test_each_out_of_action_die_is_rolled_for(play):
    service = play(f"{SHOT} out out")
    service.take("Bob", "injury", {"roll": "44", "roll2": "13"})
    assert list(fighter(service, "Bob", "Posy").injuries) == ["Eye Injury", "Horrid Scars"]


def test_injuries_in_the_log_all_count(play):
    service = play(f"{SHOT} out out", "Posy convalesces: lasting 54, multiple 1, lasting 61 45 46")
    assert list(fighter(service, "Bob", "Posy").injuries) == ["Hand Injury", "Hobbled"]


@pytest.mark.parametrize(("roll", "status"), [("5", "captured"), ("6", "fit")])
def test_a_beaten_gangs_captive_escapes_on_a_six(play, roll, status):
    service = play(f"{SHOT} out flesh", "Posy convalesces: lasting 55")
    service.take("Bob", "escape", {"roll": roll})
    assert fighter(service, "Bob", "Posy").status == status
