"""The page on which the organiser brings in any file, and withdraws, restores or renames what is stored."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, get_args

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from battlelog.app import campaigns, repeats, tournaments, withdrawals
from battlelog.app.importing import Imported, import_upload
from battlelog.app.overlaps import Choice, Overlap
from battlelog.reports import summaries
from battlelog_dashboard import edition, game_ui, roles, ui
from battlelog_dashboard.server_config import data_folder
from battlelog_dashboard.tournament import saving, widgets
from battlelog_events.formats.dates import AmbiguousDate, DateOrder
from battlelog_events.formats.text import unique_names
from battlelog_pipelines.statistics import dice
from battlelog_schemas.errors import BadInput

OUTCOMES = {
    "stored": "is stored",
    "unchanged": "was already stored, so nothing changed",
    "extended": "adds to what was stored",
    "replaced": "is stored, and counts in place of the earlier copy",
    "diverging": "differs from the stored copy, and is kept beside it",
}
DATE_ORDERS = dict(zip(get_args(DateOrder), ("The day comes first", "The month comes first"), strict=True))


def bring_in(file: UploadedFile, rules: str) -> None:
    """Imports a file once, or asks what is needed first. The answers so far are kept with the file."""
    state = st.session_state.setdefault(f"upload {file.file_id}", {})
    try:
        if "imported" not in state:
            state["imported"] = import_upload(
                data_folder(), file.getvalue(), file.name, rules, state.get("dates"), state.get("choice")
            )
    except Overlap as question:
        st.warning(ui.plain(f"{file.name}: {question.cause}"), icon=":material/help:")
        both = {"Stored": question.stored, "This file": question.incoming}
        for column, (heading, lines) in zip(st.columns(2), both.items(), strict=True):
            column.markdown("  \n".join([f"**{heading}**", *map(ui.plain, lines)]))
        choices: dict[Choice, str] = {"replace": "Replace what is stored", "separate": "Separate: count both"}
        ask(file, "choice", choices)
    except AmbiguousDate as question:
        st.warning(ui.plain(question), icon=":material/help:")
        ask(file, "dates", DATE_ORDERS)
    except BadInput:
        if not (verdict := dice_verdict(file)):
            raise
        st.info(ui.plain(f"{file.name} holds dice rolls, which are tested and not stored. {verdict}"))
    else:
        for imported in state["imported"]:
            report(imported)


def dice_verdict(file: UploadedFile) -> str | None:
    """Tests a list or a tally of rolls. A wider table is taken for results, whatever its columns hold."""
    heading = file.getvalue().partition(b"\n")[0]
    if file.name.lower().endswith((".csv", ".tsv", ".txt")) and sum(map(heading.count, b",;\t")) < 2:
        with suppress(BadInput):
            return summaries.about_die(dice.of_file(file.getvalue(), file.name))
    return None


def ask(file: UploadedFile, question: str, answers: Mapping[Any, str]) -> None:
    state = st.session_state[f"upload {file.file_id}"]
    with st.container(horizontal=True):
        for answer, label in answers.items():
            st.button(label, f"{file.file_id} {answer}", on_click=state.update, args=({question: answer},))


def report(imported: Imported) -> None:
    tell = st.warning if imported.outcome == "diverging" else st.success
    name = f'"{imported.label}"' if imported.label else "the game"
    tell(ui.plain(f"{imported.file}: {name} {OUTCOMES[imported.outcome]}."))
    widgets.warn(imported.notices)
    ui.link_to_stored(imported.kind, imported.id, imported.label)


def upload() -> None:
    rules = edition.pick("results", "Rules, for results that name none", or_any_other=True)
    files = st.file_uploader(
        "Battle files, exported logs, results in CSV or Excel, a Munda Manager campaign, or dice rolls",
        accept_multiple_files=True,
    )
    for file in files:
        with st.container(border=True), ui.explained():
            bring_in(file, rules)


def rename_form(event: str) -> None:
    with st.form(f"rename {event}", border=False), ui.explained():
        name = st.text_input("New name")
        if st.form_submit_button("Rename"):
            tournaments.rename_event(event, name, data=data_folder())
            saving.redraw("Renamed.")


def withdraw_form(stream: str) -> None:
    with st.form(f"withdraw {stream}", border=False), ui.explained():
        reason = st.text_input("Why it is withdrawn")
        if st.form_submit_button("Withdraw"):
            withdrawals.withdraw(stream, reason=reason, data=data_folder())
            saving.redraw("Withdrawn.")


def counted_twice() -> None:
    if pairs := repeats.repeats(data_folder()):
        st.header("One game or two?", anchor=False)
        st.caption("A game was recorded after a file like it was imported. Both count until you choose.")
    for pair in pairs:
        with st.container(border=True, gap="xsmall"), ui.explained():
            st.text("\n".join(["Imported:", *pair.about_imported, "", "Recorded:", *pair.about_recorded]))
            ui.link("compare", "Compare the two", "difference", first=pair.imported, second=pair.recorded)
            answers = {
                "Count only the imported one": (pair.recorded, False),
                "Count only the recorded one": (pair.imported, False),
                "They are two games": (pair.recorded, True),
            }
            for label, (game, counts) in answers.items():
                if st.button(label, f"{label} {pair.imported} {pair.recorded}"):
                    withdrawals.withdraw(game, reason="It was stored twice.", undo=counts, data=data_folder())
                    saving.redraw("Both are counted." if counts else "The other is withdrawn.")


def pick(label: str, offered: dict[str, str]) -> str | None:
    return st.selectbox(label, list(offered), None, offered.__getitem__)


def put_right() -> None:
    st.header("Put a mistake right", anchor=False)
    st.caption("Whatever is withdrawn leaves every list and figure. Nothing is deleted, so you can undo it.")
    with st.expander("Rename or withdraw an event"):
        if event := pick("Event", tournaments.names(data_folder())):
            rename_form(event)
            withdraw_form(event)
    with st.expander("Withdraw a campaign"):
        listed = campaigns.campaigns(data_folder())
        names = zip(listed, unique_names([each.name for each in listed]), strict=True)
        if campaign := pick("Campaign", {each.id: name for each, name in names}):
            st.caption("Its games stay in the lists and the statistics.")
            withdraw_form(campaign)
    with st.expander("Withdraw a game"):
        typed = st.text_input("Search", placeholder=game_ui.SEARCH_HINT)
        if game := pick("Game", game_ui.games_offered(typed)):
            ui.link_to_game("Look at it first", game)
            withdraw_form(game)


def not_counted() -> None:
    if listed := withdrawals.uncounted(data_folder()):
        st.header("Not counted", anchor=False)
    for status in reversed(listed):
        with st.container(border=True, gap="xsmall"), ui.explained():
            st.markdown(f"**{ui.plain(status.label or status.id)}**  \n{ui.plain(status.reason)}")
            if status.instead and status.kind == "game":
                ui.link("compare", "Compare the two", "difference", first=status.instead, second=status.id)
            if st.button("Count this copy instead" if status.instead else "Undo", f"undo {status.id}"):
                withdrawals.withdraw(status.id, undo=True, data=data_folder())
                saving.redraw("It is counted.")


ui.heading("Import", "Drop in any file. Each game is counted once: if a file may repeat one, you are asked.")
roles.require()
saving.show_news()
upload()
counted_twice()
put_right()
not_counted()
