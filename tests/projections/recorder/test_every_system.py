"""The recorder knows a system only by its vocabulary and its questions."""

import json
from pathlib import Path
from random import Random

import pytest

from battlelog.app.game_repository import open_game
from battlelog_projections.recorder import moves
from battlelog_projections.recorder.forms import forms_of
from battlelog_projections.replay.fold import replay
from battlelog_projections.replay.steps import steps
from battlelog_schemas.envelope import encode
from tests.recorded_table import Table, assert_sound, play_at_random, tap_in

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture(params=["sump-bridge", "necromunda-2026", "sixth-edition", "rogue-trader", "inquisitor"])
def example(request, data):
    return open_game(str(EXAMPLES / f"{request.param}.battle"), data).records


def test_an_example_game_can_be_tapped_in(example):
    table = Table(example[0].event)
    for step in steps(example)[1:]:
        tap_in(table, step)
    assert table.now.state == replay(example)
    assert table.now.report.violations == []
    assert_sound(table.now)


def test_any_tapping_audits_and_exports_alike(example):
    table = Table(example[0].event)
    play_at_random(table, Random(0), 60, wayward=0.1)
    assert table.now.seq > 30
    assert json.loads(encode(forms_of(table.now)))["vocabulary"]["verbs"]
    assert_sound(table.now)


def test_following_the_prompts_without_being_advised_is_never_a_violation(example):
    table, random, finished = Table(example[0].event), Random(1), 0
    for _ in range(150):
        play_at_random(table, random, 1)
        prompter = table.now.prompter
        while prompter and prompter.advice and table.now.latest.step.seq == prompter.seq:
            table.send(moves.Undo())
        if prompter and not prompter.advice and not prompter.question:
            assert (table.now.latest.report.violations, table.now.state) == ([], prompter.state)
            finished += 1
    assert finished > 10
