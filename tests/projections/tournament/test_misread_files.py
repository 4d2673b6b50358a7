"""Results files that are easy to misread are read rightly, or refused with the cause. Model-written."""

import io
import json

import pytest
from xlsxwriter import Workbook

from battlelog_events.formats.dice_files import read_faces
from battlelog_projections.tournament import export
from battlelog_projections.tournament.from_results import results_from_bytes
from battlelog_projections.tournament.standings import standings
from battlelog_schemas.errors import BadInput
from battlelog_schemas.tournament_pack import Pack

ROUNDS = "round,player,opponent,result\n"
SCORES = "round,player,score,opponent,opponent_score\n"


def parse(content):
    return results_from_bytes(content if isinstance(content, bytes) else content.encode(), "r.csv")


def event(content):
    (parsed,) = parse(content).events
    return parsed.tournament()


def told(tournament):
    return [f"{table.round_title}: {table.describe(table.result)}" for table in tournament.tables()]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("player,opponent,result\nA,B,W\nB,A,L\nC,D,W\nD,C,L\nA,C,W\n", "line 2: nearly every game .* twice"),
        (
            "player,opponent,score,opponent_score\nA,B,1,5,2\n",
            "line 2: this row has 5 cells, but the header has 4",
        ),
        (
            "player,club,gang,opponent,result\nTom,North,Escher,A,W\nTom,South,Orlock,B,W\n",
            'line 3: "Tom" plays Orlock for South here, but Escher for North at line 2',
        ),
        pytest.param(
            ROUNDS + "1,A,B,W\n" * 1_000_000, "more than the limit of 100,000 rows", id="a million rows"
        ),
    ],
)
def test_what_cannot_be_read_rightly_is_refused(content, message):
    with pytest.raises(BadInput, match=message):
        parse(content)


def test_a_game_from_both_sides_keeps_each_sides_gang_and_kills():
    (table,) = event("round,player,gang,kills,opponent,result\n1,A,Escher,3,B,W\n1,B,Orlock,1,A,L\n").tables()
    assert (table.gangs, table.result.casualties) == (("Escher", "Orlock"), (3, 1))


def test_players_who_are_not_paired_yet_get_no_bye():
    content = SCORES + "1,A,3,B,1\n1,C,,,\n2,A,,,\n2,B,,,\n2,C,,,\n"
    assert told(event(content)) == ["Round 1: A wins 3-1", "Round 1: Bye"]
    assert sum("not paired yet" in notice for notice in parse(content).notices) == 3


def test_a_byes_score_counts():
    played = event(SCORES + "1,Ann,6,bye,0\n1,Bob,4,Cy,2\n2,Ann,3,Bob,3\n2,Cy,6,bye,0\n")
    played.pack = Pack(tie_breaks=("victory_points",))
    assert [row.player for row in standings(played)] == ["Ann", "Bob", "Cy"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (ROUNDS + "1,Ann,Bob,double loss\n", ["Round 1: Double loss"]),
        (ROUNDS + "1,Ann,Bob,forfeit\n", ["Round 1: Bob wins by forfeit"]),
        (ROUNDS + "1,Ann,Bob,Win by forfeit\n", ["Round 1: Ann wins by forfeit"]),
        ("round,player,opponent,result,winner\n1,Ann,Bob,forfeit,Ann\n", ["Round 1: Ann wins by forfeit"]),
        (SCORES + "1,Ann,6,bye,0\n", ["Round 1: Bye, scoring 6"]),
        (
            ROUNDS + "Final,A,C,L\n3rd place,B,D,W\nSemi-final,A,B,W\nSF 2,C,D,W\n1,A,D,W\n",
            [
                "Round 1: A wins",
                "Semi-finals: A wins",
                "Semi-finals: C wins",
                "Final: C wins",
                "Third place: B wins",
            ],
        ),
        (
            "Date,Scenario,Attacker,Defender,Winner\n2026-03-01,Ambush,Rats,Thorns,Thorns\n",
            ["2026-03-01: Thorns wins"],
        ),
    ],
)
def test_a_result_is_read_and_survives_an_export(content, expected):
    assert told(event(content)) == told(event(export.results_csv(event(content)))) == expected


@pytest.mark.parametrize(("name", "hidden"), [("Old", True), ("Results (2)", False)])
def test_a_copy_of_a_sheet_is_left_out(name, hidden):
    buffer = io.BytesIO()
    with Workbook(buffer) as book:
        for sheet in (book.add_worksheet("Results"), book.add_worksheet(name)):
            sheet.write_row(0, 0, ["player", "opponent", "result"])
            sheet.write_row(1, 0, ["Ann", "Bob", "win"])
        if hidden:
            sheet.hide()
    assert told(event(buffer.getvalue())) == ["No round: Ann wins"]
    assert name in parse(buffer.getvalue()).notices[0]


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1250", "Łukasz"), ("cp1251", "Иван"), ("mac-roman", "José")]
)
def test_an_old_encoding_gives_the_right_name_and_says_that_it_was_guessed(encoding, name):
    parsed = parse(f"{ROUNDS}1,{name},Bob,win\n".encode(encoding))
    assert parsed.events[0].games[0].entrants[0].name == name
    assert "encoding was guessed" in parsed.notices[0]
    assert parse(f"{ROUNDS}1,{name},Bob,win\n").notices == []


def test_a_munda_manager_campaign():
    def member(name, *gangs):
        return {
            "user_info": {"username": name},
            "gangs": [{"id": g, "name": g, "type": "House Escher"} for g in gangs],
        }

    def battle(day, participants, **more):
        return {"created_at": f"2026-03-0{day}T19:00:00.12+00:00", "participants": participants, **more}

    thorns, rats, moths = ({"gang_id": gang} for gang in ("Thorns", "Rats", "Moths"))
    battles = [
        battle(4, None, attacker={"id": "Thorns"}, defender={"id": "x", "name": "Gone"}, winner={"id": "x"}),
        battle(3, [thorns, rats]),
        battle(2, json.dumps([thorns, rats | {"is_winner": True}, moths])),
        battle(1, [thorns | {"is_winner": True}, rats]),
    ]
    members = [member("ann", "Thorns"), member("bob", "Rats", "Moths")]
    content = json.dumps({"campaign": {"campaign_name": "Sump"}, "members": members, "battle_logs": battles})
    read = event(content)
    assert [line[9:] for line in told(read)] == [
        "1: ann wins",
        "2: bob (Rats) wins",
        "3: Draw",
        "4: Gone wins",
    ]
    assert (read.label, read.pack.rules, read.player("ann").gang) == ("Sump", "necromunda", "Escher")
    with pytest.raises(BadInput, match="not a whole Munda Manager campaign export"):
        parse(content[:-9])


def test_a_tally_of_dice():
    assert read_faces(b"face,count\n1,20\n2,18\n6,61\nTotal,99\n", "d.csv").counts == {
        "1": 20,
        "2": 18,
        "6": 61,
    }
    assert read_faces(b"count,face\n1,4\n2,4\n3,6\n", "d.csv").counts == {"4": 2, "6": 1}
    with pytest.raises(BadInput, match='If "Anzahl" is how often'):
        read_faces(b"face,Anzahl\n1,20\n2,18\n3,61\n", "d.csv")
