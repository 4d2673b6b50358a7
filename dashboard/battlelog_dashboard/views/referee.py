"""The referee's page: what waits, the evidence for one step, and the ruling form."""

import streamlit as st

from battlelog.app import disputes as use_cases
from battlelog.app.docket import GAMES_AUDITED, Entry, docket
from battlelog.reports.markup.case_file import case_file
from battlelog_dashboard import game_ui, roles, ui
from battlelog_dashboard.ruling_form import ruling_form
from battlelog_dashboard.server_config import data_folder
from battlelog_projections.disputes.cases import (
    disputes_in,
    first_of_interest,
    proceedings,
    subject_of,
    unruled_findings,
)
from battlelog_projections.disputes.review import Review, Scene
from battlelog_projections.recorder.evidence import examine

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


def dispute_form(review: Review, scene: Scene) -> None:
    game, seq = review.game.id, scene.step.seq
    grant = roles.require("side", game)
    sides = [each for each in roles.grants() if (each.role, each.stream) == ("side", game)]
    with st.form("dispute", border=False):
        if grant in sides and len(sides) > 1:
            grant = st.selectbox("Who disputes it", sides, format_func=lambda side: side.name or "")
        author = grant.name or st.text_input("Who disputes it")
        reason = st.text_input("What is wrong")
        if st.form_submit_button("Raise the dispute", icon=":material/flag:"):
            with ui.explained():
                use_cases.dispute_as(grant, data_folder(), game, seq, reason=reason, author=author)
                st.rerun()


def show_case(review: Review) -> None:
    index = subject_of(review, game_ui.linked_step(review, default=first_of_interest(review)))
    # A ruling must not move the page on to another dispute before its author has seen it written.
    st.query_params.setdefault("event", str(review.steps[index].seq))
    scene, game, seq = review.scene(index), review.game, review.steps[index].seq
    evidence, forms = st.columns(2, gap="medium")
    with evidence:
        st.subheader("What happened", anchor=False)
        game_ui.show("proceedings", proceedings(review, index) + proceedings(review, None))
        game_ui.show("step", scene)
        game_ui.show("before_and_after", review, scene)
        with st.container(horizontal=True, vertical_alignment="center"):
            ui.link_to_game("See it in Replay", game.id, seq)
            if roles.is_organiser():
                ui.link("playouts", "Did it matter?", "alt_route", game=game.id, event=str(seq))
            name = game_ui.file_name(review, "-case.html")
            ui.download("Save the case", lambda: case_file(review, seq), name, on_click="rerun")
        if findings := examine(game.records).findings:
            st.subheader("App dice", anchor=False)
            st.text("\n".join(findings))
        if review.take_backs:
            st.subheader("Taken back in this game", anchor=False)
            game_ui.show("take_backs", review)
        disputed = [review.index_of(each.seq) for each in disputes_in(review) if each.status == "open"]
        waiting = {subject_of(review, each) for each in disputed}.union(unruled_findings(review))
        if others := sorted(waiting - {index}):
            st.subheader("Also waiting in this game", anchor=False)
            game_ui.clickable("listing", review, others[:ENTRIES_LISTED])
    with forms:
        if roles.is_organiser():
            ruling, flagging = st.tabs(["Rule", "Raise a dispute"])
            with ruling:
                ruling_form(review, index)
            with flagging:
                dispute_form(review, scene)
        else:
            st.subheader("Raise a dispute", anchor=False)
            dispute_form(review, scene)


game_ui.use_style()
if "game" in st.query_params:
    show_case(game_ui.open_review(st.query_params["game"]))
else:
    ui.heading(
        "Referee", "Disputes, results that the players report differently, and what the audit has found."
    )
    all_cases()
