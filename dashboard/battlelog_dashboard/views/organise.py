"""The page on which the organiser runs a tournament."""

from functools import partial

import streamlit as st

from battlelog_dashboard import network_panel, roles, ui
from battlelog_dashboard.tournament import pack_panel, players_panel, round_panel, saving, widgets

TASKS = {
    "Players": players_panel.show,
    "Round": round_panel.show,
    "Correct a result": round_panel.corrections,
    "Pack": pack_panel.pack,
    "Export": pack_panel.exports,
}

ui.heading("Run an event")
roles.require()
network_panel.show()
saving.show_news()
top = st.container(horizontal=True, vertical_alignment="bottom")
chooser = top.container(width=360)
with top.popover("New event", icon=":material/add:", key=f"new event after {widgets.current_event()}"):
    pack_panel.new_event()
with top:
    ui.link("import", "Import past results", "upload")
with chooser:
    tournament = widgets.choose_event(partial(saving.as_drawn, "desk"))

if tournament is None:
    st.info("Open a new event, or import your club's past results.", icon=":material/info:")
else:
    with st.container():
        widgets.about(tournament)
        widgets.show_damage(tournament)
    task = st.segmented_control(
        "Task",
        list(TASKS),
        default="Round" if tournament.rounds else "Players",
        required=True,
        key=f"task {tournament.id}",
        label_visibility="collapsed",
        persist_state="session",
    )
    TASKS[task](tournament)
