"""The page of each player's win rate."""

import streamlit as st

from battlelog.reports import display_tables, summaries
from battlelog_dashboard import address
from battlelog_dashboard.figures import charts, tables
from battlelog_dashboard.figures.charts import Span, Tally
from battlelog_dashboard.figures.statistics_page import open_page
from battlelog_pipelines.statistics.players import player_stats

# Formatting thousands of rows takes longer than the rest of the page.
_LISTED = 500

page = open_page("Who wins most?")
players = page.ask(player_stats)
if not players:
    page.answer("No finished game here names its players.")
    st.stop()

page.answer(summaries.about_players(players))
ranked = [row for row in players if not row.too_few]
if len(ranked) > 1:
    best = ranked[: charts.MOST_ROWS]
    spans = [Span(row.player, row.win_rate, row.win_rate_low, row.win_rate_high, row.games) for row in best]
    charts.intervals(spans, "How often each player wins", "Games won", even=0.5, among=len(ranked))
else:
    most_played = sorted(players, key=lambda row: -row.games)
    charts.wins([Tally(row.player, row.win_rate * row.games, row.games) for row in most_played], "So far")
tables.show(display_tables.players(players[:_LISTED]), players, "players", page)
if len(players) > _LISTED:
    st.caption(f"The table has the first {_LISTED} of {len(players):,} players. The downloads have them all.")
st.caption("A draw is half a win. These rates take no account of whom each player met.")

st.header("The games behind it", anchor=False)
tables.show_games_behind(page, "player", address.select("Player", "player", [row.player for row in players]))
