"""Inquisitor on the phone page and in the replay, in yards, hit locations and injury totals."""

from msgspec.structs import replace
from playwright.sync_api import expect

import battlelog
from battlelog.app import lobbies
from battlelog.app.game_repository import open_game
from battlelog_dashboard.server_config import table_link
from battlelog_events.integrity.grants import ORGANISER, Grant
from battlelog_schemas.events import Declared
from tests.conftest import ROOT
from tests.phone import HEIGHT, WIDTH, Phone


def declared(game, data):
    return [record for record in open_game(game, data).records if isinstance(record.event, Declared)]


def test_a_shot_is_recorded_to_a_result_and_replayed(start_server, visit, data):
    example = open_game(str(ROOT / "examples/inquisitor.battle"), data)
    game, server = lobbies.new_id(), start_server(data, shared=True)
    lobbies.start_game(data, replace(example.opened, id=game))
    phone = Phone(visit(server.link_for(Grant("side", game, "Ordo"), table_link(game)), WIDTH, HEIGHT))
    phone.tap("Start round 1", "Kade declares", 5, 2, 6, 4, 1, "@Morr", "Yards…")
    phone.sees("Yards, rounded up")
    phone.tap(14, -10)
    phone.sees("Needs 55 or less")
    phone.tap("Rested", -10)
    phone.sees("Needs 65 or less")
    assert [record.event.verb for record in declared(game, data)] == ["declares"]
    phone.tap("Rested", -10)
    phone.tap("30–39", 33, "Chest", 5, "20–29", 22)
    phone.sees("injury total 7")
    assert phone.fits()
    phone.tap("More", "Enter the result", "Ordo", "Record: Ordo wins")
    phone.sees("Result: Ordo wins")
    assert (phone.errors, battlelog.audit(game).violations) == ([], [])

    page = visit(server.link_for(ORGANISER, f"/replay?game={game}"))
    page.locator(".bl-list").get_by_text("Kade shoots Morr with slug pistol at 14 yards").click()
    expect(page.locator('[data-model="Morr"]').last).to_contain_text("chest: 2")
    expect(page.locator(".bl-step").first).to_contain_text("needed 55 or less")
    assert page.get_by_title("Wounds left").count() == 0
