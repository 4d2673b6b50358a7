"""Uses the dashboard's pages and the phone's lobby in Chromium."""

from contextlib import suppress

from playwright.sync_api import TimeoutError as TimedOut, expect


def settle(page):
    """Waits until Streamlit has finished drawing."""
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.locator('[data-stale="true"]')).to_have_count(0)


def press(page, name):
    page.get_by_role("button", name=name).click()


def task(page, name):
    """Presses one of a row of buttons."""
    settle(page)
    page.get_by_test_id("stButtonGroup").get_by_text(name, exact=True).click()


def choose(page, label, option):
    """Picks from a list. One closes if the page is redrawn under it, so it may need opening again."""
    settle(page)
    field = page.get_by_test_id("stSelectbox").filter(has=page.get_by_text(label, exact=True))
    for _ in range(5):
        field.get_by_role("combobox").click()
        with suppress(TimedOut):
            return page.get_by_role("option", name=option).first.click(timeout=4000)
    raise AssertionError(f'The list never offered "{option}".')


def upload(page, name, text):
    page.locator("input[type=file]").first.set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    )


def fits(page):
    return page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def says_winner(page, name):
    page.get_by_test_id("stRadio").get_by_text(f"{name} wins", exact=True).click()


def press_in_lobby(phone, *names):
    """A name that begins with @ is the title of an option, such as a fighter."""
    for name in names:
        option = phone.page.locator(".option").filter(has=phone.page.get_by_text(name[1:], exact=True))
        phone.press(option if name.startswith("@") else phone.button(name))


def type_roster(phone, lines):
    phone.page.locator("textarea").fill(lines)
    phone.press(phone.page.get_by_role("button", name="Use these"))


def record_lines(phone, *lines):
    """Sends whole steps in the notation, for tests that are not about tapping them in."""
    for line in lines:
        seq = phone.page.locator("main[data-seq]").get_attribute("data-seq")
        phone.page.evaluate(
            "async text => (await import('/table/link.js')).send({type: 'line', text}, text)", line
        )
        phone.page.wait_for_selector(f'main:not([data-seq="{seq}"])')
