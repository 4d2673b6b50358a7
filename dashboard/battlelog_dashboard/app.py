"""The script that Streamlit runs: the list of pages, and the frame around them."""

from pathlib import Path

import streamlit as st

from battlelog_dashboard import roles, ui
from battlelog_dashboard.server_config import server_config

HERE = Path(__file__).parent

# A page is a script in views/, served at its file's name.
PAGES = {
    "Battles": [
        st.Page("views/games.py", title="Games", icon=":material/swords:", default=True),
        st.Page("views/import.py", title="Import", icon=":material/upload:"),
        st.Page("views/record.py", title="Record a game", icon=":material/qr_code:"),
        st.Page("views/replay.py", title="Replay", icon=":material/play_circle:"),
        st.Page("views/referee.py", title="Referee", icon=":material/gavel:"),
        st.Page("views/compare.py", title="Compare logs", icon=":material/difference:"),
    ],
    "Tournaments": [
        st.Page("views/organise.py", title="Run an event", icon=":material/edit_calendar:"),
        st.Page("views/my_table.py", title="My table", icon=":material/table_restaurant:"),
        st.Page("views/standings.py", title="Standings", icon=":material/trophy:"),
        st.Page("views/event_statistics.py", title="Event statistics", icon=":material/leaderboard:"),
        st.Page("views/history.py", title="Player history", icon=":material/history:"),
        st.Page("views/venue.py", title="Venue screen", icon=":material/tv:"),
    ],
    "Statistics": [
        st.Page("views/gangs.py", title="Gangs", icon=":material/groups:"),
        st.Page("views/weapons.py", title="Weapons", icon=":material/target:"),
        st.Page("views/fighters.py", title="Fighters and skills", icon=":material/person:"),
        st.Page("views/players.py", title="Players", icon=":material/badge:"),
        st.Page("views/luck.py", title="Luck and dice", icon=":material/casino:"),
        st.Page("views/odds.py", title="Odds", icon=":material/percent:"),
        st.Page("views/playouts.py", title="Playouts", icon=":material/alt_route:"),
        st.Page("views/sql.py", title="SQL", icon=":material/database:"),
    ],
}

st.set_page_config(page_icon=HERE / "logo.svg", layout="wide")
st.logo(HERE / "wordmark.svg", icon_image=HERE / "logo.svg", size="large")
page = st.navigation(PAGES, expanded=True)
if server_config().shared:
    held = ", ".join(map(str, roles.grants()))
    st.sidebar.caption(f"Signed in as {ui.plain(held)}." if held else "Watching as a spectator.")
    if held:
        # A Markdown link would open a new tab.
        st.sidebar.html('<a href="/leave" style="font-size: .875rem">Sign out</a>')
with ui.explained():
    page.run()
