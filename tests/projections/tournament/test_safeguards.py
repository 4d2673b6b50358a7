"""Claims, the cut, the rarer results, and what is asked or refused before a change is stored."""

from copy import deepcopy
from random import Random

import pytest

from battlelog_projections.tournament import player_commands, result_commands, round_commands, safeguards
from battlelog_projections.tournament.export import players_grid, standings_grid, table_note
from battlelog_projections.tournament.pairing import meetings
from battlelog_projections.tournament.results import played_games
from battlelog_projections.tournament.season import rescored
from battlelog_projections.tournament.standings import standings
from battlelog_schemas.errors import BadInput, Conflict
from battlelog_schemas.tournament import THIRD_PLACE, Result, TablePaired
from battlelog_schemas.tournament_pack import Margin, Pack, Points

A_WINS, B_WINS, VOID = Result((0,)), Result((1,)), Result(ending="void")


def say(played, table, name, result):
    played.apply(result_commands.report(table, played.state.player(name), result))


def test_opposite_reports_are_both_kept_until_the_players_agree(event):
    played = event("AB")
    table = played.seat(1, "AB")
    say(played, table, "A", A_WINS)
    say(played, table, "B", B_WINS)
    assert table_note(table) == "Disputed. A says: A wins. B says: B wins."
    say(played, table, "B", Result((0,), scores=(3, 1)))
    assert (table.open, table.disputed) == (True, False)
    say(played, table, "B", A_WINS)
    assert table.result == A_WINS


def test_a_draw_contradicts_a_win_and_two_cannot_outvote_a_third(event):
    played = event("ABC")
    table = played.seat(1, "ABC")
    say(played, table, "C", Result())
    say(played, table, "A", A_WINS)
    say(played, table, "B", A_WINS)
    assert (table.open, table.disputed) == (True, True)


def test_the_organisers_change_is_refused_if_what_it_overwrites_has_changed(event):
    played = event("AB")
    table = played.seat(1, "AB")
    seen = deepcopy(played.state)
    say(played, table, "A", A_WINS)
    played.do(player_commands.change_pack, Pack(rounds=2))
    played.do(player_commands.amend, "A", club="Sump")
    for events, cause in (
        (result_commands.record(table, B_WINS), "A says: A wins"),
        (player_commands.change_pack(played.state, Pack(rounds=3)), "pack has just"),
        (player_commands.amend(played.state, "A", gang="Escher"), 'details of "A"'),
    ):
        with pytest.raises(Conflict, match=cause):
            safeguards.check_unchanged(seen, played.state, events)
    played.do(round_commands.pair, early=True)
    with pytest.raises(Conflict, match="moved on, to: round 2"):
        safeguards.check_unchanged(seen, played.state, round_commands.pair(played.state, early=True))


@pytest.fixture
def semis(event):
    """The seeds are A, B, C and D, so A plays D and B plays C."""
    played = event("ABCD")
    played.game(1, "AD", ["A"], scores=[9, 0])
    played.game(1, "BC", ["B"], scores=[2, 1])
    played.do(round_commands.cut, 4)
    return played


@pytest.mark.parametrize("final_is_paired", [False, True])
def test_a_finalist_who_drops_comes_second(semis, final_is_paired):
    semis.play_round()
    if final_is_paired:
        semis.do(round_commands.pair)
    semis.do(player_commands.drop, "A")
    assert round_commands.next_step(semis.state) == "finish"
    assert safeguards.questions(semis.state, round_commands.finish(semis.state)) == []
    semis.do(round_commands.finish)
    placed = [(row.player, row.cut) for row in standings(semis.state)]
    assert placed[:3] == [("B", "winner"), ("A", "finalist"), ("C", "top 4")]


def test_a_champion_who_goes_home_is_still_the_champion(semis):
    semis.play_round()
    semis.do(round_commands.pair)
    semis.play_round(max)
    semis.do(player_commands.drop, "B")
    assert semis.rows["B"].cut == "winner"


def test_a_semi_finalist_who_drops_forfeits(semis):
    semis.do(player_commands.drop, "A")
    semis.enter(semis.state.table(2, 2), ["B"])
    semis.do(round_commands.pair)
    assert (semis.pairs, semis.state.table(2, 1).result) == (["DB"], Result((1,), "forfeit"))


def test_correcting_a_semi_final_warns_until_the_final_is_reseated(semis):
    semis.play_round()
    semis.do(round_commands.pair)
    correction = result_commands.correct(semis.state.table(2, 1), B_WINS, "Misread")
    (warning,) = safeguards.correction_warnings(semis.state, correction)
    assert "seats the wrong player: A did not win" in warning
    semis.apply(correction)
    assert round_commands.warnings(semis.state) == [warning]
    semis.do(round_commands.swap, "A", "D")
    assert (semis.pairs, round_commands.warnings(semis.state)) == (["DB"], [])


def test_a_void_game_in_the_cut_sends_nobody_through_until_it_is_replayed(semis):
    table = semis.state.table(2, 1)
    semis.apply(result_commands.record(table, VOID))
    semis.play_round()
    with pytest.raises(BadInput, match="needs one winner"):
        semis.do(round_commands.pair)
    semis.apply(result_commands.correct(table, B_WINS, "Played again"))
    semis.do(round_commands.pair)
    assert semis.pairs == ["DB"]


def test_the_winner_of_the_third_place_game_is_third(semis):
    semis.play_round()
    semis.do(round_commands.pair)
    semis.apply([TablePaired(3, 2, (3, 4), cut=True, stage=THIRD_PLACE)])
    semis.play_round(max)
    assert [row.player for row in standings(semis.state)] == ["B", "A", "D", "C"]


def test_a_forfeit_and_a_double_loss_score_but_are_in_no_win_rate(event):
    played = event("ABCD", Pack(Points(loss=0.5), Margin(bye=4), bye_score=6))
    played.game(1, "AB", ["B"], ending="forfeit")
    played.game(1, "CD", ending="double loss")
    figures = {name: (row.points, row.margin, row.victory_points) for name, row in played.rows.items()}
    assert figures == {"B": (3, 4, 6), "A": (0.5, 0, 0), "C": (0.5, 0, 0), "D": (0.5, 0, 0)}
    assert [game.finished for game in played_games(played.state)] == [False, False]


def test_a_byes_own_score_outranks_the_packs(event):
    played = event("AB", Pack(bye_score=4))
    played.game(1, "A", scores=[6])
    played.seat(1, "B")
    assert {name: row.victory_points for name, row in played.rows.items()} == {"A": 6, "B": 4}


@pytest.mark.parametrize(("players", "rounds"), [(6, 4), (6, None), (5, 4), (8, 6)])
def test_a_small_field_is_never_paired_into_a_forced_rematch(event, players, rounds):
    for seed in range(20):
        played, dice = event("ABCDEFGH"[:players], Pack(rounds=rounds), seed), Random(seed)
        for _ in range(rounds or 4):
            played.do(round_commands.pair)
            played.play_round(dice.choice)
        assert max(meetings(played.state).values()) == 1


@pytest.mark.parametrize(
    "lines",
    [
        ["Ann Lee\tEscher", "Bob"],
        ["1\tAnn Lee\tEscher", "2\tBob\t"],
        ["House\tPaid\tPlayer", "Escher\tyes\tAnn Lee", "\tno\tBob"],
    ],
)
def test_pasted_columns_are_not_part_of_a_name(event, lines):
    players = event(lines).state.active
    assert [(player.name, player.gang) for player in players] == [("Ann Lee", "Escher"), ("Bob", None)]


def test_bonuses_show_in_the_standings_and_the_list_of_players(event):
    played = event("AB", Pack(bonuses={"Painted": 1.5}))
    played.do(player_commands.award, "B", "Painted", 2)
    columns, rows = standings_grid(standings(played.state), played.state.pack)
    assert [row[columns.index("Of which bonus")] for row in rows] == ["+3", ""]
    assert [row[-1] for row in players_grid(played.state)[1]] == ["", "Painted ×2"]


def test_a_season_says_when_it_rescores_its_events(event):
    usual, other = event("AB").state, event("AB", Pack(Points(win=5))).state
    assert rescored([other, other]) == []
    assert "rescored 3/1/0" in rescored([usual, other])[0]
