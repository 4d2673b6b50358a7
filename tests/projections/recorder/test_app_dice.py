from collections import Counter
from hashlib import sha256
from itertools import count

import pytest
from msgspec.structs import replace

from battlelog_events.formats import jsonl
from battlelog_events.integrity import app_dice
from battlelog_events.integrity.commitments import commitment
from battlelog_events.integrity.grants import ORGANISER
from battlelog_projections.recorder import moves
from battlelog_projections.recorder.evidence import examine
from battlelog_schemas import events as ev
from battlelog_schemas.envelope import encode
from battlelog_schemas.errors import BadInput, NotPermitted
from tests.recorded_table import Table, assert_sound

SALT = "5a" * 32


class Phones(Table):
    """Both sides have committed, and a hit roll is due."""

    def __init__(self):
        super().__init__()
        self.numbers, self.values = count(), {}
        self.lines("round 1", "priority: Ash 5, Iron 2")
        self.send(moves.UseDice("phones"))
        for side in self.sides:
            self.send(moves.Commit(self.fresh(side)), by=side)
        self.declare('Lyra shoots Holt with lasgun at 20"')

    def fresh(self, side):
        self.values[side] = f"{next(self.numbers):064x}"
        return commitment(side.stream, side.name, self.values[side])

    def release(self, *sides):
        for side in sides:
            self.send(moves.Release(self.values[side], self.fresh(side)), by=side)

    def app_roll(self):
        self.send(moves.CallDice())
        self.release(*self.sides)


@pytest.fixture
def table():
    return Phones()


@pytest.fixture
def verify(cli, tmp_path):
    def run(records):
        (tmp_path / "game.jsonl").write_bytes(jsonl.write(list(map(encode, records))))
        return cli("verify", tmp_path / "game.jsonl", "--json")

    return run


def test_a_roll_is_the_documented_mix_of_both_values(table, verify):
    ash, iron = table.values.values()
    table.app_roll()
    expected = int(sha256(f"battlelog dice 1\n{ash}\n{iron}\n1".encode()).hexdigest(), 16) % 6 + 1
    assert table.now.latest.step.rolls == [ev.Rolled("hit", (expected,))]
    table.app_roll()
    run = verify(table.now.records)
    assert run.status == 0
    assert "Recomputed 2 rolls" in run.json["message"]
    assert_sound(table.now)


def test_one_honest_value_makes_the_faces_even():
    faces = Counter(app_dice.faces_from_values(["fixed", str(n)], range(1, 7), 1)[0] for n in range(6000))
    assert (
        sum((seen - 1000) ** 2 / 1000 for seen in faces.values()) < 20.5
    )  # chi-squared, 5 degrees, p = 0.001


def _other_face(event):
    return (
        replace(event, faces=(event.faces[0] % 6 + 1,)) if getattr(event, "purpose", "") == "hit" else event
    )


def _other_value(event):
    is_value = getattr(event, "topic", "") == app_dice.RELEASED
    return replace(event, fields=event.fields | {"value": SALT}) if is_value else event


def _roll_left_out(event):
    return ev.Missed() if getattr(event, "purpose", "") == "hit" else event


@pytest.mark.parametrize("forge", [_other_face, _other_value, _roll_left_out])
def test_verify_catches_a_forged_roll_in_a_rehashed_log(table, verify, forge):
    table.app_roll()
    forged = [replace(record, event=forge(record.event)) for record in table.now.records]
    first = next(new.seq for new, old in zip(forged, table.now.records, strict=True) if new != old)
    run = verify(forged)
    assert (run.status, run.json["first_bad_event"]) == (1, first)


def test_a_value_is_taken_only_for_a_logged_call_and_only_as_committed(table):
    ash = table.sides[0]
    value, used = table.values[ash], table.view.dice.commitments["Ash"]
    with pytest.raises(BadInput, match="no roll is waiting"):
        table.send(moves.Release(value, SALT))
    table.send(moves.CallDice())
    with pytest.raises(BadInput, match="not the value"):
        table.send(moves.Release(SALT, SALT))
    with pytest.raises(BadInput, match="fresh"):
        table.send(moves.Release(value, used))
    with pytest.raises(NotPermitted):
        table.send(moves.Release(value, SALT), by=ORGANISER)


def test_the_referee_is_told_of_a_withheld_value_and_an_undone_roll(table):
    table.send(moves.CallDice())
    table.release(table.sides[0])
    assert "still waits for Iron" in examine(table.now.records).findings[0]
    table.roll(6)
    table.app_roll()
    assert table.send(moves.Undo(), by=table.sides[1]).undo.asked_by == "Iron"
    table.send(moves.Consent(True))
    _, withheld, by_hand, undone = examine(table.now.records).findings
    assert "The value of Iron was withheld after Ash had released theirs" in withheld
    assert "not made by the app" in by_hand
    assert "side Ash took back the firepower roll" in undone


def test_a_re_roll_is_recomputed_and_is_no_undo(table):
    table.app_roll()
    table.send(moves.Choose("re-roll", "the hit die"))
    table.app_roll()
    assert table.now.latest.step.rolls[0].first
    assert examine(table.now.records).findings == [
        "Recomputed 2 rolls from the values that the phones committed to."
    ]


def test_marking_events_as_derived_hides_no_swapped_roll(table):
    table.app_roll()
    records = table.now.records
    roll = next(record for record in records if getattr(record.event, "purpose", "") == "hit")
    undone = replace(roll, seq=len(records) + 1, event=ev.Retracted(roll.seq), cause=None, derived="1")
    swapped = replace(roll, seq=len(records) + 2, event=_other_face(roll.event), derived="1")
    _, taken_back, by_hand = examine([*records, undone, swapped]).findings
    assert "took back the hit roll" in taken_back
    assert "not made by the app" in by_hand


def test_with_one_phone_the_laptop_rolls_and_the_log_says_so(verify):
    table = Table()
    table.lines("round 1")
    table.declare("priority")
    with pytest.raises(BadInput, match="has not joined"):
        table.send(moves.UseDice("phones"), moves.CallDice())
    table.send(moves.UseDice("laptop"), moves.CallDice())
    assert len(table.now.latest.step.rolls) == 1
    assert "The laptop made 1 roll alone" in verify(table.now.records).json["message"]


def test_a_secret_card_is_revealed_only_by_its_owner_and_only_as_it_was(verify):
    table = Table()
    table.send(moves.Hide(commitment(table.now.opened.id, "Ash", SALT, "Ambush")))
    for text, by in (("Rout", table.sides[0]), ("Ambush", table.sides[1])):
        with pytest.raises(BadInput, match="not a card"):
            table.send(moves.Reveal(SALT, text), by=by)
    assert table.send(moves.Reveal(SALT, "Ambush")).secrets[0].text == "Ambush"
    *earlier, last = table.now.records
    swapped = replace(last, event=replace(last.event, fields=last.event.fields | {"text": "Rout"}))
    assert [verify([*earlier, record]).status for record in (last, swapped)] == [0, 1]
