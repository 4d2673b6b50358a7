import pytest

from battlelog.app.game_repository import GameRepository
from battlelog.app.tournament_repository import TournamentRepository
from battlelog_projections.tournament import (
    game_links,
    player_commands,
    result_commands,
    round_commands,
    safeguards,
)
from battlelog_projections.tournament.results import played_games
from battlelog_schemas.envelope import Record, encode
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import GameEnded, GameOpened, Ruled, StatusChanged
from battlelog_schemas.forces import Model, Side
from battlelog_schemas.tournament import Result, TablePaired
from battlelog_schemas.tournament_pack import Pack

A_WINS, B_WINS = Result((0,)), Result((1,))


def test_a_report_counts_only_once_the_opponent_confirms_what_they_saw(event):
    played = event("ABC")
    table = played.seat(1, "AB")
    a, b, c = played.state.active
    played.apply(result_commands.report(table, a, A_WINS))
    assert played.rows["A"].points == 0
    for player, seen, cause in (
        (a, A_WINS, "an opponent confirms"),
        (c, A_WINS, "not at this"),
        (b, B_WINS, "changed"),
    ):
        with pytest.raises(BadInput, match=cause):
            result_commands.confirm(table, player, seen)
    played.apply(result_commands.confirm(table, b, A_WINS))
    assert played.rows["A"].points == 3
    with pytest.raises(BadInput, match="already has a result"):
        result_commands.report(table, b, B_WINS)


def test_a_result_typed_before_a_swap_is_not_stored_for_the_new_pairing(event):
    played = event("ABCD")
    seen = played.seat(1, "AB")
    played.seat(1, "CD")
    played.do(round_commands.swap, "A", "C")
    with pytest.raises(BadInput, match="pairing has just changed"):
        safeguards.still(played.state, seen)


def test_a_correction_needs_a_reason_shows_its_effect_and_keeps_the_pairings(event):
    played = event("ABCD", Pack(tie_breaks=()))
    played.game(1, "AB", ["A"])
    played.game(1, "CD", ["C"])
    played.do(round_commands.pair)
    table, pairs = played.state.table(1, 1), played.pairs
    with pytest.raises(BadInput, match="needs a reason"):
        result_commands.correct(table, B_WINS, " ")
    correction = result_commands.correct(table, B_WINS, "The slip was misread")
    shifts = result_commands.effect(played.state, correction)
    assert [(shift.after.player, shift.before.rank, shift.after.rank) for shift in shifts] == [
        ("B", 3, 1),
        ("A", 1, 3),
    ]
    assert played.rows["A"].points == 3
    played.apply(correction)
    assert (played.rows["A"].points, played.pairs) == (0, pairs)


def log(store, *events):
    held = stream.events if (stream := store.stream("game")) else 0
    store.append(
        "game", [encode(Record(1, seq, event)) for seq, event in enumerate(events, held + 1)], expected=held
    )


@pytest.fixture
def linked(store):
    """A and B are at a table whose game has begun. In the game, B's side is listed first."""
    sides = (Side("Iron", "b", models=(Model("Holt"),)), Side("Ash", "A", models=(Model("Vex"),)))
    log(store, GameOpened("game", "necromunda", "1", sides, event="open"))
    stream = TournamentRepository(store).open(player_commands.opening("open-id", "Open", Pack())).id
    TournamentRepository(store).decide(
        stream, lambda now: [*player_commands.register(now, "AB"), TablePaired(1, 1, (1, 2))]
    )
    TournamentRepository(store).decide(
        stream, lambda now: game_links.link_matching(now, GameRepository(store).openings())
    )
    return stream


def stands(store, stream):
    table = TournamentRepository(store).load(stream).table(1, 1)
    return table.describe(table.result)


def test_a_linked_game_supplies_its_result_and_casualties(store, linked):
    assert stands(store, linked) == "No result yet"
    log(store, GameEnded(("Ash",), {"Ash": 5, "Iron": 2}), StatusChanged("Holt", "out of action"))
    assert TournamentRepository(store).load(linked).table(1, 1).result == Result(
        (0,), scores=(5, 2), casualties=(1, 0)
    )
    (game,) = played_games(TournamentRepository(store).load(linked))
    assert (game.game, [(side.side, side.outcome) for side in game.sides]) == (
        "game",
        [("Ash", "win"), ("Iron", "loss")],
    )


def test_a_ruling_outranks_the_entered_result_and_a_later_correction_outranks_the_ruling(store, linked):
    TournamentRepository(store).decide(linked, lambda now: result_commands.record(now.table(1, 1), A_WINS))
    log(store, GameEnded())
    assert stands(store, linked) == "A wins"
    assert TournamentRepository(store).load(linked).table(1, 1).note == "The game's log differs: Draw."
    log(store, Ruled("result", "An illegal shot decided it", "Referee"), GameEnded(("Iron",)))
    assert stands(store, linked) == "B wins"
    TournamentRepository(store).decide(
        linked, lambda now: result_commands.correct(now.table(1, 1), Result(), "On appeal")
    )
    assert stands(store, linked) == "Draw"
    log(store, Ruled("void", "Wrong scenario", "Referee"))
    assert stands(store, linked) == "Void"


def test_a_game_between_other_players_cannot_be_linked(event):
    played = event("AB")
    game = GameOpened("other", "necromunda", "1", (Side("A"), Side("Z")))
    with pytest.raises(BadInput, match="that game is between A and Z"):
        game_links.link(played.state, played.seat(1, "AB"), game)


@pytest.mark.parametrize(
    "result",
    [
        Result((2,)),
        Result((0, 0)),
        Result(scores=(1,)),
        Result(scores=(float("nan"), 1)),
        Result(scores=(1e9, 0)),
    ],
)
def test_a_result_that_could_not_be_read_back_is_never_stored(store, linked, result):
    before = store.stream(linked).events
    with pytest.raises(BadInput):
        TournamentRepository(store).decide(
            linked, lambda now: result_commands.record(now.table(1, 1), result)
        )
    assert store.stream(linked).events == before


@pytest.mark.parametrize(("label", "rounds_linked"), [("Round 2, table 1: A v B", [2]), ("The final", [])])
def test_a_rematch_is_linked_only_if_its_label_says_which_table(event, label, rounds_linked):
    played = event("AB")
    played.game(1, "AB", ["A"])
    played.seat(2, "AB")
    game = GameOpened("g", "necromunda", "1", (Side("A"), Side("B")), label, event="Test")
    assert [link.round for link in game_links.link_matching(played.state, [game])] == rounds_linked
