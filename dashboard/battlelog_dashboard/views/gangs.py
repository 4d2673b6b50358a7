"""The page that shows which gangs win."""

import streamlit as st

from battlelog.reports import display_tables, summaries
from battlelog_dashboard import address, ui
from battlelog_dashboard.figures import charts, tables
from battlelog_dashboard.figures.charts import Span, Tally
from battlelog_dashboard.figures.statistics_page import open_page
from battlelog_pipelines.statistics.gangs import gang_records, gang_stats, matchups, trends
from battlelog_projections.rulesets import vocabulary_of

page = open_page("Which gangs win?")
noun = vocabulary_of(page.selection.rules or "").force
with page.meanwhile("gangs", lambda: display_tables.gang_records(page.ask(gang_records), noun)):
    gangs = page.ask(gang_stats)
if not gangs:
    page.answer(f"No finished game here names its {noun}s.")
    st.stop()

page.answer(summaries.about_gangs(gangs, noun))
if caution := summaries.confounding(gangs):
    page.top.info(ui.plain(caution), icon=":material/info:")
spans = [
    Span(row.gang, row.adjusted, row.adjusted_low, row.adjusted_high, row.games)
    for row in gangs
    if not row.too_few
]
if len(spans) > 1:
    charts.intervals(spans, f"How often each {noun} would win, with equal players", "Games won", even=0.5)
else:
    most_played = sorted(gangs, key=lambda row: -row.games)
    charts.wins([Tally(row.gang, row.win_rate * row.games, row.games) for row in most_played], "So far")
tables.show(display_tables.gangs(gangs, noun), gangs, "gangs", page)
st.caption(
    f'"With equal players" is the chance of beating an average {noun} of the same rating. A draw is half a '
    "win. Byes, void games and unfinished games are left out."
)

st.header(f"One {noun}", anchor=False)
gang = address.select(noun.capitalize(), "gang", [row.gang for row in gangs])
if records := page.ask(matchups):
    met = sorted((record for record in records if record.gang == gang), key=lambda record: -record.games)
    charts.wins(
        [Tally(each.opponent or "", each.points, each.games) for each in met], f"{gang} against each {noun}"
    )
    with st.expander("Every matchup, as a table"):
        tables.show(display_tables.records(records, "Opponent"), records, "matchups", page)
periods = [record for record in page.ask(trends) if record.gang == gang]
if len(periods) > 1:
    latest = periods[-charts.MOST_ROWS :]
    charts.wins([Tally(each.period or "", each.points, each.games) for each in latest], f"{gang} over time")
    with st.expander("The trend, as a table"):
        tables.show(display_tables.records(periods, "Period"), periods, "trend", page)
st.subheader("The games behind it", anchor=False)
tables.show_games_behind(page, "gang", gang)
