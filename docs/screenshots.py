"""Follows each guide in Chromium and saves its screenshots: `python -m docs.screenshots [GUIDE ...]`."""

import shutil
import sys
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import expect, sync_playwright

import battlelog
from battlelog_events.integrity.grants import ORGANISER
from tests.dashboard import test_campaign_in_chromium as campaigns, test_tournament_in_chromium as events
from tests.dashboard.browsing import press, press_in_lobby, settle, task, type_roster, upload
from tests.dashboard.conftest import CHROMIUM_FLAGS, PATIENCE_MS, running_server
from tests.dashboard.test_check_in_chromium import check_a_shot
from tests.disputed_game import TOLL_GATE
from tests.phone import HEIGHT, WIDTH, Phone

ROOT = Path(__file__).parent.parent
IMAGES = ROOT / "docs/guides/images"
LAPTOP = (1200, 760)
GAP = 24


def capture(page):
    page.mouse.move(0, 0)
    page.wait_for_timeout(1500)  # Streamlit loads each kind of control, and its fonts, on first use.
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    return Image.open(BytesIO(page.screenshot()))


def resize(page, width, height):
    page.set_viewport_size({"width": width, "height": height})


def save(name, *screens):
    """Saves screens side by side, with few colours to keep the file small."""
    width = sum(screen.width + GAP for screen in screens) - GAP
    sheet, left = Image.new("RGB", (width, screens[0].height), "#888"), 0
    for screen in screens:
        sheet.paste(screen, (left, 0))
        left += screen.width + GAP
    sheet.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=1).save(IMAGES / f"{name}.png", optimize=True)


def first_game(server, visit):
    laptop = visit(server.link_for(ORGANISER, "/record"))
    laptop.get_by_label("Player 1", exact=True).fill("Ann")
    laptop.get_by_label("Player 2", exact=True).fill("Bob")
    press(laptop, "Open the table")
    links = laptop.get_by_role("link", name="Open on this device")
    expect(links).to_have_count(2)
    ann, bob = (Phone(visit(server.url + link.get_attribute("href"), WIDTH, HEIGHT)) for link in links.all())
    press_in_lobby(ann, "@Attacks")
    lobby = capture(ann.page)
    gangs = (ROOT / "docs/guides/first-game.md").read_text(encoding="utf-8").split("```text\n")[1:]
    for phone, gang in zip((ann, bob), gangs, strict=True):
        type_roster(phone, gang.split("```")[0])
        press_in_lobby(phone, "Everyone")
        if phone is ann:
            save("lobby", lobby, capture(ann.page))
        press_in_lobby(phone, "Ready with 2")
    ann.page.wait_for_selector("main[data-seq]")
    ann.tap("Start round 1")
    fighters = capture(ann.page)
    ann.tap("@Lyra", "@Holt", "Partial cover")
    attack = capture(ann.page)
    ann.tap(5, 4, 2, "Out")
    ann.sees("Holt out of action")
    save("attack", fighters, attack, capture(ann.page))
    ann.tap("More", "Enter the result")
    ann.tap("Ann", "Record: Ann wins")
    ann.sees("1 for taking out Holt")
    result = capture(ann.page)
    press_in_lobby(ann, "Battle report")
    save("result", result, capture(ann.page))


def dispute(server, visit):
    phone = visit(server.url, WIDTH, 844)
    check_a_shot(phone, "Bruiser", "Ammo-Jack", rosters=False)
    phone.get_by_text("Played wrongly").evaluate("verdict => verdict.scrollIntoView({block: 'center'})")
    verdict = capture(phone)
    phone.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")
    save("check", capture(phone), verdict)

    laptop = visit(server.link_for(ORGANISER, "/import"))
    upload(laptop, "toll-gate.battle", TOLL_GATE)
    laptop.get_by_role("link", name="Replay toll-gate").click()
    expect(laptop.locator(".bl-step")).to_contain_text("played as a hit")
    resize(laptop, LAPTOP[0], 1000)
    save("replay", capture(laptop))
    resize(laptop, LAPTOP[0], 840)
    laptop.goto(f"{server.url}/referee")
    laptop.get_by_test_id("stMain").get_by_role("link", name="toll-gate").first.click()
    expect(laptop.get_by_role("button", name="Rule as the dice fell")).to_be_visible()
    save("ruling", capture(laptop))
    press(laptop, "Rule as the dice fell")
    expect(laptop.get_by_text("The referee ruled that").first).to_be_visible()


def event(server, visit):
    laptop = visit(server.link_for(ORGANISER, "/organise"), height=1400)
    press(laptop, "New event")
    laptop.get_by_label("Name of the event").fill("Sump Open")
    press(laptop, "Open the event")
    laptop.get_by_text("Register several at once").click()
    laptop.get_by_label("Names, one on each line").fill("\n".join(events.NAMES[:6]))
    press(laptop, "Register them all")
    expect(laptop.locator("td", has_text=events.NAMES[5])).to_be_attached()
    task(laptop, "Round")
    events.pair(laptop, 1)
    task(laptop, "Players")
    expect(laptop.get_by_text("Personal codes for everyone")).to_be_visible()
    phone = events.phone_of(laptop, visit, "Anna")
    resize(phone, WIDTH, LAPTOP[1])
    expect(phone.get_by_text("Anna wins")).to_be_visible()
    save("my-table", capture(phone))
    task(laptop, "Round")
    expect(laptop.get_by_role("button", name="Save the result")).to_be_visible()
    settle(laptop)
    resize(laptop, *LAPTOP)
    laptop.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 290)")
    save("round", capture(laptop))
    events.enter_results(laptop, battlelog.tournament("Sump Open", data=server.folder))
    laptop.goto(f"{server.url}/standings")
    expect(laptop.get_by_text("Anna").first).to_be_attached()
    save("standings", capture(laptop))


def campaign(server, visit):
    laptop = visit(server.link_for(ORGANISER, "/arbitrate"))
    campaigns.type_in(laptop, "The campaign's name", "Ash Wars", "Open the campaign")
    ann, bob = (campaigns.invite(laptop, visit, name) for name in ("Ann", "Bob"))
    welcome = capture(ann)
    campaigns.bring_roster(ann, "Ann")
    campaigns.bring_roster(bob, "Bob")
    task(laptop, "Cycle")
    campaigns.tap(laptop, "Draw the territories", "Roll for me")
    ann.reload()
    campaigns.sees(ann, "Play a game")
    save("my-gang", welcome, capture(ann))
    task(ann, "Bob")
    ann.get_by_text("Enter only the result").click()
    ann.get_by_text("Ann won").click()
    campaigns.tap(ann, "Store the result")
    campaigns.sees(bob, "Enter your casualties")
    casualties = capture(bob)
    campaigns.tap(bob, "a casualty", "Posy", "Rook of Ann", "Confirm", "nothing more", "Confirm")
    campaigns.sees(bob, "Roll Posy's Lasting Injury")
    injury = capture(bob)
    campaigns.type_in(bob, "Roll", "52", "Use my roll")
    save("after-game", casualties, injury, capture(bob))
    campaigns.tap(bob, "Confirm")
    laptop.goto(f"{server.url}/campaigns")
    campaigns.sees(laptop, "Ash Wars")
    save("campaign", capture(laptop))


GUIDES = {"first-game": first_game, "campaign": campaign, "dispute": dispute, "event": event}


def open_page(browser, url, width=LAPTOP[0], height=LAPTOP[1]):
    page = browser.new_page(viewport={"width": width, "height": height})
    page.set_default_timeout(PATIENCE_MS)
    page.goto(url)
    return page


def main(names):
    expect.set_options(timeout=PATIENCE_MS)
    with (
        TemporaryDirectory() as folder,
        running_server(Path(folder), shared=True) as server,
        sync_playwright() as playwright,
    ):
        for name in names or GUIDES:
            executable = shutil.which("chromium")
            with playwright.chromium.launch(executable_path=executable, args=CHROMIUM_FLAGS) as browser:
                GUIDES[name](server, partial(open_page, browser))


if __name__ == "__main__":
    main(sys.argv[1:])
