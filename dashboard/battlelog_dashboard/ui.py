"""Small pieces that every page uses.

Streamlit reads Markdown in labels, titles, captions, alerts, radio options and `st.table`: pass anything a
user wrote through `plain`. `st.text`, `st.dataframe` and the options of a select box are plain already.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from battlelog_schemas.errors import BadInput

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji and arrows after it has removed escapes. An invisible joiner hides them.
_FOUND_AFTER_UNESCAPING = re.compile(
    r"(?<=:)(?=//|[\w+/-]+:)|(?<=www)(?=\.)|(?<=@)(?=\w)|(?<=[<-])(?=-)|(?<=-)(?=>)|(?<=[<>~])(?==)",
    re.IGNORECASE,
)


def plain(text: object) -> str:
    """Markdown that shows this text as it is, on one line."""
    line = _FOUND_AFTER_UNESCAPING.sub("\u2060", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", line)


def heading(title: str, caption: str = "", *, simulated: bool = False) -> None:
    """The top of a page. Both texts are shown as they are."""
    st.title(plain(title), anchor=False)
    if simulated:
        simulated_badge()
    if caption:
        st.caption(plain(caption))


def simulated_badge() -> None:
    st.badge("Simulated: played by bots, not by people", icon=":material/smart_toy:", color="violet")


def show_bad_input(error: BadInput) -> None:
    st.error(plain(error), icon=":material/error:")


@contextmanager
def explained() -> Iterator[None]:
    """Show bad input as a message and carry on with the rest of the page."""
    try:
        yield
    except BadInput as error:
        show_bad_input(error)


def link_to_game(label: str, game: str, event: int | None = None) -> None:
    query = {"game": game} | ({} if event is None else {"event": str(event)})
    st.page_link(
        "views/replay.py",
        label=f":primary[**{plain(label)}**]",
        icon=":material/play_circle:",
        query_params=query,
    )
