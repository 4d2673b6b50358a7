"""The command line, the pages and the recorder write in the same way."""

import pytest

import battlelog
from battlelog.app.disputes import rule_as_shown
from battlelog.app.game_repository import open_game
from battlelog.app.recorder import Recorder
from battlelog_events.integrity.grants import ORGANISER, Grant
from battlelog_projections.disputes.proposals import Decision, propose
from battlelog_projections.disputes.review import Review
from battlelog_projections.recorder import moves
from battlelog_schemas.errors import BrokenChain
from tests.disputed_game import store_battle
from tests.tampering import edit_event, run_unguarded


def tap(recorder, game, move, key):
    return recorder.record(game, Grant("side", game, "Slag"), move, expected=recorder.version(game), key=key)


def test_an_open_dispute_is_stored_once_whichever_way_it_comes(data):
    (game, shot), recorder = store_battle(data), Recorder(data)
    first = tap(recorder, game, moves.Dispute(shot, "That missed"), "1").version
    assert tap(recorder, game, moves.Dispute(shot, "That  missed"), "2").version == first
    assert battlelog.dispute(game, shot, reason="That missed", author="Slag") == first
    battlelog.rule(game, "uphold", shot, reason="It stands", author="Referee")
    tap(recorder, game, moves.Dispute(shot, "That missed"), "3")
    assert [found.status for found in battlelog.disputes(settled=True)] == ["ruled", "open"]


@pytest.mark.parametrize("kind", ["uphold", "void", "retract"])
def test_a_double_click_writes_one_ruling(data, kind):
    game, shot = store_battle(data)
    shown = propose(Review(open_game(game, data)), Decision(kind, shot))
    logs = []
    for _ in range(2):
        assert rule_as_shown(ORGANISER, data, game, shown, reason="Seen", author="Referee").seq == shown.seq
        logs.append(battlelog.export(game))
    assert logs[0] == logs[1]
    assert battlelog.games()[0].events >= shown.seq


def test_a_recorder_that_has_cached_a_game_notices_that_it_was_altered(data):
    (game, shot), recorder = store_battle(data), Recorder(data)
    recorder.recording(game)
    edit_event(data, game, shot)
    with pytest.raises(BrokenChain):
        tap(recorder, game, moves.Line("Nim passes"), "1")


def test_a_move_audits_only_its_own_step(data):
    (game, _), recorder = store_battle(data), Recorder(data)
    before = recorder.recording(game)
    after = tap(recorder, game, moves.Line("Nim passes"), "1").state
    assert all(old is new for old, new in zip(before.judged, after.judged, strict=False))
    assert recorder.recording(game) is after


def test_an_import_does_not_extend_a_tournament_whose_hashes_were_altered(data, tmp_path):
    elsewhere, file = battlelog.new_tournament("Open", data=tmp_path / "other"), tmp_path / "open.jsonl"
    file.write_bytes(elsewhere.export("jsonl"))
    battlelog.import_files(file)
    run_unguarded(data, "UPDATE events SET hash = zeroblob(32)")
    elsewhere.register("Anna")
    file.write_bytes(elsewhere.export("jsonl"))
    with pytest.raises(BrokenChain):
        battlelog.import_files(file)


def test_a_tournament_filed_under_another_name_fails_to_verify(data):
    event = battlelog.new_tournament("Open")
    run_unguarded(data, "UPDATE streams SET label = 'Cup'")
    assert not battlelog.verify(event.id).ok
