"""Importing, finding, replaying and ruling on games."""

import re

import pytest
from playwright.sync_api import expect

import battlelog
from battlelog_events.integrity.grants import ORGANISER, Grant
from tests.dashboard.browsing import fits, press, upload
from tests.disputed_game import AS_A_MISS, AWKWARD, BATTLE, HEADER, TOLL_GATE, awkward_battle, store_battle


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
    assert fits(phone)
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
    page.get_by_test_id("stSidebar").get_by_role("link", name="Referee").click()
    expect(page.get_by_text("Settled (1)")).to_be_visible()


def test_an_upload_is_ruled_a_miss_in_three_clicks_and_a_double_click_rules_once(server, visit):
    page = visit(server.link_for(ORGANISER, "/import"), width=390)
    upload(page, "toll-gate.battle", TOLL_GATE)
    page.get_by_role("link", name="Replay toll-gate").click()
    expect(page.locator(".bl-step")).to_contain_text("played as a hit")
    page.get_by_role("button", name="Rule as the dice fell").dblclick()
    expect(page.get_by_text("The referee ruled that Vex's shot at Holt missed").first).to_be_visible()
    expect(page.locator("[data-model=Holt]")).to_contain_text("active")
    expect(page.get_by_role("button", name="Ruled on at event 7")).to_be_visible()
    assert fits(page)
    assert battlelog.export("toll-gate", data=server.folder).count(b'"type":"ruled"') == 1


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


def test_a_search_survives_going_back_and_reloading(server, visit):
    for label in ("first light", "last stand"):
        store_battle(server.folder, HEADER.replace("sump-bridge", label))
    page = visit(f"{server.url}/games", width=390)
    main = page.get_by_test_id("stMain")
    page.get_by_label("Search").fill("first light")
    page.keyboard.press("Enter")
    expect(main).to_contain_text("1 game")
    main.get_by_role("link", name="first light").click()
    expect(main.locator(".bl-timeline")).to_be_visible()
    for again in (page.go_back, page.reload):
        again()
        expect(page).to_have_url(re.compile("search=first"))
        expect(page.get_by_label("Search")).to_have_value("first light")
        expect(main).to_contain_text("1 game")


def test_results_are_imported_replaced_and_put_back(server, visit):
    def leaders():
        (event,) = battlelog.tournaments(data=server.folder)
        return [row.player for row in battlelog.standings(event.id, data=server.folder) if row.points]

    results = "date,player,opponent,result\n01/02/2026,Ann,Bob,win\n01/02/2026,Cy,Di,win\n"
    page = visit(server.link_for(ORGANISER, "/import"), width=390, height=1400)
    main = page.get_by_test_id("stMain")
    upload(page, "club.csv", results)
    expect(main).to_contain_text("is ambiguous")
    assert "--" not in main.inner_text()
    press(page, "The day comes first")
    expect(main).to_contain_text('"club" is stored')
    state = battlelog.tournament("club", data=server.folder).state()
    assert (state.pack.rules, state.opened.date) == ("necromunda", "2026-02-01")

    upload(page, "mended.csv", results.replace("Bob,win", "Bob,loss").replace("01/02/2026", "2026-02-01"))
    expect(main).to_contain_text("Ann v Bob: Bob wins")
    expect(main).to_contain_text("Ann v Bob: Ann wins")
    assert "--" not in main.inner_text()
    assert fits(page)
    press(page, "Replace what is stored")
    expect(main).to_contain_text("Replaced by mended.csv")
    assert leaders() == ["Bob", "Cy"]
    press(page, "Count this copy instead")
    expect(main).to_contain_text("Another copy was chosen")
    assert leaders() == ["Ann", "Cy"]
