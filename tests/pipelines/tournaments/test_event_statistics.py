from random import Random

import pytest

from battlelog.reports import careers
from battlelog.reports.tournament_statistics import statistics
from battlelog_pipelines.tournaments import ratings
from battlelog_projections.tournament.from_results import results_from_bytes
from battlelog_projections.tournament.season import season
from battlelog_schemas.errors import BadInput

SMALL = """\
round,scenario,player,gang,score,opponent,opponent_gang,opponent_score,result,first_priority
1,Ambush,A,Escher,5,B,Orlock,1,win,A
1,Ambush,C,Orlock,2,D,Orlock,2,draw,D
1,Ambush,E,Cawdor,,,,,bye,
2,Raid,B,Orlock,9,C,Orlock,0,win,C
2,Raid,A,Escher,,E,Cawdor,,void,A
"""


def events_in(text):
    return [event.tournament() for event in results_from_bytes(text.encode(), "r.csv").events]


def figures(text, folder):
    events = events_in(text)
    return statistics(events, season(events), folder)


def test_a_small_event_worked_out_in_full(data):
    sections = figures(SMALL, data).sections
    assert sections["movement"].rows == [["B", 5, 1], ["A", 1, 2], ["E", 2, 3], ["D", 3, 4], ["C", 3, 5]]
    assert sections["movement"].answer == "B climbed furthest: from place 5 to 1."
    assert sections["cross-table"].rows[:3] == [
        [1, "B", "L 2", "W 5"],
        [2, "A", "W 1", "V 3"],
        [3, "E", "bye", "V 2"],
    ]
    assert [row[:5] for row in sections["gangs"].rows] == [
        ["Orlock", 3, "75%", 1, "100%"],
        ["Escher", 1, "25%", 0, "0%"],
    ]
    assert sections["scenarios"].rows[:2] == [
        ["All games", 3, 1, 4.3, 3, "too few games to tell"],
        ["Ambush", 2, 1, 2, 2, "too few games to tell"],
    ]
    assert "too few" in sections["gangs"].answer
    assert sections["logged"].answer == "0 of 4 games had a log."


@pytest.mark.parametrize(("first_wins", "verdict"), [(22, "could be chance"), (32, "beyond chance")])
def test_first_priority_is_called_an_advantage_only_on_evidence(data, first_wins, verdict):
    rows = [f"A{game},B{game},{'win' if game < first_wins else 'loss'},A{game}\n" for game in range(40)]
    answer = (
        figures("player,opponent,result,first_priority\n" + "".join(rows), data).sections["scenarios"].answer
    )
    assert f"won {first_wins / 40:.0%}" in answer
    assert verdict in answer


def test_rulesets_are_never_pooled(data):
    with pytest.raises(BadInput, match="never pooled"):
        figures("rules,player,opponent,result\nnecromunda,A,B,win\ninquisitor,A,B,win\n", data)


def test_rating_intervals_cover_known_strengths():
    draw, covered = Random(5), []
    for _ in range(12):
        truth = {f"P{number}": draw.gauss(ratings.AVERAGE, 120) for number in range(30)}
        pairs = [draw.sample(list(truth), 2) for _ in range(200)]
        rows = [
            f"{a},{b},{'WL'[draw.random() > 1 / (1 + 10 ** ((truth[b] - truth[a]) / 400))]}\n"
            for a, b in pairs
        ]
        rated = ratings.ratings(events_in("player,opponent,result\n" + "".join(rows))[0])
        covered += [rating.low <= truth[name] <= rating.high for name, rating in rated.items()]
    assert 0.92 <= sum(covered) / len(covered) <= 0.98


def test_a_rating_rises_and_narrows_with_wins_and_is_not_quoted_from_a_few():
    rows = [f"E{event},2024-0{event}-01,A,B{game},win\n" for event in (1, 2) for game in range(12)]
    early, late = careers.rating_by_event(
        events_in("event,date,player,opponent,result\n" + "".join(rows)), "a"
    ).values()
    assert ratings.AVERAGE < early.rating < late.rating
    assert late.high - late.low < early.high - early.low
    assert "too few games to tell" in careers.about_rating(early)
    assert f"is rated {late.rating} after 24 games" in careers.about_rating(late)
