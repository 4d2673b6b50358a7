import datetime
import io

import pytest
from xlsxwriter import Workbook

from battlelog_events.formats.dates import DateColumn
from battlelog_events.formats.results.pack import read_pack, write_pack
from battlelog_projections.tournament.from_results import results_from_bytes
from battlelog_projections.tournament.standings import standings
from battlelog_schemas.errors import BadInput
from battlelog_schemas.tournament_pack import Margin, Pack, Points

HEADER = "date,round,player,gang,score,opponent,opponent_gang,opponent_score,result\n"
BODY = """\
2024-03-16,1,Zoë,Escher,5,Bruno,Orlock,2,win
2024-03-16,1,Cleo,Cawdor,3,Dmitri,Goliath,3,draw
2024-03-16,1,Edith,Delaque,,,,,bye
2024-03-16,2,Zoë,Escher,1.5,Edith,Delaque,4,loss
"""
CLEAN = HEADER + BODY


def read(content):
    (event,) = results_from_bytes(content if isinstance(content, bytes) else content.encode(), "r.csv").events
    return event.opened.date, standings(event.tournament())


def workbook():
    buffer = io.BytesIO()
    with Workbook(buffer, {"strings_to_numbers": True, "default_date_format": "dd/mm/yy"}) as book:
        book.add_worksheet("Notes").write(0, 0, "Thanks to all who came")
        sheet = book.add_worksheet("Results")
        sheet.write(0, 1, "Spring Open")
        for at, line in enumerate(CLEAN.splitlines()):
            first, *rest = line.split(",")
            sheet.write_row(at + 2, 1, [datetime.date.fromisoformat(first) if at else first, *rest])
    return buffer.getvalue()


VARIANTS = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace("1.5", "1,5"),
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "title, blank rows and a total": "Spring Open,,\n\n"
    + CLEAN.replace("bye\n", "bye\n,,\nRound two\n")
    + "Total,,,,9.5\n",
    "other headings": "Played On,Rnd,Player 1,Faction 1,VP 1,Player 2,Faction 2,VP 2,Outcome\n" + BODY,
    "worded headings": "Date,Round #,Name,House,Score,Opponent Name,Opponent's Gang,Opp. Score,W/L/D\n"
    + BODY,
    "letters": CLEAN.replace("win", "W").replace("draw", "d").replace("loss", "L").replace("bye", "BYE"),
    "bye as the opponent": CLEAN.replace(",,,,,bye", ",,BYE,,,win"),
    "scores alone": "\n".join(line.rpartition(",")[0] for line in CLEAN.splitlines()),
    "a winner column": CLEAN.replace("win", "Zoë").replace("loss", "edith").replace("result", "winner"),
    "worded rounds": CLEAN.replace("16,1", "16,Round 1").replace("16,2", "16,R2"),
    "merged cells": CLEAN.replace("2024-03-16,1,C", ",,C")
    .replace("2024-03-16,1,E", ",,E")
    .replace("2024-03-16,2", ",2"),
    "both sides listed": CLEAN + "2024-03-16,1,Bruno,Orlock,2,Zoë,Escher,5,loss\n",
    "workbook": workbook(),
    **{
        date: CLEAN.replace("2024-03-16", f'"{date}"')
        for date in (
            "16/03/2024",
            "3/16/24",
            "16.3.2024",
            "16 Mar 2024",
            "March 16th, 2024",
            "45367",
            "2024/3/16 9:30",
        )
    },
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_file_as_people_save_it_gives_the_same_standings(name):
    assert read(VARIANTS[name]) == read(CLEAN)


def test_the_clean_file_is_read_rightly():
    date, rows = read(CLEAN)
    assert date == "2024-03-16"
    assert [(row.player, row.gang, row.points, row.margin) for row in rows][:2] == [
        ("Edith", "Delaque", 6, 2.5),
        ("Zoë", "Escher", 3, 0.5),
    ]


def test_a_score_written_as_the_result():
    rows = read("player,opponent,result\nA,B,2 – 5\n")[1]
    assert [(row.player, row.points, row.margin) for row in rows] == [("B", 3, 3), ("A", 0, -3)]


def test_columns_that_are_not_understood_are_named():
    parsed = results_from_bytes(b"player,opponent,result,Scroe\nA,B,win,3\n", "r.csv")
    assert parsed.notices == ['These columns were not understood, and were left out: "Scroe".']


def test_a_list_of_winners_and_losers():
    assert [(row.player, row.points) for row in read("Winner,Loser\nB,A\n")[1]] == [("B", 3), ("A", 0)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (HEADER, "has a header but no results"),
        ("player,result\nA,win\n", 'line 1: there is no "opponent" column'),
        ("player,opponent,score\nA,B,1\n", 'line 1: there is no "result" column'),
        ("player,score,opponent,score,result\nA,1,B,2,L\n", 'line 1: two columns are both called "score"'),
        (CLEAN.replace("2024-03-16", "01/02/2024"), "line 2: .* could be 2024-01-02 or 2024-02-01"),
        (CLEAN.replace("2024-03-16,2", "2024-13-16,2"), 'line 5: "2024-13-16" is not a date'),
        (CLEAN.replace("1.5", "1.250"), "line 5: .* could be 1250 or 1.25"),
        (CLEAN.replace("1.5", "nan"), 'line 5: the score "nan" is not a number'),
        (CLEAN.replace("1.5", ""), "line 5: only one side has a score"),
        (CLEAN.replace("loss", "lsos"), 'line 5: .*Did you mean "loss"'),
        (CLEAN.replace("draw", "bye"), "line 3: the result is a bye, but the row names an opponent"),
        (CLEAN.replace("Bruno", ""), "line 2: the opponent is missing"),
        (CLEAN.replace("Bruno", "zoë"), "line 2: .* is on both sides"),
        (CLEAN.replace("16,2", "16,"), "line 5: the round is missing"),
        (CLEAN + "2024-03-16,1,Bruno,Orlock,2,Zoë,Escher,5,win\n", "line 6: this game is also at line 2"),
        ("player,opponent,result\nA,B,win\nB,A,loss\n", "line 2: every game seems to be listed twice"),
        ("player,opponent,result,winner\nA,B,win,B\n", "line 2: .* contradict each other"),
    ],
)
def test_an_ambiguous_file_gets_a_message_that_names_the_place_and_the_cause(content, message):
    with pytest.raises(BadInput, match=rf"r\.csv.*{message}"):
        read(content)


def test_one_unmistakable_date_settles_the_order_for_the_rest():
    assert DateColumn(["01/02/2024", "13/02/2024"]).read("01/02/2024") == "2024-02-01"
    assert DateColumn(["01/02/2024", "02/13/2024"]).read("01/02/2024") == "2024-01-02"
    with pytest.raises(BadInput, match="some dates put the day first and some the month"):
        DateColumn(["13/02/2024", "02/13/2024"]).read("13/02/2024")


def test_a_pack_survives_being_written():
    pack = Pack(
        Points(2, 0.5, bye=1), Margin(200, 300), ("head_to_head", "esos"),
        {'Best "painted" 🎨': 1}, "round robin",
        rounds=3, top_cut=4, budget=1000, scenarios=("Ambush",), rules="necromunda", settings={"a b": "on"},
    )  # fmt: skip
    assert read_pack(write_pack(pack).encode(), "pack.toml") == pack


def test_a_pack_as_people_type_it():
    typed = "Tie-Breaks = [“Strength of Schedule”, “VP”]\r\n[Points]\r\nWin = '2'\r\n".encode("utf-16")
    assert read_pack(typed, "pack.toml") == Pack(Points(win=2), tie_breaks=("sos", "victory_points"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[points]\nwim = 1", 'has no "wim". Did you mean "win"'),
        ('tie_breaks = ["luck"]', 'no tie-break "luck"'),
        ("[points]\nwin = nan", "points.win"),
        ("points = [", "not a valid TOML pack"),
        (" \n", "is empty"),
    ],
)
def test_a_wrong_pack_is_refused(content, message):
    with pytest.raises(BadInput, match=rf"pack\.toml.*{message}"):
        read_pack(content.encode(), "pack.toml")


@pytest.mark.parametrize("rules", ["Necromunda.", "Ｎｅｃｒｏｍｕｎｄａ"])
def test_a_ruleset_typed_another_way_does_not_split_an_event(rules):
    typed = f"player,opponent,result,rules\nA,B,win,necromunda\nA,C,win,{rules}\n"
    assert len(read(typed)[1]) == 3
