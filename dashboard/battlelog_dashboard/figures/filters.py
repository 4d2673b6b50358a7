"""The filters of the statistics pages. Each is in the address under the name of its field in `Selection`."""

from datetime import date
from typing import Any

import msgspec
import streamlit as st

from battlelog_dashboard import address, edition, ui
from battlelog_pipelines.statistics.selection import Choices, Selection
from battlelog_projections.rulesets import canonical_name, dated_title

NAMES = Selection.__struct_fields__
LABELS = {
    "event": "Event",
    "scenario": "Scenario",
    "since": "From",
    "until": "To",
    "min_rating": "Every side rated at least",
    "max_rating": "Every side rated at most",
}


def show(offered: list[Choices]) -> Selection:
    """Draws the filters, and returns the selection that the address asks for."""
    selection, group = _asked(offered)
    groups = {_title(each): each for each in offered}
    if len(groups) > 1 or not group:

        def choose(_: str, title: str) -> None:
            edition.remember(groups[title].rules)
            st.query_params.from_dict(
                {"rules": groups[title].rules, "simulated": str(groups[title].simulated)}
            )

        chosen = address.bound("rules", group and _title(group), choose)
        st.selectbox(
            "Rules", list(groups), 0 if group else None, label_visibility="collapsed", width=220, **chosen
        )
    if group:
        with st.popover("Filters", icon=":material/filter_list:"):
            _narrow(selection, group)
    return selection


def described(selection: Selection) -> list[str]:
    values = {label: getattr(selection, name) for name, label in LABELS.items()}
    chosen = [f"{label} {value}" for label, value in values.items() if value is not None]
    return [dated_title(selection.rules or ""), *chosen]


def clear(offered: list[Choices]) -> None:
    """Drops the filters from the address, and the rules too if no game has them."""
    for name in LABELS if _asked(offered)[1] else NAMES:
        address.write(name, None)


def _title(group: Choices) -> str:
    return dated_title(group.rules) + " (simulated)" * group.simulated


def _asked(offered: list[Choices]) -> tuple[Selection, Choices | None]:
    """The selection in the address, and its group of games: by default the visitor's own edition."""
    asked: dict[str, Any] = {}
    for name in NAMES:
        if text := st.query_params.get(name):
            try:
                asked[name] = getattr(msgspec.convert({name: text}, Selection, strict=False), name)
            except msgspec.ValidationError:
                st.warning(
                    ui.plain(f'The link\'s filter "{name}={text[:40]}" cannot be read, and is left out.')
                )
    fitting = (
        each
        for each in sorted(offered, key=lambda each: (each.simulated, each.rules != edition.chosen()))
        if canonical_name(asked.get("rules", each.rules)).lower() == each.rules.lower()
        and asked.get("simulated", each.simulated) == each.simulated
    )
    group = next(fitting, None)
    if group:
        asked.update(rules=group.rules, simulated=group.simulated)
    return Selection(**asked), group


def _narrow(selection: Selection, group: Choices) -> None:
    """Draws each filter that these games can be narrowed by, or that is in use."""
    for name, label in LABELS.items():
        value = getattr(selection, name)
        names = {"event": group.events, "scenario": group.scenarios}.get(name)
        if names is not None and (names or value):
            options = list(dict.fromkeys([*names, value] if value else names))
            st.selectbox(label, options, None, placeholder="All", **address.bound(name, value))
        elif name in ("since", "until") and (group.first_day or value):
            st.date_input(label, None, date.min, date.max, **address.bound(name, value))
        elif name.endswith("rating") and (group.highest_rating or value is not None):
            st.number_input(label, 0, 2**31 - 1, None, 50, placeholder="Any", **address.bound(name, value))
