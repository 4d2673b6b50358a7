"""A disputed shot with no log, on a phone. Every tap from the home page counts, and nothing is typed."""

import re
from contextlib import suppress

from playwright.sync_api import TimeoutError as TimedOut, expect

from tests.dashboard.browsing import fits, settle
from tests.dashboard.test_odds_page import event_with_rosters

MOST_TAPS = 12
# Only the options in view exist. This runs at every frame, and goes round the list until it has one.
SCROLL_TO = """wanted => {
  const list = document.querySelector("[role=listbox]");
  if (!list) return false;
  if ([...list.querySelectorAll("[role=option]")].some((each) => each.innerText === wanted)) return true;
  const atTheEnd = list.scrollTop + list.clientHeight >= list.scrollHeight - 1;
  list.scrollTop = atTheEnd ? 0 : list.scrollTop + list.clientHeight / 2;
}"""


class Thumb:
    def __init__(self, page):
        self.page, self.taps = page, 0

    def tap(self, control):
        self.taps += 1
        settle(self.page)
        control.click()

    def press(self, text):
        self.tap(self.page.get_by_test_id("stMain").locator("button", has_text=re.compile(f"^{text}$")))

    def select(self, label, wanted):
        """Opens a list, scrolls it to an option, and taps that.

        It tries again if a redraw closed the list, or moved another option under the tap.
        """
        self.taps += 2
        box = self.page.get_by_role("combobox", name=re.compile(f"{label}$"))
        for _ in range(8):
            settle(self.page)
            box.click()
            with suppress(TimedOut, AssertionError):
                self.page.wait_for_function(SCROLL_TO, arg=wanted, timeout=8000)
                self.page.get_by_role("option", name=wanted, exact=True).click(timeout=4000)
                return expect(box).to_have_value(wanted, timeout=4000)
        raise AssertionError(f'"{wanted}" could not be chosen.')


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
    assert fits(page)


def test_a_shot_gets_its_verdict_in_twelve_taps(server, visit):
    page = visit(server.url, width=390, height=844)
    check_a_shot(page, "Bruiser", "Ammo-Jack", rosters=False)
    event_with_rosters(server.folder)
    page.goto(server.url)
    check_a_shot(page, "Ann: Vex (Gang Queen)", "Bob: Brand (Champion)", rosters=True)
    page.get_by_role("link", name="Odds").click()
    expect(page.get_by_text('An aimed boltgun at 24" hits')).to_be_visible()
