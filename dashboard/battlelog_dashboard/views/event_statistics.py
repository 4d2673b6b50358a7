"""The page of statistics for one tournament or a season."""

import altair as alt
import pandas as pd
import streamlit as st

from battlelog.app.tournaments import comparable
from battlelog.reports.palette import PALETTE
from battlelog.reports.tournament_documents import published
from battlelog.reports.tournament_statistics import Statistics, statistics
from battlelog_dashboard import address, ui
from battlelog_dashboard.figures import charts
from battlelog_dashboard.figures.statistics_page import keep_fresh, mending
from battlelog_dashboard.server_config import data_folder
from battlelog_dashboard.tournament import widgets
from battlelog_events.formats.text import unique_names
from battlelog_pipelines.statistics.intervals import ENOUGH_GAMES
from battlelog_pipelines.tournaments.logs import NOT_LOGGED
from battlelog_projections.tournament.season import season
from battlelog_projections.tournament.state import Tournament


def chosen_events(tournament: Tournament) -> list[Tournament]:
    if not st.toggle("A whole season", **address.bound("season", st.query_params.get("season") == "True")):
        return [tournament]
    events = comparable(data_folder(), tournament)
    named = dict(zip(unique_names([event.label for event in events]), events, strict=True))
    year = (tournament.opened.date or "")[:4]
    that_year = [name for name, event in named.items() if (event.opened.date or "")[:4] == year]
    asked = that_year
    if "events" in st.query_params:
        linked = set(filter(None, st.query_params["events"].split(",")))
        asked = [name for name, event in named.items() if event.id in linked]
        for missing in sorted(linked - {event.id for event in events}):
            address.say_missing(missing)

    def save(part: str, names: list[str]) -> None:
        st.query_params[part] = ",".join(named[name].id for name in names)

    st.multiselect("Its events", list(named), **address.bound("events", asked, save))
    chosen = [named[name] for name in asked] or [tournament]
    widgets.season_notices(chosen)
    return chosen


def movement_chart(figures: Statistics) -> None:
    """Draws the leaders' places by round. Each line ends in a name, so colours need not be told apart."""
    rounds = list(figures.movement)
    if len(rounds) < 2:
        return
    leaders = list(figures.movement[rounds[-1]])[: len(PALETTE)]
    points = pd.DataFrame(
        {"After": after, "Player": player.name, "Place": ranks[player]}
        for after, ranks in figures.movement.items()
        for player in leaders
        if player in ranks
    )
    places = alt.Axis(values=[1, 2, 3, 5, 10, 20, 50, 100, 200, 500], format="d")
    base = alt.Chart(points).encode(
        x=alt.X("After:O", sort=rounds, axis=alt.Axis(labelAngle=0)),
        y=alt.Y("Place:Q", scale=alt.Scale(type="log", reverse=True, nice=False), axis=places),
    )
    lines = base.mark_line(point=True).encode(color=alt.Color("Player:N", legend=None), tooltip=list(points))
    last = points[points["After"] == rounds[-1]].groupby(["After", "Place"])["Player"].agg(", ".join)
    ends = base.properties(data=last.reset_index())
    names = ends.mark_text(align="left", dx=9, limit=140).encode(text="Player:N")
    st.caption(f"How the first {len(leaders)} got there")
    st.altair_chart((lines + names).properties(height=360), width="stretch", alt="Places by round")


def gangs_chart(figures: Statistics) -> None:
    places = sum(share.top for share in figures.shares)
    bars = [charts.Bar(share.gang, share.top, share.field_share * places) for share in figures.shares]
    title = "Top places taken, against each gang's share of the field"
    charts.seen_against_expected(bars, title, "Top places")


def priority_chart(figures: Statistics) -> None:
    spans = [
        charts.Span(effect.scenario, *effect.first_wins, effect.first_known)
        for effect in figures.effects
        if effect.first_known >= ENOUGH_GAMES
    ]
    charts.intervals(spans, "How often the side with the first priority won", "Share of games won", even=0.5)


CHARTS = {"movement": movement_chart, "gangs": gangs_chart, "scenarios": priority_chart}
TABS = {
    "Standings": ("standings", "movement", "cross-table"),
    "Gangs and scenarios": ("gangs", "scenarios"),
    "In the logs": ("fighters", "weapons", "cases", "logged"),
    "Ratings": ("ratings",),
}


def show_section(figures: Statistics, key: str) -> None:
    section = figures.sections[key]
    if key != "standings":
        st.header(section.title, anchor=False)
        st.markdown(ui.plain(section.answer))
    if key in CHARTS:
        CHARTS[key](figures)
    widgets.grid(section.columns, section.rows)
    for case in figures.logs.cases if key == "cases" else ():
        if case.game:
            ui.link_to_game(f"{case.where}: {case.what}", case.game, case.seq)


ui.heading("Event statistics")
top = st.container()
events = chosen_events(widgets.require_event())
whole = season(events)
with mending():
    figures = statistics(events, whole, data_folder())
if figures.logs.detail.keys() - {NOT_LOGGED}:
    keep_fresh()
if not figures.logs.detail:
    st.info("No game has a result yet.", icon=":material/info:")
    st.stop()
with top:
    ui.answer(figures.sections["standings"].answer)
for tab, keys in zip(st.tabs(list(TABS)), TABS.values(), strict=True):
    with tab:
        for key in keys:
            show_section(figures, key)
ui.download("A web page to publish", lambda: published(whole, figures), "tournament.html", "text/html")
