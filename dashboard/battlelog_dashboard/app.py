"""The script that Streamlit runs: the list of pages, and the frame around them."""

from pathlib import Path

import streamlit as st

from battlelog_dashboard import roles, ui
from battlelog_dashboard.site import site

HERE = Path(__file__).parent

# A page is a script in views/, served at its file's name.
PAGES = {
    "Battles": [
        st.Page("views/games.py", title="Games", icon=":material/swords:", default=True),
        st.Page("views/replay.py", title="Replay", icon=":material/play_circle:"),
    ],
}

st.set_page_config(page_icon=HERE / "logo.svg", layout="wide")
st.logo(HERE / "wordmark.svg", icon_image=HERE / "logo.svg", size="large")
page = st.navigation(PAGES, expanded=True)
if site().shared:
    held = ", ".join(map(str, roles.grants()))
    st.sidebar.caption(
        f"Signed in as {ui.plain(held)}. [Sign out](/leave)" if held else "Watching as a spectator."
    )
with ui.explained():
    page.run()
