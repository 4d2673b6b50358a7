import pytest

from battlelog_events.formats.results.reader import read_results


@pytest.mark.parametrize(
    ("stage", "cut"),
    [("Preliminary", False), ("Prelims", False), ("Swiss", False), ("Elimination", True), ("Top 8", True)],
)
def test_only_a_knockout_stage_is_a_cut(stage, cut):
    (game,), _ = read_results(f"round,stage,player,opponent,result\n1,{stage},Ann,Bo,win".encode(), "a.csv")
    assert game.cut is cut
