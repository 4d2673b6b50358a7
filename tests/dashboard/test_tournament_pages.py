import pytest

import battlelog
from battlelog.app import lobbies
from battlelog_events.integrity.grants import SPECTATOR, Grant
from battlelog_projections.tournament import player_commands
from battlelog_schemas.tournament_pack import Pack, Points
from tests.dashboard.headless import labelled, press, text
from tests.tampering import edit_event

PUBLIC = ["standings", "event_statistics", "history", "venue", "my_table"]


@pytest.fixture
def desk():
    """Round 1 is paired, and table 2 has its result."""
    opened = battlelog.new_tournament("Open")
    opened.register("Anna", "Bruno", "Cleo", "Dmitri", "Edith", gang="Escher")
    opened.pair()
    opened.record(2, scores=[3, 1])
    return opened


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


def test_a_result_typed_while_both_phones_confirmed_another_is_refused_aloud(open_view, desk):
    app = open_view("organise")
    app.radio[0].set_value("Draw")
    desk.record(1, scores=[3, 1])
    press(app, "Save the result")
    assert "Nothing was stored" in app.warning[0].value
    assert desk.state().table(1, 1).result.scores == (3, 1)


def test_a_pack_saved_over_someone_elses_change_is_refused(open_view, desk):
    app = open_view("organise")
    task(app, "Pack")
    labelled(app.number_input, "Win").set_value(5)
    desk.decide(lambda now: player_commands.change_pack(now, Pack(rounds=2)))
    press(app, "Save the pack")
    assert "pack has just been changed" in app.warning[0].value
    assert desk.state().pack.points.win == 3


def test_a_winner_with_the_lower_score_is_asked_about(open_view, desk):
    app = open_view("organise")
    app.radio[0].set_value(app.radio[0].options[0])
    app.number_input[0].set_value(2)
    app.number_input[1].set_value(6)
    for answer in ("No, go back", "Yes, go ahead"):
        press(app, "Save the result")
        assert desk.state().table(1, 1).open
        press(app, answer)
    assert desk.state().table(1, 1).result.scores == (2, 6)


def test_finishing_in_the_cut_and_reopening_ask_first(open_view, desk):
    desk.record(1, scores=[1, 0])
    desk.cut(4)
    desk.record(1, scores=[1, 0])
    desk.record(2, scores=[1, 0])
    loser = desk.state().table(2, 1).players[1].name
    app = open_view("organise")
    for step, finished in (("Finish the event", True), ("Pair the final", False)):
        press(app, step)
        assert desk.state().finished is not finished
        press(app, "Yes, go ahead")
        assert desk.state().finished is finished
    assert "knocked out in the semi" in open_view("my_table", Grant("player", desk.id, loser)).info[0].value


def test_all_the_advice_on_a_roster_is_under_its_player(open_view, desk, tmp_path):
    rows = "".join(f"Sister {number},Gang Sister,Escher,heavy bolter\n" for number in range(5))
    (file := tmp_path / "gang.csv").write_text(f"name,type,gang,equipment\n{rows}")
    desk.register("Zed", roster=file)
    app = open_view("organise")
    task(app, "Players")
    assert "more: choose the player" in text(app.warning) and "Sister 4" not in text(app.warning)
    assert "Sister 4" in text(labelled(app.selectbox, "Player").set_value("Zed").run().text)


def test_a_new_name_says_that_it_ends_the_code(open_view, desk):
    app = open_view("organise")
    task(app, "Players")
    labelled(app.selectbox, "Player").set_value("Anna").run()
    next(field for field in app.text_input if field.value == "Anna").set_value("Ana")
    press(app, "Save details")
    assert any("ends any personal code" in text.value for text in app.markdown)
    press(app, "Yes, go ahead")
    assert desk.state().player("Ana").gang == "Escher"


@pytest.mark.parametrize("view", [*PUBLIC, "organise"])
def test_every_page_names_a_break_in_a_linked_game(open_view, desk, data, view):
    names = [player.name for player in desk.state().table(1, 1).players]
    game = lobbies.open_from_header(data, f"rules: necromunda\nside {names[0]}\nside {names[1]}", "")
    desk.link(1, game)
    desk.state()
    edit_event(data, game, 1)
    app = open_view(view, Grant("player", desk.id, "Anna") if view == "my_table" else None)
    assert "hash chain is broken" in app.error[0].value


def test_what_became_of_a_sent_result_is_said_under_its_button(open_view, desk):
    one, other = (player.name for player in desk.state().table(1, 1).players)
    for name, said in ((one, "once your opponent confirms"), (other, "your results differ")):
        app = open_view("my_table", Grant("player", desk.id, name))
        assert "Sent" not in text(app.text)
        app.radio[0].set_value(f"{name} wins")
        press(app, "Send the result")
        assert said in app.text[-1].value


def test_a_shared_place_is_called_joint(open_view, desk):
    state = desk.state()
    for table, place in ((1, "Joint place 3 of 5, on 0 points"), (2, "Place 1 of 5, on 3 points")):
        app = open_view("my_table", Grant("player", desk.id, state.table(1, table).players[0].name))
        assert app.subheader[-1].value == place


def test_standings_say_that_a_cut_adds_no_points(open_view, desk):
    def said():
        pages = open_view("standings"), open_view("my_table", Grant("player", desk.id, "Anna"))
        shown = [*(text(page.caption) for page in pages), desk.export("html").decode()]
        return ["from the rounds before it" in each for each in shown]

    desk.record(1, scores=[1, 0])
    assert not any(said())
    desk.cut(4)
    assert all(said())
