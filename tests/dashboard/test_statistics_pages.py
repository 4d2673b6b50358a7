import shutil
import time
from datetime import date
from pathlib import Path

import pytest
from filelock import FileLock

from battlelog.app import refresh
from battlelog.reports import summaries
from battlelog_dashboard import navigation
from battlelog_events.integrity.grants import ORGANISER, SPECTATOR
from battlelog_pipelines.statistics import gangs, kit, selection
from battlelog_pipelines.statistics.luck import Luck
from battlelog_pipelines.warehouse import is_outdated
from battlelog_schemas.errors import BadInput
from tests.battlelog.test_playout_command import MISS_PLAYED_AS_A_KILL, OPENING
from tests.dashboard.headless import answer, links, press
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


def once_built(app, folder):
    deadline = time.monotonic() + 300
    while refresh.refresher(folder).building and time.monotonic() < deadline:
        time.sleep(0.05)
    return app.run()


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
    assert sorted(app.dataframe[0].value["Win rate (likely range)"]) == [0, 100]


def test_a_version_1_warehouse_is_rebuilt_for_whoever_opens_a_page(open_view, data):
    shutil.copytree(Path(__file__).parents[1] / "version_1/fixtures/club", data)
    assert is_outdated(data)
    assert "gang" in answer(once_built(open_view("gangs", SPECTATOR), data))
    assert not is_outdated(data)


@pytest.mark.parametrize(
    ("page", "choice", "sentence"),
    [
        ("weapons", "use", "It hit with 60 of 60 rolls, where average dice would hit with 30"),
        ("weapons", "worth", "lasgun: about 4 casualties a game for every 100 credits"),
        ("luck", "player", "Ann had good luck over 30 rolls"),
        ("luck", "dice", "says nothing about any person"),
    ],
)
def test_each_question_has_its_own_answer(open_view, data, page, choice, sentence):
    fill(data, 60)
    app = open_view(page)
    assert sentence in answer(app.segmented_control[0].set_value(choice).run())


def test_simulated_games_are_shown_when_there_are_no_others_and_say_so(open_view, data):
    fill(data, 5, origin="simulated")
    assert any("played by bots" in text.value for text in open_view("gangs").markdown)


def test_new_games_reach_the_figures_by_themselves_and_the_page_does_not_wait(open_view, cli, data, tmp_path):
    (file := tmp_path / "duel.battle").write_text(f"{OPENING}result: Ash wins")
    cli("import", file)
    with FileLock(data / "build.lock"):
        app = open_view("gangs", SPECTATOR)
        assert any("Adding the latest games" in caption.value for caption in app.caption)
        assert not app.button and not app.info
    assert "the most played has 1 game" in answer(once_built(app, data))
    assert not any("Adding" in caption.value for caption in app.caption)


@pytest.mark.parametrize("page", ["gangs", "sql"])
def test_a_damaged_file_is_built_again_and_nobody_is_told_to_run_a_command(
    open_view, data, monkeypatch, page
):
    fill(data, 5)
    for file in (data / "warehouse/games").glob("*.parquet"):
        file.write_bytes(b"damaged")
    monkeypatch.setattr(refresh, "_run_build", lambda folder: fill(folder, 6))
    app = open_view("gangs", SPECTATOR) if page == "gangs" else press(open_view("sql"), "Run")
    assert not app.error
    once_built(app, data)
    assert "the most played has 6 games" in answer(open_view("gangs"))


def test_a_failed_build_is_explained_to_the_organiser_and_not_tried_again_at_once(
    open_view, cli, data, tmp_path, monkeypatch
):
    builds = []
    monkeypatch.setattr(refresh, "_run_build", lambda folder: builds.append(folder) or "The disk is full.")
    (file := tmp_path / "duel.battle").write_text(f"{OPENING}result: Ash wins")
    cli("import", file)
    assert "The disk is full" in once_built(open_view("gangs", ORGANISER), data).error[0].value
    assert "disk" not in open_view("weapons", SPECTATOR).error[0].value
    assert builds == [data]


@pytest.mark.parametrize(
    ("page", "query"),
    [("gangs", {"event": "No such"}), ("weapons", {"since": "2030-01-01"}), ("luck", {"rules": "chess"})],
)
def test_a_filter_that_matches_nothing_says_so_and_can_be_cleared(open_view, data, page, query):
    fill(data, 5)
    app = open_view(page, **query)
    assert "No game matches these filters" in answer(app)
    assert "too few" in answer(app.button[0].click().run()).lower()
    assert not app.query_params


@pytest.mark.parametrize(("page", "part"), [("gangs", "gang"), ("weapons", "weapon"), ("luck", "game")])
def test_a_link_to_something_that_is_not_in_the_figures_shows_no_other(open_view, data, page, part):
    fill(data, 5)
    app = open_view(page, **{part: "Nothing"})
    assert "which is not here" in app.warning[0].value
    assert app.selectbox[-1].value is None


def test_filters_are_in_the_address_and_go_along_to_the_other_pages(open_view, data):
    fill(data, 12)
    app = open_view("gangs", event="Open", until="soon")
    assert "until" in app.warning[0].value
    assert "the most played has 4 games" in answer(app)
    app.date_input[0].set_value(date(2001, 1, 1)).run()
    assert "the most played has 4 games" in answer(app)
    assert "since=2001-01-01" in links(app)["Weapons"].query_string
    assert "event=Open" in links(app)["Weapons"].query_string
    assert selection.Selection.__struct_fields__ == navigation.FILTERS


def test_real_and_simulated_games_are_chosen_between(open_view, data):
    made = Handmade(data)
    for origin in ("real", "simulated", "simulated"):
        made.game(origin=origin)
    made.publish()
    app = open_view("gangs")
    assert "has 1 game" in answer(app)
    assert "has 2 games" in answer(app.selectbox[0].set_value("Necromunda 2022 (simulated)").run())
    assert "has 2 games" in answer(open_view("gangs", **app.query_params))


def test_games_are_counted_as_games_when_both_sides_have_the_gang_and_the_weapon(open_view, data):
    made = Handmade(data)
    for number in range(14):
        made.game(("Escher", "Escher" if number else "Orlock"), logged=True, detail="every roll")
        made.fighter("A", "lasgun")
        made.fighter("B", "lasgun")
    made.publish()
    gangs = open_view("gangs")
    assert "the most played has 1 game." in answer(gangs)
    assert (gangs.dataframe[0].value["Games"][0], len(gangs.dataframe[-1].value)) == (14, 14)
    wins, worth = open_view("weapons"), open_view("weapons", question="worth")
    assert wins.dataframe[0].value["Games"][0] == worth.dataframe[0].value["Logged games"][0] == 14
    assert len(wins.dataframe[-1].value) == 14


def test_the_only_gang_with_enough_games_is_not_said_to_lead(open_view, data):
    made = Handmade(data)
    for number in range(24):
        made.game(("Escher", f"Gang {number % 4}"), number % 2)
    made.publish()
    assert "Only Escher has played enough to judge" in answer(open_view("gangs"))


def test_the_events_of_a_season_are_in_the_address(open_view, cli, tmp_path):
    rows = [f"{event},2026-01-0{day},{event} winner,Bob,win" for day, event in enumerate(("Cup", "Open"), 1)]
    (file := tmp_path / "club.csv").write_text("\n".join(["event,date,player,opponent,result", *rows]))
    cli("import", file)
    app = open_view("event_statistics").toggle[0].set_value(True).run()
    assert "2 players share first place" in answer(app)
    app.multiselect[0].set_value(["Cup"]).run()
    assert "Cup winner" in answer(open_view("event_statistics", **app.query_params))


def test_an_empty_page_sends_the_organiser_to_import_and_a_spectator_nowhere(open_view):
    assert links(open_view("gangs"))["Import a game or results"].page == "import"
    assert "Import a game or results" not in links(open_view("gangs", SPECTATOR))


@pytest.mark.parametrize(
    ("luck", "rolls", "sentence"),
    [
        (1.3, 40, "Ann had good luck over 40 rolls: dice are this good about 1 time in 10."),
        (-0.5, 40, "Ann had ordinary luck over 40 rolls."),
        (-4, 40, "Ann had bad luck over 40 rolls: dice are this bad less than 1 time in 100."),
        (4, 19, "Ann made 19 rolls: too few to call lucky or unlucky."),
    ],
)
def test_luck_is_good_bad_or_ordinary(luck, rolls, sentence):
    assert summaries.about_luck({"Ann": Luck(luck=luck, variance=1, rolls=rolls)}) == sentence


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


def test_luck_offers_the_latest_games_and_counts_all_of_a_players(open_view, data, monkeypatch):
    monkeypatch.setattr(selection, "GAMES_LISTED", 4)
    fill(data, 12)
    app = open_view("luck")
    assert len(app.selectbox[-1].options) == 4
    assert any("latest 4 games" in caption.value for caption in app.caption)
    assert "6 rolls" in answer(app.segmented_control[0].set_value("player").run())
    assert len(app.dataframe[0].value) == 6


def test_luck_tells_a_rematch_on_the_same_day_from_the_first_game(open_view, data):
    fill(data, 12, label=None)
    assert len(set(open_view("luck").selectbox[-1].options)) == 12
