import pytest

from battlelog_events.formats.results.pack import read_pack
from battlelog_events.formats.results.reader import read_results
from battlelog_projections.tournament.player_commands import opening
from battlelog_schemas.errors import BadInput


@pytest.mark.parametrize(
    ("stage", "cut"),
    [("Preliminary", False), ("Prelims", False), ("Swiss", False), ("Elimination", True), ("Top 8", True)],
)
def test_only_a_knockout_stage_is_a_cut(stage, cut):
    (game,), _ = read_results(f"round,stage,player,opponent,result\n1,{stage},Ann,Bo,win".encode(), "a.csv")
    assert game.cut is cut


def test_a_pack_may_hold_a_clubs_own_chart():
    def settings(chart):
        pack = read_pack(f'rules = "inquisitor"\nsettings."injury effects" = "{chart}"'.encode(), "pack.toml")
        return opening("id", "Open", pack).pack.settings

    assert settings("chest 1 prone") == {"injury effects": "chest 1 prone"}
    with pytest.raises(BadInput):
        settings("nonsense")


@pytest.mark.parametrize(
    ("text", "winners"),
    [
        ("Attacker,Defender,Winner\nAnn,Bo,Defender", (1,)),
        ("Attacker,Defender,Result\nAnn,Bo,attacker wins", (0,)),
        ("Player 1,Player 2,Winner\nAnn,Bo,Player 2", (1,)),
        ("Player 1,Player 2,Winner\nPlayer 2,Player 1,Player 2", (0,)),
        ("round,player,opponent,result\nWeek 2,Ann,Bo,L (forfeit)", (1,)),
    ],
)
def test_a_winner_is_read_by_name_before_their_column(text, winners):
    (game,), _ = read_results(text.encode(), "a.csv")
    assert game.result.winners == winners


@pytest.mark.parametrize("waiting", ["2,Ann,TBD,\n2,Bo,?,", "2,Ann,tbc,\n2,Bo,-,", "Final,TBD,TBD,"])
def test_an_opponent_still_to_be_decided_is_neither_a_player_nor_a_bye(waiting):
    games, notices = read_results(f"round,player,opponent,result\n1,Ann,Bo,W\n{waiting}".encode(), "a.csv")
    assert len(games) == 1
    assert "not paired yet" in notices[0]
