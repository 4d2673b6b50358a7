"""The page that replays one game step by step."""

from functools import partial

import streamlit as st

from battlelog.app import receipts
from battlelog.app.game_index import by_origin
from battlelog.reports.markup import drawing
from battlelog_dashboard import game_ui, roles, ui
from battlelog_dashboard.server_config import data_folder, game_link, server_config
from battlelog_events.formats import jsonl
from battlelog_events.formats.files import read_club_file
from battlelog_projections.disputes.cases import proceedings
from battlelog_projections.disputes.review import Review, Scene
from battlelog_projections.exporting import as_battle_file
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import POSITIONS

STEPS_LISTED = 7


def controls(review: Review, index: int) -> bool:
    """Draws the buttons that step through the game, and returns whether to show the game as played."""

    def button(label: str, icon: str, to: int, shortcut: str | None = None) -> None:
        possible = to != index and 0 <= to < len(review.steps)
        event = review.steps[to].seq if possible else None
        go = partial(game_ui.go_to, event)
        st.button(label, icon=f":material/{icon}:", on_click=go, disabled=not possible, shortcut=shortcut)

    with st.container(horizontal=True, gap="xsmall"):
        button("Start", "first_page", 0)
        button("Back", "chevron_left", index - 1, "Left")
        button("Next", "chevron_right", index + 1, "Right")
        button("End", "last_page", len(review.steps) - 1)
        if findings := [*review.violations, *review.queries]:
            later = [found for found in findings if found > index]
            button("Next finding", "flag", min(later or findings))
        if not any(map(review.is_ruling, review.steps)):
            return False
        return ui.choose_view("View", ["As ruled", "As played"]) == "As played"


@st.dialog("Receipt")
def receipt(review: Review) -> None:
    roles.require("side", review.game.id)
    with ui.explained():
        given = receipts.receipt(review.game.id, data=data_folder())
        st.write(
            f"Photograph this. It shows if any of these {given.events} events is changed or removed later."
        )
        st.image(given.qr_data_uri(), width=260)
        st.code(given.code, language=None, wrap_lines=True)
        st.caption(f"Signed by key {given.key}. To check it: `battlelog verify GAME --receipt CODE`")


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


def replay(review: Review) -> None:
    deployed = len(review.steps) > 1 and review.steps[1].marker == Declared(POSITIONS)
    index = game_ui.linked_step(review, default=1 if deployed else 0)
    as_played = controls(review, index)
    game_ui.clickable("timeline", review, index)
    scene = review.scene(index, as_played=as_played)
    story, table = st.columns([6, 5], gap="medium")
    with story:
        game_ui.show("step", scene)
        if as_played and review.is_ruling(scene.step):
            st.caption("As played, this ruling changes nothing.")
        if earlier := proceedings(review, index):
            game_ui.show("proceedings", earlier)
        if scene.step.seq in review.taken_back.values():
            game_ui.show("take_backs", review, [scene.step.seq])
        actions(review, scene)
        first = max(min(index - 2, len(review.steps) - STEPS_LISTED), 0)
        game_ui.clickable("listing", review, range(len(review.steps))[first : first + STEPS_LISTED], index)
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
    replay(game_ui.open_review(st.query_params["game"]))
else:
    ui.heading("Replay")
    st.info("There are no games to replay yet.")
