import io
import shutil
from datetime import date
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from battlelog_events.integrity.grants import SPECTATOR
from battlelog_pipelines.statistics import gangs, kit, selection
from battlelog_pipelines.warehouse import is_outdated
from battlelog_schemas.errors import BadInput
from tests.battlelog.test_playout_command import MISS_PLAYED_AS_A_KILL, OPENING
from tests.pipelines.statistics.handmade import Handmade

HOSTILE = "=1+1 <b>[x](http://example.invalid)</b>"
PAGES = ["gangs", "weapons", "fighters", "players", "luck"]


def fill(folder, games, **columns):
    made = Handmade(folder)
    for number in range(games):
        players, won = ("Ann", "Bob") if number % 2 else ("Bob", "Ann"), int(number % 6 > 0)
        day = date(2026, 1 + number % 3, 1)
        event = "Open" if number < 4 else None
        made.game(
            (HOSTILE, "Orlock"),
            won,
            players,
            logged=True,
            detail="every roll",
            date=day,
            event=event,
            **columns,
        )
        made.fighter("A", "lasgun", skills=["Evade"])
        made.fighter("B", "shotgun", type="Juve")
        dice = {"dice_logged": True, "hit_rolls": 1, "hits": 1, "expected_hits": 0.5}
        made.add("attacks", model="A", type="Ganger", weapon="lasgun", range=7, out_of_action=1, **dice)
        made.add("rolls", seq=5, side="A", purpose="hit", faces=["4"], chance=0.5, passed=True)
        made.add("faces", side="A", die="D6", face="4", count=1, die_faces=list("123456"))
    made.publish()


def answer(app):
    assert not app.exception
    return next(text.value for text in app.markdown if text.value.startswith("####")).replace("\\", "")


@pytest.mark.parametrize("page", [*PAGES, "playouts"])
def test_with_no_games_a_page_says_what_to_do(open_view, page):
    assert "no games yet" in open_view(page).info[0].value


@pytest.mark.parametrize("page", PAGES)
def test_five_games_are_too_few(open_view, data, page):
    fill(data, 5)
    assert "too few" in answer(open_view(page)).lower()


def test_a_filter_narrows_the_answer_and_a_new_build_replaces_it(open_view, data):
    fill(data, 60)
    app = open_view("gangs")
    assert "stronger than average: with" in answer(app)
    next(box for box in app.selectbox if box.label == "Event").set_value("Open").run()
    assert "the most played has 4 games" in answer(app)
    fill(data, 7)
    assert "the most played has 7 games" in answer(open_view("gangs"))


@pytest.mark.parametrize(("page", "module"), [("gangs", gangs), ("weapons", kit)])
def test_under_a_filter_raw_rates_are_shown_before_the_model_is_fitted(
    open_view, data, monkeypatch, page, module
):
    def never_ready(*_):
        raise BadInput("still fitting")

    fill(data, 60)
    app = open_view(page)
    monkeypatch.setattr(module, "fit_from_last", never_ready)
    app.date_input[0].set_value(date(2026, 2, 1)).run()
    assert "still fitting" in app.error[0].value
    assert app.dataframe[0].value["Games"].tolist() == [40, 40]
    assert "%" in app.dataframe[0].value["Win rate (95% interval)"][0]


def test_a_version_1_warehouse_is_rebuilt_for_whoever_opens_a_page(open_view, data):
    shutil.copytree(Path(__file__).parents[1] / "version_1/fixtures/club", data)
    assert is_outdated(data)
    assert "gang" in answer(open_view("gangs", SPECTATOR))
    assert not is_outdated(data)


@pytest.mark.parametrize(
    ("page", "choice", "sentence"),
    [
        ("weapons", "What does it do?", "It hit with 60 of 60 rolls, where 30 were due"),
        ("weapons", "What is it worth?", "lasgun: 4.00 Out of Action"),
        ("luck", "A player", "For Ann, the dice were worth +"),
        ("luck", "Are the dice fair?", "says nothing about any person"),
    ],
)
def test_each_question_has_its_own_answer(open_view, data, page, choice, sentence):
    fill(data, 60)
    app = open_view(page)
    assert sentence in answer(app.segmented_control[0].set_value(choice).run())


def test_simulated_games_are_shown_when_there_are_no_others_and_say_so(open_view, data):
    fill(data, 5, origin="simulated")
    assert any("played by bots" in text.value for text in open_view("gangs").markdown)


def test_only_the_organiser_can_refresh_stale_figures(open_view, cli, tmp_path):
    (file := tmp_path / "duel.battle").write_text(f"{OPENING}result: Ash wins")
    cli("import", file)
    spectator = open_view("gangs", SPECTATOR)
    assert "not been built yet" in spectator.warning[0].value
    assert not spectator.button
    assert "the most played has 1 game" in answer(open_view("gangs").button[0].click().run())


def test_a_mistake_is_played_out(open_view, cli, tmp_path):
    (file := tmp_path / "duel.battle").write_text(OPENING + MISS_PLAYED_AS_A_KILL)
    cli("import", file)
    app = open_view("playouts", game="duel")
    app.select_slider[0].set_value(50).run()
    assert "It probably mattered" in answer(app.button[0].click().run())


def test_sql_answers_a_select_and_refuses_the_rest(open_view, data):
    fill(data, 5)
    app = open_view("sql")
    assert app.button[0].click().run().dataframe[0].value["attacks"].tolist() == [5]
    app.text_area[0].set_value("DELETE FROM games")
    assert "read" in app.button[0].click().run().error[0].value


@pytest.mark.parametrize("page", ["sql", "playouts"])
def test_spectators_cannot_start_heavy_work(open_view, page):
    app = open_view(page, SPECTATOR)
    assert "Only the organiser" in app.warning[0].value
    assert not app.button


def test_in_a_browser_names_stay_text_and_tables_download(start_server, visit, tmp_path):
    from playwright.sync_api import expect

    fill(tmp_path / "served", 60)
    page = visit(f"{start_server(tmp_path / 'served').url}/gangs")
    expect(page.get_by_text("is stronger than average")).to_contain_text("=1+1 <b>[x](http:")
    expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(3)
    assert page.locator("a[href*='example.invalid']").count() == 0

    def download(label):
        with page.expect_download() as started:
            page.get_by_test_id("stDownloadButton").get_by_text(label).first.click()
        return started.value.path().read_bytes()

    assert f"'{HOSTILE}" in download("CSV").decode()
    assert pq.read_table(io.BytesIO(download("Parquet")))["gang"].to_pylist() == [HOSTILE, "Orlock"]


def test_luck_offers_the_latest_games_and_counts_all_of_a_players(open_view, data, monkeypatch):
    monkeypatch.setattr(selection, "GAMES_LISTED", 4)
    fill(data, 12)
    app = open_view("luck")
    assert len(app.selectbox[-1].options) == 4
    assert any("latest 4 games" in caption.value for caption in app.caption)
    assert "in 6 rolls" in answer(app.segmented_control[0].set_value("A player").run())
    assert len(app.dataframe[0].value) == 6
