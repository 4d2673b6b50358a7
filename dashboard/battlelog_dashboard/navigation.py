"""The list of pages, and who is offered each.

A page is a script in views/, served at its file's name. The sidebar has a line for each section. It opens the
section's first page, and the others are a row of links above it. A page that is not offered to a visitor
still has its address, so each page checks permissions itself.
"""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from battlelog_dashboard import roles

# The fields of `Selection`, which is too slow to import for every page.
FILTERS = ("simulated", "rules", "event", "scenario", "since", "until", "min_rating", "max_rating")


def anyone() -> bool:
    return True


def by_link_only() -> bool:
    return False


def players() -> bool:
    return roles.tournament_player() is not None


def campaigners() -> bool:
    return bool(roles.campaign_players())


class View(NamedTuple):
    name: str
    title: str
    offered: Callable[[], bool] = anyone


class Section(NamedTuple):
    """`carried` names the parts of the address that go along from one of its pages to the next."""

    title: str
    icon: str
    views: list[View]
    carried: tuple[str, ...] = ()


SECTIONS = [
    Section("Home", "home", [View("home", "Home")]),
    Section("My table", "table_restaurant", [View("my_table", "My table", players)]),
    Section("Games", "swords", [View("games", "Games"), View("replay", "Replay", by_link_only)]),
    Section("Check a play", "casino", [View("check", "Check a play"), View("odds", "Odds")]),
    Section(
        "Referee",
        "gavel",
        [
            View("cases", "Cases"),
            View("referee", "Referee", by_link_only),
            View("receipt", "Check a receipt"),
            View("compare", "Compare logs"),
            View("playouts", "Playouts", roles.is_organiser),
        ],
    ),
    Section(
        "Standings",
        "trophy",
        [
            View("standings", "Standings"),
            View("event_statistics", "Event statistics"),
            View("history", "Player history"),
            View("venue", "Venue screen"),
        ],
        carried=("event",),
    ),
    Section(
        "Campaigns",
        "map",
        [
            View("campaigns", "Campaign"),
            View("campaign_gang", "Gangs"),
            View("my_gang", "My gang", campaigners),
            View("arbitrate", "Arbitrate", roles.is_organiser),
        ],
        carried=("campaign",),
    ),
    Section(
        "Statistics",
        "leaderboard",
        [
            View("gangs", "Gangs"),
            View("weapons", "Weapons"),
            View("fighters", "Fighters"),
            View("players", "Players"),
            View("luck", "Luck"),
            View("sql", "SQL", roles.is_organiser),
        ],
        carried=FILTERS,
    ),
    Section("Run an event", "edit_calendar", [View("organise", "Run an event", roles.is_organiser)]),
    Section("Record a game", "qr_code", [View("record", "Record a game", roles.is_organiser)]),
    Section("Import", "upload", [View("import", "Import", roles.is_organiser)]),
]
_FULL_SCREEN = ("venue",)


def offers(name: str) -> bool:
    """Whether a page is of use to this visitor."""
    return any(view.name == name and view.offered() for section in SECTIONS for view in section.views)


def show() -> StreamlitPage:
    """Draws the sidebar's list and the section's row of links, and returns the page to run."""
    pages = {view.name: _page(section, view) for section in SECTIONS for view in section.views}
    current = st.navigation(list(pages.values()), expanded=True)
    name = current.url_path or "home"
    section = next(section for section in SECTIONS if any(view.name == name for view in section.views))
    offered = [view for view in section.views if view.offered()]
    if len(offered) > 1 and name not in _FULL_SCREEN:
        carried = {key: st.query_params[key] for key in section.carried if key in st.query_params}
        with st.container(horizontal=True, gap="xxsmall", key="section"):
            for view in offered:
                st.page_link(pages[view.name], label=view.title, icon="", query_params=carried)
    return current


def _page(section: Section, view: View) -> StreamlitPage:
    first = view is section.views[0]
    return st.Page(
        f"views/{view.name}.py",
        title=section.title if first else view.title,
        icon=f":material/{section.icon}:",
        default=view.name == "home",
        visibility="visible" if first and view.offered() else "hidden",
    )
