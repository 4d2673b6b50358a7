"""Rolls entered as totals, and the recorder's own bookkeeping, as a referee is shown them."""

from msgspec.structs import replace

from battlelog.reports import markup
from battlelog_pipelines.build.roll_rows import roll_and_face_rows
from battlelog_projections.disputes.review import Review
from battlelog_projections.games import audit_game, game_from_bytes
from battlelog_schemas import events as ev
from battlelog_schemas.envelope import Record
from battlelog_schemas.tables import TABLES
from tests.disputed_game import HEADER

KILL = 'Kess shoots Tull with lasgun at 20": hit 6, firepower 1, wound 5, save 1, injury out, nerve Borr 11\n'


def game(play):
    return game_from_bytes((HEADER + play).encode(), "test.battle")


def test_a_total_is_shown_in_place_of_its_unnoted_dice():
    throws = audit_game(game(KILL)).steps[-1].roll_reports
    shown = markup.part("dice", throws)
    assert 'aria-label="11"' in shown
    assert 'aria-label="?"' not in shown


def test_a_total_reaches_the_warehouse():
    rolls, _ = roll_and_face_rows((), audit_game(game(KILL)))
    row = dict(zip(reversed(TABLES["rolls"].names), reversed(rolls[-1]), strict=False))
    assert (row["purpose"], row["total"]) == ("nerve", 11)


def test_only_what_a_person_entered_is_listed_as_taken_back():
    played = game(KILL)
    records = played.records
    shot = max(record.seq for record in records if isinstance(record.event, ev.Declared))
    outcome = min(record.seq for record in records if record.derived and record.seq > shot)
    after = len(records) + 1
    for since, listed in ((outcome, []), (shot, [after])):
        taken = replace(played, records=[*records, Record(1, after, ev.Retracted(since))])
        assert Review(taken).take_backs == listed
