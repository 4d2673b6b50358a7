"""A game that is recorded after a file of it was imported is asked about, and never held up."""

from datetime import date
from functools import partial

import pytest

import battlelog
from battlelog.app import lobbies
from battlelog.app.docket import docket
from battlelog.app.importing import import_upload
from battlelog.app.overlaps import Overlap
from battlelog.app.recorder import Recorder
from battlelog.app.repeats import repeats
from battlelog_events.integrity.grants import ORGANISER
from battlelog_projections.recorder import lobby, moves
from tests.battlelog.test_counted_once import battle

TODAY = f"game: toll-gate\ndate: {date.today()}"


def import_file(data, header=TODAY, **how):
    return import_upload(data, battle(header, **how).encode(), "a.battle")[0].id


def record(data, line="result: Ann wins"):
    game = lobbies.open_friendly(data, "necromunda", ["Ann", "Bob"]).opened.id
    for side in ("Ann", "Bob"):
        lobbies.change(data, game, partial(lobby.with_crew, side=side, crew=None))
    if line:
        Recorder(data).record(game, ORGANISER, moves.Line(line), expected=1, key="1")
    return game


@pytest.mark.parametrize(
    ("header", "players", "line", "asked"),
    [
        (TODAY, ("Ann", "Bob"), "result: Ann wins", True),
        (TODAY, ("Ann", "Bob"), "result: Bob wins", True),
        ("", ("Ann", "Bob"), "result: Ann wins", True),
        ("", ("Ann", "Bob"), "result: Bob wins", False),
        (TODAY, ("Ann", "Bob"), "", False),
        (TODAY, ("Ann", "Cy"), "result: Ann wins", False),
        ("date: 2020-01-01", ("Ann", "Bob"), "result: Ann wins", False),
    ],
)
def test_which_games_are_asked_about(data, header, players, line, asked):
    pair = import_file(data, header, players=players), record(data, line)
    assert [(each.imported, each.recorded) for each in repeats(data)] == [pair] * asked
    assert [entry.kind for entry in docket(data).entries] == ["repeat"] * asked


@pytest.mark.parametrize(("which", "undo", "left"), [(0, False, 1), (1, False, 1), (1, True, 2)])
def test_any_answer_ends_the_question(data, which, undo, left):
    pair = import_file(data), record(data)
    assert repeats(data)
    battlelog.withdraw(pair[which], reason="Stored twice", undo=undo)
    assert (repeats(data), len(battlelog.games())) == ([], left)


def test_a_build_says_how_to_answer(data, cli):
    import_file(data)
    assert f"battlelog withdraw {record(data)} --undo" in cli("build").err


def test_what_an_import_has_asked_is_not_asked_again(data, tmp_path):
    log = battlelog.export(record(tmp_path / "other"), data=tmp_path / "other")
    with pytest.raises(Overlap):
        import_file(tmp_path / "other")
    import_upload(tmp_path / "other", battle(TODAY).encode(), "a.battle", choice="separate")
    import_file(data)
    import_upload(data, log, "game.jsonl", choice="separate")
    assert repeats(data) == repeats(tmp_path / "other") == []
