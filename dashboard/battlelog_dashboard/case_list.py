"""Lists what waits for a referee."""

import streamlit as st

from battlelog.app.docket import GAMES_AUDITED, Entry, docket
from battlelog_dashboard import roles, ui
from battlelog_dashboard.server_config import data_folder

ENTRIES_LISTED = 30
BADGES = {
    "dispute": ":red-badge[Dispute]",
    "reports": ":red-badge[The players' reports disagree]",
    "repeat": ":red-badge[May be counted twice]",
    "violation": ":orange-badge[Found by the audit]",
}


def list_entries(entries: list[Entry], most: int) -> None:
    for entry in entries[:most]:
        with st.container(border=True, gap="xxsmall"):
            st.markdown(f"{BADGES.get(entry.kind, '')} **{ui.plain(entry.subject)}**")
            st.text(entry.text)
            title = ui.plain(entry.title)
            if entry.seq is not None:
                ui.link("referee", title, "gavel", game=entry.stream, event=str(entry.seq))
            elif entry.kind == "repeat":
                if roles.is_organiser():
                    ui.link("import", title, "difference")
            else:
                ui.link(
                    "organise" if roles.is_organiser() else "standings", title, "gavel", event=entry.stream
                )
            if entry.simulated:
                ui.simulated_badge()
    if entries[most:]:
        st.caption(f"And {len(entries) - most:,} more.")


@st.fragment(run_every=10)
def all_cases() -> None:
    pages = st.session_state.get("docket-pages", 1)
    most = ENTRIES_LISTED * pages
    with ui.explained():
        found = docket(data_folder(), GAMES_AUDITED * pages)
        for damage in (entry.text for entry in found.entries if entry.kind == "damaged"):
            st.error(ui.plain(damage))
        waiting = [entry for entry in found.entries if entry.kind in BADGES]
        if not waiting:
            st.info("Nothing is waiting. To raise a dispute, or to rule, find the step in Replay.")
            ui.link("check", "No log? Check a play", "casino")
        if running := [entry for entry in waiting if entry.running]:
            st.subheader(ui.plain(found.running), anchor=False)
            list_entries(running, most)
        if others := [entry for entry in waiting if not entry.running]:
            if running:
                st.subheader("Other games", anchor=False)
            list_entries(others, most)
        if checked := [entry for entry in found.entries if entry.kind == "checked"]:
            st.subheader("Plays checked without a log", anchor=False)
            list_entries(checked, most)
        for kind, title in {"query": "Queries, which accuse nobody", "settled": "Settled"}.items():
            if quiet := [entry for entry in found.entries if entry.kind == kind]:
                with st.expander(f"{title} ({len(quiet):,})"):
                    list_entries(quiet, most)
        if found.unread:
            st.caption(
                f"Older games not yet searched for findings: {found.unread:,}. Every dispute is listed."
            )
        if found.unread or len(found.entries) > most:
            st.button(
                "Look further back", on_click=st.session_state.update, args=({"docket-pages": pages + 1},)
            )


def show() -> None:
    ui.heading(
        "Referee", "Disputes, results that the players report differently, and what the audit has found."
    )
    all_cases()
