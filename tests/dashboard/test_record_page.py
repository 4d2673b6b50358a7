from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

import battlelog
from battlelog.app import campaigns, lobbies, tokens
from battlelog.app.tournament_repository import TournamentRepository
from battlelog_dashboard import ui
from battlelog_events.integrity.grants import ORGANISER, SPECTATOR, Grant
from battlelog_events.store.sqlite import Store
from battlelog_projections.recorder import lobby, moves
from battlelog_schemas.envelope import encode
from tests.dashboard.headless import press
from tests.recorded_table import Table

ROSTERS = Path(__file__).parents[2] / "examples" / "rosters"


def grants(app, data):
    links = [parse_qs(urlsplit(link.proto.url).query) for link in app.get("link_button")]
    return [tokens.grant_for(data, link["token"][0]) for link in links]


def test_the_organiser_opens_a_table_and_gets_a_code_for_each_side(open_view, data):
    app = open_view("record", ORGANISER)
    press(app, "Open the table")
    assert "a name of their own" in app.error[0].value
    names = ["<script>", "**x**"]
    for box, name in zip(app.text_input, names, strict=False):
        box.input(name)
    press(app, "Open the table")
    (table,) = lobbies.waiting(data)
    assert grants(app, data) == [Grant("side", table.opened.id, name) for name in names]
    assert [heading.value for heading in app.subheader] == list(map(ui.plain, names))
    press(app, "Close this table unplayed")
    assert list(lobbies.waiting(data)) == []


def test_a_tournament_table_brings_its_rosters_and_is_linked_to_its_game(open_view, data):
    event = battlelog.new_tournament("Sump Cup")
    event.register("Ash", roster=ROSTERS / "ash-queens.csv")
    event.register("Iron", roster=ROSTERS / "iron-haulers.json")
    event.pair()
    press(open_view("record", ORGANISER), "Open this table")
    own_page = open_view("my_table", Grant("player", event.state().id, "Iron"))
    press(own_page, "Record this game")
    (table,) = lobbies.waiting(data)
    assert grants(own_page, data) == [Grant("side", table.opened.id, "Iron")]
    for side in table.seats:
        lobbies.change(data, table.opened.id, lambda now, side=side: lobby.with_crew(now, side, None))
    assert {model.side for model in battlelog.replay(table.opened.id).models.values()} == {"Ash", "Iron"}
    with Store(data) as store:
        (linked,) = TournamentRepository(store).readable()[0].tables()
    assert linked.link.game == table.opened.id


@pytest.mark.parametrize("role", ["spectator", "side", "player"])
def test_nobody_else_opens_a_table_or_sees_its_codes(open_view, data, role):
    table = lobbies.open_friendly(data, "necromunda", ["Ash", "Iron"])
    grant = SPECTATOR if role == "spectator" else Grant(role, table.opened.id, "Ash")
    for query in ({}, {"game": table.opened.id}):
        app = open_view("record", grant, **query)
        assert "Only the organiser" in app.warning[0].value
        assert not [*app.button, *app.get("link_button"), *app.get("image")]


def test_the_referee_sees_an_app_roll_that_was_undone(open_view, data):
    table = Table()
    table.lines("round 1")
    table.declare("priority")
    table.send(moves.UseDice("laptop"), moves.CallDice(), moves.Undo())
    game = table.now.opened.id
    with Store(data) as store:
        store.append(game, list(map(encode, table.now.records)), expected=0)
    assert any("after it was shown" in text.value for text in open_view("referee", game=game).text)
    assert "after it was shown" in battlelog.case_html(game)


def test_a_withdrawn_campaigns_code_is_no_place_in_a_tournament(open_view, data):
    campaign = campaigns.new(data, "Ash").campaign.id
    battlelog.withdraw("Ash", reason="A trial")
    app = open_view("my_table", Grant("player", campaign, "Ann"))
    assert not app.error
    assert "Scan your personal QR code" in app.info[0].value


def test_a_code_that_was_revoked_elsewhere_is_not_shown_again(open_view, data):
    game = lobbies.open_friendly(data, "necromunda", ["Ash", "Iron"]).opened.id
    app, sides = open_view("record", ORGANISER, game=game), [Grant("side", game, s) for s in ("Ash", "Iron")]
    assert tokens.revoke_grant(data, sides[0]) == 1
    assert grants(app.run(), data) == sides
