"""A player's phone in Chromium, which counts its taps."""

import math
import time

from playwright.sync_api import expect

WIDTH, HEIGHT = 390, 664
# The page takes a second tap on one spot for a slip of the thumb, unless this long has passed.
BOUNCE_SECONDS, BOUNCE_PIXELS = 0.37, 34


class Phone:
    def __init__(self, page):
        self.page = page
        self.taps = 0
        self.errors = []
        self._last_tap = (0.0, (0, 0))
        page.on("pageerror", lambda error: self.errors.append(str(error)))

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True).first

    def tile(self, name):
        return self.page.locator(".piece").filter(has=self.page.get_by_text(name, exact=True)).first

    def tap(self, *names):
        """A name that begins with @ is a fighter's."""
        for name in map(str, names):
            self.settle()
            self.press(self.tile(name[1:]) if name.startswith("@") else self.button(name))

    def settle(self):
        self.page.wait_for_selector("main:not([inert]):not(:has([inert]))")

    def press(self, control):
        spot = control.evaluate(
            "e => { e.scrollIntoView({block: 'nearest'}); const r = e.getBoundingClientRect();"
            "return [r.x + r.width / 2, r.y + r.height / 2]; }"
        )
        when, where = self._last_tap
        if math.dist(spot, where) < BOUNCE_PIXELS or spot == [0, 0]:
            time.sleep(max(when + BOUNCE_SECONDS - time.monotonic(), 0))
        control.click()
        self._last_tap = time.monotonic(), spot
        self.taps += 1

    def type(self, box, text):
        """Costs a tap on the box, and one for each key."""
        self.press(box)
        box.fill(text)
        self.taps += len(text)

    def sees(self, text, where="body"):
        expect(self.page.locator(where).first).to_contain_text(text)

    def catches_up(self, other):
        other.page.wait_for_selector("main:not([inert])")
        self.page.wait_for_selector(f'main[data-seq="{other.page.get_attribute("main", "data-seq")}"]')

    def pieces(self):
        tiles = self.page.locator(".piece").all()
        return {tile.get_attribute("data-name"): tile.locator("small").inner_text() for tile in tiles}

    def fits(self):
        return self.page.evaluate(
            "[...document.querySelectorAll('body, main')].every(e => e.scrollWidth <= innerWidth)"
        )

    def scrolls(self):
        return self.page.evaluate(
            "(main => main.scrollHeight > main.clientHeight)(document.querySelector('main'))"
        )
