"""The page that lists and searches games."""

import math

import streamlit as st

from battlelog.app.game_index import by_origin, review_of, search, titles
from battlelog.app.withdrawals import status_of
from battlelog_dashboard import address, game_ui, roles, ui
from battlelog_dashboard.server_config import data_folder
from battlelog_projections.replay.describe import plural
from battlelog_schemas.events import Origin

GAMES_ON_A_PAGE = 10


def search_from_the_start(name: str, typed: str) -> None:
    address.write("page", None)
    address.write(name, typed)


def find(games: dict[Origin, list[str]]) -> list[str]:
    """Draws the search, and returns the games that it finds."""
    shown = "real" if games["real"] else "simulated"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        searched = address.bound("search", st.query_params.get("search", ""), search_from_the_start)
        typed = st.text_input("Search", placeholder=game_ui.SEARCH_HINT, **searched)
        if games["real"] and games["simulated"]:
            shown = address.choose("show", {"real": "Real", "simulated": "Simulated", "both": "Both"})
    with st.spinner("Searching"):
        real = search(data_folder(), games["real"], typed) if shown != "simulated" else []
        found = real + (search(data_folder(), games["simulated"], typed) if shown != "real" else [])
    simulated = len(found) - len(real)
    mixed = 0 < simulated < len(found)
    if simulated and not mixed:
        ui.simulated_badge()
    noun = "simulated game" if simulated and not mixed else "game"
    if found:
        st.caption(plural(len(found), noun) + (f", {simulated:,} simulated" if mixed else ""))
    else:
        st.info("No game matches that search.", icon=":material/search_off:")
    return found


def show_page(found: list[str]) -> None:
    rows = st.container(gap="xsmall")
    pages = math.ceil(len(found) / GAMES_ON_A_PAGE)
    asked = st.query_params.get("page", "")[:9]
    page = max(1, min(int(asked) if asked.isdecimal() else 1, pages))
    if pages > 1:
        key = f"page {page} of {pages}"
        st.pagination(
            pages, default=page, key=key, on_change=lambda: address.write("page", st.session_state[key])
        )
    on_page = found[(page - 1) * GAMES_ON_A_PAGE : page * GAMES_ON_A_PAGE]
    for game, title in titles(data_folder(), on_page).items():
        with rows.container(border=True, gap="xxsmall"), ui.explained():
            ui.link_to_game(title, game)
            review = review_of(data_folder(), game)
            game_ui.show("summary", review, not status_of(data_folder(), game).counted)


game_ui.use_style()
ui.heading("Games")
stored_games = by_origin(data_folder())
if any(stored_games.values()):
    if roles.is_organiser():
        ui.link("import", "Import a game", "upload")
    show_page(find(stored_games))
else:
    ui.no_games("Each one that is recorded or imported can be replayed here, roll by roll.")
