"""Three gangs play two cycles of a campaign from their phones."""

import re
import time

from playwright.sync_api import expect

from battlelog.app import game_index
from battlelog.app.campaigns import CampaignService
from battlelog_dashboard.campaign.saving import BOUNCE_SECONDS
from battlelog_events.formats.rosters import read_roster
from battlelog_events.integrity.grants import ORGANISER, Grant
from tests.campaign_gangs import ROSTERS, fighter
from tests.dashboard.conftest import running_server
from tests.dashboard.test_lobby_in_chromium import press as press_in_recorder
from tests.dashboard.test_tournament_in_chromium import settle, task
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
            time.sleep(BOUNCE_SECONDS)


def sees(page, text):
    expect(page.get_by_test_id("stMain")).to_contain_text(text)
    assert page.evaluate("document.querySelector('.stMain').scrollWidth <= innerWidth")


def type_in(page, label, text, button="Next"):
    page.get_by_label(label).fill(text)
    tap(page, button)


def roll(page, title, dice):
    expect(page.get_by_role("heading", name=title)).to_be_visible()
    type_in(page, re.compile("^Roll .*D"), dice, "Use my roll")
    tap(page, "Confirm")


def collect_income(page):
    sees(page, "Income from")
    while page.get_by_role("heading", name="Income from").count():
        tap(page, "Roll for me")
        settle(page)
    sees(page, "Nothing is due")


def invite(laptop, visit, name):
    laptop.get_by_label("A player's name").fill(name)
    laptop.keyboard.press("Enter")
    laptop.get_by_role("button", name=f"Show a new code for {name}").click()
    page = visit(laptop.locator("code").inner_text(), WIDTH, HEIGHT)
    sees(page, f"Welcome, {name}")
    return page


def bring_roster(page, name):
    roster = {"name": "gang.csv", "mimeType": "text/csv", "buffer": ROSTERS[name].encode()}
    with page.expect_response(re.compile("upload_file")):
        page.set_input_files("[type=file]", roster)
    expect(page.get_by_role("button", name="Join with this roster")).to_be_enabled()
    tap(page, "Join with this roster")
    sees(page, f"{name} joins")


def found_goliaths(page):
    page.get_by_role("tab", name="Found a new gang").click()
    pick(page, "House", "Goliath")
    type_in(page, "The gang's name", "Slag *Kings*", "Found the gang")
    for kind, name, skill in (("Forge Tyrant", "Krag", True), ("Bruiser (", "Slab", False)):
        tap(page, "Hire a fighter")
        pick(page, "Which type", kind)
        type_in(page, "name", name)
        if skill:
            pick(page, "skill", "Iron Will")
        tap(page, "Confirm")
        sees(page, f"{name} joins the gang")


def pick(page, label, option):
    """Searches a list that is too long for buttons."""
    box = page.get_by_role("combobox", name=label)
    settle(page)
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option).first.click()


def set_up_game(page, against, stake=None, scenario=None):
    task(page, against)
    sees(page, "Territory at stake")
    if stake:
        pick(page, "Territory at stake", stake)
    if scenario:
        pick(page, "Scenario", scenario)


def enter_result(page, against, winner, stake):
    set_up_game(page, against, stake)
    page.get_by_text("Enter only the result").click()
    page.get_by_text(f"{winner} won").click()
    tap(page, "Store the result")


def to_recorder(page):
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Open the recorder").click()
    return Phone(opened.value)


def pick_crews(*pages):
    phones = [to_recorder(page) for page in pages]
    for phone in phones:
        press_in_recorder(phone, "@Casualties", "Everyone")
        phone.press(phone.page.get_by_role("button", name="Ready with"))
    phones[0].page.wait_for_selector("main[data-seq]")
    return phones


def record(phone, *lines):
    for line in lines:
        seq = phone.page.get_attribute("main", "data-seq")
        phone.page.evaluate(
            "async text => (await import('/table/link.js')).send({type: 'line', text}, text)", line
        )
        phone.page.wait_for_selector(f'main:not([data-seq="{seq}"])')


def first_cycle(ann, bob, stake):
    """Ann beats Bob in a recorded game, and kills Posy."""
    set_up_game(ann, "Bob", stake)
    tap(ann, "Open the game")
    expect(ann.get_by_role("link", name="Open the recorder")).to_be_in_viewport()
    phones = pick_crews(ann, bob)
    record(
        phones[0],
        "round 1",
        "Rook shoots Posy with boltgun -> Posy out of action",
        "result: Ann wins",
    )
    for phone in phones:
        phone.page.close()
    sees(bob, "Enter the scenario's rewards")
    tap(bob, "nothing more", "Confirm")
    roll(bob, "Roll Posy's Lasting Injury", "66")
    sees(bob, "Posy is dead")
    collect_income(bob)

    sees(ann, "Enter the scenario's rewards")
    tap(ann, "XP", "Rook")
    type_in(ann, "How much XP", "4")
    tap(ann, "Confirm", "nothing more", "Confirm")
    collect_income(ann)
    tap(ann, "Spend XP", "Rook")
    pick(ann, "Advancement", "BS")
    tap(ann, "Confirm", "Buy kit", "Holt")
    pick(ann, "What", "shotgun")
    sees(ann, "Holt gains shotgun")
    ann.get_by_role("button", name="Confirm").dblclick(delay=60)
    sees(ann, "is bought for Holt")


def second_cycle(ann, cat, stake):
    """Cat takes Ann's territory in a game that has no log, and Skiv is hurt."""
    enter_result(cat, "Ann", "Cat", stake)
    sees(ann, "Enter your casualties")
    tap(ann, "a casualty", "Skiv", "Krag of Cat", "Confirm", "nothing more", "Confirm")
    roll(ann, "Roll Skiv's Lasting Injury", "52")
    collect_income(ann)
    tap(cat, "nothing more", "Confirm")
    type_in(cat, "Any bonus", "0")
    roll(cat, "Roll for a captive", "1 2")
    collect_income(cat)


def end_cycle(laptop, cycle):
    laptop.get_by_role("button", name=f"End cycle {cycle}").click()
    tap(laptop, "Yes, end it")
    sees(laptop, f"Cycle {cycle + 1} of 7")


def test_three_gangs_play_two_cycles_from_their_phones(visit, data):
    with running_server(data, shared=True) as server:
        laptop = visit(server.link_for(ORGANISER, "/campaigns"))
        laptop.get_by_role("link", name="Open a campaign").click()
        type_in(laptop, "The campaign's name", "Ash", "Open the campaign")
        ann, bob, cat = (invite(laptop, visit, name) for name in ("Ann", "Bob", "Cat"))
        bring_roster(ann, "Ann")
        bring_roster(bob, "Bob")
        found_goliaths(cat)
        task(laptop, "Cycle")
        tap(laptop, "Draw the territories", "Roll for me")
        before = CampaignService(data, "Ash")
        stake = next(iter(before.campaign.territories))

        first_cycle(ann, bob, stake)
        assert CampaignService(data, "Ash").campaign.territories[stake] == "Ann"
        end_cycle(laptop, 1)
        second_cycle(ann, cat, stake)
        end_cycle(laptop, 2)
        played = CampaignService(data, "Ash").campaign
        laptop.close()
        cat.close()

    with running_server(data, shared=True) as server:
        for phone in (ann, bob):
            # A tournament's code does not sign a phone out of its campaign.
            phone.goto(server.link_for(Grant("player", "a tournament", "Someone"), "/my_gang"))
            sees(phone, "Cycle 3 of 7")
        assert CampaignService(data, "Ash").campaign == played
        assert (played.territories[stake], played.notices) == ("Cat", [])
        set_up_game(bob, "Ann", scenario="Stand-Off")
        tap(bob, "Open the game")
        pick_crews(ann, bob)
        game = game_index.opening_of(data, CampaignService(data, "Ash").tables("Ann")[0].game)
        crews = {model.name: model for side in game.sides for model in side.models}
        assert sorted(crews) == ["Holt", "Rook", "Vex", "Wren"]  # Posy is dead, and Skiv is recovering.
        assert crews["Rook"].profile["BS"] == fighter(before, "Ann", "Rook").profile["BS"] - 1
        assert [weapon.name for weapon in crews["Holt"].weapons] == ["autogun", "shotgun"]
        assert game.scenario == "Stand-Off"

        ann.get_by_role("link", name="Fighters, careers and cards").click()
        with ann.expect_download() as saved:
            ann.get_by_role("button", name="Spreadsheet").click()
        assert read_roster(saved.value.path().read_bytes(), "gang.csv").credits == played.gang("Ann").credits
        with ann.expect_download() as saved:
            ann.get_by_role("button", name="Cards to print").click()
        assert "+1 BS" in saved.value.path().read_text(encoding="utf-8")
