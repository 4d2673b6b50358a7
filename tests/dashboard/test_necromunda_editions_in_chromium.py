"""The 2023 and 2026 editions on the phone page, which has no code of its own for them."""

import pytest
from msgspec.structs import replace

import battlelog
from battlelog.app import lobbies
from battlelog.app.game_repository import open_game
from battlelog_dashboard.server_config import table_link
from battlelog_events.integrity.grants import Grant
from tests.conftest import ROOT
from tests.phone import HEIGHT, WIDTH, Phone


def play_2023(phone):
    phone.tap("Start round 1", 5, 2, "@Vex", "@Holt", 4, 1, 3, "Serious", "Serious")
    phone.sees("Holt flesh wound +1")
    phone.tap("@Dace", "Passes", "@Ivy", "@Rask", "Unseen", 2)
    phone.sees("WS 4+, unseen -1")
    phone.tap(5, 4)
    phone.sees("at least Toughness 3")
    phone.tap(3, "Flesh", "@Rask", "Passes", "Holt passes", "End phase")
    phone.tap("Iron tests bottle", "Voluntarily", "Record it")
    phone.tap("Rask tests cool", 8, "Holt tests cool", 8, "Dace tests cool", 8)
    phone.tap("Holt recovers", "Helped by…", "Dace", "Out", "Flesh", "Flesh")
    phone.sees("pinned · flesh wound 1")
    phone.tap("Start round 2", 2, 4, "More")
    phone.tap("Iron abandons the battlefield", 5)
    phone.sees("Rask fled")


def play_2026(phone):
    phone.tap("Start round 1", 5, 2, "@Ivy", "@Holt", "Cover", 4, 5)
    phone.sees("Sv 6+, cover +2")
    phone.tap(2, "Serious")
    phone.sees("Holt seriously injured")
    phone.tap("@Rask", 3, "Reaches", 2, "Rask strikes back at Ivy")
    phone.sees("WS 3+")
    phone.tap(1)


@pytest.mark.parametrize(("year", "play"), [(2023, play_2023), (2026, play_2026)])
def test_a_game_is_recorded_to_a_result(year, play, start_server, visit, data):
    example = open_game(str(ROOT / f"examples/necromunda-{year}.battle"), data)
    game, server = lobbies.new_id(), start_server(data, shared=True)
    lobbies.start_game(data, replace(example.opened, id=game))
    phone = Phone(visit(server.link_for(Grant("side", game, "Ash"), table_link(game)), WIDTH, HEIGHT))
    play(phone)
    assert phone.fits()
    phone.tap("More", "Enter the result", "Ash", "Record: Ash wins")
    phone.sees("Result: Ash wins")
    assert (phone.errors, battlelog.audit(game).violations) == ([], [])
