"""The first page: what battlelog is, where each kind of visitor starts, and what is happening now."""

import streamlit as st

from battlelog_dashboard import roles, ui

if "game" in st.query_params:
    st.switch_page("views/replay.py", query_params=st.query_params.to_dict())
ui.heading("battlelog")
st.markdown("Record tabletop battles, settle disputes from the rulebook, run events and see what wins.")
ui.link("games", "Look through the games", "swords")
if roles.is_organiser():
    ui.link("import", "Import a game", "upload")
