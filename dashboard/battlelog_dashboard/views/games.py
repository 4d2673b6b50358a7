"""The page that lists and searches games."""

import streamlit as st

from battlelog.app.game_index import by_origin, review_of, search, titles
from battlelog.app.withdrawals import status_of
from battlelog_dashboard import game_ui, roles, ui
from battlelog_dashboard.server_config import data_folder
from battlelog_projections.replay.describe import plural
from battlelog_schemas.events import Origin

GAMES_ON_A_PAGE = 10


def choose(games: dict[Origin, list[str]]) -> list[str]:
    shown = "Real" if games["real"] else "Simulated"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input("Search", placeholder=game_ui.SEARCH_HINT)
        if games["real"] and games["simulated"]:
            shown = st.segmented_control("Show", ["Real", "Simulated", "Both"], default="Real", required=True)
    with st.spinner("Searching"):
        real = search(data_folder(), games["real"], typed) if shown != "Simulated" else []
        found = real + (search(data_folder(), games["simulated"], typed) if shown != "Real" else [])
    simulated = len(found) - len(real)
    mixed = 0 < simulated < len(found)
    if simulated and not mixed:
        ui.simulated_badge()
    noun = "simulated game" if simulated and not mixed else "game"
    st.caption(plural(len(found), noun) + (f", {simulated:,} simulated" if mixed else ""))
    return found


def show_page(found: list[str]) -> None:
    rows = st.container(gap="xsmall")
    pages = -(-len(found) // GAMES_ON_A_PAGE)
    page = st.pagination(pages, key=f"page-of-{pages}") if pages > 1 else 1
    on_page = found[(page - 1) * GAMES_ON_A_PAGE : page * GAMES_ON_A_PAGE]
    for game, title in titles(data_folder(), on_page).items():
        with rows.container(border=True, gap="xxsmall"), ui.explained():
            ui.link_to_game(title, game)
            review = review_of(data_folder(), game)
            game_ui.show("summary", review, not status_of(data_folder(), game).counted)


game_ui.use_style()
ui.heading("Games")
if roles.is_organiser():
    ui.link("import", "Import a game", "upload")
stored_games = by_origin(data_folder())
if any(stored_games.values()):
    show_page(choose(stored_games))
else:
    st.info(
        "No games yet. The organiser can import a battle file, or run `battlelog demo` for simulated ones."
    )
