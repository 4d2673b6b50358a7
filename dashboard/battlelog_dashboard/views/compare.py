"""The page that finds the first difference between two logs of a game. It stores no upload."""

import streamlit as st

from battlelog.app import uploads
from battlelog.app.game_index import review_of
from battlelog_dashboard import address, game_ui, ui
from battlelog_dashboard.server_config import data_folder
from battlelog_projections.disputes.comparison import Difference, compare
from battlelog_projections.games import Game
from battlelog_schemas import limits


def stored_game(key: str, typed: str) -> str | None:
    """Offers the latest games that fit a search. The one in the address is chosen."""
    linked = None
    if reference := st.query_params.get(key):
        with ui.explained():
            linked = review_of(data_folder(), reference).game.id
    offered = game_ui.games_offered(typed, linked)
    st.selectbox("A stored game", list(offered), None, offered.__getitem__, **address.bound(key, linked))
    if linked:
        game_ui.warn_if_not_counted(linked)
    return linked


def chosen_game(title: str, key: str, typed: str) -> Game | None:
    st.subheader(title, anchor=False)
    stored = stored_game(key, typed)
    file = st.file_uploader(
        "Or a battle file or an event log", key=f"{key}-file", max_upload_size=limits.UPLOAD_BYTES // 2**20
    )
    with ui.explained():
        if file:
            return uploads.read_game(data_folder(), file.getvalue(), file.name)
        if stored:
            return review_of(data_folder(), stored).game
    return None


def show_difference(title: str, difference: Difference | None) -> None:
    if difference is None:
        return
    st.subheader(title, anchor=False)
    versions = (difference.first, difference.second)
    for column, version in zip(st.columns(2, border=True), versions, strict=True):
        column.text(version or "This log has ended.")
    for field in difference.fields:
        st.text(field)


ui.heading("Compare logs", "Find where two records of one game part. Nothing uploaded here is stored.")
words = game_ui.search_box()
left, right = st.columns(2, gap="medium")
with left:
    first = chosen_game("First", "first", words)
with right:
    second = chosen_game("Second", "second", words)
if first and second:
    if "simulated" in (first.opened.origin, second.opened.origin):
        ui.simulated_badge()
    comparison = compare(first, second)
    (st.success if comparison.same else st.warning)(ui.plain(comparison.summary))
    show_difference("First difference in the play", comparison.play)
    show_difference("First difference in the events", comparison.event)
