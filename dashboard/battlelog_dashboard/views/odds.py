"""The page that gives the exact odds of one attack."""

from contextlib import suppress
from pathlib import Path

import altair as alt
import pandas as pd
import streamlit as st

from battlelog_dashboard import edition, game_ui, ui
from battlelog_dashboard.server_config import data_folder
from battlelog_events.formats.files import read_club_file
from battlelog_projections.odds import summary
from battlelog_projections.odds.duel import Choices, Duel, NoDuels
from battlelog_projections.odds.summary import Chances
from battlelog_projections.rulesets import RULESETS, ruleset_named

_MOST_ENDINGS = 12


@st.cache_data(ttl=60, show_spinner=False)
def catalogue_choices(folder: Path) -> dict[str, Choices]:
    """The fighters and kit of each ruleset that has odds outside a game."""
    club, offered = read_club_file(folder), {}
    for rules in RULESETS:
        with suppress(NoDuels):
            offered[rules] = ruleset_named(rules).with_club(club).duel_choices()
    return offered


def fighter(role: str, offered: Choices, usual: str, kit: list[str]) -> str:
    kind = st.selectbox(
        role, offered.fighters, offered.fighters.index(usual) if usual in offered.fighters else 0
    )
    gear = st.multiselect(
        f"{role}'s armour and gear", offered.gear, [item for item in kit if item in offered.gear]
    )
    skills = st.multiselect(f"{role}'s skills", offered.skills)
    return f"{kind}: {', '.join(gear)}; skills: {', '.join(skills)}"


def between_two_fighters() -> Chances:
    editions = catalogue_choices(data_folder())
    ruleset = ruleset_named(edition.pick("odds", among=list(editions))).with_club(
        read_club_file(data_folder())
    )
    offered = editions[ruleset.name]
    covers = {
        fact.removesuffix(" cover"): (fact,)
        for fact in ruleset.vocabulary.facts
        if fact.split()[-1] == "cover"
    }
    left, right = st.columns(2)
    with left:
        attacker = fighter("Attacker", offered, "Gang Sister", [])
        weapons = st.multiselect(
            "Weapons", offered.weapons, ["lasgun"], max_selections=2, placeholder="Bare hands"
        )
    with right:
        target = fighter("Target", offered, "Gunner", ["flak armour"])
        inches = st.number_input("Range, in inches", 0.0, 120.0, 12.0, 1.0, help="0 is base contact.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        cover = st.segmented_control("Cover", ["none", *covers], default="none", required=True)
        aimed, charging = st.toggle("Aimed"), st.toggle("Charging")
    duel = Duel(attacker, target, tuple(weapons), inches or None, covers.get(cover, ()), aimed, charging)
    return ruleset.duel_odds(duel)


def in_a_game() -> Chances | None:
    review = game_ui.pick_game("There are no games yet. Add a battle file on the Games page.")
    if review is None:
        return None
    game = review.game
    at = st.number_input("After event", 1, len(game.records), len(game.records))
    line = st.text_input("The action, in battle notation", placeholder='Vex shoots Holt with boltgun at 11"')
    return summary.in_game(game, line, at) if line.strip() else None


def show_answer(found: Chances) -> None:
    likeliest = found.endings[0]
    ui.answer(f"Most likely, at {likeliest.percent}: {likeliest.outcome}.")
    for note in found.notes:
        st.warning(ui.plain(note), icon=":material/flag:")


def show_figures(found: Chances) -> None:
    st.markdown("**How the attack can end**")
    likeliest = found.endings[:_MOST_ENDINGS]
    endings = pd.DataFrame({"Ending": c.outcome, "Chance": c.probability} for c in likeliest)
    x = alt.X("Chance:Q", title="Chance", axis=alt.Axis(format="%"))
    y = alt.Y("Ending:N", sort=None, title=None, axis=alt.Axis(labelLimit=320))
    tooltip = alt.Tooltip("Chance:Q", format=".1%")
    bars = alt.Chart(endings).mark_bar().encode(x, y, tooltip=["Ending", tooltip])
    st.altair_chart(bars, width="stretch", alt="The likeliest endings of the attack, and the chance of each.")
    rows = [{"Outcome": c.outcome, "Chance": c.percent, "Exactly": c.exact} for c in found.outcomes]
    st.dataframe(rows, hide_index=True, height="content", width="stretch")
    st.text("\n".join([found.action, *found.needs]))


ui.heading("Odds", "Exact chances, from the same rules that audit a game.")
answer = st.container()
sources = {"Two Necromunda fighters": between_two_fighters, "An action in a game": in_a_game}
source = st.segmented_control("Work out", list(sources), default="Two Necromunda fighters", required=True)
if worked_out := sources[source]():
    with answer:
        show_answer(worked_out)
    show_figures(worked_out)
