"""From a player's own page to the recorder, with no code from the organiser."""

import streamlit as st

from battlelog.app import lobbies, tokens
from battlelog_dashboard import ui
from battlelog_dashboard.site import data_folder, site, table_link
from battlelog_events.integrity.grants import Grant
from battlelog_projections.tournament.state import Pairing, Player, Tournament


def offer_recorder(tournament: Tournament, table: Pairing, player: Player) -> None:
    if tournament.simulated or not st.button(
        "Record this game", key=f"record {table.title}", width="stretch"
    ):
        return
    with ui.explained():
        game, sides = lobbies.open_pairing(data_folder(), tournament, table)
        token = tokens.issue(data_folder(), Grant("side", game, sides[table.players.index(player)]))
        link = site().join_link(token, table_link(game))
        st.link_button("Open the recorder", link, type="primary", width="stretch")
