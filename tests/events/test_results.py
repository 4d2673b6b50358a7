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
