"""For the venue's screen: pairings and standings in large type, kept up to date."""

import time

import streamlit as st

from battlelog.reports import tournament_documents
from battlelog_dashboard import ui
from battlelog_dashboard.tournament import parts

TURN_SECONDS = 10


@st.fragment(run_every=TURN_SECONDS)
def screen(stream: str, since: float) -> None:
    with ui.explained():
        st.html(
            tournament_documents.venue_screen(
                parts.load(stream), round((time.monotonic() - since) / TURN_SECONDS)
            )
        )


event = parts.current_event()
if event is None:
    ui.heading("Venue screen")
    parts.require_event()
else:
    parts.remember(event)
    screen(event, time.monotonic())
    st.page_link("views/standings.py", label=":gray[:small[Leave the venue screen]]")
