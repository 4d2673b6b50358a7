"""The Import page, used in a real browser at a phone's width."""

from playwright.sync_api import expect

import battlelog
from tests.dashboard.test_games_in_chromium import upload
from tests.dropdown import pick

RESULTS = "date,player,opponent,result\n01/02/2026,Ann,Bob,win\n01/02/2026,Cy,Di,win\n"


def test_a_file_is_imported_replaced_put_back_renamed_and_withdrawn(start_server, visit, data):
    def leaders():
        return [row.player for row in battlelog.standings(battlelog.tournaments()[0].id) if row.points]

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    def choose(event):
        pick(page.get_by_role("combobox", name="Event"), event)

    page = visit(f"{start_server(data).url.rstrip('/')}/import", width=390, height=1400)
    main = page.get_by_test_id("stMain")
    upload(page, "club.csv", RESULTS)
    expect(main).to_contain_text("is ambiguous")
    assert "--" not in main.inner_text()
    press("The day comes first")
    expect(main).to_contain_text('"club" is stored')
    state = battlelog.tournament("club").state()
    assert (state.pack.rules, state.opened.date) == ("necromunda", "2026-02-01")

    upload(page, "mended.csv", RESULTS.replace("Bob,win", "Bob,loss").replace("01/02/2026", "2026-02-01"))
    expect(main).to_contain_text("Ann v Bob: Bob wins")
    expect(main).to_contain_text("Ann v Bob: Ann wins")
    assert "--" not in main.inner_text()
    assert main.evaluate("main => main.scrollWidth <= main.clientWidth")
    press("Replace what is stored")
    expect(main).to_contain_text("Replaced by mended.csv")
    assert leaders() == ["Bob", "Cy"]
    press("Count this copy instead")
    expect(main).to_contain_text("Another copy was chosen")
    assert leaders() == ["Ann", "Cy"]

    page.get_by_text("Rename or withdraw an event").click()
    choose("club")
    page.get_by_label("New name").fill("Winter")
    press("Rename")
    expect(page.get_by_text("Renamed.")).to_be_visible()
    choose("Winter")
    page.get_by_label("Why it is withdrawn").fill("Only a trial")
    press("Withdraw")
    expect(page.get_by_role("button", name="Undo").first).to_be_visible()
    expect(main).to_contain_text("Winter")
    assert battlelog.tournaments() == []
