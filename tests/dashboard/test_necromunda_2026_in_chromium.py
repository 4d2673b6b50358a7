"""The 2026 edition on the phone page, which has no code of its own for it."""

from msgspec.structs import replace

import battlelog
from battlelog.app import lobbies
from battlelog.app.game_repository import open_game
from battlelog_dashboard.server_config import table_link
from battlelog_events.integrity.grants import Grant
from tests.conftest import ROOT
from tests.phone import HEIGHT, WIDTH, Phone


def test_a_game_is_recorded_to_a_result(start_server, visit, data):
    example = open_game(str(ROOT / "examples/necromunda-2026.battle"), data)
    game, server = lobbies.new_id(), start_server(data, shared=True)
    lobbies.start_game(data, replace(example.opened, id=game))
    phone = Phone(visit(server.link_for(Grant("side", game, "Ash"), table_link(game)), WIDTH, HEIGHT))
    phone.tap("Start round 1", "Roll for priority", 5, 2, "@Ivy", "@Holt", "Cover", 4, 5)
    phone.sees("Sv 6+, cover +2")
    phone.tap(2, "Serious")
    phone.sees("Holt seriously injured")
    phone.tap("@Rask", 3, "Reaches", 2, "Rask strikes back at Ivy")
    phone.sees("WS 3+")
    phone.tap(1)
    assert phone.fits()
    phone.tap("More", "Enter the result", "Ash", "Record: Ash wins")
    phone.sees("Result: Ash wins")
    assert (phone.errors, battlelog.audit(game).violations) == ([], [])
