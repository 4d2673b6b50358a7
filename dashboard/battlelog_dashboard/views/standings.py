"""The page of a tournament's standings, how each figure adds up, and its pairings."""

import streamlit as st

from battlelog_dashboard import ui
from battlelog_dashboard.tournament import widgets
from battlelog_projections.tournament.export import shown, standings_grid, tables_grid
from battlelog_projections.tournament.standings import Scoresheet, cut_caveat

PLACES = {1: "First", 2: "Second", 3: "Third"}
MOST_ON_A_PODIUM = 6

ui.heading("Standings")
tournament = widgets.require_event()
sheet = Scoresheet(tournament)
rows = sheet.standings()
if not rows:
    st.info("Nobody has registered yet.", icon=":material/info:")
    st.stop()

podium = [row for row in rows if row.rank in PLACES]
if tournament.finished and len(podium) <= MOST_ON_A_PODIUM:
    with st.container(horizontal=True, key="podium"):
        for row in podium:
            with st.container(border=True, gap=None):
                st.caption(f":material/trophy: {PLACES[row.rank]}")
                st.subheader(ui.plain(row.player), anchor=False)
                st.text(" · ".join(filter(None, [row.gang, f"{shown(row.points)} points", row.cut])))
if caveat := cut_caveat(tournament):
    st.caption(caveat)
widgets.grid(*standings_grid(rows, tournament.pack))

st.header("How it adds up", anchor=False)
if player := widgets.choose_player("Player", sheet.players, f"explained {tournament.id}", rows[0].player):
    widgets.workings(sheet, player)
    ui.link("history", "History and rating", "person", event=tournament.id, player=player.name)

if tournament.rounds:
    st.header("Pairings and results", anchor=False)
    rounds = sorted(tournament.rounds, reverse=True)
    number = st.selectbox("Round", rounds, format_func=tournament.round_title, width=200)
    tables = tournament.tables(number)
    widgets.grid(*tables_grid(tables))
    for table in tables:
        if table.link and table.link.game and table.logged:
            ui.link_to_game(f"Table {table.number}: {table.versus}", table.link.game)
