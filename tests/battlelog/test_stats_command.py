from datetime import date

import pytest

import battlelog
from battlelog_pipelines.statistics.intervals import wilson
from battlelog_schemas.errors import BadInput
from tests.pipelines.statistics.handmade import Handmade

INTERFACE = ("win_rate", "win_rate_low", "win_rate_high", "adjusted", "adjusted_low", "adjusted_high")


@pytest.fixture
def made(data):
    return Handmade(data)


def by_gang(run):
    assert run.status == 0, run.err
    return {(row["rules"], row["gang"]): row for row in run.json}


def test_a_draw_is_half_and_byes_void_and_unfinished_games_are_left_out(made, cli):
    for points in (1, 1, 0.5, 0, None):
        made.game(points=points)
    made.game(("escher", "ORLOCK"), void=True)
    made.game(("Escher",), bye=True)
    made.publish()

    escher = by_gang(cli("stats", "gangs", "--json"))["necromunda", "Escher"]
    assert [escher[key] for key in ("games", "wins", "draws", "losses")] == [4, 2, 1, 1]
    assert [escher[key] for key in INTERFACE[:3]] == pytest.approx(wilson(2.5, 4))
    ann = cli("stats", "players", "--json").json[0]
    assert (ann["player"], ann["games"], ann["win_rate"]) == ("Ann", 4, 0.625)


def test_thin_data_keeps_its_numbers_in_json_but_is_not_ranked_or_shown(made, cli):
    for _ in range(10):
        made.game(("Zealots", "Arbites"))
    made.publish()

    rows = cli("stats", "gangs", "--json").json
    assert [(row["gang"], row["rank"], row["too_few"]) for row in rows] == [
        ("Arbites", None, True),
        ("Zealots", None, True),
    ]
    assert all(0 <= row[key] <= 1 for row in rows for key in INTERFACE)
    text = cli("stats", "gangs").out
    assert "too few games to tell" in text
    assert "100%" not in text


def test_mirror_matches_do_not_earn_a_rank(made):
    for _ in range(30):
        made.game(("Escher", "Escher"))
    made.publish()
    (escher,) = battlelog.stats("gangs")
    assert (escher.games, escher.mirrors, escher.win_rate, escher.too_few) == (30, 30, 0.5, True)


@pytest.mark.parametrize(
    ("swap", "claim"), [(True, "Escher is stronger"), (False, "barely tell a strong gang")]
)
def test_a_gang_is_called_strong_only_if_players_change_gang(made, cli, swap, claim):
    for number in range(120):
        players = ("Bob", "Ann") if swap and number % 2 else ("Ann", "Bob")
        made.game(points=int(number % 5 > 0), players=players)
    made.publish()
    text = cli("stats", "gangs").out
    assert claim in text
    assert ("No gang is clearly stronger" in text) != swap


def test_a_richer_gang_gets_no_credit_for_its_money(made):
    for number in range(400):
        richer, upset = number % 5 > 0, number % 7 == 0
        ratings = (1400, 1000) if richer else (1000, 1400)
        made.game(points=int(richer != upset), ratings=ratings, origin="simulated")
    made.publish()
    escher = next(row for row in battlelog.stats("gangs", simulated=True) if row.gang == "Escher")
    assert escher.adjusted_low < 0.5 < escher.win_rate_low


def test_rulesets_and_simulated_games_are_kept_apart(made, cli):
    made.game()
    made.game(points=0, rules="a game of the future")
    made.game(points=0.5, origin="simulated")
    made.publish()

    real = by_gang(cli("stats", "gangs", "--json"))
    assert real["necromunda", "Escher"]["win_rate"] == 1
    assert real["a game of the future", "Escher"]["win_rate"] == 0
    assert [row["win_rate"] for row in cli("stats", "gangs", "--simulated", "--json").json] == [0.5, 0.5]
    assert "simulated" in cli("stats", "gangs", "--simulated").out


@pytest.mark.parametrize(
    ("filters", "games"),
    [
        (["--event", "spring OPEN"], 2),
        (["--scenario", "Ambush"], 1),
        (["--since", "2026-03-02"], 2),
        (["--until", "2026-03-02"], 2),
        (["--min-rating", "1000"], 1),
        (["--max-rating", "1200"], 2),
        (["--rules", "necromunda", "--event", "Spring Open", "--since", "2026-03-02"], 1),
    ],
)
def test_filters(made, cli, filters, games):
    made.game(event="Spring Open", date=date(2026, 3, 1), ratings=(900, 1100))
    made.game(event="Spring Open", date=date(2026, 3, 2), ratings=(1000, 1200), scenario="Ambush")
    made.game(date=date(2026, 4, 1), ratings=(1000, None))
    made.game()
    made.publish()
    assert [row["games"] for row in cli("stats", "gangs", "--json", *filters).json] == [games, games]


@pytest.mark.parametrize(
    ("filters", "cause"),
    [
        (["--event", "Sprung Open"], 'Did you mean "Spring Open"?'),
        (["--since", "01/02/2026"], "2026-03-14"),
        (["--since", "2026-02-02", "--until", "2026-01-01"], "after the last"),
        (["--min-rating", "9" * 30], "min_rating"),
    ],
)
def test_a_slip_in_a_filter_is_refused(made, cli, filters, cause):
    made.game(event="Spring Open")
    made.publish()
    run = cli("stats", "gangs", "--json", *filters)
    assert (run.status, run.out) == (2, "")
    assert cause in run.err


def test_an_unknown_table_is_refused():
    with pytest.raises(BadInput, match='Did you mean "gangs"'):
        battlelog.stats("gang")


@pytest.mark.parametrize("table", ["gangs", "weapons", "fighters", "skills", "players"])
def test_an_empty_folder_says_what_to_do(cli, data, table):
    run = cli("stats", table, "--json")
    assert (run.status, run.json) == (0, [])
    assert "battlelog import" in run.err
    assert not data.exists()


def test_only_simulated_games_point_to_the_option(made, cli):
    made.game(origin="simulated")
    made.publish()
    assert "Add --simulated" in cli("stats", "gangs").err


def test_dice_rates_use_only_attacks_that_logged_dice(made, cli):
    dice = {"hit_rolls": 2, "hits": 1, "expected_hits": 1.5, "unsaved_wounds": 1, "expected_unsaved": 0.5}
    attack = {"side": "A", "model": "A", "type": "Ganger", "weapon": "Lasgun", "ran_dry": True}
    for detail in ("every roll", "casualties", "result"):
        made.game(logged=True, detail=detail)
        made.fighter("A", "lasgun", "Lasgun", skills=["Evade"])
        made.fighter("B", type="Juve")
        if detail != "result":
            logged = detail == "every roll"
            made.add("attacks", **attack, out_of_action=1, dice_logged=logged, **(dice if logged else {}))
    made.publish()

    (lasgun,) = cli("stats", "weapons", "--json").json
    assert dice.items() <= lasgun.items()
    assert [lasgun[key] for key in ("attacks", "attacks_with_dice", "hit_rate", "dry_rate")] == [2, 1, 0.5, 1]
    assert [lasgun[key] for key in ("games", "games_logged", "copies", "casualties_per_100")] == [3, 2, 4, 2]
    assert (lasgun["effect"], lasgun["too_few"]) == (None, True)
    assert [(row.name, row.out_of_action) for row in battlelog.stats("fighters")] == [
        ("Ganger", 2),
        ("Juve", 0),
    ]
    assert [(row.name, row.casualties_per_100) for row in battlelog.stats("skills")] == [("Evade", 0.5)]
    assert "1 (1.5)" in cli("stats", "weapons").out


def test_a_weapon_that_wins_is_told_from_one_that_rides_along(made, cli):
    for number in range(300):
        plasma, sword = number % 2, number % 3 > 0
        won = number * 7 % 100 < (90 if plasma else 62)
        made.game(points=int(won), logged=True, origin="simulated")
        made.fighter("A", *["plasma gun"] * plasma, *["sword"] * sword, "whip")
        made.fighter("B")
    made.game(points=0, origin="simulated")
    made.publish()

    rows = {row.name: row for row in battlelog.stats("weapons", simulated=True)}
    assert rows["plasma gun"].effect_low > 0
    assert rows["sword"].win_rate_low > 0.5
    assert rows["sword"].effect_low < 0 < rows["sword"].effect_high
    assert [name for name, row in rows.items() if row.confounded] == ["whip"]
    assert "Bringing plasma gun wins games" in cli("stats", "weapons", "--simulated").out
