"""Which fighter types and skills win."""

import streamlit as st

from battlelog_dashboard.figures import kit
from battlelog_dashboard.figures.scope import begin

scope = begin("Fighters and skills")
if st.radio("Compare", ["Fighter types", "Skills"], horizontal=True) == "Skills":
    kit.show(scope, "skill", "skill")
else:
    kit.show(scope, "type", "fighter type")
