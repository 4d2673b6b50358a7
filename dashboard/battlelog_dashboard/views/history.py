"""The page of one player's events, games and rating."""

import streamlit as st

from battlelog.app.tournaments import comparable
from battlelog.reports import careers
from battlelog_dashboard import address, ui
from battlelog_dashboard.figures import charts
from battlelog_dashboard.server_config import data_folder
from battlelog_dashboard.tournament import widgets
from battlelog_pipelines.tournaments.ratings import AVERAGE, ratings
from battlelog_projections.tournament.season import season

ui.heading("Player history")
top = st.container()
tournament = widgets.require_event()
events = comparable(data_folder(), tournament)
widgets.season_notices(events)
whole = season(events)
people = list(whole.players.values())
names = [person.name for person in people]
if not people:
    st.info("Nobody has registered yet.", icon=":material/info:")
    st.stop()
player = whole.player(address.select("Player", "player", sorted(names, key=str.casefold)))

rating = ratings(whole)[player.name]
with top:
    ui.answer(careers.about_rating(rating))
spans = [
    charts.Span(label, then.rating, then.low, then.high, then.games)
    for label, then in careers.rating_by_event(events, player.name).items()
]
if not rating.too_few:
    unit = f"Rating ({AVERAGE} is average)"
    charts.intervals(spans, "The rating after each event", unit, even=AVERAGE, style="d")
st.header("Events", anchor=False)
widgets.grid(*careers.placings(events, player.name))
st.header("Games", anchor=False)
widgets.grid(*careers.games(whole, player))
