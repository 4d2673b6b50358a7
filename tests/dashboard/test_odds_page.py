"""Odds and Check a play, which share their pickers."""

from pathlib import Path

import pytest

import battlelog
from battlelog.app.docket import docket
from battlelog_dashboard import game_ui
from battlelog_events.integrity.grants import SPECTATOR
from tests import campaign_gangs
from tests.dashboard.headless import answer
from tests.disputed_game import HEADER, store_battle

ROSTERS = Path(__file__).parents[2] / "examples" / "rosters"


def figures(app):
    return dict(zip(app.dataframe[0].value["Outcome"], app.dataframe[0].value["Exactly"], strict=True))


def control(app, label):
    kinds = (app.selectbox, app.pills, app.segmented_control, app.number_input, app.button, app.text_input)
    return next(each for kind in kinds for each in kind if each.label == label)


def set_up(app, answers):
    for label, value in answers.items():
        app = control(app, label).set_value(value).run()
        assert not app.exception
    return app


def event_with_rosters(data):
    event = battlelog.new_tournament("Spring", data=data)
    event.register("Ann", roster=ROSTERS / "ash-queens.csv")
    event.register("Bob", roster=ROSTERS / "iron-haulers.json")
    event.pair()
    return event


def first_two(app):
    for role in ("Attacker", "Target"):
        app = control(app, role).select_index(0).run()
    assert not app.exception
    return app


def test_the_page_gives_the_figures_of_the_command_and_answers_in_words(open_view):
    shot = {"Weapon": "boltgun", "Range, in inches": 12, "Cover": "partial cover", "Also": ["aimed"]}
    app = set_up(open_view("odds"), shot)
    asked = battlelog.odds(
        attacker="Gang Sister",
        target="Gunner",
        weapons=["boltgun"],
        inches=12,
        facts=["partial cover"],
        aimed=True,
    )
    assert figures(app) == {chance.outcome: chance.exact for chance in asked.outcomes}
    assert 'An aimed boltgun at 12" hits 67% and puts the target down 49% of the time' in answer(app)
    assert not app.text_input
    assert "out of range" in answer(set_up(app, {"Range, in inches": 30}))


def test_the_edition_starts_as_the_latest_games_and_a_change_is_remembered(open_view, data):
    store_battle(data, HEADER.replace("rules: necromunda", "rules: N23"))
    app = open_view("odds")
    assert control(app, "Rules").value == "necromunda-2023"
    assert control(app, "Rules").options[:2] == ["Necromunda 2022", "Necromunda 2023"]
    newer = figures(set_up(app, {"Weapon": "needle rifle"}))
    assert figures(set_up(app, {"Rules": "necromunda", "Weapon": "needle rifle"})) != newer
    set_up(set_up(app, {"Fighters from": "game:"}), {"Fighters from": "catalogue:"})
    assert control(app, "Rules").value == "necromunda"


def test_fighters_come_from_a_stored_game_or_a_campaign(open_view, data):
    store_battle(data, HEADER)
    campaign = campaign_gangs.start(data).campaign
    app = open_view("odds")
    for source in ("game:", f"campaign:{campaign.id}"):
        assert " hits " in answer(first_two(set_up(app, {"Fighters from": source})))


def test_an_older_game_is_found_by_searching(open_view, data, monkeypatch):
    monkeypatch.setattr(game_ui, "GAMES_OFFERED", 2)
    for label in ("oldest", "middle", "latest"):
        store_battle(data, HEADER.replace("sump-bridge", label))
    app = set_up(open_view("odds"), {"Fighters from": "game:"})
    assert [option.split()[0] for option in control(app, "Game").options] == ["latest", "middle"]
    assert control(app.text_input[0].set_value("oldest").run(), "Game").options[0].startswith("oldest")


def test_a_linked_older_game_is_chosen_and_still_marked_as_simulated(open_view, data, monkeypatch):
    monkeypatch.setattr(game_ui, "GAMES_OFFERED", 1)
    for label in ("oldest", "latest"):
        store_battle(data, "origin: simulated\n" + HEADER.replace("sump-bridge", label))
    picker = control(open_view("odds", game="oldest"), "Game")
    assert picker.options[picker.index].startswith("oldest (simulated)")


def one_played_as_a_hit(app):
    return set_up(control(app, "1").click().run(), {"What did the table do?": "Hit roll played as a hit"})


@pytest.mark.parametrize("rules", ["necromunda", "necromunda-2023", "necromunda-2026"])
def test_a_play_is_checked_in_each_edition_and_nothing_is_stored(open_view, data, rules):
    app = one_played_as_a_hit(set_up(open_view("check"), {"Rules": rules}))
    assert "Played wrongly" in app.error[0].value
    assert not control(app, "Undo").click().run().error
    assert not data.exists()


def test_a_kept_case_is_listed_once_and_is_not_a_game(open_view, data):
    event = event_with_rosters(data)
    before = event.export("csv")
    app = set_up(one_played_as_a_hit(first_two(open_view("check"))), {"Note": "Re-run **it**"})
    for _ in range(2):
        assert "Kept against" in control(app, "Keep the case").click().run().success[0].value
    (case,) = docket(data).entries
    assert case.subject.startswith("Round 1, table 1") and "played as a hit" in case.text
    assert "Note: Re-run **it**" in open_view("referee").text[0].value
    assert event.export("csv") == before and not battlelog.games(data=data)


def test_only_the_organiser_can_keep_a_case(open_view, data):
    event_with_rosters(data)
    app = one_played_as_a_hit(first_two(open_view("check", SPECTATOR)))
    assert app.error and "Keep the case" not in [button.label for button in app.button]
