"""Keeps a page's choices in its address, so that a reload, Back or a shared link shows the same thing."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st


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


def _chosen(name: str, options: Sequence[str]) -> str:
    wanted = st.query_params.get(name)
    return wanted if wanted and wanted in options else options[0]


def select(label: str, name: str, options: Sequence[str], described: Callable[[str], str] = str) -> str:
    """A select box, which starts on its first option."""
    return st.selectbox(label, options, format_func=described, **bound(name, _chosen(name, options))) or ""


def choose(name: str, labels: Mapping[str, str]) -> str:
    """A row of buttons, of which one is always chosen: at first, the first. Returns its key."""
    chosen = _chosen(name, list(labels))
    st.segmented_control(
        name.capitalize(),
        list(labels),
        format_func=labels.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bound(name, chosen),
    )
    return chosen
