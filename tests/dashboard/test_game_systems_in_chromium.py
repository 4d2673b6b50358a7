"""Each game system and a scenario on the phone and in Replay, which have no code of their own for any."""

import pytest
from playwright.sync_api import expect

import battlelog
from battlelog.app.game_repository import open_game
from battlelog_projections.recorder import lobby
from battlelog_schemas.events import Declared
from tests.conftest import ROOT
from tests.dashboard.headless import shown
from tests.recorded_table import HEADER


@pytest.fixture
def data(server, monkeypatch):
    monkeypatch.setenv("BATTLELOG_DATA", str(server.folder))
    return server.folder


@pytest.fixture
def table_of(server, join):
    """`table_of(example, side)` opens a game with an example's crews. Returns it, and that side's phone."""

    def open_table(example, side):
        game = server.start_game(open_game(str(ROOT / f"examples/{example}.battle"), server.folder).opened)
        return game, join(game, side)

    return open_table


def record_a_win(phone, side):
    assert phone.fits()
    phone.tap("More", "Enter the result", side, f"Record: {side} wins")
    phone.sees(f"Result: {side} wins")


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
def test_a_later_edition_is_recorded_to_a_result(table_of, year, play):
    game, phone = table_of(f"necromunda-{year}", "Ash")
    play(phone)
    record_a_win(phone, "Ash")
    assert battlelog.audit(game).violations == []


def test_defiling_the_relic_wins_a_sneak_attack(server, join):
    game = server.start_game(lobby.parse_header(f"scenario: sneak attack\n{HEADER}", None).opened)
    ash = join(game, "Ash")
    ash.tap("More")
    ash.sees("The attacker must defile the relic")
    ash.tap("Ash: Is the attacker", "Start round 1", "@Vex", "Defiles relic", "Record it")
    ash.sees("defiles relic")
    ash.tap("More")
    ash.sees("Ash: attacker · Vex defiles relic")
    assert ash.fits()
    ash.tap("Enter the result", "Record: Ash wins")
    ash.sees("Result: Ash wins")
    report = battlelog.audit(game)
    assert not (report.violations or report.queries)


def test_inquisitor_has_yards_hit_locations_and_injury_totals(table_of, server, visit):
    game, phone = table_of("inquisitor", "Ordo")
    phone.tap("Start round 1", "Kade declares", 5, 2, 6, 4, 1, "@Morr", "Yards…")
    phone.sees("Yards, rounded up")
    phone.tap(14, -10)
    phone.sees("Needs 55 or less")
    phone.tap("Rested", -10)
    phone.sees("Needs 65 or less")
    events = [record.event for record in open_game(game, server.folder).records]
    assert [event.verb for event in events if isinstance(event, Declared)] == ["declares"]
    phone.tap("Rested", -10)
    phone.tap("30–39", 33, "Chest", 5, "20–29", 22)
    phone.sees("injury total 7")
    record_a_win(phone, "Ordo")
    assert battlelog.audit(game).violations == []

    page = visit(f"{server.url}/replay?game={game}")
    page.locator(".bl-list").get_by_text("Kade shoots Morr with slug pistol at 14 yards").click()
    expect(page.locator('[data-model="Morr"]').last).to_contain_text("chest: 2")
    expect(page.locator(".bl-step").first).to_contain_text("needed 55 or less")
    assert page.get_by_title("Wounds left").count() == 0


def test_a_rogue_trader_squad_shoots_and_its_casualty_is_replayed(table_of, open_view):
    game, phone = table_of("rogue-trader", "Red")
    phone.tap("Start round 1", "Movement phase: Red", "Shooting phase: Red")
    phone.tap("@Guards", "@Miners", "Inches…", 20)
    phone.sees("BS 3")
    phone.tap(4, 4, 1, 1, 1)
    phone.sees("Wound rolls: 2 dice")
    phone.tap(4, 1)
    phone.sees("Miner 4 · Saving throws")
    phone.tap(1)
    phone.sees("5 of 6")
    assert (phone.fits(), battlelog.audit(game).violations) == (True, [])
    assert battlelog.replay(game).models["Miner 4"].status == "removed"
    replayed = shown(open_view("replay", game=game))
    assert "Guards shoots Miners" in replayed and "Miner 4" in replayed


def test_a_sixth_edition_volley_is_recorded_and_replayed(table_of, open_view):
    game, red = table_of("sixth-edition", "Red")
    red.tap("Start round 1", "Movement phase: Red", "Assault phase: Red", "Shooting phase: Red")
    red.tap("Castellan shoots", "@Mob", "Inches…", 20)
    red.sees('The bolt pistol reaches 12", so at 20" it misses without a roll.')
    red.tap("Cancel")
    red.sees("Castellan shoots…")
    red.tap("‹ Back", "Wardens shoots", "@Mob", "Inches…", 20)
    red.sees("BS 4 against Evasion 2")
    red.tap(2, 5, 1, 6, 4, 6, 3)
    red.sees("Morale roll")
    red.tap(12, 2)
    red.sees("6 of 8")
    assert (red.fits(), battlelog.audit(game).violations) == (True, [])
    assert battlelog.replay(game).units["Mob"].conditions == ["broken"]
    replayed = shown(open_view("replay", game=game))
    assert "Wardens shoots Mob" in replayed and "Coverage 100%" in replayed
