"""A gang's games: opening one in the recorder, getting back to it, and entering one that has no log."""

from functools import partial

import streamlit as st

from battlelog.app import tokens
from battlelog.app.campaigns import CampaignService, Table
from battlelog_dashboard import game_ui, roles, ui
from battlelog_dashboard.campaign import saving
from battlelog_dashboard.server_config import table_link
from battlelog_projections.campaign.common_steps import NO_TERRITORY
from battlelog_projections.campaign.state import Chapter

_RECORD, _RESULT = "Record it on our phones", "Enter only the result"
_DRAW = ""
_ANOTHER = "Another scenario"


def show_tables(service: CampaignService, player: str) -> None:
    """Offers the recorder for each of the gang's games that has no result yet."""
    for table in service.tables(player):
        with st.container(border=True):
            st.markdown(
                f"**{ui.plain(table.title)}** {'is in play' if table.begun else 'is waiting for crews'}."
            )
            link = tokens.join_link("", game_ui.side_token(table.game, table.side), table_link(table.game))
            st.link_button("Open the recorder", link, type="primary", width="stretch")
            if roles.is_organiser():
                ui.link("record", "Show both sides' codes", "qr_code", game=table.game)
            if not table.begun:
                close = saving.on_press(service, player, partial(_close, player, table))
                st.button("Call it off", f"close {table.game}", on_click=close, type="tertiary")


def _close(player: str, table: Table, now: CampaignService) -> None:
    now.close_table(player, table.game)


def _games_of(player: str, service: CampaignService) -> tuple[int, list[Table]]:
    """How many games a gang has played, and those in hand. It changes if an opponent enters one first."""
    played = sum(player in battle.ratings for battle in service.campaign.battles.values())
    return played, service.tables(player)


def show_form(service: CampaignService, player: str) -> None:
    campaign = service.campaign
    others = [other for other in campaign.gangs if other != player]
    if not others:
        st.caption("No other gang has joined yet.")
        return
    key = f"game {campaign.id} {player} {_games_of(player, service)}"
    against = st.pills("Against", others, selection_mode="multi", format_func=ui.plain, key=f"{key} against")
    if not against:
        return
    for battle in campaign.battles.values():
        same_gangs = set(battle.ratings) == {player, *against}
        if same_gangs and battle.cycle == campaign.cycle and battle.status == "counted":
            st.info(ui.plain(f'"{battle.title}" is entered already. Go on only if this is another game.'))
    scenarios = [*service.rules.ruleset.scenario_names(), _ANOTHER]
    # A box that accepted new options would take a half-typed search for one.
    if st.selectbox("Scenario", scenarios, None, key=f"{key} scenario", placeholder="Not chosen") == _ANOTHER:
        st.text_input("Its name", key=f"{key} own scenario")
    stakes = {name: f"{name} ({holder or 'unclaimed'})" for name, holder in campaign.territories.items()}
    stakes = (stakes or {name: name for name in service.rules.tables.territories}) | {NO_TERRITORY: "None"}
    st.selectbox(
        "Territory at stake",
        list(stakes),
        None,
        stakes.__getitem__,
        f"{key} stake",
        placeholder="Name it later",
    )
    how = st.radio(
        "How is it kept?",
        [_RECORD, _RESULT],
        key=f"{key} how",
        captions=["XP and injuries are worked out for you.", "You each type in your XP and injuries."],
    )
    ready = True
    if how == _RESULT:
        results = {each: f"{ui.plain(each)} won" for each in (player, *against)} | {_DRAW: "A draw"}
        ready = st.radio("Who won?", list(results), None, results.__getitem__, f"{key} winner") is not None
    store = saving.on_press(service, player, partial(_store, player, key, how), partial(_games_of, player))
    label = "Open the game" if how == _RECORD else "Store the result"
    st.button(label, f"{key} {how}", on_click=store, disabled=not ready, type="primary", width="stretch")


def _store(player: str, key: str, how: str, now: CampaignService) -> Chapter | None:
    against, scenario, stake = (
        st.session_state[f"{key} {name}"] for name in ("against", "scenario", "stake")
    )
    if scenario == _ANOTHER:
        scenario = st.session_state.get(f"{key} own scenario")
    if how == _RESULT:
        return now.report_result([player, *against], st.session_state[f"{key} winner"], scenario, stake)
    now.open_game([player, *against], scenario, stake)
    return None
