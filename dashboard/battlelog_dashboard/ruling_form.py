"""The form in which a referee makes a ruling, and sees its effect before it is stored."""

import streamlit as st

from battlelog.app.disputes import rule_as_shown
from battlelog_dashboard import game_ui, roles, ui
from battlelog_dashboard.correction_controls import corrected_action
from battlelog_dashboard.server_config import data_folder
from battlelog_projections import notation_codec
from battlelog_projections.disputes.cases import ruled_on
from battlelog_projections.disputes.corrections import as_a_miss
from battlelog_projections.disputes.dispute_commands import THE_REFEREE
from battlelog_projections.disputes.proposals import Decision, Proposal, propose
from battlelog_projections.disputes.review import Review
from battlelog_projections.replay.describe import describe_correction, describe_event
from battlelog_schemas import events as ev
from battlelog_schemas.errors import BadInput

UPHOLD, MISSED, CORRECT, VOID = "Uphold the play", "It missed", "Correct it", "Void this action"
RETRACT, RESULT, VOID_GAME = "Take back play from here", "Set the result", "Void the game"


def show_news() -> None:
    """Says what became of the ruling that was last submitted."""
    if written := st.session_state.pop("ruling-written", None):
        st.success(ui.plain(written), icon=":material/gavel:")
        # A long form has left the page scrolled past that.
        st.toast("The ruling is written.", icon=":material/gavel:")
    if refused := st.session_state.pop("ruling-refused", None):
        ui.show_bad_input(refused)


def as_the_dice_fell(review: Review, index: int) -> str | None:
    """Offers the one-click ruling on a finding that waits. If the dice do not settle it, returns why."""
    if not review.findings(index) or index in ruled_on(review):
        return None
    try:
        proposal = propose(review, Decision("correct", review.steps[index].seq))
    except BadInput as error:
        return error.cause
    assert proposal.corrected
    with st.container(border=True, gap="xsmall"):
        st.markdown(f"**By the dice, {ui.plain(describe_correction(proposal.corrected.step))}.**")
        effects = ", ".join(proposal.effects())
        st.caption(ui.plain(f"What changes: {effects}." if effects else "The game stays as it stands now."))
        _warn_of_overtaken(proposal)
        arguments = review.game.id, proposal, False
        st.button(
            "Rule as the dice fell", type="primary", icon=":material/gavel:", on_click=_write, args=arguments
        )
    return None


def ruling_form(review: Review, index: int) -> None:
    show_news()
    if unsettled := as_the_dice_fell(review, index):
        st.caption(ui.plain(ui.capital(unsettled)))
    with ui.explained():
        if decision := _decision(review, index):
            proposal = propose(review, decision)
            _preview(proposal)
            with st.form("ruling", border=False):
                name = st.session_state.get("referee", "")
                st.text_input("Referee", name, placeholder=THE_REFEREE, key="ruling-author")
                st.text_input("Reason", placeholder="Needed: the players see it", key="ruling-reason")
                arguments = review.game.id, proposal, True
                st.form_submit_button("Write the ruling", type="primary", on_click=_write, args=arguments)


def _decision(review: Review, index: int) -> Decision | None:
    step = review.steps[index]
    on_an_action = []
    if isinstance(action := step.marker, ev.Declared):
        verb = review.ruleset.vocabulary.verbs.get(action.verb)
        hit = verb and verb.role == "attack" and ev.Missed() not in step.outcomes
        on_an_action = [MISSED] * bool(hit) + [CORRECT, VOID]
    # Keyed by the count of rulings, so that the form is empty again once one is written.
    key = f"{review.game.id}-{step.seq}-{st.session_state.get('rulings', 0)}"
    choices = [UPHOLD, *on_an_action, RETRACT, RESULT, VOID_GAME]
    choice = st.pills("Decision", choices, key=f"decision-{key}", wrap=True)
    if choice == RESULT:
        result = _result(review.game.opened, key)
        return Decision("result", result=result) if result else None
    if choice == CORRECT:
        return _correction(review, index, key)
    if choice == MISSED:
        return Decision("correct", step.seq, as_a_miss(step))
    decisions = {
        UPHOLD: Decision("uphold", step.seq),
        VOID: Decision("void", step.seq),
        RETRACT: Decision("retract", step.seq),
        VOID_GAME: Decision("void"),
    }
    return decisions.get(choice or "")


def _correction(review: Review, index: int, key: str) -> Decision:
    step = review.steps[index]
    if not st.toggle("Type it in the notation", key=f"typed-{key}"):
        return Decision("correct", step.seq, corrected_action(review, index, key))
    line = notation_codec.step_text(step, review.game.opened)
    about = "Outcomes after -> stand as typed. Leave them out to have them worked out from the dice."
    instead = st.text_area("The line as it should have been", line, help=about, key=f"instead-{key}")
    example = "NAME active, NAME regains 1 wound; or nothing"
    changes = st.text_input(
        "Changes, in place of those worked out", placeholder=example, key=f"changes-{key}"
    )
    return Decision("correct", step.seq, instead, changes=changes.strip() or None)


def _result(opened: ev.GameOpened, key: str) -> ev.GameEnded | None:
    names = {
        side.name: side.name if side.player in (None, "", side.name) else f"{side.name} ({side.player})"
        for side in opened.sides
    }
    options: list[tuple[str, ...]] = [*((side,) for side in names), ()]

    def label(winners: tuple[str, ...]) -> str:
        return ui.plain(names[winners[0]]) if winners else "A draw"

    winners = st.radio("Winner", options, None, label, f"winner-{key}", horizontal=True)
    if winners and len(names) > 2:
        others = [side for side in names if side not in winners]
        winners += tuple(st.multiselect("Sharing the win", others, key=f"sharing-{key}"))
    with st.container(horizontal=True):
        typed = {
            side: st.number_input(
                ui.plain(f"{side}'s score"), 0, 100_000, None, key=f"{side}-{key}", width=170
            )
            for side in names
        }
    scores = {side: score or 0 for side, score in typed.items()} if set(typed.values()) != {None} else {}
    return None if winners is None else ev.GameEnded(winners, scores)


def _preview(proposal: Proposal) -> None:
    lines = [f"- {ui.plain(effect)}" for effect in proposal.effects()]
    st.info("\n".join(["**What changes**", *lines]) if lines else proposal.summary)
    _warn_of_overtaken(proposal)
    if proposal.corrected:
        game_ui.show("step", proposal.corrected, "As corrected")


def _warn_of_overtaken(proposal: Proposal) -> None:
    if overtaken := ", ".join(map(describe_event, proposal.overtaken)):
        st.warning(ui.plain(f"Left as played, because later play has moved on: {overtaken}."))


def _write(game: str, proposal: Proposal, from_form: bool) -> None:
    """Stores a ruling. One that is not `from_form` has no reason, and the name that was last typed there."""
    state, grant = st.session_state, roles.require()
    if from_form:
        state["referee"] = state["ruling-author"].strip()
    reason, author = state["ruling-reason"] if from_form else "", state.get("referee") or THE_REFEREE
    try:
        written = rule_as_shown(grant, data_folder(), game, proposal, reason=reason, author=author)
    except BadInput as error:
        state["ruling-refused"] = error
        return
    state["rulings"] = state.get("rulings", 0) + 1
    effects = " ".join(f"{effect}." for effect in proposal.effects()) or proposal.summary
    state["ruling-written"] = f"Written as event {written.seq}. {effects}"
