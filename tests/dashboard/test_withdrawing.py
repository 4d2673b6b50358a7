"""Withdrawing on the Import page, and links to whatever is withdrawn or missing."""

import pytest

import battlelog
from battlelog.app import campaigns, lobbies
from tests.dashboard.headless import labelled, press, text
from tests.disputed_game import TOLL_GATE, store_battle


def withdraw(app, kind, stream):
    labelled(app.selectbox, kind).set_value(stream).run()
    labelled(app.text_input, "Why it is withdrawn").set_value("Only a trial")
    return press(app, "Withdraw")


def test_a_campaign_is_withdrawn_and_restored(open_view, data):
    campaign = campaigns.new(data, "Ash").campaign.id
    app = withdraw(open_view("import"), "Campaign", campaign)
    assert campaigns.campaigns(data) == []
    press(app, "Undo")
    assert [each.name for each in campaigns.campaigns(data)] == ["Ash"]


def test_a_game_is_withdrawn(open_view, data):
    game, _ = store_battle(data)
    withdraw(open_view("import"), "Game", game)
    assert battlelog.games() == []


def test_an_event_is_renamed_and_withdrawn(open_view):
    event, app = battlelog.new_tournament("club").id, open_view("import")
    labelled(app.selectbox, "Event").set_value(event).run()
    labelled(app.text_input, "New name").set_value("Winter")
    withdraw(press(app, "Rename"), "Event", event)
    assert "**Winter**" in text(app.markdown)
    assert battlelog.tournaments() == []


@pytest.mark.parametrize("view", ["playouts", "odds", "check", "replay", "referee", "record", "compare"])
def test_a_link_to_a_withdrawn_game_opens_that_game_and_says_so(open_view, data, view):
    game, _ = store_battle(data)
    store_battle(data, TOLL_GATE)
    battlelog.withdraw(game, reason="Only a trial")
    part = "first" if view == "compare" else "game"
    app = open_view(view, **{part: game})
    assert "This is withdrawn" in text(app.warning)
    assert {box.value for box in app.selectbox if box.label in ("Game", "A stored game")} <= {game, None}
    assert open_view(view, **{part: "nothing"}).error


@pytest.mark.parametrize("others", [0, 1])
@pytest.mark.parametrize(
    ("part", "views"),
    [
        ("event", ["standings", "event_statistics", "history", "venue", "organise"]),
        ("campaign", ["campaigns", "campaign_gang", "my_gang", "arbitrate"]),
    ],
)
def test_a_link_to_a_withdrawn_event_or_campaign_shows_no_other(open_view, data, part, views, others):
    def new(name):
        return (battlelog.new_tournament(name) if part == "event" else campaigns.new(data, name).campaign).id

    gone, kept = new("Gone"), [new("Kept") for _ in range(others)]
    battlelog.withdraw(gone, reason="Only a trial")
    for view in views:
        app = open_view(view, **{part: gone})
        assert f'"{gone}", which is not here' in text(app.warning)
        assert not {box.value for box in app.selectbox} & {*kept}
        assert "Kept" not in text(app.title)
    if kept:
        assert (
            not labelled(app.selectbox, "Tournament" if part == "event" else "Campaign")
            .select_index(0)
            .run()
            .warning
        )


def test_a_link_to_a_player_finds_any_spelling_and_never_another_player(open_view):
    battlelog.new_tournament("Open").register("Anna", "Bruno")
    assert labelled(open_view("history", player="BRUNO").selectbox, "Player").value == "Bruno"
    app = open_view("history", player="Zed")
    assert '"Zed", which is not here' in text(app.warning)
    assert not app.header


def test_a_season_says_which_of_its_linked_events_is_gone(open_view):
    event = battlelog.new_tournament("Open").id
    assert '"gone"' in text(open_view("event_statistics", season=True, events=f"{event},gone").warning)


def test_two_tables_of_one_name_can_be_told_apart(open_view, data):
    for _ in range(2):
        lobbies.open_friendly(data, "necromunda", ["Ash", "Iron"])
    assert len(set(labelled(open_view("record").selectbox, "Game").options)) == 2
