"""The page that gives the exact odds of one attack."""

import streamlit as st

from battlelog_dashboard import attack_pickers, ui
from battlelog_projections.odds import summary
from battlelog_projections.odds.summary import Chances


def show_answer(found: Chances) -> None:
    ui.answer(found.summary)
    for note in found.notes:
        st.warning(ui.plain(note), icon=":material/flag:")


def show_figures(found: Chances) -> None:
    if not found.results:
        return
    st.subheader("What becomes of the target", anchor=False)
    for result in found.results:
        st.progress(result.probability, f"**{result.percent}** {ui.plain(result.outcome)}")
    st.caption('"Down" is Seriously Injured or Out of Action.')
    with st.expander("The dice, and every outcome as a fraction"):
        st.text("\n".join([found.action, *found.needs]))
        rows = [{"Outcome": c.outcome, "Chance": c.percent, "Exactly": c.exact} for c in found.outcomes]
        st.dataframe(rows, hide_index=True, height="content", width="stretch")


ui.heading("Odds", "Exact chances, from the same rules that audit a game.")
answer = st.container()
pickers, figures = st.columns([3, 2], gap="large")
with pickers:
    attack = attack_pickers.pick()
if attack:
    chances = summary.of_attack(attack)
    with answer:
        show_answer(chances)
    with figures:
        show_figures(chances)
