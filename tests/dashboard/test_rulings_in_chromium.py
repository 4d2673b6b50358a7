"""A referee's two jobs in a real browser, with no notation typed."""

import re

from playwright.sync_api import expect

import battlelog
from battlelog_events.formats import jsonl
from battlelog_events.integrity import receipts
from tests.dashboard.test_games_in_chromium import upload
from tests.disputed_game import TOLL_GATE, true_and_forged_logs


def test_an_upload_is_ruled_a_miss_in_three_clicks_and_the_figures_follow(start_server, visit, tmp_path):
    server = start_server(tmp_path)
    page = visit(f"{server.url}/import", width=390)
    upload(page, "toll-gate.battle", TOLL_GATE)
    page.get_by_role("link", name="Replay toll-gate").click()
    expect(page.locator(".bl-step")).to_contain_text("played as a hit")
    page.get_by_role("button", name="Rule as the dice fell").dblclick()
    expect(page.get_by_text("The referee ruled that Vex's shot at Holt missed").first).to_be_visible()
    expect(page.locator("[data-model=Holt]")).to_contain_text("active")
    expect(page.get_by_role("button", name="Ruled on at event 7")).to_be_visible()
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")

    assert battlelog.export("toll-gate", data=tmp_path).count(b'"type":"ruled"') == 1
    sheet = {line.name: line for line in battlelog.sheet("toll-gate", data=tmp_path)}
    assert (sheet["Holt"].status, sheet["Holt"].to_roll, sheet["Vex"].xp) == ("active", None, 0)
    battlelog.build(data=tmp_path)
    shot = battlelog.sql("SELECT hits, wounds, out_of_action FROM attacks WHERE seq = 7", data=tmp_path)
    assert shot == [{"hits": 0, "wounds": 0, "out_of_action": 0}]


def test_a_forged_log_fails_its_receipt_and_the_true_one_takes_its_place(start_server, visit, tmp_path):
    true, forged = true_and_forged_logs()
    receipt = receipts.issue(tmp_path / "the other club", true)
    server = start_server(tmp_path / "data")
    page = visit(f"{server.url}/import")
    upload(page, "forged.jsonl", jsonl.write(forged).decode())
    page.get_by_role("link", name="Replay toll-gate").click()
    expect(page.get_by_text("Not vouched for")).to_be_visible()
    page.get_by_role("link", name="Check a player's receipt").click()
    page.get_by_role("textbox", name="Receipt").fill(receipt.code)
    page.get_by_role("button", name="Check it").click()
    expect(page.get_by_text(re.compile("No: the log of .* is not the one"))).to_be_visible()

    page.goto(f"{server.url}/import")
    upload(page, "true.jsonl", jsonl.write(true).decode())
    expect(page.get_by_text("is kept beside it")).to_be_visible()
    page.goto(f"{server.url}/receipt?code={receipt.signed}")
    page.get_by_role("button", name="Trust this receipt").click()
    expect(page.get_by_text(re.compile("Yes: the log of .* is the one"))).to_be_visible()
    page.goto(f"{server.url}/replay?game=toll-gate")
    expect(page.get_by_text("Unedited: a receipt")).to_be_visible()
    expect(page.locator(".bl-step")).to_contain_text("played as a hit")
