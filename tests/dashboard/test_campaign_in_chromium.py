"""Two gangs join a campaign from their phones, record a game, and take the steps that follow it."""

import re
import time

from playwright.sync_api import expect

from battlelog.app.campaigns import CampaignService
from battlelog_dashboard.campaign.saving import BOUNCE_SECONDS
from battlelog_events.formats.rosters import read_roster
from battlelog_events.integrity.grants import ORGANISER, Grant
from tests.campaign_gangs import ROSTERS
from tests.dashboard.browsing import fits, press_in_lobby, record_lines, settle, task, upload
from tests.phone import HEIGHT, WIDTH, Phone


def tap(page, *names):
    """Presses buttons by how their names begin, and waits for each to be answered."""
    for name in names:
        settle(page)
        button = page.get_by_role("button", name=re.compile(rf"^(casino )?{re.escape(name)}")).first
        handle = button.element_handle()
        button.click()
        page.wait_for_function("button => !button.isConnected", arg=handle)
        if name in ("Confirm", "Roll for me"):
            time.sleep(BOUNCE_SECONDS)  # A quicker press would be taken for half of a double click.


def sees(page, text):
    expect(page.get_by_test_id("stMain")).to_contain_text(text)
    assert fits(page)


def type_in(page, label, text, button="Next"):
    page.get_by_label(label).fill(text)
    tap(page, button)


def invite(laptop, visit, name):
    laptop.get_by_label("A player's name").fill(name)
    laptop.keyboard.press("Enter")
    laptop.get_by_role("button", name=f"Show a new code for {name}").click()
    page = visit(laptop.locator("code").inner_text(), WIDTH, HEIGHT)
    sees(page, f"Welcome, {name}")
    return page


def bring_roster(page, name, called=""):
    with page.expect_response(re.compile("upload_file")):
        upload(page, "gang.csv", ROSTERS[name])
    expect(page.get_by_role("button", name="Join with this roster")).to_be_enabled()
    type_in(page, "Call the gang", called, "Join with this roster")
    sees(page, f"{name} joins with {called}")


def search(page, label, option):
    """Searches a list that is too long for buttons."""
    box = page.get_by_role("combobox", name=label)
    settle(page)
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option).first.click()


def to_recorder(page):
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Open the recorder").click()
    return Phone(opened.value)


def record_a_game(ann, bob, stake):
    """Ann beats Bob, and takes Posy out."""
    task(ann, "Bob")
    search(ann, "Territory at stake", stake)
    tap(ann, "Open the game")
    expect(ann.get_by_role("link", name="Open the recorder")).to_be_in_viewport()
    phones = [to_recorder(page) for page in (ann, bob)]
    for phone in phones:
        press_in_lobby(phone, "@Casualties", "Everyone")
        phone.press(phone.page.get_by_role("button", name="Ready with"))
    record_lines(
        phones[0], "round 1", "Rook shoots Posy with boltgun -> Posy out of action", "result: Ann wins"
    )
    # The injury is rolled in one place only, and the recorder leads there.
    after = phones[1].page
    expect(after.get_by_role("button", name="Battle report")).to_be_visible()
    expect(after.get_by_role("button", name="Roll for Posy")).to_have_count(0)
    after.get_by_role("button", name="Go to My gang").click()
    sees(after, "Enter the scenario's rewards")
    for phone in phones:
        phone.page.close()


def test_two_gangs_play_a_game_from_their_phones(server, visit):
    laptop = visit(server.link_for(ORGANISER, "/campaigns"))
    laptop.get_by_role("link", name="Open a campaign").click()
    type_in(laptop, "The campaign's name", "Ash", "Open the campaign")
    ann, bob = (invite(laptop, visit, name) for name in ("Ann", "Bob"))
    bring_roster(ann, "Ann", "Rust Widows")
    bring_roster(bob, "Bob")
    task(laptop, "Cycle")
    tap(laptop, "Draw the territories", "Roll for me")
    laptop.close()
    stake = next(iter(CampaignService(server.folder, "Ash").campaign.territories))
    # A tournament's code does not sign a phone out of its campaign.
    ann.goto(server.link_for(Grant("player", "a tournament", "Someone"), "/my_gang"))

    record_a_game(ann, bob, stake)
    sees(bob, "Enter the scenario's rewards")
    tap(bob, "nothing more", "Confirm")
    type_in(bob, re.compile("^Roll D66"), "66", "Use my roll")
    before = CampaignService(server.folder, "Ash").campaign.events
    settle(bob)
    bob.get_by_role("button", name="Confirm").dblclick(delay=60)
    sees(bob, "Posy is dead")
    played = CampaignService(server.folder, "Ash").campaign
    assert (played.events, played.territories[stake]) == (before + 1, "Ann")

    bob.get_by_role("link", name="Fighters, careers and cards").click()
    with bob.expect_download() as saved:
        bob.get_by_role("button", name="Spreadsheet").click()
    assert read_roster(saved.value.path().read_bytes(), "gang.csv").credits == played.gang("Bob").credits
    assert saved.value.suggested_filename == "Bob-gang.csv"
    with bob.expect_download() as saved:
        bob.get_by_role("button", name="Cards to print").click()
    cards = saved.value.path().read_text(encoding="utf-8")
    assert "Vex" in cards and "Posy" not in cards
