"""Scenarios beyond the worked examples: names, a club's own, the scoreboard, rewards and bots."""

import re
from collections import Counter
from pathlib import Path

import pytest

import battlelog
from battlelog_pipelines.simulation.games import play_game
from battlelog_projections import notation_codec
from battlelog_projections.audit.auditor import Auditor, audit
from battlelog_projections.disputes.review import Review
from battlelog_projections.games import Game
from battlelog_projections.kernel.scenarios.scoreboard import scoreboard
from battlelog_projections.rulesets import ruleset_named
from battlelog_projections.scenario_rewards import rewards
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import Declared, GameEnded

RULES = ruleset_named("necromunda")
DOCS = (Path(__file__).parents[2] / "docs" / "reference" / "scenarios.md").read_text(encoding="utf-8")
TOLL_BRIDGE = re.search(r"```toml\n(.*?)```", DOCS, re.S)[1]
WIPE_OUT = "Vex shoots Holt -> Holt out of action\n"


def battle(scenario, play, rules="necromunda"):
    sides = "side Ash\ngang: Orlock\nVex (Road Captain): autogun\nside Iron\ngang: Orlock\nHolt (Gunner)\n"
    return f"rules: {rules}\nscenario: {scenario}\n{sides}{play}"


def records(*arguments):
    return notation_codec.to_records(notation_codec.parse(battle(*arguments), "test", None))[0]


def board(*arguments):
    auditor = Auditor.after(RULES, records(*arguments))
    return scoreboard(RULES, auditor.state, auditor.rules_state, auditor.doubts)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("STANDOFF", "Stand-Off"),
        ("Scenario 6: Smash 'n' Grab", "Smash & Grab"),
        ("trap", "The Trap"),
        ("Boarder Dispute", "Border Dispute"),
        ("Ambush (2018)", "Ambush"),
        ("Stand-Off (Zone Mortalis)", "Tunnel Skirmish"),
        ("Border Dispute 2", None),
        ("Ambush at the Sump", None),
    ],
)
def test_names_in_any_spelling(written, meant):
    found = RULES.scenarios.find(written, None, None)
    assert (found and found.name) == meant


def test_the_first_example_in_the_docs_is_right():
    text = re.search(r"```\n(rules:.*?)```", DOCS, re.S)[1]
    report = audit(RULES, notation_codec.to_records(notation_codec.parse(text, "docs", None))[0])
    assert (report.violations, report.queries) == ([], [])


def test_an_edition_has_its_own_text():
    play = "round 1\nVex shoots Holt -> Holt fled\nresult: Ash wins 4-0\n"
    found = {
        rules: len(audit(ruleset_named(rules), records("The Trap", play, rules)).violations)
        for rules in ("necromunda", "necromunda-2023")
    }
    assert found == {"necromunda": 0, "necromunda-2023": 1}


@pytest.fixture
def club(tmp_path):
    (tmp_path / "data" / "scenarios").mkdir(parents=True)
    (tmp_path / "data" / "scenarios" / "toll.toml").write_text(TOLL_BRIDGE, encoding="utf-8")
    game = battle("toll-bridge", "round 1\npriority: Ash 5, Iron 2\nVex raises the gate\nend phase\n")
    (tmp_path / "game.battle").write_text(f"{game}Vex leaves the battlefield\nresult: Ash wins 4-0\n")
    return tmp_path


def test_a_club_scenario_travels_with_its_game(club):
    here = battlelog.audit(club / "game.battle", data=club / "data")
    assert "Ash 5 (2 for crossing, 3 for the gate)" in here.violations[0].message
    (club / "copy.battle").write_bytes(battlelog.export(club / "game.battle", "battle", data=club / "data"))
    elsewhere = battlelog.audit(club / "copy.battle", data=club / "elsewhere")
    assert [found.message for found in elsewhere.violations] == [here.violations[0].message]
    assert not battlelog.audit(club / "game.battle", data=club / "elsewhere").violations


def test_a_stored_game_keeps_its_scenario_and_a_backup_keeps_the_file(club):
    battlelog.import_files(club / "game.battle", data=club / "data")
    (club / "data" / "scenarios" / "toll.toml").write_text(TOLL_BRIDGE.replace("3 * gate", "2 * gate"))
    battlelog.backup(club / "copy", data=club / "data")
    assert not battlelog.audit(club / "game.battle", data=club / "copy").violations
    assert (club / "copy" / "scenarios" / "toll.toml").exists()
    (stored,) = battlelog.games(data=club / "copy")
    assert "3 for the gate" in battlelog.audit(stored.id, data=club / "copy").violations[0].message


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        (
            "2 * crossed",
            "2 * crosed",
            'score."crossing": there is no measure "crosed". Did you mean "crossed"',
        ),
        ("3 * gate", "3 ** gate", 'score."the gate": "3 ** gate" is not understood'),
        ("3 * gate", "points", 'there is no measure "points"'),
        ("3 * gate", "3 x", '"3 x" is not a formula'),
        ('"fled"', '"flde"', 'tallies.down: there is no status or kind of model "flde"'),
        ('then = "wins"', 'than = "wins"', 'outcomes 2: there is no key "than"'),
        ("2D6x10", "lots", "rewards 1: give credits"),
        ("home turf", "home turd", 'crews.defender: there is no special rule "home turd"'),
        ("[score]", "[score", "is not valid TOML"),
        ("roles =", "most_sides = 3\nroles =", "most_sides: a scenario with roles is for two sides"),
    ],
)
def test_a_mistake_in_a_club_scenario_is_named_and_stops_no_other_game(club, right, wrong, message):
    (club / "data" / "scenarios" / "toll.toml").write_text(TOLL_BRIDGE.replace(right, wrong))
    with pytest.raises(BadInput, match=rf"toll\.toml.*{re.escape(message)}"):
        battlelog.audit(club / "game.battle", data=club / "data")
    (club / "other.battle").write_text(battle("Stand-Off", ""))
    assert not battlelog.audit(club / "other.battle", data=club / "data").violations


def test_the_scoreboard_keeps_score_and_proposes_the_result():
    shown = board("Stand-Off", f"round 1\n{WIPE_OUT}")
    assert (shown.scores, shown.over) == ({"Ash": "1", "Iron": "0"}, True)
    assert shown.result == GameEnded(("Ash",), {"Ash": 1, "Iron": 0})
    assert board("A game of our own", "") is None


def test_the_scoreboard_asks_for_roles_and_then_offers_each_its_actions():
    def offered(play):
        return {
            offer.label: [step.actor for step in offer.steps] for offer in board("Sneak Attack", play).actions
        }

    assert offered("")["Is the attacker"] == ["Ash", "Iron"]
    assert board("Sneak Attack", "").result is None
    assert offered("Iron is the attacker\n") == {
        "Raises alarm": ["Vex", "Holt"],
        "Defiles relic": ["Holt"],
        "Concedes": ["Ash", "Iron"],
    }
    assert "Defiles relic" not in offered("round 1\nVex defiles relic\n")


def earned(*arguments, certain=True, **options):
    found = rewards(Review(Game("test", "test", records(*arguments), [])), **options)
    return Counter((r.model or r.side, r.currency, r.amount) for r in found if r.certain == certain)


def test_rewards_of_a_stand_off():
    assert earned("Stand-Off", f"round 1\n{WIPE_OUT}result: Ash wins\n", first_meeting=True) == {
        ("Ash", "credits", "D6x10"): 1,
        ("Ash", "reputation", "2"): 1,
        ("Ash", "reputation", "1"): 1,
        ("Vex", "xp", "1"): 2,
        ("Iron", "credits", "D3x5"): 1,
        ("Iron", "reputation", "1"): 1,
        ("Holt", "xp", "1"): 1,
    }
    assert not earned("Stand-Off", f"round 1\n{WIPE_OUT}")


def test_a_reward_that_the_log_cannot_show_is_not_certain():
    play = f"round 1\n{WIPE_OUT}{{}}result: Ash wins\n"
    casket = ("Ash", "credits", "D6x10")
    assert earned("Forgotten Riches", play.format(""))[casket] == 0
    assert earned("Forgotten Riches", play.format(""), certain=False)[casket] == 5
    assert earned("Forgotten Riches", play.format("Vex secures two caskets\n"))[casket] == 2


@pytest.mark.parametrize("scenario", RULES.scenario_names())
def test_bots_play_each_scenario_to_a_result_that_the_audit_accepts(scenario):
    report = audit(RULES, play_game("necromunda", "scenarios", scenario=scenario))
    assert report.state.result
    assert (report.violations, report.queries) == ([], [])


@pytest.mark.parametrize(
    ("scenario", "verb"),
    [("Border Dispute", "does"), ("Sneak Attack", "does"), ("Smash & Grab", "smashes casket")],
)
def test_bots_go_for_the_objective(scenario, verb):
    events = (
        record.event for seed in range(8) for record in play_game("necromunda", str(seed), scenario=scenario)
    )
    assert any(isinstance(event, Declared) and event.verb == verb for event in events)
