from random import Random

import pytest

from battlelog_projections.recorder import moves
from battlelog_projections.recorder.forms import forms_of
from battlelog_projections.recorder.recording import Recording
from battlelog_projections.recorder.view import view_of
from battlelog_schemas import events as ev
from battlelog_schemas.errors import BadInput
from tests.recorded_table import Table, assert_sound, findings, play_at_random

SHOT = 'Lyra shoots Holt with lasgun at 20", partial cover'


@pytest.fixture
def table():
    table = Table()
    table.lines("round 1", "priority: Ash 5, Iron 2")
    yield table
    assert_sound(table.now)


def test_a_shot_asks_for_each_die_with_the_number_needed(table):
    table.declare("Lyra aims")
    asked = [table.declare(SHOT).prompt, *(table.roll(face).prompt for face in (4, 1, 4, 2))]
    assert [roll.purpose for roll in asked] == ["hit", "firepower", "wound", "save", "injury"]
    assert (asked[0].need, asked[0].passing) == ("needed 4 (BS 4+, aimed +1, partial cover -1)", (4, 5, 6))
    assert {offer.actor for offer in table.roll("serious").prompt.offers} == {"Dace", "Holt"}
    assert table.status("Holt") == "seriously injured"
    assert table.now.records[-1].derived
    assert {record.by for record in table.now.records[1:]} == {"side Ash"}
    assert not table.now.report.violations


def test_a_restart_after_any_move_gives_the_same_prompt():
    table, random = Table(), Random(3)
    for _ in range(60):
        play_at_random(table, random, 1, wayward=0.3)
        assert view_of(Recording(table.now.records)) == table.view


@pytest.mark.parametrize("seed", range(6))
def test_any_tapping_gives_a_log_that_audits_and_exports_alike(seed):
    table = Table()
    play_at_random(table, Random(seed), 50, wayward=0.25)
    assert_sound(table.now)


def test_the_end_phase_is_prompted(table):
    table.lines(f"{SHOT}: hit 6, firepower 1, wound 6, save 1, injury serious")
    view = table.lines("Dace passes", "Vex passes", "Holt passes")
    assert ev.PhaseStarted("end") in view.prompt.offers
    assert table.lines("end phase").prompt.offers == [ev.Declared("tests bottle", "Iron")]


def test_nerve_costs_no_tap_but_can_be_added_after_the_outcome(table):
    table.declare(SHOT)
    assert table.roll(6, 1, 6, 1, "out").prompt.offers
    assert table.send(moves.Choose("nerve roll for", "Dace")).prompt.dice == 2
    table.roll((1, 1))
    table.send(moves.Choose("not rolled", table.view.prompt.decline.option))
    assert (table.status("Holt"), table.now.state.models["Dace"].conditions) == ("out of action", ("broken",))
    assert not table.now.report.violations


def test_a_miss_played_as_a_hit_is_recorded_and_found(table):
    table.declare(SHOT)
    table.roll(4, 1)
    assert table.send(moves.Choose("play the hit die as", "a hit")).prompt.purpose == "wound"
    assert "rolled 4, played as a hit" in table.roll(1).advice[0]
    assert table.status("Holt") == "pinned"


def test_a_skipped_die_is_unnoted_and_follows_what_the_table_says(table):
    table.lines('Lyra moves 3"')
    table.declare('Lyra shoots Dace with lasgun at 20"')
    table.roll(6, 1, 6)
    assert table.send(moves.Skip()).prompt.options == ("saved", "not saved")
    table.send(moves.Choose("play the save die as", "not saved"))
    assert table.now.latest.step.rolls[-1] == ev.Rolled("save", ("?",))
    assert (table.now.state.models["Dace"].wounds, findings(table.now.report)) == (1, [])


def test_an_unmeasured_range_is_asked_for_as_a_band(table):
    assert table.declare("Lyra shoots Holt with lasgun").prompt.options[:2] == ("short", "long")
    assert table.send(moves.Choose("Range", "short")).prompt.passing == (3, 4, 5, 6)


def test_a_re_roll_replaces_its_die_and_is_audited(table):
    table.declare(SHOT)
    table.roll(1)
    assert table.send(moves.Choose("re-roll", "the hit die")).prompt.first == (1,)
    table.roll(6, 1, 1)
    assert table.now.latest.step.rolls[0] == ev.Rolled("hit", (6,), first=(1,))
    assert "no rule allows that re-roll" in table.view.advice[0]


def test_an_override_replaces_what_the_dice_gave_until_it_is_undone(table):
    table.declare(SHOT)
    table.roll(6, 1, 6, 1, "out")
    table.send(moves.Override((ev.StatusChanged("Holt", "pinned"), ev.WoundsLost("Holt", -1))))
    assert (table.status("Holt"), table.now.state.models["Holt"].wounds) == ("pinned", 1)
    assert len(table.now.report.violations) == 1
    table.send(moves.Undo())
    assert (table.status("Holt"), table.now.report.violations) == ("out of action", [])


def test_illegal_play_is_advised_against_and_recorded(table):
    view = table.declare('Dace shoots Lyra with autogun at 5"')
    assert "out of turn" in view.advice[0]
    assert view.prompt.purpose == "hit"


def test_moving_on_ends_an_action_whose_dice_were_not_all_rolled(table):
    table.declare(SHOT)
    table.roll(6, 1)
    assert table.declare("Dace aims").latest.text == "Dace aims"
    assert "wound roll against Holt was due" in findings(table.now.report)[0][1]


@pytest.mark.parametrize("after", [moves.Line("result: Ash wins"), moves.Dispute(2, "why")])
def test_an_action_cut_short_by_a_result_or_a_dispute_is_no_violation(table, after):
    table.declare(SHOT)
    table.send(moves.Roll((6,)), after)
    assert not table.now.report.violations


def test_casualties_only_asks_for_no_dice(table):
    table.lines("detail: casualties")
    assert table.declare(SHOT).prompt.offers
    table.send(moves.Play(ev.Declared("shoots", "Vex", "Dace"), (ev.StatusChanged("Dace", "out of action"),)))
    assert (table.status("Dace"), table.now.report.violations) == ("out of action", [])
    table.send(moves.Undo())
    assert table.status("Dace") == "active"


def test_weapons_are_suggested_by_the_rules_and_then_by_habit(table):
    suited = forms_of(table.now).suited["Vex"]
    assert (suited["shoots"], suited["charges"]) == (
        [ev.WeaponUse("boltgun")],
        [ev.WeaponUse("fighting knife")],
    )
    (habit,) = table.declare(SHOT).habits
    assert (habit.actor, habit.weapons, habit.distance) == ("Lyra", (ev.WeaponUse("lasgun"),), 20)


@pytest.mark.parametrize(
    "move",
    [
        moves.Roll((4,)),
        moves.Skip(),
        moves.Choose("nerve roll for", "Dace"),
        moves.Play(ev.Declared("dances", "Vex")),
        moves.Play(ev.Declared("aims", "Nobody")),
        moves.Play(ev.Declared("aims", "Vex", distance=3)),
        moves.Play(ev.Declared("shoots", "Vex", "Holt", (ev.WeaponUse("ray gun"),))),
        moves.Play(ev.Declared("aims", "Vex", facts=(ev.Fact("full cover", names=("Holt",)),))),
        moves.Play(ev.EffectDeclared("long" * 6000)),
        moves.Play(ev.GameEnded(("Rust",))),
        moves.Play(ev.GameEnded(("Ash", "Ash"))),
        moves.Play(ev.Declared("does", "Vex")),
        moves.Play(ev.RoundStarted(2), (ev.StatusChanged("Vex", "pinned"),)),
        moves.Override((ev.ConditionChanged("Ash", "broken", True, "side"),)),
        moves.Play(ev.RoundStarted(-1)),
        moves.Play(ev.EffectDeclared("Luck", modifiers={"luck": 1})),
        moves.Override((ev.StatusChanged("Vex", "asleep"),)),
        moves.Line('ruling void by "Ash": "I was losing"'),
        moves.Line("retract"),
        moves.Line("# nothing"),
        moves.Dispute(99, "why"),
    ],
)
def test_what_the_game_has_no_words_for_is_refused(table, move):
    with pytest.raises(BadInput):
        table.send(move)


@pytest.mark.parametrize("faces", [(7,), (), (3, 3), ("out",)])
def test_a_roll_must_fit_its_die(table, faces):
    table.declare(SHOT)
    with pytest.raises(BadInput, match="1 of these faces"):
        table.send(moves.Roll(faces))


def test_a_result_leaves_the_last_actions_outcomes_as_they_were(table):
    before = table.lines('Lyra shoots Dace with lasgun at 20": hit 6, firepower 1, wound 6, save 1').seq
    assert table.lines("result: draw").seq == before + 1
