"""The referee's page: the waiting disputes, the evidence for one step, and the ruling form."""

import streamlit as st

from battlelog.app import disputes as use_cases
from battlelog.reports.markup.case_file import case_file
from battlelog_dashboard import game_ui, roles, ui
from battlelog_dashboard.ruling_form import ruling_form
from battlelog_dashboard.server_config import data_folder
from battlelog_projections.disputes.cases import (
    Dispute,
    disputes_in,
    first_of_interest,
    proceedings,
    subject_of,
)
from battlelog_projections.disputes.review import Review, Scene
from battlelog_projections.recorder.evidence import examine


def list_disputes(disputes: list[Dispute]) -> None:
    for dispute in disputes:
        with st.container(border=True, gap="xxsmall"):
            title = ui.plain(f"{dispute.label or dispute.game}, event {dispute.about}: {dispute.step}")
            ui.link("referee", title, "gavel", game=dispute.game, event=str(dispute.about))
            if dispute.origin == "simulated":
                ui.simulated_badge()
            st.text(f"{dispute.author or 'A player'}: {dispute.reason}")


@st.fragment(run_every=10)
def all_disputes() -> None:
    with ui.explained():
        disputes = use_cases.disputes(settled=True, data=data_folder())
        waiting = [dispute for dispute in disputes if dispute.status == "open"]
        list_disputes(waiting)
        if not waiting:
            st.info("No dispute is waiting. To raise one, or to rule, find the step in Replay.")
        if settled := [dispute for dispute in disputes if dispute.status != "open"]:
            with st.expander(f"Settled ({len(settled)})"):
                list_disputes(settled)


def dispute_form(review: Review, scene: Scene) -> None:
    game, seq = review.game.id, scene.step.seq
    grant = roles.require("side", game)
    with st.form("dispute", border=False):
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
        game_ui.show("proceedings", proceedings(review, index))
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
        if review.taken_back:
            st.subheader("Taken back in this game", anchor=False)
            game_ui.show("take_backs", review)
        waiting = [dispute for dispute in disputes_in(review) if dispute.status == "open"]
        if others := [dispute for dispute in waiting if review.index_of(dispute.about) != index]:
            st.subheader("Also waiting in this game", anchor=False)
            list_disputes(others)
    with forms:
        if roles.is_organiser():
            ruling, flagging = st.tabs(["Rule", "Raise a dispute"])
            with ruling:
                ruling_form(review, scene)
            with flagging:
                dispute_form(review, scene)
        else:
            st.subheader("Raise a dispute", anchor=False)
            dispute_form(review, scene)


game_ui.use_style()
if "game" in st.query_params:
    show_case(game_ui.open_review(st.query_params["game"]))
else:
    ui.heading("Referee", "Disputes appear here as players raise them.")
    all_disputes()
