"""Ruling as the dice fell, and how far a ruling reaches."""

import random
from collections import Counter
from contextlib import suppress

import pytest

import battlelog
from battlelog.app.docket import docket
from battlelog.app.game_repository import open_game
from battlelog_events.store.segments import Entry
from battlelog_pipelines.build.rows import logged_rows
from battlelog_pipelines.simulation.games import play_game
from battlelog_projections.disputes import dispute_commands
from battlelog_projections.disputes.as_ruled import as_ruled, ruled_scene, ruled_steps
from battlelog_projections.disputes.proposals import Decision, propose
from battlelog_projections.disputes.review import Review
from battlelog_projections.games import Game
from battlelog_projections.replay.describe import describe_step
from battlelog_projections.replay.fold import replay
from battlelog_projections.scenario_rewards import rewards
from battlelog_schemas import events as ev
from battlelog_schemas.envelope import encode
from battlelog_schemas.errors import BadInput
from tests.disputed_game import AS_A_MISS, BATTLE, HEADER, LATER, SHOT, TOLL_GATE, store_battle
from tests.tampering import edit_event

SIGNED = {"author": "R", "reason": "r"}
AT_HOLT = 'Vex shoots Holt with boltgun at 20", full cover'
KILL = 'Kess shoots Tull with lasgun at 10": hit 6, firepower 1, wound 6, save 1, injury out\n'


def sheet(game):
    return {line.name: line for line in battlelog.sheet(game)}


def depended(game, data):
    ruled = ruled_steps(Review(open_game(game, data)))
    return [describe_step(each.report.step).partition(":")[0] for each in ruled if each.depended]


def test_a_finding_is_ruled_as_the_dice_fell_and_only_once(cli, data):
    game, shot = store_battle(data, TOLL_GATE)
    assert sheet(game)["Vex"].xp == 1
    assert "Holt active" in cli("rule", game, "correct", "--event", shot).out
    log = battlelog.export(game)
    assert "already holds this ruling" in cli("rule", game, "correct", "--event", shot + 1).out
    assert battlelog.export(game) == log
    assert "The referee ruled that Vex's shot at Holt missed" in cli("case", game).out
    lines = sheet(game)
    assert (lines["Vex"].xp, lines["Holt"].status, lines["Holt"].to_roll) == (0, "active", None)


@pytest.mark.parametrize(
    ("decision", "said"),
    [
        ("uphold", "The play stands. Every model stays as it is now."),
        ("void", "The action is struck out. Every model stays as it is now."),
    ],
)
def test_a_ruling_that_changes_no_model_says_what_it_does(cli, data, decision, said):
    game, _ = store_battle(data, f"{HEADER}{AS_A_MISS}\n")
    assert said in cli("rule", game, decision, "--event", 7, "--by", "R", "--reason", "r").out


def test_an_action_that_is_still_under_way_did_not_depend_on_a_mistake(data):
    game, shot = store_battle(data, f'{BATTLE}Nim shoots Tull at 10": hit 6 ...\n')
    battlelog.rule(game, "correct", shot)
    assert depended(game, data) == []


@pytest.mark.parametrize(
    ("played", "ruled"),
    [
        (
            "hit 5, firepower 1, wound 1, save 1 -> Borr loses 1 wound",
            "hit 5, firepower 1, wound 1 → Borr pinned",
        ),
        ("hit 5, firepower 1, wound 5, save 6 -> Borr loses 1 wound", "wound 5, save 6 → Borr pinned"),
        ("hit 2>6, firepower 1, wound 5, save 1", "hit 2, firepower 1 → miss"),
        ("hit 3, firepower ammo, ammo 1, wound 5, save 1", "ammo 1 → miss, Kess's lasgun out of ammo"),
        (
            "hit 3, firepower ammo, ammo 1, wound 1 -> lasgun out of ammo, Borr pinned",
            "ammo 1 → miss, Kess's lasgun out of ammo",
        ),
        ("hit 6, firepower 1, wound 6, save 1 -> Borr out of action", "→ Borr pinned, Borr loses 1 wound"),
    ],
)
def test_the_dice_are_read_by_the_rules(data, played, ruled):
    game, shot = store_battle(data, f"{HEADER}{SHOT}: {played}\n")
    corrected = battlelog.rule(game, "correct", shot).corrected
    assert (corrected.step[-len(ruled) :], corrected.violations) == (ruled, [])


@pytest.mark.parametrize(
    ("played", "cause"),
    [
        (f"{SHOT}: hit 6, firepower 1 -> miss", "the wound roll is still to be made"),
        ('Kess moves 40"', "Void the action"),
    ],
)
def test_dice_that_settle_nothing_are_not_ruled_on(data, played, cause):
    game, step = store_battle(data, f"{HEADER}{played}\n")
    with pytest.raises(BadInput, match=cause):
        battlelog.rule(game, "correct", step)


@pytest.mark.parametrize(
    "typed",
    [
        "the shot missed",
        "Vex missed",
        "-> miss",
        f"{AT_HOLT}: hit 3, firepower 1, wound 5, injury flesh out -> miss",
        f"{AT_HOLT}: hit 6, firepower 1, wound 5, injury flesh out -> miss",
    ],
)
def test_a_typed_miss_is_a_miss(data, typed):
    game, shot = store_battle(data, TOLL_GATE)
    battlelog.rule(game, "correct", shot, instead=typed, **SIGNED)
    holt = battlelog.replay(game).models["Holt"]
    assert (holt.status, holt.wounds, holt.counters) == ("active", 1, {})


@pytest.mark.parametrize("typed", ["nobody missed", "didnt miss", "cannot miss", "not a miss", "Holt missed"])
def test_words_that_do_not_say_the_attacker_missed_rule_nothing(data, typed):
    game, shot = store_battle(data, TOLL_GATE)
    with pytest.raises(BadInput):
        battlelog.rule(game, "correct", shot, instead=typed, **SIGNED)


@pytest.mark.parametrize(
    "ruling",
    [
        {"decision": "uphold", "event": 7},
        {"decision": "void", "event": 7},
        {"decision": "void", "event": 7, "changes": "Borr regains 1 wound"},
        {"decision": "retract", "event": 7},
        {"decision": "void"},
        {"decision": "result", "result": "Slag wins 3-1"},
    ],
)
def test_any_ruling_given_twice_is_stored_once(data, ruling):
    game, _ = store_battle(data)
    first, log = battlelog.rule(game, **ruling, **SIGNED), battlelog.export(game)
    again = battlelog.rule(game, **ruling, **SIGNED)
    assert (again.seq, again.repeated, battlelog.export(game)) == (first.seq, True, log)


def test_the_same_ruling_is_stored_again_to_settle_a_new_dispute(data):
    game, shot = store_battle(data)
    for ruling in ({"decision": "uphold", "event": shot}, {"decision": "void"}):
        battlelog.rule(game, **ruling, **SIGNED)
        battlelog.dispute(game, shot, author="Slag", reason="Look again")
        assert not battlelog.rule(game, **ruling, **SIGNED).repeated
        assert battlelog.disputes() == []


def test_a_voided_kill_takes_its_lasting_injury_and_its_xp_with_it(data):
    game, _ = store_battle(data, f"{HEADER}{KILL}Tull convalesces: lasting 66\n")
    killed = sheet(game)
    assert killed["Tull"].effects == ["dead"]
    battlelog.rule(game, "void", 7, **SIGNED)
    lines = sheet(game)
    assert (lines["Tull"].status, lines["Tull"].lasting_injury, lines["Kess"].xp) == ("active", None, 0)
    assert depended(game, data) == ["Tull rolls for a lasting injury"]
    battlelog.rule(game, "uphold", 7, **SIGNED)
    assert (sheet(game), depended(game, data)) == (killed, [])


def test_a_voided_scenario_action_earns_no_reward(data):
    play = HEADER.replace("side Ember", "scenario: Border Dispute\nside Ember") + "Kess defiles relic\n"
    game, _ = store_battle(data, play + "result: Ember wins\n")

    def for_defiling():
        return [each for each in rewards(Review(open_game(game, data))) if "defiled" in each.reason]

    assert for_defiling()
    battlelog.rule(game, "void", 7, **SIGNED)
    assert for_defiling() == []


def test_a_kill_that_a_ruling_gives_earns_its_xp(data):
    game, shot = store_battle(data, BATTLE + LATER)
    battlelog.rule(game, "correct", shot, instead=f"{SHOT} -> Borr out of action", **SIGNED)
    lines = sheet(game)
    assert (lines["Borr"].to_roll, lines["Kess"].earned[0]) == ("lasting", "1 for taking out Borr")


@pytest.mark.parametrize("decision", ["correct", "void"])
def test_only_play_that_needed_the_mistake_is_marked(data, decision):
    game, shot = store_battle(data, BATTLE + LATER)
    battlelog.rule(game, decision, shot, **SIGNED)
    assert depended(game, data) == ["Borr stands up → Borr active"]


def with_random_rulings(records, dice):
    """Rules on attacks, favouring those that hurt, and sometimes on one twice."""
    for _ in range(5):
        review = Review(game := Game("g", "g", records, list(map(encode, records))))
        attacks = [s for s in review.steps if getattr(s.marker, "weapons", None) and s.marker.target]
        step = dice.choice([s for s in attacks if ev.StatusChanged in map(type, s.outcomes)] or attacks)
        status = ev.StatusChanged(step.marker.target, dice.choice(["out of action", "seriously injured"]))
        decision = dice.choice(
            [
                Decision("void", step.seq),
                Decision("uphold", step.seq),
                Decision("correct", step.seq, "it missed"),
                Decision("correct", step.seq, (step.marker, status)),
                Decision("void", step.seq, changes="nothing"),
            ]
        )
        with suppress(BadInput):
            events = dispute_commands.ruling(propose(review, decision), "r", "R")
            records = records + dispute_commands.step_records(game, events, "organiser", "")
            yield records


@pytest.mark.parametrize("seed", range(4))
def test_after_any_ruling_the_rows_and_the_sheet_agree_with_the_replay_as_ruled(seed):
    logs = list(with_random_rulings(play_game("necromunda", f"ruled {seed}"), random.Random(seed)))
    assert len(logs) == 5
    for records in logs:
        review = Review(game := Game(records[0].event.id, "g", records, list(map(encode, records))))
        state, ruled = replay(records), ruled_steps(review)
        assert ruled_scene(review, len(ruled) - 1).after == state
        rows = logged_rows(Entry(game.id, len(records), b"", 0), game.bodies, None)
        lines = review.ruleset.post_battle_sheet(as_ruled(review))
        statuses = {name: piece.status for name, piece in state.models.items()}
        assert {row["model"]: row["status"] for row in rows["models"]} == statuses
        assert {line.name: line.status for line in lines} == statuses
        assert {line.name for line in lines if line.to_roll == "lasting"} == {
            name for name, status in statuses.items() if status == "out of action"
        }

        shown = {each.report.step.seq: each for each in ruled}
        overruled = {seq for seq, each in shown.items() if each.struck or each.corrected}
        assert not overruled & {roll[4] for roll in rows["rolls"]}
        for attack in rows["attacks"]:
            each = shown[attack["seq"]]
            assert not each.struck
            if ev.Missed() in each.report.step.outcomes and each.corrected:
                assert not any(attack.get(k) for k in ("wounds", "wounds_lost", "out_of_action"))
        # An attack that takes a fighter out at once is credited to the same fighter in both.
        earned = Counter((line.name, why) for line in lines for why in line.earned)
        for row in rows["models"]:
            step = shown[row["felled_by"]].report.step if row["felled_by"] else None
            if step and ev.StatusChanged(row["model"], "out of action") in step.outcomes:
                assert earned[step.marker.actor, f"1 for taking out {row['model']}"] == 1
        for name, why in earned:
            if why.startswith("1 for taking out "):
                out = ev.StatusChanged(why.removeprefix("1 for taking out "), "out of action")
                assert any(
                    out in s.report.step.outcomes and s.report.step.marker.actor == name for s in ruled
                )


def test_a_dispute_in_a_damaged_game_does_not_vanish_unsaid(data, cli):
    game, shot = store_battle(data, TOLL_GATE)
    edit_event(data, game, battlelog.dispute(game, shot, **SIGNED))
    assert "hash chain is broken" in cli("disputes").err
    assert [entry.kind for entry in docket(data).entries] == ["damaged"]
