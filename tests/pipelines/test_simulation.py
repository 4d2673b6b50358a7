from collections import Counter
from functools import cache
from random import Random

import pytest

from battlelog.app.game_repository import open_game
from battlelog_pipelines.simulation.fault_injection import plant
from battlelog_pipelines.simulation.games import play_game, play_out
from battlelog_projections import notation_codec
from battlelog_projections.audit.auditor import Auditor
from battlelog_projections.games import audit_records
from battlelog_projections.kernel.game_results import RESULT
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas import events as ev
from tests.games import DISPUTED, game

GAMES = 30


@cache
def played(number):
    records = play_game("necromunda", f"test {number}")
    return records, audit_records(records)


@pytest.mark.parametrize("number", range(GAMES))
def test_a_simulated_game_audits_clean_in_full_and_survives_the_notation(number):
    records, report = played(number)
    assert (report.violations, [gap.rule for gap in report.gaps]) == ([], [RESULT])
    assert report.state.result is not None
    assert game(notation_codec.to_text(records)).records == records


@pytest.mark.parametrize("number", range(GAMES))
def test_a_planted_mistake_is_the_first_finding(number):
    assert plant(played(number)[1], Random(number)).found()


def test_simulated_games_look_like_games():
    reports = [played(number)[1] for number in range(GAMES)]
    actions = [
        s.step.marker for report in reports for s in report.steps if isinstance(s.step.marker, ev.Declared)
    ]
    verbs = Counter(action.verb for action in actions)
    shots_into_cover = sum(action.verb == "shoots" and bool(action.facts) for action in actions)
    assert verbs["shoots"] > 10 * GAMES
    assert shots_into_cover > verbs["shoots"] / 5
    assert (
        min(verbs[verb] for verb in ("charges", "reacts against", "reloads", "recovers", "tests cool"))
        > GAMES / 3
    )
    assert len({side.gang for report in reports for side in report.state.opened.sides}) >= 8
    assert {report.state.winner for report in reports} >= {"Red", "Blue"}


def test_bots_play_on_from_a_typed_game_without_positions():
    auditor = Auditor.after(ruleset_named("necromunda"), game(DISPUTED.read_text()).records)
    winners = {play_out(auditor.state, auditor.rules_state, str(seed)).winner for seed in range(20)}
    assert winners >= {"Thorns", "Rivets"}


def test_bots_play_the_two_real_rosters_against_each_other(shared):

    sides = open_game(str(shared / "examples/real-rosters.battle"), shared).opened.sides
    for seed in range(5):
        report = audit_records(play_game("necromunda", str(seed), sides))
        assert (report.violations, [gap.rule for gap in report.gaps]) == ([], [RESULT])
