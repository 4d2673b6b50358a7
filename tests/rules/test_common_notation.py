"""Deployment, exits, reserves and actions on things read alike in every system, and accuse nobody."""

import pytest

from battlelog_projections.games import audit_game
from tests.games import game

_SQUADDIE = "Infantry, WS 3, BS 3, S 3, T 3, W 1, I 3, A 1, Ld 7, Sv 5+"
_AGENT = "WS 70, BS 60, S 50, T 60, Wp 70, Sg 65, Nv 70, Ld 70"
_SYSTEMS = {
    "necromunda": ("", "gang: Escher\nAnn (Gang Sister): lasgun", "gang: Orlock\nHolt (Gunner): autogun"),
    "rogue-trader": ("", "Ann (Human): lasgun", "Holt (Human): lasgun"),
    "sixth-edition": (
        "weapon: lasgun (range 24, strength 3); traits: Assault 1",
        f"Ann ({_SQUADDIE}): lasgun",
        f"Holt ({_SQUADDIE}): lasgun",
    ),
    "inquisitor": (
        "weapon: lasgun (range A, damage 2D6, weight 20)",
        f"Ann ({_AGENT}, I 60): lasgun",
        f"Holt ({_AGENT}, I 40): lasgun",
    ),
}
_SYSTEMS["necromunda-2026"] = _SYSTEMS["necromunda"]
OPENING = "round 1\npriority: Ash 5, Iron 2\n"


def audit(rules, play):
    header, ash, iron = _SYSTEMS[rules]
    return audit_game(game(f"rules: {rules}\n{header}\nside Ash\n{ash}\nside Iron\n{iron}\n{play}\n"))


def findings(rules, play):
    return [found.message for found in audit(rules, play).violations]


@pytest.mark.parametrize("rules", ["rogue-trader", "sixth-edition"])
def test_lines_before_the_first_round_spend_no_turn(rules):
    deployment = 'Holt moves 3"\nAnn moves 3"\nHolt moves 2"\n'
    assert findings(rules, f'{deployment}round 1\nAnn moves 3"\nHolt moves 3"\nround 2\nAnn moves 3"') == []
    assert "already had its turn" in findings(rules, deployment)[0]
    assert "follows" in findings(rules, 'round 1\nAnn moves 3"\nround 1')[0]


@pytest.mark.parametrize("band", ["short", "long"])
def test_a_range_band_is_read_where_the_rules_have_none(band):
    assert findings("sixth-edition", f"round 1\nAnn fires at Holt at {band} range: hit 1") == []
    turn = "round 1\nAnn declares: action 4 4 1 1\n"
    assert findings("inquisitor", f"{turn}Ann fires at Holt at {band} range: hit 99, nerve Holt 10") == []


def test_an_unbroken_unit_that_leaves_the_table_is_only_queried():
    report = audit("sixth-edition", "round 1\nAnn leaves the battlefield")
    assert (report.violations, [query.unless for query in report.queries]) == ([], ["the mission"])


def test_nobody_waits_for_a_character_who_may_have_left():
    play = "round 1\nAnn declares: action 4 1 1 1\nAnn {}\nround 2\nHolt declares: action 4 1 1"
    assert findings("inquisitor", play.format("leaves the battlefield")) == []
    assert "acted before Ann" in findings("inquisitor", play.format("walks 4 yards"))[0]


@pytest.mark.parametrize("play", ["{shot}\n{card}\n{shot}", "{card}\n{shot}\n{shot}"])
def test_a_card_may_grant_an_action_that_the_fighter_takes_anyway(play):
    shot, card = 'Ann shoots Holt at 9": hit 1', 'effect "Card" on Ann, for the action: actions +1'
    assert findings("necromunda-2026", OPENING + play.format(shot=shot, card=card)) == []
    assert "may not repeat" in findings("necromunda-2026", OPENING + play.format(shot=shot, card=""))[0]


@pytest.mark.parametrize("rules", _SYSTEMS)
@pytest.mark.parametrize("line", ["Ann defiles relic", 'Ann carries casket 3"', "Ann arrives"])
def test_a_scenarios_actions_are_read(rules, line):
    assert findings(rules, line) == []


def test_a_move_with_no_gait_may_be_combined_with_a_shot():
    play = 'round 1\nAnn declares: action 4 1 1 1\nAnn moves 6"\n'
    play += "Ann shoots Holt, combined: hit 99, nerve Holt 10"
    assert findings("inquisitor", play) == []


def test_nobody_waits_for_a_character_in_reserve():
    assert findings("inquisitor", "Ann in reserve\nround 1\nHolt declares: action 4 1 1") == []
