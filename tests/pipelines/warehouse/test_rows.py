"""Typed games, and the rows that they must give."""

from datetime import date

import pytest

import battlelog
from battlelog_schemas.events import Ruled, StatusChanged

SIDES = """
rules: necromunda
game: yard
event: Spring Open
date: 2026-03-14
side Ash
  player: Ann
  gang: Escher
  Vex (Gang Queen): boltgun, fighting knife
  Lyra (Gang Sister): lasgun, flamer, stub gun, stub gun; skills: Evade
side Iron
  player: Bob
  gang: Orlock
  Dace (Road Sergeant): autogun, mesh armour
  Holt (Gunner): shotgun
"""
CREDIT = (
    "SELECT weapon, serious_injuries, out_of_action FROM attacks WHERE serious_injuries + out_of_action > 0"
)


@pytest.fixture
def play(typed, cli, tmp_path):
    def build(lines, sides=SIDES):
        (tmp_path / "game.battle").write_text(sides + lines)
        assert cli("import", tmp_path / "game.battle").status == 0
        assert typed.build().set_aside == {}
        return typed.rows

    return build


def test_a_shot_has_its_dice_and_their_exact_chances(play):
    rows = play("""
        round 1
        priority: Ash 2, Iron 5
        Dace aims
        Dace shoots Lyra with autogun at 15": hit 5, firepower 2, wound 5 3, injury flesh
        Lyra stands up
        Lyra shoots Holt with lasgun at 20": hit 1, firepower ammo, ammo 1 -> miss, lasgun out of ammo
    """)
    columns = "weapon, range, target_type, hit_rolls, hits, total_hits, wound_rolls, wounds, ran_dry"
    assert rows(f"SELECT {columns} FROM attacks ORDER BY seq") == [
        ("autogun", 15, "Gang Sister", 1, 1, 2, 2, 1, False),
        ("lasgun", 20, "Gunner", 1, 0, 0, 0, 0, True),
    ]
    assert rows("SELECT expected_hits, expected_wounds FROM attacks WHERE model = 'Lyra'") == [(0.5, 0)]
    assert rows("SELECT expected_wounds FROM attacks WHERE model = 'Dace'") == [(1,)]
    assert rows("SELECT player, die, faces, needed, chance, passed FROM rolls WHERE purpose = 'ammo'") == [
        ("Ann", "D6", ["1"], 2, 5 / 6, False)
    ]
    assert rows("SELECT side, first_priority FROM sides ORDER BY seat") == [("Ash", False), ("Iron", True)]
    assert rows("SELECT count FROM faces WHERE player = 'Bob' AND die = 'D6' AND face = '5'") == [(3,)]
    assert rows("SELECT label, date, detail, finished FROM games") == [
        ("yard", date(2026, 3, 14), "every roll", False)
    ]
    assert rows("SELECT kind, count(*) FROM kit WHERE model = 'Lyra' GROUP BY ALL ORDER BY ALL") == [
        ("skill", 1),
        ("weapon", 4),
    ]


def test_a_charge_that_falls_short_is_no_attack(play):
    rows = play("""
        round 1
        priority: Ash 5, Iron 2
        Vex charges Holt with fighting knife at 8": charge 1 -> miss
    """)
    assert rows("SELECT purpose FROM rolls WHERE model = 'Vex'") == [("charge",)]
    assert rows("FROM attacks") == []


DOWNED = 'Vex shoots Holt with boltgun at 10" -> Holt seriously injured\n'


@pytest.mark.parametrize(
    ("lines", "credit"),
    [
        (DOWNED + "Lyra finishes Holt -> Holt out of action", [("boltgun", 1, 1)]),
        (DOWNED + "end phase\nHolt recovers: injury out", [("boltgun", 1, 1)]),
        (DOWNED + "end phase\nHolt tests cool -> Holt fled", [("boltgun", 1, 0)]),
        (
            DOWNED + "Lyra shoots Holt with lasgun -> Holt out of action",
            [("boltgun", 1, 0), ("lasgun", 0, 1)],
        ),
        (
            DOWNED + 'end phase\nHolt recovers: injury flesh\nround 2\nHolt moves 3" -> Holt out of action',
            [("boltgun", 1, 0)],
        ),
        (
            "Lyra shoots Holt with flamer -> Holt on fire\nVex shoots Holt with boltgun -> Holt flesh wound\n"
            "Holt burns -> Holt seriously injured\nend phase\nHolt recovers: injury out",
            [("flamer", 1, 1)],
        ),
        ("Lyra shoots Holt with stub gun 2 -> Holt out of action", [("stub gun", 0, 1)]),
        ("Lyra shoots Holt with flamer -> Vex out of action, Lyra seriously injured", []),
    ],
)
def test_a_casualty_is_credited_to_what_caused_it(play, lines, credit):
    rows = play(f"detail: casualties\nround 1\n{lines}\n")
    assert rows(f"{CREDIT} ORDER BY seq") == credit
    assert rows("SELECT DISTINCT dice_logged, hits FROM attacks") == [(False, None)]


def test_a_ruling_takes_the_credit_back(play, typed):
    rows = play('detail: casualties\nround 1\nVex shoots Holt with boltgun at 10" -> Holt out of action\n')
    ((game, seq),) = rows("SELECT game_id, felled_by FROM models WHERE casualty")
    typed.append(
        game, Ruled("correct", "misread", "Referee", seq), StatusChanged("Holt", "seriously injured")
    )
    typed.build()
    assert rows(CREDIT) == [("boltgun", 1, 0)]


@pytest.mark.parametrize(("decision", "attacks"), [("void", []), ("correct", [(True, 0, 0, 0)])])
def test_an_overruled_shot_leaves_no_wound_and_no_luck(play, typed, decision, attacks):
    rows = play('Vex shoots Holt with boltgun at 10": hit 6, firepower 1, wound 6, injury out\n')
    ((seq,),) = rows("SELECT seq FROM attacks WHERE wounds = 1 AND out_of_action = 1")
    instead = 'Vex shoots Holt with boltgun at 10": hit 1, firepower 1' if decision == "correct" else None
    battlelog.rule("yard", decision, seq + 1, instead=instead, reason="a cocked die", author="Referee")
    typed.build()
    assert rows("SELECT dice_logged, wounds, wounds_lost, out_of_action FROM attacks") == attacks
    assert rows("FROM rolls") == []


def test_a_mistake_is_a_finding(play):
    rows = play(
        'round 1\npriority: Ash 5, Iron 2\nLyra shoots Holt with lasgun at 20": hit 1, firepower 1, wound 1\n'
    )
    assert rows("SELECT violations FROM games") == [(1,)]
    assert "rolled 1" in rows("SELECT message FROM findings WHERE kind = 'violation'")[0][0]
    assert rows("SELECT hits FROM attacks") == [(0,)]


def test_three_sides_with_only_a_result(play):
    rows = play("result: Rust wins\n", SIDES + "side Rust\n  gang: Orlock\n  Bo (Gunner): autogun\n")
    assert rows("SELECT detail, sides, winner, counted FROM games") == [("result", 3, "Rust", True)]
    assert rows("SELECT points, casualties FROM sides ORDER BY seat") == [(0, None), (0, None), (1, None)]


RESULTS = """event,round,player,gang,opponent,opponent_gang,result
Spring Open,1,Ann,Escher,Bob,Orlock,loss
Spring Open,1,Cy,Goliath,,,bye
Spring Open,2,Ann,Escher,Cy,Goliath,draw
"""


@pytest.fixture
def results(cli, tmp_path):
    (tmp_path / "results.csv").write_text(RESULTS)
    assert cli("import", tmp_path / "results.csv").status == 0


def test_results_land_in_games_and_sides(results, typed):
    assert typed.build().games == 3
    assert typed.rows("SELECT DISTINCT rules, logged, event FROM games") == [
        ("unspecified", False, "Spring Open")
    ]
    assert typed.rows("SELECT player, outcome, points FROM sides ORDER BY ALL") == [
        ("Ann", "draw", 0.5),
        ("Ann", "loss", 0),
        ("Bob", "win", 1),
        ("Cy", "bye", None),
        ("Cy", "draw", 0.5),
    ]


def test_a_result_and_its_logged_game_count_once(results, play, typed):
    rows = play("result: Ash wins\n")
    query = "SELECT logged, event_round, winner FROM games WHERE counted AND winner IS NOT NULL"
    desk = battlelog.tournament("Spring Open")
    desk.link(1, round=1)
    typed.build()
    assert rows(query) == [(True, None, "Ash")]

    desk.link(1, "yard", round=1)
    typed.build()
    assert rows(query) == [(True, 1, "Iron")]

    typed.tamper(rows("SELECT game_id FROM games WHERE logged")[0][0], 1)
    # The event's standings may rest on the damaged log, so it is named and left out too.
    broken = typed.build(full=True).broken
    assert (rows(query), len(broken), broken[-1]) == ([], 2, desk.id)


def test_a_corrupt_tournament_is_set_aside(results, typed):
    event = battlelog.tournament("Spring Open").id
    typed.tamper(event, 2)
    report = typed.build()
    assert (report.games, list(report.set_aside)) == (0, [event])
