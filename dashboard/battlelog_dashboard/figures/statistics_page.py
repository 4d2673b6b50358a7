"""The frame of a statistics page: its filters, cached queries and the button to refresh them."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Concatenate, ParamSpec, TypeVar, cast

import msgspec
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from battlelog.reports import summaries
from battlelog.reports.display_tables import Rows
from battlelog_dashboard import roles, ui
from battlelog_dashboard.server_config import data_folder
from battlelog_pipelines.statistics.selection import Choices, Selection, choices
from battlelog_pipelines.warehouse import Warehouse, freshness, is_outdated, version
from battlelog_projections.rulesets import title_of
from battlelog_schemas.errors import BadInput

P = ParamSpec("P")
T = TypeVar("T")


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
                st.dataframe(rows, hide_index=True)
        yield
        st.session_state[key] = True
        place.empty()


def open_page(title: str) -> StatisticsPage:
    """Draws a page's title and filters. With no games, it says what to do and ends the page."""
    ui.heading(title)
    top = st.container()
    offered = ask_cached(choices)
    if not offered:
        if not show_freshness():
            st.info(
                "There are no games yet. Add a battle file or a tournament's results, and the figures will "
                "appear here.",
                icon=":material/info:",
            )
        ui.link("games", "Go to Games", "swords")
        st.stop()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        selection = _filters(offered)
    if selection.simulated:
        with top:
            ui.simulated_badge()
    show_freshness()
    return StatisticsPage(selection, top)


def show_freshness() -> bool:
    """Say when the figures were built, and offer to refresh them. True if they are out of date."""
    if is_outdated(data_folder()):
        _refresh()
    state = freshness(data_folder())
    missing = summaries.about_freshness(state)
    built = f"Figures built {state.built_at.astimezone():%d %b %Y, %H:%M}." if state.built_at else ""
    if missing is None:
        st.caption(f"{built} They are up to date." if built else "")
    elif not roles.is_organiser():
        st.warning(f"{built} {missing} The organiser can refresh them.", icon=":material/update:")
    else:
        st.warning(f"{built} {missing}", icon=":material/update:")
        if st.button("Refresh the figures", icon=":material/refresh:", type="primary"):
            _refresh()
    return missing is not None


def _refresh() -> None:
    """Builds the warehouse in a separate process, so that live games on this server never wait for it."""
    command = [sys.executable, "-P", "-m", "battlelog", "build", "--data", str(data_folder())]
    with st.spinner("Replaying the new games…", show_time=True):
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode not in (0, 1) or "Traceback" in done.stderr:
        last_line = done.stderr.strip().rpartition("\n")[2]
        ui.show_bad_input(BadInput(f"The figures could not be refreshed. {last_line}"))
    else:
        st.rerun()


def _filters(offered: list[Choices]) -> Selection:
    groups = {f"{title_of(each.rules)}{' (simulated)' if each.simulated else ''}": each for each in offered}
    name = st.selectbox("Ruleset", list(groups), key="figures rules", persist_state="session", width=280)
    group = groups[name]
    with st.popover("Filters", icon=":material/filter_list:"):
        chosen = _narrowed(group, name)
    described = [f"{key.replace('_', ' ')} {value}" for key, value in chosen.items() if value is not None]
    if described:
        st.caption(ui.plain("Only " + ", ".join(described)))
    return msgspec.convert({"rules": group.rules, "simulated": group.simulated, **chosen}, Selection)


def _narrowed(group: Choices, name: str) -> dict[str, object]:
    chosen: dict[str, object] = {}
    for key, options in (("event", group.events), ("scenario", group.scenarios)):
        chosen[key] = st.selectbox(
            key.capitalize(), options, None, key=f"{name} {key}", placeholder="All", persist_state="session"
        )
    if group.first_day:
        for key, label in (("since", "From"), ("until", "To")):
            chosen[key] = st.date_input(
                label, None, group.first_day, group.last_day, key=f"{name} {key}", persist_state="session"
            )
    if group.highest_rating:
        for key, label in (("min_rating", "Every side rated at least"), ("max_rating", "And at most")):
            chosen[key] = st.number_input(
                label, 0, 10**9, None, 50, key=f"{name} {key}", placeholder="Any", persist_state="session"
            )
    return chosen
