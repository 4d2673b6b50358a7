"""The script that Streamlit runs: the frame around every page."""

from pathlib import Path

import streamlit as st

from battlelog_dashboard import navigation, roles, ui
from battlelog_dashboard.server_config import server_config

HERE = Path(__file__).parent

st.set_page_config(page_icon=HERE / "logo.svg", layout="wide", initial_sidebar_state=220)
st.logo(HERE / "wordmark.svg", icon_image=HERE / "logo.svg", size="large")
page = navigation.show()
if server_config().shared:
    held = ", ".join(map(str, roles.grants()))
    st.sidebar.caption(f"Signed in as {ui.plain(held)}." if held else "Watching as a spectator.")
    if held:
        # A Markdown link would open a new tab.
        st.sidebar.html('<a href="/leave" style="font-size: .875rem">Sign out</a>')
with ui.explained():
    page.run()
