import random
from contextlib import suppress

import pytest
from msgspec.structs import replace

from battlelog.reports import markup
from battlelog.reports.markup.case_file import case_file
from battlelog_pipelines.simulation.games import play_game
from battlelog_projections import notation_codec
from battlelog_projections.disputes.proposals import Decision, propose
from battlelog_projections.disputes.review import Review
from battlelog_projections.games import Game
from battlelog_projections.replay.fold import replay
from battlelog_schemas import events as ev
from battlelog_schemas.envelope import encode
from battlelog_schemas.errors import BadInput

SEEDS = range(2)


def review_of(records):
    return Review(Game("g", "g", records, list(map(encode, records))))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_scene_is_the_replay_and_correcting_a_step_to_itself_changes_nothing(seed):
    records = play_game("necromunda", f"review {seed}")
    review = review_of(records)
    for index in random.Random(seed).sample(range(len(review.steps)), 12):
        step = review.steps[index]
        last = max(record.seq for record in records if step.seq in (record.seq, record.cause))
        assert review.scene(index).after == replay(records, last)
        if isinstance(step.marker, ev.Declared):
            line = notation_codec.step_text(step, review.game.opened)
            proposal = propose(review, Decision("correct", last, line))
            assert (proposal.effects(), proposal.overtaken, proposal.corrected.violations) == ([], [], [])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_log_that_makes_no_sense_can_still_be_shown_and_ruled_on(seed):
    dice, records = random.Random(seed), play_game("necromunda", f"review {seed}")[:80]
    for index in dice.sample(range(1, len(records)), 12):
        anywhere = dice.randint(-2, 90)
        nonsense = [
            ev.Disputed(anywhere),
            ev.Ruled("void", "r", "R", anywhere),
            ev.Retracted(index - dice.randint(-3, 6)),
            ev.StatusChanged("nobody", "asleep"),
            ev.Rolled("luck", ()),
            ev.Declared("dances", "nobody", "no one"),
            dice.choice(records).event,
        ]
        records[index] = replace(records[index], event=dice.choice(nonsense), cause=dice.randint(-2, 90))
    review = review_of(records)
    assert "The whole game" in case_file(review)
    for seq in dice.sample(range(1, len(records) + 1), 15):
        index = review.index_of(seq)
        for part in ("forces", "map", "before_and_after"):
            markup.part(part, review, review.scene(index))
        assert f'data-event="{review.steps[index].seq}"' in markup.part("timeline", review, index)
        for kind in ("uphold", "void", "retract"):
            with suppress(BadInput):
                assert propose(review, Decision(kind, seq)).seq == len(records) + 1
