"""Picks from one of Streamlit's lists in Chromium."""

from contextlib import suppress

from playwright.sync_api import TimeoutError as TimedOut


def pick(box, option):
    """A list closes if the page scrolls or is redrawn under it, so it may need opening again."""
    wanted = box.page.get_by_role("option", name=option).first
    for _ in range(5):
        box.click()
        with suppress(TimedOut):
            return wanted.click(timeout=4000)
    raise AssertionError(f'The list never offered "{option}".')
