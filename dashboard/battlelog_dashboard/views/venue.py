"""The page for the venue's screen: pairings and standings in large type, kept up to date."""

import time

import streamlit as st

from battlelog.reports import tournament_documents
from battlelog_dashboard import ui
from battlelog_dashboard.tournament import widgets

TURN_SECONDS = 10


@st.fragment(run_every=TURN_SECONDS)
def screen(stream: str, since: float) -> None:
    with ui.explained():
        turn = round((time.monotonic() - since) / TURN_SECONDS)
        tournament = widgets.service(stream).state_in_play()
        widgets.show_damage(tournament)
        st.html(tournament_documents.venue_screen(tournament, turn))


event = widgets.current_event()
if event is None:
    ui.heading("Venue screen")
    widgets.require_event()
else:
    widgets.remember(event)
    screen(event, time.monotonic())
    st.page_link("views/standings.py", label=":gray[:small[Leave the venue screen]]")
