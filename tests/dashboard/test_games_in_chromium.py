import re

import pytest
from playwright.sync_api import expect

import battlelog
from battlelog_events.integrity.grants import ORGANISER, Grant
from tests.disputed_game import AS_A_MISS, AWKWARD, BATTLE, awkward_battle, store_battle


@pytest.fixture(scope="module")
def server(start_server, tmp_path_factory):
    return start_server(tmp_path_factory.mktemp("served"), shared=True)


def upload(page, name, text):
    page.locator("input[type=file]").first.set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    )


def test_a_game_is_uploaded_replayed_disputed_and_ruled_on(server, visit):
    page = visit(server.link_for(ORGANISER))
    page.get_by_role("link", name="Import a game").click()
    upload(page, "typo.battle", BATTLE.replace("shoots", "shots"))
    expect(page.get_by_role("alert")).to_contain_text(re.compile(r"typo\.battle, line 16.*shoots"))
    upload(page, "game.battle", BATTLE)
    page.get_by_role("link", name="Replay sump-bridge").click()

    page.get_by_role("button", name=re.compile("Violation at event")).click()
    step, borr = page.locator(".bl-step").first, page.locator("[data-model=Borr]")
    expect(step).to_contain_text("needed 5")
    expect(step.get_by_role("img", name="3", exact=True).locator("i")).to_have_count(3)
    expect(borr).to_contain_text("pinned")
    link = page.url.removeprefix(server.url)
    page.keyboard.press("ArrowLeft")
    expect(borr).to_contain_text("active")

    game = re.search(r"game=(\w+)", link)[1]
    phone = visit(server.link_for(Grant("side", game, "Slag"), link), width=390)
    expect(phone.locator(".bl-step")).to_contain_text("needed 5")
    assert phone.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    phone.get_by_role("button", name="Receipt").click()
    receipt = phone.get_by_role("dialog").locator("pre").inner_text()
    phone.get_by_role("dialog").get_by_role("button", name="Close").click()
    phone.get_by_role("link", name="Dispute or rule").click()
    phone.get_by_label("What is wrong").fill("That was a miss")
    phone.get_by_role("button", name="Raise the dispute").click()
    expect(phone.get_by_text("Slag disputes event")).to_be_visible()
    expect(phone.get_by_text("Uphold the play")).to_have_count(0)

    page.get_by_role("link", name="Referee").click()
    page.get_by_role("link", name=re.compile("sump-bridge, event")).click()
    page.get_by_text("Correct it").click()
    page.get_by_text("Type it in the notation").click()
    page.get_by_role("textbox", name="The line as it should have been").fill(AS_A_MISS)
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("listitem").filter(has_text="Borr regains 1 wound")).to_be_visible()
    page.get_by_role("textbox", name="Referee").fill("Referee 01")
    page.get_by_role("textbox", name="Reason").fill("It needed a 5")
    page.get_by_role("button", name="Write the ruling").click()
    expect(page.get_by_text("Written as event")).to_be_visible()

    assert battlelog.replay(game, data=server.folder).models["Borr"].wounds == 2
    assert battlelog.verify(game, receipt=receipt, data=server.folder).ok
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save the case").click()
    assert "Referee 01 ruled that" in saved.value.path().read_text(encoding="utf-8")


def test_awkward_names_stay_text_on_every_page(server, visit):
    script, bold, drop, formula, image, link = AWKWARD
    game, shot = store_battle(server.folder, awkward_battle())
    battlelog.dispute(game, shot, author=link, reason=image, data=server.folder)
    page = visit(server.link_for(ORGANISER, "/referee"))
    page.on("dialog", lambda dialog: pytest.fail(f"a script ran: {dialog.message}"))
    main = page.get_by_test_id("stMain")

    def expect_as_text(*names):
        for name in names:
            expect(main).to_contain_text(re.compile("\u2060?".join(map(re.escape, name))))
        expect(main.locator("img, script, a[href='b']")).to_have_count(0)

    expect_as_text(script, bold, image, link)
    main.get_by_role("link", name=re.compile("onerror")).click()
    page.get_by_text("Void this action").click()
    expect_as_text(f"{bold} regains 1 wound", *AWKWARD)
    page.get_by_role("link", name="See it in Replay").click()
    expect(page.locator(".bl-list")).to_contain_text(f"{script} shoots {bold}")
    expect_as_text(*AWKWARD)
    page.get_by_role("link", name="Games").click()
    expect(page.get_by_label("Search")).to_be_visible()
    expect_as_text(drop, formula, image, link)
    page.get_by_role("link", name="Referee").click()
    page.get_by_role("link", name="Compare logs").click()
    page.get_by_role("combobox").last.fill(game[-6:])
    page.keyboard.press("Enter")
    upload(page, "other.battle", awkward_battle().replace("wound 5", "wound 6"))
    expect_as_text(f"{script} shoots {bold}")


def test_a_spectator_sees_a_simulated_game_marked_and_mapped(server, visit):
    [game] = battlelog.simulate(1, data=server.folder)
    page = visit(f"{server.url}/?game={game}")
    expect(page.get_by_text("Simulated: played by bots")).to_be_visible()
    expect(page.get_by_label("Map of the table").locator("circle")).to_have_count(
        len(battlelog.replay(game, data=server.folder).models)
    )
    expect(page.locator(".bl-legend").last).to_contain_text("off the table")
    expect(page.locator(".bl-list")).not_to_contain_text(re.compile(r"at \(\d"))
    expect(page.get_by_text("Watching as a spectator")).to_be_visible()
