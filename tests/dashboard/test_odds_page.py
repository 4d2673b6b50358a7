import battlelog
from battlelog_dashboard import game_ui
from tests.disputed_game import HEADER, store_battle
from tests.games import CLEAN


def figures(app):
    return dict(zip(app.dataframe[0].value["Outcome"], app.dataframe[0].value["Exactly"], strict=True))


def test_the_page_gives_the_figures_of_the_command(open_view):
    app = open_view("odds").toggle[0].set_value(True).run()
    asked = battlelog.odds(
        attacker="Gang Sister", target="Gunner: flak armour", weapons=["lasgun"], inches=12, aimed=True
    )
    assert figures(app) == {chance.outcome: chance.exact for chance in asked.outcomes}
    assert figures(app)["At least a hit"] == "5/6"


def test_the_edition_starts_as_the_latest_games_and_a_change_is_remembered(open_view, data):
    store_battle(data, HEADER.replace("rules: necromunda", "rules: N23"))
    app = open_view("odds")
    assert app.selectbox[0].value == "necromunda-2023"
    assert app.selectbox[0].options[:2] == ["Necromunda 2022", "Necromunda 2023"]
    newer = figures(app.multiselect[2].set_value(["needle rifle"]).run())
    assert figures(app.selectbox[0].set_value("necromunda").run()) != newer
    app.segmented_control[0].set_value("An action in a game").run()
    assert (
        app.segmented_control[0].set_value("Two Necromunda fighters").run().selectbox[0].value == "necromunda"
    )


def test_an_action_in_a_stored_game_and_a_misspelt_one(open_view):
    battlelog.import_files(CLEAN)
    app = open_view("odds").segmented_control[0].set_value("An action in a game").run()
    app.number_input[0].set_value(1)
    assert (
        figures(app.text_input[0].set_value('Wren shoots Tuck with lasgun at 20"').run())["At least a hit"]
        == "1/2"
    )
    assert "shoots" in app.text_input[0].set_value("Wren shots Tuck").run().error[0].value


def test_an_older_game_is_found_by_searching(open_view, data, monkeypatch):
    monkeypatch.setattr(game_ui, "_GAMES_OFFERED", 2)
    for label in ("oldest", "middle", "latest"):
        store_battle(data, HEADER.replace("sump-bridge", label))
    app = open_view("odds").segmented_control[0].set_value("An action in a game").run()
    assert [option.split()[0] for option in app.selectbox[0].options] == ["latest", "middle"]
    assert app.text_input[0].set_value("oldest").run().selectbox[0].options[0].startswith("oldest")


def test_a_linked_older_game_is_chosen_and_still_marked_as_simulated(open_view, data, monkeypatch):
    monkeypatch.setattr(game_ui, "_GAMES_OFFERED", 1)
    for label in ("oldest", "latest"):
        store_battle(data, "origin: simulated\n" + HEADER.replace("sump-bridge", label))
    picker = (
        open_view("odds", game="oldest")
        .segmented_control[0]
        .set_value("An action in a game")
        .run()
        .selectbox[0]
    )
    assert picker.options[picker.index].startswith("oldest (simulated)")
