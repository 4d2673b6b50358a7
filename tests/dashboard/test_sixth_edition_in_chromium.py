"""The January 2012 draft on the phone page and in the replay, in squads and casualties."""

from msgspec.structs import replace

import battlelog
from battlelog.app import lobbies
from battlelog.app.game_repository import open_game
from battlelog_dashboard.server_config import table_link
from battlelog_events.integrity.grants import ORGANISER, Grant
from tests.conftest import ROOT
from tests.phone import HEIGHT, WIDTH, Phone


def test_a_volley_is_recorded_and_replayed(start_server, visit, data):
    server = start_server(data, shared=True)
    opened = replace(open_game(str(ROOT / "examples/sixth-edition.battle"), data).opened, id=lobbies.new_id())
    lobbies.start_game(data, opened)
    red = Phone(visit(server.link_for(Grant("side", opened.id, "Red"), table_link(opened.id)), WIDTH, HEIGHT))
    red.tap("Start round 1", "Movement phase: Red", "Assault phase: Red", "Shooting phase: Red")
    red.tap("Castellan shoots", "@Mob", "Inches…", 20)
    red.sees('The bolt pistol reaches 12", so at 20" it misses without a roll.')
    red.tap("Cancel")
    red.sees("Castellan shoots…")
    red.tap("‹ Back")
    red.tap("Wardens shoots", "@Mob", "Inches…", 20)
    red.sees("BS 4 against Evasion 2")
    red.tap(2, 5, 1, 6, 4, 6, 3)
    red.sees("Morale roll")
    red.tap(12, 2)
    red.sees("6 of 8")
    assert red.fits()
    assert red.errors == []

    assert battlelog.audit(opened.id).violations == []
    assert battlelog.replay(opened.id).units["Mob"].conditions == ["broken"]
    replay = visit(server.link_for(ORGANISER, f"/replay?game={opened.id}"))
    replay.get_by_text("Wardens shoots Mob").first.wait_for()
    assert "Coverage 100%" in replay.inner_text("body")
