"""Every stored game."""

import streamlit as st

from battlelog_dashboard import ui
from battlelog_dashboard.site import data_folder
from battlelog_events.store import Store

ui.heading("Games")
with Store(data_folder(), create=False) as store:
    st.dataframe([{"Game": stream.label or stream.id, "Events": stream.events} for stream in store.streams()])
