"""One player's events, games and rating."""

import streamlit as st

from battlelog.app.tournaments import comparable
from battlelog_dashboard import ui
from battlelog_dashboard.figures import charts
from battlelog_dashboard.site import data_folder
from battlelog_dashboard.tournament import parts
from battlelog_pipelines.tournaments import careers
from battlelog_pipelines.tournaments.ratings import AVERAGE, ratings
from battlelog_projections.tournament.season import season

ui.heading("Player history")
tournament = parts.require_event()
events = comparable(data_folder(), tournament)
whole = season(events)
people = list(whole.players.values())
first = st.query_params.get("player") or min(
    (person.name for person in people), key=str.casefold, default=None
)
player = parts.choose_player("Player", people, f"history {tournament.id}", first)
if player is None:
    st.stop()

rating = ratings(whole)[player.name]
st.markdown(f"#### {ui.plain(careers.about_rating(rating))}", anchors=False)
spans = [
    charts.Span(label, then.rating, then.low, then.high, then.games)
    for label, then in careers.rating_by_event(events, player.name).items()
]
charts.intervals(
    spans, "The rating after each event", f"Rating ({AVERAGE} is average)", even=AVERAGE, style="d"
)
st.header("Events", anchor=False)
parts.grid(*careers.placings(events, player.name))
st.header("Games", anchor=False)
parts.grid(*careers.games(whole, player))
