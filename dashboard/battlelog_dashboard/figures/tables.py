"""Tables that can be downloaded, and that lead to the games behind them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

import msgspec
import pandas as pd
import pyarrow as pa
import streamlit as st

from battlelog.reports.display_tables import Rows
from battlelog_dashboard import grid, ui
from battlelog_dashboard.figures.statistics_page import StatisticsPage
from battlelog_dashboard.server_config import game_link
from battlelog_pipelines.statistics import downloads
from battlelog_pipelines.statistics.selection import Kind, games_behind


def show(
    shown: Rows, figures: Sequence[msgspec.Struct], name: str, page: StatisticsPage | None = None
) -> None:
    """Shows a table, and offers `figures` unrounded to download. With no page, they are simulated."""
    grid.show(pd.DataFrame(shown))
    simulated = page is None or page.selection.simulated
    offer_downloads(
        partial(downloads.table_of, figures, simulated=simulated), name + "-simulated" * simulated
    )


def offer_downloads(table: Callable[[], pa.Table], name: str) -> None:
    """Offers a table, which is made only if it is asked for."""

    def file(write: Callable[[pa.Table], bytes]) -> bytes:
        return write(table())

    with st.container(horizontal=True):
        for label, mime, write in (
            ("CSV", "text/csv", downloads.as_csv),
            ("Parquet", "application/vnd.apache.parquet", downloads.as_parquet),
        ):
            ui.download(
                label,
                partial(file, write),
                f"{name}.{label.lower()}",
                mime,
                key=f"{name} {label}",
                type="tertiary",
            )


def show_games_behind(page: StatisticsPage, kind: Kind | Literal["gang", "player"], name: str) -> None:
    games = page.ask(games_behind, kind, name)
    if not games:
        return
    if games[0].total > len(games):
        st.caption(f"The latest {len(games):,} of {games[0].total:,}.")
    rows = [
        {
            "Log": game_link(game.game_id) if game.logged else None,
            "Game": game.label,
            "Result": game.outcome,
            "Player": game.player,
            "Gang": game.gang,
            "Against": game.against,
            "Event": game.event,
            "Round": game.event_round,
            "Date": game.date,
        }
        for game in games
    ]
    st.dataframe(
        rows,
        hide_index=True,
        column_order=[column for column in rows[0] if any(row[column] is not None for row in rows)],
        column_config={"Log": st.column_config.LinkColumn(display_text="Replay")},
        placeholder="",
    )
