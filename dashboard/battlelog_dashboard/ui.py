"""Small pieces that every page uses.

Streamlit reads Markdown in labels, titles, captions, alerts, radio options and `st.table`: pass anything a
user wrote through `plain`. `st.text`, `st.dataframe` and the options of a select box are plain already.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import streamlit as st

from battlelog_dashboard import roles
from battlelog_dashboard.server_config import data_folder
from battlelog_schemas.errors import BadInput

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji and arrows after it has removed escapes. An invisible joiner hides them.
_FOUND_AFTER_UNESCAPING = re.compile(
    r"(?<=:)(?=//|[\w+/-]+:)|(?<=www)(?=\.)|(?<=@)(?=\w)|(?<=[<-])(?=-)|(?<=-)(?=>)|(?<=[<>~])(?==)",
    re.IGNORECASE,
)


def plain(text: object) -> str:
    """Returns Markdown that shows this text as it is, on one line."""
    line = _FOUND_AFTER_UNESCAPING.sub("\u2060", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", line)


def heading(title: str, caption: str = "", *, simulated: bool = False) -> None:
    """Draws the top of a page. Both texts are shown as they are."""
    st.title(plain(title), anchor=False)
    if simulated:
        simulated_badge()
    if caption:
        st.caption(plain(caption))


def simulated_badge() -> None:
    st.badge("Simulated: played by bots, not by people", icon=":material/smart_toy:", color="violet")


def show_bad_input(error: BadInput) -> None:
    # Where the data folder lies on the laptop is nothing to a visitor.
    text = str(error).replace(str(data_folder()), "the data folder")
    st.error("  \n".join(map(plain, text.splitlines())), icon=":material/error:")


@contextmanager
def explained() -> Iterator[None]:
    """Shows bad input as a message, and carries on with the rest of the page."""
    try:
        yield
    except BadInput as error:
        show_bad_input(error)


def answer(sentence: str) -> None:
    """Shows the sentence that answers a page's question, in large type."""
    st.markdown(f"#### {plain(sentence)}", anchors=False)


def link(page: str, label: str, icon: str, **query: str) -> None:
    """Links to a script in views/. `icon` is the name of a Material icon."""
    st.page_link(f"views/{page}.py", label=label, icon=f":material/{icon}:", query_params=query or None)


def no_games(what_will_happen: str) -> None:
    """Says that there are no games, and shows the organiser the ways to add one."""
    st.info(f"There are no games yet. {what_will_happen}", icon=":material/info:")
    if roles.is_organiser():
        link("import", "Import a game or results", "upload")
        link("record", "Record a game", "qr_code")


def link_to_game(label: str, game: str, event: int | None = None) -> None:
    at = {} if event is None else {"event": str(event)}
    link("replay", f":primary[**{plain(label)}**]", "play_circle", game=game, **at)


def link_to_stored(kind: str, stream: str, label: str | None) -> None:
    """Links to the page of a stored game, tournament or campaign."""
    if kind == "game":
        link_to_game(f"Replay {label or 'it'}", stream)
    elif kind == "tournament":
        link("standings", f"Standings of {plain(label)}", "trophy", event=stream)
    elif kind == "campaign":
        link("campaigns", f"Open {plain(label)}", "map", campaign=stream)


def capital(text: str) -> str:
    """Unlike `str.capitalize`, leaves the names in a sentence as they are."""
    return text[:1].upper() + text[1:]


def file_stem(name: str, otherwise: str) -> str:
    """A name's letters and digits, as the start of a download's name."""
    return re.sub(r"[\W_]+", "-", name).strip("-")[:60] or otherwise


download = partial(st.download_button, on_click="ignore", icon=":material/download:")
