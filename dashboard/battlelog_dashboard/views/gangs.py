"""The page that shows which gangs win."""

import streamlit as st

from battlelog.reports import display_tables, summaries
from battlelog_dashboard import ui
from battlelog_dashboard.figures import charts, tables
from battlelog_dashboard.figures.charts import Span
from battlelog_dashboard.figures.statistics_page import open_page
from battlelog_pipelines.statistics.gangs import gang_records, gang_stats, matchups, trends
from battlelog_projections.rulesets import vocabulary_of

page = open_page("Gangs")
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
    span
    for row in gangs
    if not row.too_few
    for span in (
        Span(row.gang, row.adjusted, row.adjusted_low, row.adjusted_high, row.games, "Adjusted"),
        Span(row.gang, row.win_rate, row.win_rate_low, row.win_rate_high, row.games, "Raw win rate"),
    )
]
charts.intervals(spans, f"How often each {noun} wins", "Share of games won", even=0.5)
tables.show(display_tables.gangs(gangs, noun), gangs, "gangs", page)
st.caption(
    f"The adjusted rate is the chance of beating an average {noun} with equal players and equal ratings. "
    "A draw is half a win. Byes, void games and unfinished games are left out."
)

if records := page.ask(matchups):
    st.header("Matchups", anchor=False)
    charts.matchup_matrix(records, [row.gang for row in gangs], noun)
    with st.expander("Matchups as a table, with intervals"):
        tables.show(display_tables.records(records, "Opponent"), records, "matchups", page)

st.header(f"One {noun}", anchor=False)
gang = st.selectbox(noun.capitalize(), [row.gang for row in gangs])
if periods := [record for record in page.ask(trends) if record.gang == gang]:
    charts.trend(periods, gang)
    with st.expander("The trend as a table"):
        tables.show(display_tables.records(periods, "Period"), periods, "trend", page)
else:
    st.caption("These games have too few dates or tournament rounds to show a trend.")
st.subheader("The games behind it", anchor=False)
tables.show_games_behind(page, "gang", gang)
