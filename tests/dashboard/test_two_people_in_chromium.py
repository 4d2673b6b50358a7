"""The organiser and the players at once, each in a browser of their own."""

import pytest
from playwright.sync_api import expect

import battlelog
from battlelog.app import lobbies
from battlelog_events.integrity.grants import ORGANISER, Grant
from battlelog_projections.recorder import lobby
from battlelog_schemas.tournament import Result, ResultReported, TablePaired
from tests.dashboard.browsing import press, says_winner, settle, task


@pytest.fixture
def desk(server, request):
    """Ann plays Bob at table 1, and Cy plays Di at table 2."""
    opened = battlelog.new_tournament(request.node.name[:40], data=server.folder)
    opened.register("Ann", "Bob", "Cy", "Di", gang="Orlock")
    opened.decide(lambda _: [TablePaired(1, 1, (1, 2)), TablePaired(1, 2, (3, 4))])
    return opened


@pytest.fixture
def laptop(server, visit, desk):
    page = visit(server.link_for(ORGANISER, f"/organise?event={desk.id}"), height=1300)
    expect(page.get_by_label("Score for Ann").first).to_be_visible()
    settle(page)
    return page


@pytest.fixture
def phone_of(server, visit, desk):
    return lambda name: visit(server.link_for(Grant("player", desk.id, name), "/my_table"), width=390)


def type_result(page, winner, ann, bob):
    says_winner(page, winner)
    page.get_by_label("Score for Ann").first.fill(str(ann))
    page.get_by_label("Score for Bob").first.fill(str(bob))


def test_a_typed_result_is_never_replaced_by_a_players_claim(desk, laptop, phone_of):
    ann, bob = phone_of("Ann"), phone_of("Bob")
    type_result(laptop, "Bob", 1, 6)
    type_result(bob, "Bob", 0, 4)
    type_result(ann, "Ann", 3, 1)
    press(ann, "Send the result")
    expect(bob.get_by_text("Ann says: Ann wins.")).to_be_visible()
    settle(bob)
    press(bob, "Send the result")
    expect(ann.get_by_text("Your results differ. The organiser")).to_be_visible()
    expect(laptop.get_by_text("Disputed", exact=True)).to_be_visible()
    for claim in ("Ann says: Ann wins. Score: Ann 3, Bob 1.", "Bob says: Bob wins. Score: Ann 0, Bob 4."):
        expect(laptop.get_by_test_id("stText").filter(has_text=claim)).to_be_visible()

    press(laptop, "Save the result")
    expect(laptop.get_by_text("Nothing was stored")).to_be_visible()
    assert desk.state().table(1, 1).open
    settle(laptop)
    press(laptop, "Save the result")
    expect(ann.get_by_test_id("stAlertContentSuccess")).to_be_visible()
    assert desk.state().table(1, 1).result == Result((1,), scores=(1, 6))


def test_a_result_confirmed_meanwhile_is_announced_and_is_in_the_downloads(desk, laptop, phone_of):
    bob = phone_of("Bob")
    type_result(laptop, "Bob", 1, 6)
    desk.decide(lambda _: [ResultReported(1, 1, 1, Result((0,), scores=(2, 6)))])
    press(bob, "Confirm")
    expect(bob.get_by_text("The winner has the lower score")).to_be_visible()
    press(bob, "Yes, go ahead")
    expect(bob.get_by_test_id("stAlertContentSuccess")).to_be_visible()
    press(laptop, "Save the result")
    expect(laptop.get_by_text("its result has just changed, to: Ann wins 2-6")).to_be_visible()
    assert desk.state().table(1, 2).open

    task(laptop, "Export")
    expect(laptop.get_by_role("button", name="Results as CSV")).to_be_visible()
    settle(laptop)
    desk.record(2, ["Di"], scores=[77, 5])
    for label, written in (("Results as CSV", ",77"), ("A web page to publish", "Di wins 77-5")):
        with laptop.expect_download() as download:
            press(laptop, label)
        assert written in download.value.path().read_text()


def test_a_recorded_result_waits_for_the_opponent_and_a_revoked_phone_stops(server, desk, laptop, join):
    game, _ = lobbies.open_pairing(server.folder, desk.state(), desk.state().table(1, 1))
    for side in ("Ann", "Bob"):
        crew = f"gang: Escher\n{side}a (Gang Sister): lasgun"
        lobbies.change(
            server.folder,
            game,
            lambda now, side=side, crew=crew: lobby.with_crew(
                lobby.with_typed_roster(now, side, crew, None), side, None
            ),
        )

    ann, bob = join(game, "Ann"), join(game, "Bob")
    ann.tap("More", "Enter the result", "Ann", "Record: Ann wins")
    bob.sees("This is Ann's word")
    expect(ann.button("Confirm this result")).to_have_count(0)
    bob.tap("Give a different result", "Bob", "Record: Bob wins")
    expect(laptop.get_by_text("Disputed", exact=True)).to_be_visible()
    desk.revoke("Ann")
    expect(ann.button("Get your receipt")).to_have_count(0)
    bob.sees("The sides give different results")
    press(laptop, "Accept Bob's")
    expect(laptop.get_by_label("Score for Cy").first).to_be_visible()
    assert desk.state().table(1, 1).result.winners == (1,)


def test_signing_out_ends_every_tab_of_that_browser_and_no_other(server, visit, desk):
    link = server.link_for(ORGANISER, f"/organise?event={desk.id}")
    first, elsewhere = visit(link, height=1300), visit(link, height=1300)
    second = first.context.new_page()
    second.goto(first.url)
    for page in (second, elsewhere):
        says_winner(page, "Ann")
    first.get_by_role("link", name="Sign out").click()
    expect(first.get_by_text("Watching as a spectator")).to_be_visible()
    press(second, "Save the result")
    expect(second.get_by_text("Only the organiser")).to_be_visible()
    assert (len(first.context.pages), desk.state().table(1, 1).open) == (2, True)
    press(elsewhere, "Save the result")
    expect(elsewhere.get_by_label("Score for Cy").first).to_be_visible()
