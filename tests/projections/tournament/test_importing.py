import pytest

from battlelog.app.overlaps import Answer, Overlap
from battlelog.app.tournament_import import store_log, store_results
from battlelog.app.tournament_repository import TournamentRepository
from battlelog_events.formats import jsonl
from battlelog_events.store.sqlite import Store
from battlelog_projections.tournament import (
    export,
    importing,
    names,
    player_commands,
    result_commands,
    round_commands,
)
from battlelog_projections.tournament.from_results import results_from_bytes
from battlelog_projections.tournament.results import played_games
from battlelog_projections.tournament.standings import standings
from battlelog_schemas.errors import BadInput
from battlelog_schemas.tournament import Result

HEADER = "round,player,gang,opponent,opponent_gang,result\n"
FIRST = "1,Anna,Escher,Bruno,Orlock,win\n1,Cleo,Cawdor,Dmitri,Goliath,draw\n1,Edith,Delaque,,,bye\n"
SECOND = "2,Anna,Escher,Edith,Delaque,loss\n2,Cleo,Cawdor,Bruno,Orlock,win\n"


@pytest.fixture
def bring(store):
    def run(text, name="club.csv", rules="necromunda", choice=None):
        return store_results(store, results_from_bytes(text.encode(), name, rules), Answer(choice))

    return run


def statuses(stored):
    return [event.outcome for event in stored]


def counted(store):
    return [game for event in TournamentRepository(store).counted() for game in played_games(event)]


def test_importing_twice_changes_nothing_even_when_the_file_is_renamed_and_sorted(store, bring):
    assert statuses(bring(HEADER + FIRST + SECOND)) == ["stored"]
    before = store.streams("tournament")
    resaved = (HEADER + SECOND + FIRST).replace(
        "1,Anna,Escher,Bruno,Orlock,win", "1,Bruno,Orlock,Anna,Escher,L"
    )
    assert statuses(bring(resaved.replace(",", ";"), "copy (2).csv")) == ["unchanged"]
    assert statuses(bring(HEADER + FIRST)) == ["unchanged"]
    assert store.streams("tournament") == before


def test_a_longer_file_extends_and_fills_in_missing_results(store, bring):
    bring(HEADER + FIRST + "2,Edith,Delaque,Anna,Escher,\n", rules=None)
    ids = [game.id for game in counted(store)]
    assert statuses(bring(HEADER + FIRST + SECOND, rules="Rogue Trader")) == ["extended"]
    games = counted(store)
    assert [game.id for game in games][:4] == ids
    assert [(side.player, side.outcome) for side in games[3].sides] == [("Edith", "win"), ("Anna", "loss")]
    assert [game.rules for game in games] == ["rogue-trader"] * 5
    assert [game.finished for game in games] == [True, True, False, True, True]


@pytest.mark.parametrize("change", [("Orlock,win", "Orlock,loss"), ("Dmitri", "Dimitri")])
def test_a_mended_file_is_refused_until_it_is_said_to_replace(store, bring, change):
    bring(HEADER + FIRST + SECOND)
    other = HEADER + FIRST.replace(*change) + SECOND
    with pytest.raises(Overlap):
        bring(other)
    assert statuses(bring(other, choice="replace") + bring(other)) == ["replaced", "unchanged"]
    assert (len(store.streams("tournament")), len(counted(store))) == (2, 5)


def test_other_games_under_the_same_file_name_are_another_event(store, bring):
    bring("player,opponent,result\nA,B,win\nC,D,win\nA,C,win\nB,D,loss\n")
    assert statuses(bring("player,opponent,result\nA,D,win\nB,C,loss\n")) == ["stored"]


def test_events_rulesets_and_years_are_kept_apart(store, bring):
    header = "event,date,rules,round,player,opponent,result\n"
    rows = "Open,2023-05-01,,1,A,B,win\nOpen,2023-05-01,Inquisitor,1,A,B,win\nCup,2023-06-01,,1,A,B,win\n"
    assert statuses(bring(header + rows, rules="necromunda")) == ["stored"] * 3
    assert statuses(bring(header + "Open,2024-05-01,necromunda,1,A,B,win\n")) == ["stored"]
    assert statuses(bring(header + "Cup,2023-06-08,necromunda,2,A,C,win\n")) == ["extended"]


def test_a_file_still_matches_after_corrections_and_respellings(store, bring):
    stream = bring(HEADER + FIRST)[0].id
    TournamentRepository(store).decide(
        stream, lambda now: result_commands.correct(now.table(1, 1), Result((1,)), "Misread")
    )
    TournamentRepository(store).decide(stream, lambda now: player_commands.amend(now, "Cleo", "Clio"))
    TournamentRepository(store).decide(
        stream, lambda now: player_commands.rename_gang(now, "cawdor", "Redemption")
    )
    assert statuses(bring(HEADER + FIRST + SECOND)) == ["extended"]
    assert (counted(store)[-1].sides[0].player, counted(store)[-1].sides[0].gang) == ("Clio", "Redemption")


def test_near_duplicates_are_pointed_out_and_merged_only_on_request(store, bring):
    stored = bring(HEADER + FIRST + "2,Dimitri,Goliaths,ANNA,Escher,win\n")
    assert list(stored[0].notices) == [
        '"ANNA" was read as "Anna": they differ only in letter case or punctuation.',
        'Players "Dmitri" and "Dimitri" look alike. They count as two.',
        'Gangs "Goliath" and "Goliaths" look alike. They count as two.',
    ]
    stream = stored[0].id
    assert len(TournamentRepository(store).load(stream).players) == 6
    merged = TournamentRepository(store).decide(
        stream, lambda now: player_commands.merge(now, "Dimitri", "Dmitri")
    )
    assert next((row.player, row.points) for row in standings(merged)) == ("Dmitri", 4)
    with pytest.raises(BadInput, match="two people"):
        TournamentRepository(store).decide(stream, lambda now: player_commands.merge(now, "Anna", "Bruno"))
    assert (
        bring("player,opponent,result\nEdyth,Zed,win\n")[0]
        .notices[0]
        .startswith('Players "Edyth" and "Edith"')
    )


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("John Smith", "Smith, John", True),
        ("Zoë", "Zoe", True),
        ("House Orlock", "Orlock", True),
        ("Van Saar", "VanSaar", True),
        ("Player 01", "Player 1", True),
        ("Player 01", "Player 02", False),
        ("Tom B", "Tom C", False),
        ("Tim", "Tom", False),
    ],
)
def test_what_counts_as_a_near_duplicate(one, other, alike):
    assert bool(names.near_duplicates("Players", [one, other])) == alike


@pytest.mark.parametrize("write", [export.results_csv, export.results_xlsx])
def test_exported_results_read_back_the_same(event, write):
    odd = ["=1+1", 'O\'Neil; "Zoë"', "A + B", "-x", "@y", "F", "G"]
    played = event(odd)
    played.game(1, odd[:3], odd[1:3], scores=[2.5, 2.5, -1], casualties=[1, 0, 2], first_priority=odd[0])
    played.game(1, odd[3:5], ending="void")
    played.game(1, odd[5:], odd[5:])
    played.game(2, odd[:2], ending="unfinished")
    played.game(2, odd[2:4], [])
    played.seat(2, odd[4:5])
    played.do(round_commands.cut, 2)
    played.play_round()
    (parsed,) = results_from_bytes(write(played.state), "out").events
    again = parsed.tournament()
    assert standings(again) == standings(played.state)
    assert [table.result for table in again.tables()] == [table.result for table in played.state.tables()]


def test_a_log_is_stored_once_extended_and_kept_beside_when_it_diverges(store, bring, tmp_path):
    stream = bring(HEADER + FIRST)[0].id
    short = TournamentRepository(store).export(stream)
    TournamentRepository(store).decide(stream, lambda now: player_commands.drop(now, "Anna"))
    long = TournamentRepository(store).export(stream)
    bodies = store.read(stream).bodies
    other = jsonl.write([*bodies[:-1], bodies[-1].replace(b'"player":1', b'"player":2')])
    with Store(tmp_path / "elsewhere") as elsewhere:
        outcomes = [
            store_log(elsewhere, importing.log_from_bytes(data, "t.jsonl")).outcome
            for data in (short, long, short, other, other)
        ]
        assert outcomes == ["stored", "extended", "unchanged", "diverging", "unchanged"]
        assert elsewhere.read(stream).bodies == bodies
    with pytest.raises(BadInput, match=r"t\.jsonl, event 2: the hash chain is broken"):
        importing.log_from_bytes(long.replace(b"Anna", b"Anne"), "t.jsonl")
    with pytest.raises(BadInput, match="player 9 is not registered"):
        importing.log_from_bytes(
            jsonl.write([*bodies[:-1], bodies[-1].replace(b'"player":1', b'"player":9')]), "t"
        )
