"""A player's phone in Chromium, which counts its taps."""

from playwright.sync_api import expect

WIDTH, HEIGHT = 390, 664


class Phone:
    def __init__(self, page):
        self.page = page
        self.taps = 0
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(str(error)))

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True).first

    def tap(self, *names):
        """A name that begins with @ is a fighter's."""
        for name in map(str, names):
            self.page.wait_for_selector("main:not([inert])")
            tile = self.page.locator(".piece").filter(has=self.page.get_by_text(name[1:], exact=True))
            (tile.first if name.startswith("@") else self.button(name)).click()
            self.taps += 1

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
