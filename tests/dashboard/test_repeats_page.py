"""The question about a game that was both imported and recorded."""

import pytest

import battlelog
from tests.battlelog.test_repeats import import_file, record
from tests.dashboard.headless import labelled


@pytest.mark.parametrize(
    ("answer", "kept"),
    [
        ("Count only the imported one", [0]),
        ("Count only the recorded one", [1]),
        ("They are two games", [0, 1]),
    ],
)
def test_the_referee_is_told_and_the_organiser_answers(open_view, data, answer, kept):
    pair = import_file(data), record(data)
    assert any("May be counted twice" in each.value for each in open_view("referee").markdown)
    app = labelled(open_view("import").button, answer).click().run()
    assert labelled(app.button, answer) is None
    assert [game.id for game in battlelog.games()] == [pair[each] for each in kept]
