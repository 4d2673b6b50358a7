"""The page that lists, searches and uploads games."""

import streamlit as st

from battlelog.app.game_import import store_upload
from battlelog.app.game_index import by_origin, review_of, search, titles
from battlelog_dashboard import game_ui, roles, ui
from battlelog_dashboard.server_config import data_folder
from battlelog_projections.replay.describe import plural
from battlelog_schemas.events import Origin

GAMES_ON_A_PAGE = 10
OUTCOMES = {
    "stored": "is stored",
    "unchanged": "was already stored, so nothing changed",
    "extended": "carries on a stored game, which has been extended",
    "diverging": "differs from the stored game. It is kept beside that, and not counted",
}


def upload() -> None:
    if not roles.is_organiser():
        return
    with st.expander("Add a game", icon=":material/upload:"):
        files = st.file_uploader("Battle files (.battle) or event logs (.jsonl)", accept_multiple_files=True)
        stored_already = st.session_state.setdefault("uploads", {})
        for file in files:
            with ui.explained():
                if file.file_id not in stored_already:
                    stored_already[file.file_id] = store_upload(data_folder(), file.getvalue(), file.name)
                stored = stored_already[file.file_id]
                tell = st.warning if stored.outcome == "diverging" else st.success
                tell(ui.plain(f"{file.name} {OUTCOMES[stored.outcome]}."))
                for notice in stored.notices:
                    st.warning(ui.plain(notice))
                ui.link_to_game(f"Replay {stored.label or stored.id}", stored.id)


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
            game_ui.show("summary", review, review.game.id != review.game.opened.id)


if "game" in st.query_params:
    st.switch_page("views/replay.py", query_params=st.query_params.to_dict())
game_ui.use_style()
ui.heading("Games")
upload()
stored_games = by_origin(data_folder())
if any(stored_games.values()):
    show_page(choose(stored_games))
else:
    st.info(
        "No games yet. The organiser can add a battle file here, or run `battlelog demo` for simulated ones."
    )
