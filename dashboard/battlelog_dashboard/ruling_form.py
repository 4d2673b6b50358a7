"""The form in which a referee makes a ruling, and sees its effect before it is stored."""

import streamlit as st

from battlelog.app.disputes import rule_as_shown
from battlelog_dashboard import game_ui, roles, ui
from battlelog_dashboard.server_config import data_folder
from battlelog_projections import notation_codec
from battlelog_projections.disputes.proposals import Decision, Proposal, propose
from battlelog_projections.disputes.review import Review, Scene
from battlelog_projections.replay.describe import describe_event
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import Declared

UPHOLD, CORRECT, VOID = "Uphold the play", "Correct it", "Void this action"
RETRACT, RESULT, VOID_GAME = "Take back play from here", "Set the result", "Void the game"


def ruling_form(review: Review, scene: Scene) -> None:
    if written := st.session_state.pop("ruling-written", None):
        st.success(ui.plain(written))
    if refused := st.session_state.pop("ruling-refused", None):
        ui.show_bad_input(refused)
    with ui.explained():
        if decision := _decision(review, scene):
            proposal = propose(review, decision)
            _preview(proposal)
            with st.form("ruling", border=False):
                st.text_input("Referee", key="ruling-author")
                st.text_input("Reason", key="ruling-reason")
                st.form_submit_button(
                    "Write the ruling", type="primary", on_click=_write, args=[review.game.id, proposal]
                )


def _decision(review: Review, scene: Scene) -> Decision | None:
    step = scene.step
    on_an_action = [CORRECT, VOID] if isinstance(step.marker, Declared) else []
    # Keyed by the count of rulings, so that the form is empty again once one is written.
    key = f"{review.game.id}-{step.seq}-{st.session_state.get('rulings', 0)}"
    choices = [UPHOLD, *on_an_action, RETRACT, RESULT, VOID_GAME]
    choice = st.pills("Decision", choices, key=f"decision-{key}", wrap=True)
    if choice == RESULT:
        example = f"{next(iter(scene.after.sides), 'Ash')} wins 5-2, or draw"
        result = st.text_input("Result", placeholder=example, key=f"result-{key}")
        return Decision("result", result=result) if result.strip() else None
    if choice == CORRECT:
        line = notation_codec.step_text(step, review.game.opened)
        about = "Outcomes after -> stand as typed. Leave them out to have them worked out from the dice."
        instead = st.text_area("The line as it should have been", line, help=about, key=f"instead-{key}")
        return Decision("correct", step.seq, instead, changes=_own_changes(key))
    if choice == VOID:
        return Decision("void", step.seq, changes=_own_changes(key))
    if choice == VOID_GAME:
        return Decision("void")
    return Decision("uphold" if choice == UPHOLD else "retract", step.seq) if choice else None


def _own_changes(key: str) -> str | None:
    with st.expander("Set the changes yourself"):
        example = "NAME active, NAME regains 1 wound; or nothing"
        return st.text_input("Changes", placeholder=example, key=f"changes-{key}").strip() or None


def _preview(proposal: Proposal) -> None:
    lines = [f"- {ui.plain(effect)}" for effect in proposal.effects()]
    since = f"**From event {proposal.seq} on**"
    st.info("\n".join([f"{since}:", *lines]) if lines else f"{since}, nothing changes.")
    if overtaken := ", ".join(map(describe_event, proposal.overtaken)):
        st.warning(ui.plain(f"Left as played, because later play has moved on: {overtaken}."))
    if proposal.corrected:
        game_ui.show("step", proposal.corrected, "As corrected")


def _write(game: str, proposal: Proposal) -> None:
    state, grant = st.session_state, roles.require()
    reason, author = state["ruling-reason"], state["ruling-author"]
    try:
        written = rule_as_shown(grant, data_folder(), game, proposal, reason=reason, author=author)
    except BadInput as error:
        state["ruling-refused"] = error
        return
    state["rulings"] = state.get("rulings", 0) + 1
    effects = ". ".join(written.effects()) or "Nothing changes"
    state["ruling-written"] = f"Written as event {written.seq}. {effects}."
