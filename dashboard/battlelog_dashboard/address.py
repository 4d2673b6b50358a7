"""Keeps a page's choices in its address, so that a reload, Back or a shared link shows the same thing."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

import streamlit as st

from battlelog_dashboard import ui
from battlelog_events.formats.text import fold, unique_names


def write(name: str, value: object) -> None:
    if value in (None, ""):
        st.query_params.pop(name, None)
    else:
        st.query_params[name] = str(value)


def bound(name: str, value: object, save: Callable[[str, Any], None] = write) -> dict[str, Any]:
    """The arguments that make a widget show `value`, read from the address, and `save` a change to it."""
    key = f"address {name}"
    # On every run, since the browser may have dropped the last one half drawn.
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: save(name, st.session_state[key])}


def say_missing(wanted: str) -> None:
    text = f'The link names "{wanted[:60]}", which is not here. It may be withdrawn, renamed or filtered out.'
    st.warning(ui.plain(text), icon=":material/link_off:")


def select(
    label: str,
    name: str,
    options: Sequence[str],
    described: Callable[[str], str] = str,
    width: int | Literal["stretch"] = "stretch",
    clears: Sequence[str] = (),
) -> str:
    """A select box that starts on the option in the address, or on the first if the address names none.

    If the address names something else, it says so and ends the page, so that no other is taken for it.
    A new choice `clears` the parts of the address that belonged to the old one.
    """

    def save(_: str, option: str) -> None:
        for part in clears:
            write(part, None)
        write(name, option)

    wanted = st.query_params.get(name) or options[0]
    chosen = wanted if wanted in options else next((o for o in options if fold(o) == fold(wanted)), None)
    if chosen is None:
        say_missing(wanted)
    texts = list(map(described, options))
    if len(set(texts)) < len(texts):  # Streamlit tells options apart by their labels.
        texts = unique_names(texts)
    labels = dict(zip(options, texts, strict=True))
    first = None if chosen is None else 0
    st.selectbox(label, options, first, labels.__getitem__, width=width, **bound(name, chosen, save))
    if chosen is None:
        st.stop()
    return chosen


def choose(name: str, labels: Mapping[str, str]) -> str:
    """A row of buttons, of which one is always chosen: at first, the first. Returns its key."""
    wanted = st.query_params.get(name, "")
    chosen = wanted if wanted in labels else next(iter(labels))
    st.segmented_control(
        name.capitalize(),
        list(labels),
        format_func=labels.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bound(name, chosen),
    )
    return chosen
