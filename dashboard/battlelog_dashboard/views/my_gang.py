"""A player's own page in a campaign: the next thing to do. The arbitrator uses it for an absent player."""

import streamlit as st

from battlelog.app.campaigns import CampaignService
from battlelog_dashboard import roles, ui
from battlelog_dashboard.campaign import games, joining, saving, steps, widgets
from battlelog_projections.campaign.state import FIT, Campaign


def situation(service: CampaignService, player: str) -> object:
    """All that the page must be redrawn for, if it changes."""
    now = service.campaign
    gang = now.gangs.get(player)
    # A step that is due may be waiting for an opponent's injury rolls.
    awaited = [each.awaiting_care for each in now.gangs.values()] if gang and gang.tasks else None
    return now.cycle, now.ended, list(now.gangs), gang, now.captives(player), awaited, service.tables(player)


@st.fragment(run_every=widgets.LOOK_AGAIN_SECONDS)
def watch(service: CampaignService, player: str, seen: object) -> None:
    """Redraws when this gang changes or an opponent opens a game."""
    if service.grant not in roles.grants():
        st.rerun()
    with ui.explained():
        if situation(CampaignService(service.folder, service.campaign.id), player) != seen:
            st.rerun()


def offer_undo(service: CampaignService, player: str) -> None:
    """A player may take back the step that they have just taken, unless it had dice."""
    last = saving.visit(service, player).stored
    if last and last.step and not last.rolls:
        undo = saving.on_press(service, player, lambda now: now.undo(last.seq, f"{last.title}, by mistake"))
        st.button(
            "Take that back", f"undo {last.seq}", on_click=undo, type="tertiary", icon=":material/undo:"
        )


def absences(campaign: Campaign, player: str) -> str:
    """Who cannot fight in the gang's next game, and whom it holds."""
    own = [
        f"{each.name} is {each.status}" + f" by {each.captor}" * bool(each.captor)
        for each in campaign.gang(player).living
        if each.status != FIT
    ]
    held = [f"You hold {each.name} of {each.player}" for each in campaign.captives(player)]
    return " ".join(f"{fact}." for fact in (*own, *held))


def show_gang(service: CampaignService, player: str) -> None:
    sheet = service.gang(player)
    widgets.heading(sheet.name, service, player)
    figures = {"Credits": sheet.credits, "Rating": sheet.rating, "Reputation": sheet.reputation}
    if trade_points := service.campaign.gang(player).trade_points:
        figures["Trade Points"] = trade_points
    st.markdown(" · ".join(f"{name} **{figure:,}**" for name, figure in figures.items()))
    with st.container():
        with st.container():
            if away := absences(service.campaign, player):
                st.caption(ui.plain(away))
        saving.show_outcome(service, player)
        offer_undo(service, player)
        games.show_tables(service, player)
    with st.container():
        if not sheet.fighters:
            st.markdown("Hire your fighters, starting with a Leader. Then buy their kit.")
        elif not sheet.to_do and not saving.visit(service, player).step:
            st.markdown("Nothing is due. Before your next game, you can:")
    if not steps.show(service, player) and sheet.fighters:
        st.subheader("Play a game", anchor=False)
        games.show_form(service, player)
    elif sheet.to_do:
        with st.expander("Play a game before these are done"):
            games.show_form(service, player)
    widgets.point_out(notice for notice in sheet.notices if notice.player)
    widgets.advise(sheet.advice if sheet.fighters else ())
    ui.link(
        "campaign_gang", "Fighters, careers and cards", "groups", campaign=service.campaign.id, player=player
    )


with st.container(width=640):
    service = widgets.require_campaign("My gang")
    if service.grant.role == "organiser":
        widgets.require_gangs(service.campaign)
        player = widgets.choose_gang(service, "Act for")
    elif service.grant.name:
        player = service.grant.name
    else:
        widgets.heading("My gang", service)
        st.info("Scan your personal QR code to play. The arbitrator has it.", icon=":material/qr_code:")
        st.stop()
    if player in service.campaign.gangs:
        show_gang(service, player)
    else:
        widgets.heading(f"Welcome, {player}", service)
        saving.show_outcome(service, player)
        joining.show(service, player, player)
    watch(service, player, situation(service, player))
