import csv
from random import Random

import pytest

from battlelog_projections.tournament import player_commands, round_commands
from battlelog_projections.tournament.season import season
from battlelog_projections.tournament.standings import Scoresheet, standings
from battlelog_schemas.errors import BadInput
from battlelog_schemas.tournament_pack import TIE_BREAK_NAMES, Margin, Pack, Points


@pytest.mark.parametrize("players", [12, 89])
def test_the_published_tables_are_reproduced(cli, shared, players):
    folder = shared / "data" / "tournaments"
    rows = cli(
        "standings", folder / f"swiss-{players}-results.csv", "--pack", folder / "pack.toml", "--json"
    ).json
    published = list(csv.DictReader((folder / f"swiss-{players}-published.csv").read_text().splitlines()))
    exact = ("rank", "player", "points", "margin")
    assert [[str(row[key]) for key in exact] for row in rows] == [
        [row[key] for key in exact] for row in published
    ]
    assert [row["sos"] for row in rows] == pytest.approx([float(row["sos"]) for row in published], abs=0.0051)


@pytest.fixture
def worked(event):
    """A has 6 points, B 3 (a bye), C 4 (with a bye) and D 1, in two rounds each."""
    played = event("ABCDE", Pack(margin=Margin(base=10, bye=12), tie_breaks=tuple(TIE_BREAK_NAMES)))
    played.game(1, "AB", ["A"], scores=[5, 2], casualties=[3, 1])
    played.game(1, "CD", [], scores=[4, 4])
    played.seat(2, "B")
    played.seat(2, "C")
    played.game(2, "DA", ["A"], scores=[6, 1], casualties=[2, 0])
    return played


def test_each_tie_break_matches_a_worked_example(worked):
    a = worked.rows["A"]
    assert (a.points, a.margin, a.victory_points, a.casualties) == (6, 13 + 15, 11, 5)
    assert (a.buchholz, a.sos) == (3 + 1, (3 / 2 + 1 / 2) / 2)
    assert a.esos == (6 / 2 + (4 / 2 + 6 / 2) / 2) / 2


def test_a_bye_scores_but_is_no_opponent(worked):
    b = worked.rows["B"]
    assert (b.points, b.margin, b.sos, b.buchholz, b.record) == (3, 7 + 12, 3, 6, {"loss": 1, "bye": 1})


def test_the_table_after_an_earlier_round(worked):
    assert [(row.player, row.points) for row in standings(worked.state, 1)][:3] == [
        ("A", 3),
        ("C", 1),
        ("D", 1),
    ]


def test_every_figure_is_the_sum_of_its_terms(event):
    draw = Random(3)
    played = event("ABCDEFGHI", Pack(tie_breaks=tuple(reversed(TIE_BREAK_NAMES))))
    for _ in range(4):
        played.do(round_commands.pair)
        for table in filter(lambda table: table.open, played.state.tables()):
            played.enter(
                table, scores=[draw.randrange(3), draw.randrange(3)], casualties=[draw.randrange(2), 1]
            )
    sheet = Scoresheet(played.state)
    for player in sheet.players:
        sums = [sum(term.value for term in working.terms) for working in sheet.workings(player)]
        assert sums == pytest.approx(played.rows[player.name].figures(sheet.pack)[1:])


def test_the_ways_a_game_can_end_stay_distinct(event):
    played = event("ABCDEFGHIJK", Pack(Points(unfinished=0.5)))
    played.game(1, "AB", [])
    played.game(1, "CD", ending="unfinished", scores=[9, 1])
    played.game(1, "EF", ending="void", scores=[9, 1])
    played.game(1, "GHI", ["G", "H"], scores=[5, 5, 2])
    played.seat(1, "JK")
    assert {
        name: (row.record, row.points, row.margin, row.sos)
        for name, row in played.rows.items()
        if name in "ACEGIJ"
    } == {
        "A": ({"draw": 1}, 1, 0, 1),
        "C": ({"unfinished": 1}, 0.5, 0, 0),
        "E": ({"void": 1}, 0, 0, 0),
        "G": ({"shared win": 1}, 2, 0, 1),
        "I": ({"loss": 1}, 0, -3, 2),
        "J": ({}, 0, 0, 0),
    }


@pytest.mark.parametrize(
    ("tie_breaks", "ranks"),
    [
        (("head_to_head", "margin"), {"A": 2, "B": 1}),
        (("margin", "head_to_head"), {"A": 1, "B": 2}),
        ((), {"A": 1, "B": 1}),
    ],
)
def test_the_order_of_tie_breaks_decides(event, tie_breaks, ranks):
    played = event("ABCDE", Pack(tie_breaks=tie_breaks))
    played.game(1, "AB", scores=[1, 2])
    played.game(2, "AC", scores=[9, 0])
    assert {name: played.rows[name].rank for name in "AB"} == ranks
    assert min(played.rows[name].rank for name in "CDE") == 3


def test_bonuses_add_points_but_do_not_strengthen_a_schedule(event):
    played = event("AB", Pack(bonuses={"Painted": 1.5, "Late": -1}))
    played.game(1, "AB", ["A"])
    played.do(player_commands.award, "B", "painted")
    played.do(player_commands.award, "A", "Late")
    assert [(row.points, row.sos) for row in played.rows.values()] == [(2, 0), (1.5, 3)]
    played.do(player_commands.award, "A", "Late", -1)
    assert played.rows["A"].points == 3
    with pytest.raises(BadInput, match="cannot be taken back"):
        played.do(player_commands.award, "A", "Late", -1)


def test_a_season_adds_up_events_by_player(event):
    spring, autumn = event(["Ann", "Bob"]), event(["Cy", "ann"])
    spring.game(1, ["Ann", "Bob"], ["Ann"])
    autumn.game(1, ["Cy", "ann"], [])
    rows = standings(season([spring.state, autumn.state]))
    assert [(row.player, row.points) for row in rows] == [("Ann", 4), ("Cy", 1), ("Bob", 0)]
