"""One case: the evidence for a step, and the ruling form. With no game, it lists the cases."""

import streamlit as st

from battlelog.app import disputes as use_cases
from battlelog.reports.markup.case_file import case_file
from battlelog_dashboard import case_list, game_ui, roles, ui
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
            game_ui.clickable("listing", review, others[: case_list.ENTRIES_LISTED])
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
    case_list.show()
