import pytest
from msgspec.structs import replace
from streamlit.runtime.context import ContextProxy

import battlelog
from battlelog.app import tokens
from battlelog.app.importing import import_upload
from battlelog.reports import markup
from battlelog_events.formats import jsonl
from battlelog_events.integrity.grants import ORGANISER, SPECTATOR, Grant
from battlelog_projections.disputes.review import Review
from battlelog_projections.games import Game, game_from_bytes
from battlelog_schemas import events as ev
from battlelog_schemas.envelope import Record
from tests.dashboard.headless import labelled, links, shown
from tests.disputed_game import AS_A_MISS, BATTLE, HEADER, LATER, store_battle
from tests.tampering import edit_event


def listed(app):
    return [label for label in links(app) if label != "Import a game"]


def store_simulated(data, label):
    store_battle(data, f"origin: simulated\n{HEADER.replace('sump-bridge', label)}")


@pytest.mark.parametrize("view", ["games", "replay", "referee", "compare", "receipt"])
def test_an_empty_folder_opens_without_an_error_and_stays_empty(open_view, data, view):
    assert not open_view(view).error
    assert not data.exists()


def test_simulated_games_are_marked_and_kept_apart_from_real_ones(open_view, data):
    store_simulated(data, "bots")
    assert "Simulated" in shown(open_view("games"))

    store_battle(data)
    app = open_view("games")
    assert listed(app) == ["sump-bridge"]
    assert listed(app.segmented_control[0].set_value("Simulated").run()) == ["bots"]
    assert listed(app.segmented_control[0].set_value("Both").run()) == ["sump-bridge", "bots"]


def test_search_finds_games_beyond_the_first_page(open_view, data):
    for number in range(12):
        store_battle(data, HEADER.replace("sump-bridge", f"game {number}").replace("Nim", f"Nim{number}x"))
    app = open_view("games")
    assert listed(app) == [f"game {number}" for number in range(11, 1, -1)]
    assert listed(app.text_input[0].set_value("ORLOCK nim1x").run()) == ["game 1"]
    assert listed(app.text_input[0].set_value("'; DROP (").run()) == []


def test_a_broken_chain_is_named_and_does_not_hide_other_games(open_view, data):
    game, _ = store_battle(data)
    assert not open_view("replay", game=game).error
    edit_event(data, game, 3)
    store_battle(data, HEADER.replace("sump-bridge", "sound"))
    for app in (open_view("replay", game=game), open_view("games")):
        assert "event 3" in app.error[0].value
    assert "Coverage" in shown(app)


def test_a_link_to_a_roll_opens_its_step_with_the_finding(open_view, data):
    game, shot = store_battle(data)
    app = open_view("replay", game="sump-bridge", event=shot + 2)
    assert "needed 5" in shown(app)
    assert "Kess moves" in shown(labelled(app.button, "Back").click().run())
    assert "needed 5" in shown(labelled(app.button, "Next finding").click().run())
    assert labelled(labelled(app.button, "End").click().run().button, "Next").disabled
    for event in (0, 999, "x", "²"):
        assert open_view("replay", game=game, event=event).error
    for view in ("replay", "referee", "playouts"):
        assert not open_view(view, game=game, event=999).button


def test_a_page_never_opens_a_file_named_in_its_address(open_view, data, tmp_path):
    (file := tmp_path / "private.battle").write_text(BATTLE)
    for app in (
        open_view("replay", game=file),
        open_view("referee", game=file),
        open_view("compare", first=file),
    ):
        assert app.error
        assert "Kess" not in shown(app)


def test_replay_shows_the_game_as_ruled_or_as_played(open_view, data):
    game, shot = store_battle(data)
    ruling = battlelog.rule(game, "correct", shot, instead=AS_A_MISS, author="R", reason="r")
    app = open_view("replay", game=game, event=ruling.seq)
    assert "W 1/2" not in shown(app)
    assert "W 1/2" in shown(app.segmented_control[0].set_value("As played").run())


@pytest.mark.parametrize(
    ("viewer", "may_dispute", "may_rule"),
    [
        (lambda game: ORGANISER, True, True),
        (lambda game: Grant("side", game, "Slag"), True, False),
        (lambda game: Grant("side", "another game", "Slag"), False, False),
        (lambda game: Grant("player", game, "Slag"), False, False),
        (lambda game: SPECTATOR, False, False),
    ],
)
def test_each_role_is_offered_only_what_is_its_own(open_view, data, viewer, may_dispute, may_rule):
    game, shot = store_battle(data)
    grant = viewer(game)
    referee = open_view("referee", grant, game=game, event=shot)
    assert "needed 5" in shown(referee)
    assert bool(labelled(referee.button, "Raise the dispute")) == may_dispute
    assert bool(referee.pills) == may_rule
    assert bool(labelled(open_view("replay", grant, game=game).button, "Receipt")) == may_dispute
    assert bool(open_view("import", grant).get("file_uploader")) == may_rule


def test_a_side_disputes_in_its_own_name(open_view, data):
    game, shot = store_battle(data)
    app = open_view("referee", Grant("side", game, "Slag"), game=game, event=shot)
    assert "needs a reason" in labelled(app.button, "Raise the dispute").click().run().error[0].value
    labelled(app.text_input, "What is wrong").set_value("It missed")
    assert "Slag disputes" in shown(labelled(app.button, "Raise the dispute").click().run())
    assert b'"by":"side Slag"' in battlelog.export(game)
    assert "Slag: It missed" in [text.value for text in open_view("referee").text]


def test_a_browser_that_holds_both_sides_is_asked_which_disputes(open_view, data):
    game, shot = store_battle(data)
    app = open_view("referee", Grant("side", game, "Slag"), game=game, event=shot)
    ContextProxy.cookies["battlelog_side"] += "." + tokens.issue(data, Grant("side", game, "Ember"))
    labelled(app.run().selectbox, "Who disputes it").select_index(1)
    labelled(app.text_input, "What is wrong").set_value("It missed")
    assert "Ember disputes" in shown(labelled(app.button, "Raise the dispute").click().run())


@pytest.mark.parametrize("meanwhile", ["revoked", "play goes on"])
def test_an_open_ruling_form_writes_nothing_once_it_is_out_of_date(open_view, data, meanwhile):
    game, shot = store_battle(data)
    app = open_view("referee", ORGANISER, game=game, event=shot)
    app.pills[0].set_value("Void this action").run()
    labelled(app.text_input, "Referee").set_value("R")
    labelled(app.text_input, "Reason").set_value("r")
    tokens.revoke_grant(data, ORGANISER) if meanwhile == "revoked" else store_battle(data, BATTLE + LATER)
    labelled(app.button, "Write the ruling").click().run()
    assert app.warning if meanwhile == "revoked" else "moved on" in app.error[0].value
    assert b'"ruled"' not in battlelog.export(game)


def test_a_diverging_copy_is_flagged_and_can_be_compared(open_view, data):
    original, _ = store_battle(data)
    other = game_from_bytes(BATTLE.replace("wound 5", "wound 6").encode(), "other.battle")
    copy = import_upload(data, jsonl.write(other.bodies), "other.jsonl")[0].id
    assert "diverging" in open_view("replay", game=copy).warning[0].value
    assert "event 10: wound 6" in [
        text.value for text in open_view("compare", first=original, second=copy).text
    ]


def test_cards_group_units_and_show_whatever_a_system_counts():
    opened = game_from_bytes(HEADER.encode(), "test.battle").opened
    sides = tuple(
        replace(side, models=tuple(replace(model, unit=f"{side.name} squad") for model in side.models))
        for side in opened.sides
    )
    events = [
        replace(opened, sides=sides),
        ev.Declared("positions"),
        ev.Moved("Kess", (3, 40)),
        ev.CounterChanged("Kess", "left arm", 7),
        ev.ConditionChanged("Slag squad", "falling back", scope="unit"),
        ev.CounterChanged("Ember", "victory points", 2, scope="side"),
    ]
    review = Review(Game("g", "g", [Record(1, seq, event) for seq, event in enumerate(events, 1)], []))
    forces = markup.part("forces", review, review.scene(1))
    places = [
        forces.index(text)
        for text in ("victory points: 2", "Ember squad", "left arm: 7", "Slag squad", "falling back", "Borr")
    ]
    assert places == sorted(places)
    assert 'cx="3" cy="40"' in markup.part("map", review, review.scene(1))
    assert markup.part("map", review, review.scene(0)).strip() == ""
