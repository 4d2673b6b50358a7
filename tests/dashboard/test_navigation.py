from pathlib import Path

import pytest
import streamlit as st

import battlelog
from battlelog.app import game_index
from battlelog_dashboard import navigation
from battlelog_events.integrity.grants import ORGANISER, SPECTATOR, Grant
from tests.dashboard.headless import links
from tests.disputed_game import BATTLE, HEADER, store_battle

ORGANISERS_OWN = {"Run an event", "Record a game", "Import"}


def test_every_script_has_one_address():
    scripts = {path.stem for path in Path(navigation.__file__).with_name("views").glob("[a-z]*.py")}
    assert sorted(view.name for section in navigation.SECTIONS for view in section.views) == sorted(scripts)


def test_the_list_is_short_and_shows_only_what_the_visitor_may_use(open_view, monkeypatch):
    listed, navigate = [], st.navigation

    def noted(pages, **options):
        listed.append({page.title for page in pages if page.visibility == "visible"})
        return navigate(pages, **options)

    monkeypatch.setattr(st, "navigation", noted)

    def offered(grant):
        app = open_view("gangs", grant)
        return listed[-1], links(app)

    (organiser, row), (spectator, short_row) = offered(ORGANISER), offered(SPECTATOR)
    assert len(organiser) <= 10
    assert organiser - spectator == ORGANISERS_OWN
    player = Grant("player", battlelog.new_tournament("Sump Cup").id, "Ann")
    assert offered(player)[0] - spectator == {"My table"}
    assert "SQL" in row and "SQL" not in short_row


def test_home_has_a_starting_point_for_each_visitor_and_leaves_an_empty_folder_empty(open_view, data):
    app = open_view("home")
    assert [each.value for each in app.subheader] == ["I am playing", "I am refereeing", "I am organising"]
    assert "Run an event" in links(app)
    assert not data.exists()
    assert "Run an event" not in links(open_view("home", SPECTATOR))


def test_home_shows_the_running_event_the_waiting_dispute_and_the_latest_game(open_view, data):
    game, shot = store_battle(data)
    battlelog.dispute(game, shot, author="Ann", reason="A miss")
    event = battlelog.new_tournament("Spring")
    for player in ("Ann", "Bob"):
        event.register(player)
    event.pair()
    shown = " | ".join(links(open_view("home", SPECTATOR)))
    assert "round 1, 1 table still playing" in shown
    assert "shoots Borr" in shown
    assert "sump-bridge" in shown


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("Player 05", ["fifth"]),
        ("05 player", ["fifth"]),
        ("Player 5", []),
        ("player 07", []),
        ("2026-05-02", ["may"]),
        ("play", ["may", "fifth"]),
    ],
)
def test_a_number_in_a_name_is_not_found_in_a_date_or_a_longer_number(data, typed, found):
    for label, day, player in (("fifth", "2026-01-01", "Player 05"), ("may", "2026-05-02", "Player 051")):
        sides = f"side Ash\n  player: {player}\n  gang: Escher\n  Vex (Gang Queen): boltgun\n"
        sides += "side Iron\n  gang: Orlock\n  Holt (Gunner): shotgun\n"
        store_battle(data, f"game: {label}\nrules: necromunda\ndate: {day}\n{sides}")
    games = game_index.search(data, game_index.by_origin(data)["real"], typed)
    assert list(game_index.titles(data, games).values()) == found


def test_a_game_with_no_label_is_listed_by_who_played_it(open_view, data):
    game, _ = store_battle(data, BATTLE.replace("game: sump-bridge\n", ""))
    (title,) = links(open_view("games", SPECTATOR))
    assert " v " in title and game[:6] not in title


def test_a_search_that_finds_nothing_says_so(open_view, data):
    store_battle(data, HEADER)
    assert "No game matches" in open_view("games", search="zzz", page="x").info[0].value
