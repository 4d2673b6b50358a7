"""Rogue Trader on the phone page and in the replay."""

from msgspec.structs import replace

import battlelog
from battlelog.app import lobbies
from battlelog.app.game_repository import open_game
from battlelog_dashboard.server_config import table_link
from battlelog_events.integrity.grants import ORGANISER, Grant
from tests.conftest import ROOT
from tests.phone import HEIGHT, WIDTH, Phone


def test_a_squad_shoots_and_its_casualty_is_replayed(start_server, visit, data):
    example = open_game(str(ROOT / "examples/rogue-trader.battle"), data)
    game, server = lobbies.new_id(), start_server(data, shared=True)
    lobbies.start_game(data, replace(example.opened, id=game))
    phone = Phone(visit(server.link_for(Grant("side", game, "Red"), table_link(game)), WIDTH, HEIGHT))
    phone.tap("Start round 1", "Movement phase: Red", "Shooting phase: Red")
    phone.tap("@Guards", "@Miners", "Inches…", 20)
    phone.sees("BS 3")
    phone.tap(4, 4, 1, 1, 1)
    phone.sees("Wound rolls: 2 dice")
    phone.tap(4, 1)
    phone.sees("Miner 4 · Saving throws")
    phone.tap(1)
    phone.sees("5 of 6")
    assert (phone.fits(), phone.errors, battlelog.audit(game).violations) == (True, [], [])
    assert battlelog.replay(game).models["Miner 4"].status == "removed"

    page = visit(server.link_for(ORGANISER, f"/replay?game={game}"))
    page.get_by_text("Guards shoots Miners").first.wait_for()
    assert "Miner 4" in page.inner_text("body")
