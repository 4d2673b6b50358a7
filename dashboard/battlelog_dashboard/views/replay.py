"""The page that replays one game step by step."""

from functools import partial

import streamlit as st

from battlelog.app import receipts
from battlelog.app.game_index import by_origin
from battlelog.reports.markup import drawing
from battlelog_dashboard import game_ui, roles, ruling_form, ui
from battlelog_dashboard.server_config import data_folder, game_link, server_config
from battlelog_events.formats import jsonl
from battlelog_events.formats.files import read_club_file
from battlelog_projections.disputes.as_ruled import ruled_scene, ruled_steps
from battlelog_projections.disputes.cases import first_of_interest, proceedings
from battlelog_projections.disputes.review import Review, Scene
from battlelog_projections.exporting import as_battle_file

STEPS_LISTED = 7
AS_RULED, AS_PLAYED = "As ruled", "As played"


def stops(review: Review, index: int) -> list[int]:
    """The steps to go through: this one, and all but the take-backs that the recorder made for itself."""
    records = review.game.records
    return [at for at, step in enumerate(review.steps) if at == index or not records[step.seq - 1].derived]


def controls(review: Review, index: int) -> None:
    """Draws the buttons that step through the game, and the switch between its two versions."""

    def button(label: str, icon: str, to: int, shortcut: str | None = None) -> None:
        go = partial(game_ui.go_to, review.steps[to].seq)
        st.button(label, icon=f":material/{icon}:", on_click=go, disabled=to == index, shortcut=shortcut)

    shown = stops(review, index)
    with st.container(horizontal=True, gap="xsmall"):
        button("Start", "first_page", 0)
        button("Back", "chevron_left", max((at for at in shown if at < index), default=index), "Left")
        button("Next", "chevron_right", min((at for at in shown if at > index), default=index), "Right")
        button("End", "last_page", shown[-1])
        if findings := [*review.violations, *review.queries]:
            later = [found for found in findings if found > index]
            button("Next finding", "flag", min(later or findings))
        if review.has_rulings:
            views = [AS_RULED, AS_PLAYED]
            st.segmented_control(
                "View", views, default=AS_RULED, required=True, key="view", label_visibility="collapsed"
            )


@st.dialog("Receipt")
def receipt(review: Review) -> None:
    roles.require("side", review.game.id)
    with ui.explained():
        given = receipts.receipt(review.game.id, data=data_folder())
        st.write(
            f"Photograph this. It shows if any of these {given.events} events is changed or removed later."
        )
        st.image(given.qr_data_uri(server_config().address), width=260)
        st.code(given.code, language=None, wrap_lines=True)
        st.caption(f"Signed by key {given.key}. Open the QR code to check it, or use Check a receipt.")


def actions(review: Review, scene: Scene) -> None:
    game, folder = review.game, data_folder()
    with st.container(horizontal=True, vertical_alignment="center"):
        ui.link("referee", "Dispute or rule", "gavel", game=game.id, event=str(scene.step.seq))
        with st.popover("Share", icon=":material/link:", type="tertiary"):
            st.caption("A link to this event")
            address = server_config().address_for(st.context.headers.get("host"))
            st.code(address + game_link(game.id, scene.step.seq), language=None, wrap_lines=True)
            name = game_ui.file_name(review, "")
            st.download_button("Event log", lambda: jsonl.write(game.bodies), f"{name}.jsonl")
            st.download_button(
                "Battle file", lambda: as_battle_file(game, read_club_file(folder)), f"{name}.battle"
            )
        may_sign = roles.acting_as("side", game.id)
        if may_sign and st.button("Receipt", icon=":material/qr_code:", type="tertiary"):
            receipt(review)


def first_shown(review: Review) -> int:
    """A dispute or a finding, or else the first attack."""
    verbs = review.ruleset.vocabulary.verbs
    attacks = {name for name, verb in verbs.items() if verb.role == "attack"}
    steps = (at for at, step in enumerate(review.steps) if getattr(step.marker, "verb", None) in attacks)
    return first_of_interest(review, otherwise=next(steps, 0))


def replay(review: Review, as_played: bool) -> None:
    # A ruling must not move the page on to the next finding before its author has seen it written.
    # Noting the step in the address would take one more press of the browser's Back to leave.
    opened_at = st.session_state.setdefault(f"opened {review.game.id}", first_shown(review))
    index = game_ui.linked_step(review, default=opened_at)
    controls(review, index)
    as_ruled = review.has_rulings and not as_played
    game_ui.clickable("timeline", review, index, as_ruled)
    scene = ruled_scene(review, index) if as_ruled else review.scene(index, as_played=True)
    story, table = st.columns([6, 5], gap="medium")
    with story:
        ruling_form.show_news()
        if roles.is_organiser():
            ruling_form.as_the_dice_fell(review, index)
        if not review.is_ruling(scene.step):
            game_ui.show("step", scene, "", ruled_steps(review)[index] if as_ruled else None)
        else:
            game_ui.show("step", review.scene(index))
            if as_played:
                st.caption("As played, this ruling changes nothing.")
        if earlier := proceedings(review, index):
            game_ui.show("proceedings", earlier)
        if scene.step.seq in review.taken_back.values():
            game_ui.show("take_backs", review, [scene.step.seq])
        actions(review, scene)
        shown = stops(review, index)
        first = max(min(shown.index(index) - 2, len(shown) - STEPS_LISTED), 0)
        game_ui.clickable("listing", review, shown[first : first + STEPS_LISTED], index, as_ruled)
    with table:
        if drawing.board(scene.after):
            game_ui.clickable("map", review, scene)
        game_ui.show("forces", review, scene)
    st.subheader("Audit", anchor=False)
    game_ui.clickable("findings", review)


game_ui.use_style()
if "game" not in st.query_params:
    games = by_origin(data_folder())
    if latest := games["real"] or games["simulated"]:
        st.query_params["game"] = latest[0]
if "game" in st.query_params:
    played = st.session_state.get("view") == AS_PLAYED
    replay(game_ui.open_review(st.query_params["game"], as_played=played), played)
else:
    ui.heading("Replay")
    st.info("There are no games to replay yet.")
