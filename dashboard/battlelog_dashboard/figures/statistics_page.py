"""The frame of a statistics page: its filters, its cached queries, and keeping its figures up to date."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Concatenate, ParamSpec, TypeVar, cast

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from battlelog.app.refresh import refresher
from battlelog.reports.display_tables import Rows
from battlelog_dashboard import grid, roles, ui
from battlelog_dashboard.figures import filters
from battlelog_dashboard.server_config import data_folder
from battlelog_pipelines.statistics.selection import Selection, choices, games_selected
from battlelog_pipelines.warehouse import DamagedFile, Warehouse, freshness, is_outdated, version
from battlelog_projections.replay.describe import plural
from battlelog_schemas.errors import BadInput

P = ParamSpec("P")
T = TypeVar("T")
_LOOK_AGAIN_SECONDS = 2


@st.cache_resource(max_entries=64, show_spinner="Working out the figures…")
def _cached(key: tuple[str, ...], _work: Callable[[], object]) -> object:
    return _work()


def ask_cached(question: Callable[Concatenate[Warehouse, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Asks the warehouse, and caches the answer until the next build. Viewers share it: never change it."""
    folder = data_folder()

    def work() -> T:
        with Warehouse(folder) as warehouse:
            return question(warehouse, *args, **kwargs)

    key = (str(folder), version(folder), question.__module__, question.__name__, repr((args, kwargs)))
    with mending():
        return cast(T, _cached(key, work))


@dataclass(frozen=True)
class StatisticsPage:
    """The games that a page describes. `top` is the place for the page's answer, above its filters."""

    selection: Selection
    top: DeltaGenerator

    def answer(self, sentence: str) -> None:
        with self.top:
            ui.answer(sentence)

    def ask(
        self, question: Callable[Concatenate[Warehouse, Selection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return ask_cached(question, self.selection, *args, **kwargs)

    @contextmanager
    def meanwhile(self, name: str, raw: Callable[[], Rows]) -> Iterator[None]:
        """Shows the `raw` table while the block fits a model, the first time that these filters are used."""
        key, place = f"fitted {name} {version(data_folder())} {self.selection}", st.empty()
        if not self.selection.is_default and key not in st.session_state:
            rows = raw()
            with place.container():
                st.caption("These are the counts and raw rates. The adjusted figures are on their way.")
                grid.show(pd.DataFrame(rows))
        yield
        st.session_state[key] = True
        place.empty()


def open_page(title: str) -> StatisticsPage:
    """Draws a page's title and filters. With no games to describe, it says so and ends the page."""
    ui.heading(title)
    top, row = st.container(), st.container(horizontal=True, vertical_alignment="center")
    updating = keep_fresh()
    offered = [] if is_outdated(data_folder()) else ask_cached(choices)
    if not offered:
        if not updating:
            ui.no_games("The figures appear here as games are recorded or imported.")
        st.stop()
    with row:
        page = StatisticsPage(filters.show(offered), top)
        games = page.ask(games_selected)
        st.caption(ui.plain(" · ".join([plural(games, "game"), *filters.described(page.selection)])))
    if page.selection.simulated:
        with top:
            ui.simulated_badge()
    if not games:
        page.answer("No game matches these filters.")
        st.button("Clear the filters", on_click=filters.clear, args=(offered,))
        st.stop()
    return page


@contextmanager
def mending() -> Iterator[None]:
    """If the block meets a damaged file, has it built again, and ends the page until then."""
    try:
        yield
    except DamagedFile:
        _watch_the_build(freshness(data_folder()).built_at, "Mending a damaged file of the figures…")
        st.stop()


def keep_fresh() -> bool:
    """Brings the figures up to date in the background, and returns whether they are behind."""
    folder = data_folder()
    state = freshness(folder)
    behind = state.stale or is_outdated(folder)
    if behind:
        _watch_the_build(state.built_at, "Adding the latest games to the figures…")
    return behind


@st.fragment(run_every=_LOOK_AGAIN_SECONDS)
def _watch_the_build(shown: object, doing: str) -> None:
    """Draws the page again once there is a newer build than the one `shown`."""
    with ui.explained():
        builds = refresher(data_folder())
        if freshness(data_folder()).built_at != shown:
            st.rerun()
        builds.start()
        if builds.failure:
            why = builds.failure if roles.is_organiser() else "The organiser can see why."
            raise BadInput(f"The figures could not be brought up to date. {why}")
        st.caption(f":material/update: {doing}")
