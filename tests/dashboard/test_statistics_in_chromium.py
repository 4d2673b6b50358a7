"""An organiser's way from an empty statistics page to figures, in a real browser."""

import io

import pyarrow.parquet as pq
from playwright.sync_api import expect

from battlelog_events.integrity.grants import ORGANISER
from tests.dashboard.browsing import choose, fits, upload
from tests.disputed_game import BATTLE

HOSTILE = "=[x](y)"  # A formula to a spreadsheet, and a link to Markdown.
GAMES_OF = {"Escher": 2, "Goliath": 10, "Cawdor": 1, "Delaque": 11}
RESULTS = "event,date,player,gang,opponent,opponent gang,result\n" + "".join(
    f"{'Cup' if game else 'Open'},2026-02-01,{gang} {game},{gang},Rival {gang} {game},{HOSTILE},win\n"
    for gang, games in GAMES_OF.items()
    for game in range(games)
)


def test_results_are_imported_and_the_figures_arrive_sort_filter_and_download(server, visit):
    page = visit(server.link_for(ORGANISER, "/gangs"), height=1400)
    main = page.get_by_test_id("stMain")
    main.get_by_role("link", name="Import a game or results").click()
    upload(page, "dice.txt", "1\n2\n3\n4\n5\n6\n" * 10)
    expect(main).to_contain_text("No sign of unfair dice")
    upload(page, "typos.battle", BATTLE.replace("shoots", "shots").replace("moves", "mvoes"))
    expect(page.get_by_role("alert").filter(has_text="typos.battle").locator("br").first).to_be_attached()
    upload(page, "club.csv", RESULTS)
    expect(main).to_contain_text('"Cup" is stored')
    page.get_by_role("link", name="Statistics").click()
    expect(main).to_contain_text("24 games · Necromunda 2022", timeout=180_000)
    expect(page.get_by_text("has played enough to judge")).to_contain_text(HOSTILE)
    assert page.locator("a[href='y']").count() == 0

    # The table is drawn on a canvas. Its cells are also there for screen readers.
    table = page.get_by_test_id("stDataFrame").first
    expect(table.locator("tbody tr")).to_have_count(5)
    table.scroll_into_view_if_needed()
    wins_draws_and_losses = {"x": 0.29 * table.bounding_box()["width"], "y": 15}
    table.click(position=wins_draws_and_losses)
    expect(table.locator("tbody tr td:nth-child(2)")).to_have_text(["24", "1", "2", "10", "11"])

    page.get_by_role("button", name="Filters").click()
    choose(page, "Event", "Open")
    expect(main).to_contain_text("4 games · Necromunda 2022 · Event Open")
    page.keyboard.press("Escape")
    main.get_by_role("link", name="Players").click()
    expect(main).to_contain_text("Who wins most?")
    expect(main).to_contain_text("Event Open")
    page.go_back()
    expect(main).to_contain_text("Which gangs win?")
    page.set_viewport_size({"width": 390, "height": 900})
    page.reload()
    expect(main).to_contain_text("4 games · Necromunda 2022 · Event Open")
    expect(page.get_by_test_id("stVegaLiteChart").first).to_contain_text("1 of 1")
    assert fits(page)

    def download(label):
        with page.expect_download() as started:
            page.get_by_test_id("stDownloadButton").get_by_text(label).filter(visible=True).first.click()
        return started.value.path().read_bytes()

    assert f"'{HOSTILE}" in download("CSV").decode()
    assert HOSTILE in pq.read_table(io.BytesIO(download("Parquet")))["gang"].to_pylist()
