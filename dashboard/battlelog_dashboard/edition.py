"""The one box in which pages ask for a game system and its edition. A visitor's answer is remembered."""

from collections.abc import Sequence

import streamlit as st

from battlelog.app import game_index
from battlelog_dashboard.server_config import data_folder
from battlelog_projections.rulesets import DEFAULT_RULES, RULESETS, canonical_name, dated_title

_CHOSEN = "edition"


def chosen() -> str | None:
    """The rules that this visitor last picked on any page."""
    rules: str | None = st.session_state.get(_CHOSEN)
    return rules


def remember(rules: str) -> None:
    st.session_state[_CHOSEN] = rules


def pick(
    key: str, label: str = "Rules", among: Sequence[str] = tuple(RULESETS), *, or_any_other: bool = False
) -> str:
    """Asks for rules, starting from the last answer or else those of the latest game.

    `or_any_other` lets the name of a game that battlelog has no rules for be typed in.
    """
    key = f"edition of {key}"
    if key not in st.session_state:
        likely = (chosen() or game_index.latest_rules(data_folder()), DEFAULT_RULES, among[0])
        st.session_state[key] = st.session_state[f"{key}, before"] = next(r for r in likely if r in among)
    answer = st.selectbox(
        label, among, format_func=dated_title, key=key, accept_new_options=or_any_other, width=280
    )
    rules = canonical_name(answer or among[0])
    if rules != st.session_state[f"{key}, before"]:
        st.session_state[f"{key}, before"] = rules
        remember(rules)
    return rules
