"""The button with which a player opens the recorder for their tournament table."""

import streamlit as st

from battlelog.app import lobbies, tokens
from battlelog_dashboard import ui
from battlelog_dashboard.server_config import data_folder, table_link
from battlelog_events.integrity.grants import Grant
from battlelog_projections.tournament.state import Pairing, Player, Tournament


def offer_recorder(tournament: Tournament, table: Pairing, player: Player) -> None:
    key = f"record {table.title}"
    if tournament.simulated or not st.button("Record this game", key=key, width="stretch"):
        return
    with ui.explained():
        game, sides = lobbies.open_pairing(data_folder(), tournament, table)
        token = tokens.issue(data_folder(), Grant("side", game, sides[table.players.index(player)]))
        link = tokens.join_link("", token, table_link(game))
        st.link_button("Open the recorder", link, type="primary", width="stretch")
