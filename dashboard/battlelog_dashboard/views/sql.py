"""The page that runs a read-only SELECT on the warehouse."""

import streamlit as st

from battlelog_dashboard import roles, ui
from battlelog_dashboard.figures import tables
from battlelog_dashboard.figures.statistics_page import keep_fresh, mending
from battlelog_dashboard.server_config import data_folder
from battlelog_pipelines.statistics import downloads
from battlelog_pipelines.statistics.selection import example_query
from battlelog_pipelines.warehouse import select
from battlelog_projections.replay.describe import plural
from battlelog_schemas import limits
from battlelog_schemas.tables import TABLES, about

ui.heading(
    "SQL",
    f"Ask the warehouse your own question with one SELECT. It cannot change anything, and it stops at "
    f"{limits.SQL_ROWS:,} rows or {limits.SQL_SECONDS:g} seconds.",
)
# A query can take a whole core, and the same computer may be recording games.
roles.require()
keep_fresh()
with st.form("query", border=False):
    query = st.text_area("Query", example_query(), height=190)
    asked = st.form_submit_button("Run", icon=":material/play_arrow:", type="primary")
if asked:
    with ui.explained(), st.spinner("Running…"):
        with mending():
            answer = select(data_folder(), query)
        cut = ", cut short at the limit" if answer.truncated else ""
        st.markdown(f"**{plural(answer.table.num_rows, 'row')}{cut}**")
        st.dataframe(downloads.showable(answer.table), hide_index=True)
        tables.offer_downloads(lambda: answer.table, "query")

st.header("Tables", anchor=False)
st.caption("They hold every ruleset, and simulated games beside real ones: filter on `rules` and `origin`.")
for name, schema in TABLES.items():
    with st.expander(f"`{name}`: {about(schema)}"):
        st.markdown("\n".join(f"- `{column.name}` :gray[{column.type}] {about(column)}" for column in schema))
