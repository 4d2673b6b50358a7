from collections import Counter
from functools import cache
from itertools import combinations
from random import Random

import pytest
from hypothesis import example, given, settings, strategies as st

from battlelog_projections.tournament import player_commands, result_commands, round_commands
from battlelog_schemas.errors import BadInput
from battlelog_schemas.tournament import Result
from battlelog_schemas.tournament_pack import Pack


def can_avoid_rematches(names, met, may_sit_out):
    """A search that shares nothing with the matching."""

    @cache
    def pairable(left):
        return not left or any(
            frozenset((left[0], other)) not in met
            and pairable(tuple(name for name in left[1:] if name != other))
            for other in left[1:]
        )

    if len(names) % 2 == 0:
        return pairable(tuple(names))
    return any(pairable(tuple(name for name in names if name != bye)) for bye in may_sit_out)


def churn(played, draw):
    for player in played.state.active:
        if draw.random() < 0.08 and len(played.state.active) > 3:
            played.do(player_commands.drop, player.name)
    if draw.random() < 0.4:
        played.do(player_commands.register, [f"Late {played.state.events}"])


@settings(max_examples=70)
@given(st.one_of(st.integers(3, 12), st.integers(3, 128)), st.integers(0, 10**6))
@example(3, 0)
@example(128, 0)
def test_swiss_has_no_avoidable_rematch_and_no_early_second_bye(event, size, seed):
    draw = Random(seed)
    played = event([f"P{number}" for number in range(size)], seed=seed)
    met, byes = set(), Counter()
    # Small fields play on until rematches are forced.
    for _ in range(size + 2 if size <= 12 else 6):
        names = [player.name for player in played.state.active]
        due_a_bye = [name for name in names if byes[name] == min(byes[other] for other in names)]
        played.do(round_commands.pair)
        tables = [
            [player.name for player in table.players] for table in played.state.tables(played.state.round)
        ]
        games = {frozenset(table) for table in tables if len(table) == 2}
        sitting = [table[0] for table in tables if len(table) == 1]

        assert sorted(name for table in tables for name in table) == sorted(names)
        assert len(sitting) == len(names) % 2
        assert set(sitting) <= set(due_a_bye)
        assert not games & met or not can_avoid_rematches(names, met, due_a_bye)
        met |= games
        byes.update(sitting)
        played.play_round(draw.choice)
        churn(played, draw)


@pytest.mark.parametrize("seed", range(5))
def test_winners_meet_winners_and_the_bye_goes_to_the_bottom(event, seed):
    played = event("ABCDEFGHI", seed=seed)
    for pair in ("AB", "CD", "EF", "GH"):
        played.game(1, pair, scores=[9 if pair == "EF" else 1, 0])
    played.seat(1, "I")
    played.do(round_commands.pair)
    assert played.pairs[-1] == "F"
    assert sorted(sum(name in "ACEGI" for name in pair) for pair in played.pairs[:-1]) == [0, 1, 2, 2]


@pytest.mark.parametrize("seed", range(10))
def test_clubmates_are_apart_in_round_one(event, seed):
    played = event("", seed=seed)
    played.do(player_commands.register, "ABCDE", club="Sump")
    played.do(player_commands.register, "FGHI", club="Spire")
    played.do(round_commands.pair)
    assert [sum(name in "ABCDE" for name in pair) for pair in played.pairs] == [1] * 5


def test_a_late_entry_is_not_greeted_with_a_bye(event):
    played = event("ABCD")
    played.game(1, "AB", scores=[1, 0])
    played.game(1, "CD", scores=[1, 0])
    played.do(player_commands.register, ["Z"])
    played.do(round_commands.pair)
    assert played.pairs[-1] in "BD"


def test_the_next_round_waits_for_results_unless_told_not_to(event):
    played = event("ABCD")
    played.do(round_commands.pair)
    with pytest.raises(BadInput, match="no result yet at round 1, table 1, and at 1 more"):
        played.do(round_commands.pair)
    played.do(round_commands.pair, early=True)
    assert played.state.round == 2


@pytest.mark.parametrize("size", range(2, 13))
def test_round_robin_plays_every_pair_once_in_the_fewest_rounds(event, size):
    played = event("ABCDEFGHIJKL"[:size], Pack(format="round robin"))
    seen = []
    for _ in range(size - 1 + size % 2):
        assert round_commands.next_step(played.state) == "pair"
        played.do(round_commands.pair)
        seen += played.pairs
        played.play_round()
    assert sorted(seen) == ["".join(pair) for pair in combinations("ABCDEFGHIJKL"[:size], 2)]
    with pytest.raises(BadInput, match="everyone has played everyone"):
        played.do(round_commands.pair)


def test_round_robin_completes_after_a_drop_and_a_late_entry(event):
    played = event("ABCDE", Pack(format="round robin"))
    seen = []
    while round_commands.next_step(played.state) == "pair":
        played.do(round_commands.pair)
        seen += played.pairs
        played.play_round()
        if played.state.round == 2:
            played.do(player_commands.drop, "B")
            played.do(player_commands.register, "FG")
    assert sorted(pair for pair in seen if "B" not in pair) == [
        "".join(pair) for pair in combinations("ACDEFG", 2)
    ]


def test_a_cut_is_seeded_and_reorders_only_its_players(event):
    played = event("ABCDEFGH")
    for pair, gap in (("AH", 4), ("BG", 3), ("CF", 2), ("DE", 1)):
        played.game(1, pair, scores=[gap, 0])
    played.do(round_commands.cut, 6)
    assert played.pairs == ["A", "DE", "B", "CF"]
    with pytest.raises(BadInput, match="needs one winner"):
        result_commands.record(played.state.table(2, 2), Result())
    for expected in (["AE", "BF"], ["EF"]):
        played.play_round(max)
        played.do(round_commands.pair)
        assert played.pairs == expected
    played.play_round(max)
    assert [(row.player, row.points, row.cut) for row in played.rows.values()] == [
        ("F", 0, "winner"), ("E", 0, "finalist"), ("A", 3, "top 4"), ("B", 3, "top 4"),
        ("C", 3, "top 6"), ("D", 3, "top 6"), ("G", 0, None), ("H", 0, None),
    ]  # fmt: skip
    with pytest.raises(BadInput, match="the cut has its winner"):
        played.do(round_commands.pair)


def test_tables_can_be_changed_by_hand_until_they_have_a_result(event):
    played = event("ABCDEF")
    for seats in ("AB", "CD", "E"):
        played.seat(1, seats)
    assert round_commands.warnings(played.state) == ["F has no table in this round."]
    played.do(round_commands.swap, "B", "E")
    played.do(round_commands.move, "F", 3)
    assert played.pairs == ["AE", "CD", "BF"]
    played.do(round_commands.move, "F", 2)
    assert played.pairs == ["AE", "CDF", "B"]
    played.enter(played.state.table(1, 1), ["A"])
    for change, *arguments in (
        (round_commands.swap, "A", "B"),
        (round_commands.move, "B", 1),
        (round_commands.unpair,),
    ):
        with pytest.raises(BadInput, match="already has a result"):
            played.do(change, *arguments)


def test_a_rematch_made_by_hand_is_pointed_out(event):
    played = event("ABC")
    for number in (1, 2):
        played.game(number, "AB", ["A"])
        played.seat(number, "C")
    assert round_commands.warnings(played.state) == [
        "Table 1 is a rematch: A and B have met before.",
        "C has had a bye before.",
    ]
