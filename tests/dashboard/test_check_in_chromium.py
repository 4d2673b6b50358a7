"""A disputed shot with no log, on a phone. Every tap from the home page counts, and nothing is typed."""

import re

from playwright.sync_api import expect

from tests.dashboard.test_odds_page import event_with_rosters

MOST_TAPS = 12


class Thumb:
    def __init__(self, page):
        self.page, self.taps = page, 0

    def tap(self, control):
        self.taps += 1
        control.click()
        self.page.wait_for_timeout(200)
        expect(self.page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")

    def press(self, text):
        self.tap(self.page.get_by_test_id("stMain").locator("button", has_text=re.compile(f"^{text}$")))

    def select(self, label, wanted):
        """Opens a list, scrolls it from the top to an option, and taps that."""
        self.tap(self.page.get_by_role("combobox", name=re.compile(f"{label}$")))
        option, listed = (
            self.page.get_by_role("option", name=wanted, exact=True),
            self.page.get_by_role("listbox"),
        )
        listed.hover()
        self.page.mouse.wheel(0, -20_000)
        for _ in range(100):
            self.page.wait_for_timeout(60)
            if option.count():
                break
            self.page.mouse.wheel(0, 250)
        self.tap(option)


def check_a_shot(page, attacker, target, *, rosters):
    thumb = Thumb(page)
    thumb.tap(page.get_by_test_id("stMain").get_by_role("link", name="Check a play"))
    thumb.select("Attacker", attacker)
    thumb.select("Target", target)
    if rosters:
        thumb.press("boltgun")
    else:
        thumb.select("Weapon", "boltgun")
    for text in ('Up to 24"', "Full cover", "Aimed", "3", "Hit roll played as a hit"):
        thumb.press(text)
    verdict = page.get_by_role("alert").filter(has_text="Played wrongly")
    expect(verdict).to_contain_text(
        re.compile(r"aimed \+1, full cover -2\), rolled 3, played as a hit.*p\. 36")
    )
    assert thumb.taps <= MOST_TAPS
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_a_shot_gets_its_verdict_in_twelve_taps(start_server, visit, tmp_path):
    url = start_server(tmp_path).url
    check_a_shot(visit(url, width=390, height=844), "Bruiser", "Ammo-Jack", rosters=False)
    event_with_rosters(tmp_path)
    page = visit(url, width=390, height=844)
    check_a_shot(page, "Ann: Vex (Gang Queen)", "Bob: Brand (Champion)", rosters=True)
    page.get_by_role("link", name="Odds").click()
    expect(page.get_by_text('An aimed boltgun at 24" hits')).to_be_visible()
