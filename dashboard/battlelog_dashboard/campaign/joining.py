"""The forms with which a gang joins a campaign: from a roster, or founded from its House's lists."""

from functools import partial

import streamlit as st
from msgspec.structs import replace

from battlelog.app.campaigns import CampaignService
from battlelog_dashboard.campaign import saving
from battlelog_events.formats.rosters import read_roster
from battlelog_projections.campaign.state import Chapter
from battlelog_schemas.errors import BadInput


def show(service: CampaignService, player: str, acting_for: str | None) -> None:
    """`acting_for` is whose page says how it went: the player's, or with None the arbitrator's."""
    key = f"join {service.campaign.id} {player}"
    bring, found = st.tabs(["Bring a roster", "Found a new gang"])
    with bring, st.form(f"{key} bring", border=False):
        st.file_uploader("A roster from your list builder, or a spreadsheet", key=f"{key} roster")
        st.text_input("Call the gang", key=f"{key} called", placeholder="As the file does")
        join = saving.on_press(service, acting_for, partial(_bring, player, key))
        st.form_submit_button("Join with this roster", on_click=join, type="primary", width="stretch")
    with found, st.form(f"{key} found", border=False):
        st.selectbox("House", service.rules.houses(), None, key=f"{key} house")
        st.text_input("The gang's name", key=f"{key} name")
        st.caption(
            f"It starts with {service.campaign.opened.budget:,} credits, to hire fighters and buy kit."
        )
        join = saving.on_press(service, acting_for, partial(_found, player, key))
        st.form_submit_button("Found the gang", on_click=join, type="primary", width="stretch")


def _bring(player: str, key: str, now: CampaignService) -> Chapter:
    if (upload := st.session_state[f"{key} roster"]) is None:
        raise BadInput("Choose the roster's file first.")
    roster = read_roster(upload.getvalue(), upload.name)
    return now.join(player, replace(roster, name=st.session_state[f"{key} called"].strip() or roster.name))


def _found(player: str, key: str, now: CampaignService) -> Chapter:
    if (house := st.session_state[f"{key} house"]) is None:
        raise BadInput("Choose a House first.")
    return now.found(player, house, st.session_state[f"{key} name"])
