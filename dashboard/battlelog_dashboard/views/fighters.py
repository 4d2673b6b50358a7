"""The page that shows which fighter types and skills win."""

import streamlit as st

from battlelog_dashboard.figures import kit_page
from battlelog_dashboard.figures.statistics_page import open_page

page = open_page("Fighters and skills")
if st.radio("Compare", ["Fighter types", "Skills"], horizontal=True) == "Skills":
    kit_page.show(page, "skill", "skill")
else:
    kit_page.show(page, "type", "fighter type")
