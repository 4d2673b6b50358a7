import pytest

from battlelog_events.integrity.grants import ORGANISER
from battlelog_projections.recorder import moves
from battlelog_schemas import events as ev
from battlelog_schemas.envelope import Record
from battlelog_schemas.errors import BadInput, NotPermitted
from tests.recorded_table import Table, assert_sound

UNDO = moves.Undo()


@pytest.fixture
def table():
    """Ash has taken Holt out of action."""
    table = Table()
    table.lines("round 1", "priority: Ash 5, Iron 2")
    table.declare('Lyra shoots Holt with lasgun at 20"')
    table.roll(6, 1, 6, 1, "out")
    yield table
    assert_sound(table.now)


def test_undo_goes_back_a_die_at_a_time_with_its_consequences(table):
    assert table.send(UNDO).prompt.purpose == "injury"
    assert table.status("Holt") == "active"
    assert table.send(UNDO).prompt.purpose == "save"
    assert table.send(*[UNDO] * 6).undo is None


def test_an_opponents_entry_needs_their_consent(table):
    ash, iron = table.sides
    assert table.send(UNDO, UNDO, by=iron).undo.asked_by == "Iron"
    with pytest.raises(NotPermitted):
        table.send(moves.Consent(True), by=iron)
    assert table.send(moves.Consent(False), by=ash).undo.refused
    assert table.status("Holt") == "out of action"
    table.send(UNDO, by=iron)
    assert table.send(moves.Consent(True), by=ash).prompt.purpose == "injury"
    assert table.now.records[-1].event.reason == "asked by Iron, agreed by Ash"


def test_a_request_ends_when_play_goes_on(table):
    table.send(UNDO, by=table.sides[1])
    table.lines("Dace aims")
    with pytest.raises(BadInput, match="nobody is waiting"):
        table.send(moves.Consent(True))


@pytest.mark.parametrize("referee", [False, True])
def test_even_ones_own_result_needs_the_other_side_or_the_referee(table, referee):
    table.lines("result: Ash wins")
    table.send(UNDO, UNDO)
    with pytest.raises(BadInput, match="the game is over"):
        table.lines("result: draw")
    assert table.now.state.winner == "Ash"
    table.send(moves.Consent(True), by=ORGANISER if referee else table.sides[1])
    assert table.now.state.result is None


def test_an_outcome_that_the_opponent_entered_cannot_be_overridden(table):
    table.lines("Dace shoots Lyra -> Lyra out of action", by=table.sides[1])
    with pytest.raises(NotPermitted):
        table.send(moves.Override((ev.StatusChanged("Lyra", "active"),)))


def test_nothing_before_a_ruling_can_be_changed_at_the_table(table):
    ruling = ev.Ruled("uphold", "it stands", "Referee", table.now.latest.step.seq)
    table.now = table.now.extended([Record(1, table.now.seq + 1, ruling, by=str(ORGANISER))])
    assert table.view.extras == []
    for move in (UNDO, moves.Override((ev.StatusChanged("Holt", "active"),))):
        with pytest.raises(BadInput, match="referee"):
            table.send(move)
