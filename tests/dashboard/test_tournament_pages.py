import pytest

import battlelog
from battlelog_events.integrity.grants import SPECTATOR, Grant
from battlelog_schemas.tournament_pack import Points

PUBLIC = ["standings", "event_statistics", "history", "venue", "my_table"]


@pytest.fixture
def desk():
    """Round 1 is paired, and table 2 has its result."""
    opened = battlelog.new_tournament("Open")
    opened.register("Anna", "Bruno", "Cleo", "Dmitri", "Edith", gang="Escher")
    opened.pair()
    opened.record(2, scores=[3, 1])
    return opened


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


def press(app, label):
    labelled(app.button, label).click().run()
    assert not app.exception


def task(app, name):
    app.button_group[0].set_value(name).run()
    assert not app.exception


@pytest.mark.parametrize("view", [*PUBLIC, "organise"])
def test_every_page_says_what_to_do_with_no_tournament_and_survives_an_empty_one(open_view, view):
    assert open_view(view).info
    battlelog.new_tournament("Open")
    assert not open_view(view).error


@pytest.mark.parametrize("view", PUBLIC)
def test_a_spectator_can_look_but_has_nothing_to_press(open_view, desk, view):
    app = open_view(view, SPECTATOR)
    assert not app.error
    assert not app.button


def test_only_the_organiser_runs_the_event(open_view, desk):
    for grant in (SPECTATOR, Grant("player", desk.id, "Anna")):
        app = open_view("organise", grant)
        assert "Only the organiser" in app.warning[0].value
        assert not app.button


def test_a_player_cannot_confirm_their_own_report_or_act_once_revoked(open_view, desk):
    one, other = (player.name for player in desk.state().table(1, 1).players)
    app = open_view("my_table", Grant("player", desk.id, one))
    assert "Void" not in app.radio[0].options
    app.radio[0].set_value("Draw")
    press(app, "Send the result")
    assert [button.label for button in app.button] == ["Record this game", "Send the result"]

    app = open_view("my_table", Grant("player", desk.id, other))
    desk.revoke(other)
    press(app, "Confirm")
    assert desk.state().table(1, 1).open


def test_the_tie_breaks_open_to_terms_that_add_up(open_view, desk):
    app = open_view("standings")
    assert [section.label for section in app.expander] == [
        "Points: **3**",
        "Margin: **2**",
        "Strength of schedule: **0**",
    ]
    assert app.expander[1].dataframe[0].value.values.tolist()[0][1:] == ["3 − 1", 2]


def test_the_pack_is_set_in_a_form(open_view, desk):
    app = open_view("organise")
    task(app, "Pack")
    labelled(app.number_input, "Win").set_value(5)
    app.multiselect[0].set_value(["buchholz", "margin"])
    labelled(app.text_area, "Bonuses").set_value("Painted gang = 0.5")
    press(app, "Save the pack")
    pack = desk.state().pack
    assert (pack.points, pack.tie_breaks, pack.bonuses) == (
        Points(win=5),
        ("buchholz", "margin"),
        {"Painted gang": 0.5},
    )


def test_a_three_gang_game_with_a_shared_win(open_view, desk):
    desk.move(desk.state().table(1, 3).players[0].name, 1)
    app = open_view("organise")
    app.radio[0].set_value("Shared win")
    press(app, "Save the result")
    assert "share the win" in app.error[0].value
    app.multiselect[0].set_value([0, 2])
    press(app, "Save the result")
    assert desk.state().table(1, 1).result.winners == (0, 2)


def test_a_season_pools_the_chosen_events(open_view, desk):
    other = battlelog.new_tournament("Cup")
    other.register("Anna", "Zed")
    other.pair()
    other.record(1, ["Zed"])
    app = open_view("event_statistics")
    app.toggle[0].set_value(True).run()
    assert len(app.dataframe[0].value) == 6
