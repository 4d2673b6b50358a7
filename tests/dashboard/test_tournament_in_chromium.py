"""Nine players and three rounds, from registration to the podium."""

import re

from playwright.sync_api import expect

import battlelog
from battlelog.reports.tournament_documents import venue_screen
from battlelog_events.integrity.grants import ORGANISER
from battlelog_projections.tournament import result_commands
from battlelog_schemas.tournament import Result
from tests.dashboard.browsing import choose, press, says_winner, settle, task, upload

NAMES = ["Anna", "Bruno", "Cleo", "Dmitri", "Edith", "Farid", "Greta", "Hugo", "Ivy **x**"]


def first_name(table):
    return min(player.name for player in table.players)


def enter_results(page, desk):
    """The earlier name in the alphabet wins. Only the first table's result is entered on the page."""
    first, *others = (table for table in desk.state().tables() if table.open)
    for table in others:
        desk.record(table.number, [first_name(table)])
    expect(page.get_by_label(f"Score for {first_name(first)}").first).to_be_visible()
    settle(page)
    says_winner(page, first_name(first))
    press(page, "Save the result")
    expect(page.get_by_label(f"Score for {first_name(first)}")).to_have_count(0)


def pair(page, number):
    press(page, f"Pair round {number}")
    expect(page.get_by_role("heading", name=f"Round {number}")).to_be_visible()


def phone_of(page, visit, name):
    choose(page, "Player", name)
    expect(page.get_by_role("button", name="Drop from the event")).to_be_visible()
    settle(page)
    if not page.get_by_role("button", name="Show a new code").is_visible():
        page.get_by_text("Personal code", exact=True).click()
    press(page, "Show a new code")
    expect(page.get_by_alt_text("Personal QR code")).to_be_visible()
    phone = visit(page.get_by_test_id("stCode").inner_text().strip(), width=390)
    expect(phone.get_by_role("heading", name=name)).to_be_visible()
    return phone


def test_an_event_from_registration_to_the_podium(server, visit):
    page = visit(server.link_for(ORGANISER, "/organise"), height=1400)
    press(page, "New event")
    page.get_by_label("Name of the event").fill("Sump Open")
    press(page, "Open the event")
    page.get_by_label("Name", exact=True).fill(NAMES[0])
    page.get_by_label("Gang", exact=True).fill("Escher")
    page.get_by_role("button", name="Register", exact=True).click()
    expect(page.get_by_text("One player")).to_be_visible()
    page.get_by_text("Register several at once").click()
    page.get_by_label("Names, one on each line").fill("\n".join(NAMES[1:]))
    press(page, "Register them all")
    expect(page.locator("td", has_text=NAMES[-1])).to_be_attached()
    desk = battlelog.tournament("Sump Open", data=server.folder)

    task(page, "Round")
    pair(page, 1)
    tables = desk.state().tables()
    assert [len(table.players) for table in tables] == [2, 2, 2, 2, 1]

    # At table 1, the loser's report is confirmed from the winner's phone.
    winner, loser = sorted(player.name for player in tables[0].players)
    task(page, "Players")
    phone = phone_of(page, visit, winner)
    won = [player.name for player in tables[0].players].index(winner)
    result = Result((won,), scores=(2, 5) if won else (5, 2))
    desk.decide(lambda now: result_commands.report(now.table(1, 1), now.player(loser), result))
    press(phone, "Confirm")
    expect(phone.get_by_test_id("stAlertContentSuccess")).to_contain_text(f"{winner} 5")
    phone.close()

    page.get_by_text("Details", exact=True).click()
    details = page.get_by_test_id("stForm").filter(has_text="Save details")
    upload(details, "a.csv", "name,type,gang,cost\nGrendel,Forge Tyrant,Goliath,200\n")
    expect(details.get_by_text("a.csv")).to_be_visible()
    press(page, "Save details")
    expect(page.locator("td", has_text="Goliath")).to_be_attached()
    assert desk.state().player(winner).rating == 200

    task(page, "Round")
    enter_results(page, desk)
    task(page, "Players")
    dropped = max(player.name for player in tables[1].players)
    choose(page, "Player", dropped)
    settle(page)
    press(page, "Drop from the event")
    expect(page.get_by_role("button", name="Readmit")).to_be_visible()
    task(page, "Round")
    pair(page, 2)
    second = [table.versus for table in desk.state().tables(2)]
    assert len(second) == 4
    assert dropped not in " ".join(second)
    enter_results(page, desk)

    task(page, "Correct a result")
    choose(page, "The result to correct", "Round 1, table 1")
    says_winner(page, loser)
    expect(page.get_by_text("What this would change")).to_be_visible()
    expect(page.locator("td", has_text=re.compile(r"\d → \d")).first).to_be_attached()
    press(page, "Correct the result")
    expect(page.get_by_text("a correction needs a reason")).to_be_visible()
    page.get_by_label("Reason").fill("The slip was misread")
    press(page, "Correct the result")
    expect(page.get_by_role("dialog")).to_contain_text("The winner has the lower score")
    press(page, "Yes, go ahead")
    expect(page.get_by_text("What this would change")).to_have_count(0)
    assert [table.versus for table in desk.state().tables(2)] == second

    task(page, "Round")
    pair(page, 3)
    enter_results(page, desk)
    press(page, "Finish the event")
    page.get_by_text("See the podium").click()

    wins = dict.fromkeys(NAMES, 0)
    for table in desk.state().tables():
        wins[loser if (table.round, table.number) == (1, 1) else first_name(table)] += 1
    rows = battlelog.standings("Sump Open", data=server.folder)
    assert {row.player: row.points for row in rows} == {name: 3 * count for name, count in wins.items()}
    podium = page.locator(".st-key-podium").get_by_role("heading")
    expect(podium).to_have_text([row.player for row in rows if row.rank <= 3])


def test_a_long_name_pushes_nothing_off_the_paper_or_the_screen(browser):
    desk = battlelog.new_tournament("Open")
    desk.register("Anna", "Bruno", "Maximiliana Featherstonehaugh-Cholmondeley", gang="Corpse Grinder Cult")
    desk.pair()
    desk.record(1, scores=[1, 0])

    def overhang(selector):
        right = "all => Math.max(...all.map(each => each.getBoundingClientRect().right)) - innerWidth"
        return page.locator(selector).evaluate_all(right)

    with browser.new_page(viewport={"width": 390, "height": 720}) as page:
        page.set_content(desk.slips())
        assert overhang("table") <= 0
        expect(page.get_by_text(f"{desk.state().table(1, 2).versus} has a bye")).to_be_visible()
        page.set_content(desk.export("html").decode())
        assert overhang("th:text-is('Points') >> nth=0") <= 0

        page.set_viewport_size({"width": 718, "height": 1000})  # A4, less its margins
        page.emulate_media(media="print")
        assert overhang("table") <= 0

        page.set_content(venue_screen(desk.state(), 0))
        lines = "th => { const r = new Range(); r.selectNodeContents(th); return r.getClientRects().length }"
        assert [page.get_by_text(word, exact=True).evaluate(lines) for word in ("Rank", "Points")] == [1, 1]
