"""The page on which the arbitrator opens a campaign, invites its players, and moves it on."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from battlelog.app import campaigns
from battlelog.app.campaigns import CampaignService
from battlelog.reports.tournament_documents import qr_code
from battlelog_dashboard import address, edition, network_panel, roles, ui
from battlelog_dashboard.campaign import joining, saving, steps, widgets
from battlelog_dashboard.server_config import data_folder, server_config
from battlelog_projections.campaign.state import Chapter
from battlelog_projections.replay.describe import plural
from battlelog_projections.rulesets import dated_title
from battlelog_projections.tournament.names import respellings
from battlelog_schemas.campaign import LARGEST_AMOUNT
from battlelog_schemas.errors import BadInput


def new_campaign() -> None:
    rules = edition.pick("a campaign", among=campaigns.editions())
    with st.form("new campaign", border=False, width=480), ui.explained():
        name = st.text_input("The campaign's name")
        budget = st.number_input(
            "Credits for a new gang", 0, LARGEST_AMOUNT, None, 50, placeholder="As the rules say"
        )
        if st.form_submit_button("Open the campaign", type="primary"):
            opened = campaigns.new(data_folder(), name, rules, budget)
            st.query_params.from_dict({"campaign": opened.campaign.id, "task": "players"})
            st.rerun()


def show_code(service: CampaignService, player: str) -> None:
    if not network_panel.phones_can_join():
        return
    st.caption("A new code ends the old one. Show it to this player only: whoever scans it acts as them.")
    if st.button(f"Show a new code for {ui.plain(player)}", icon=":material/qr_code:", type="primary"):
        token = service.invite(player)
        link = server_config().join_link(token, f"/my_gang?campaign={service.campaign.id}")
        st.image(qr_code(link), width=260)
        st.code(link, language=None, wrap_lines=True)


@st.fragment(run_every=widgets.LOOK_AGAIN_SECONDS)
def show_joined(campaign: str) -> None:
    with ui.explained():
        players = CampaignService(data_folder(), campaign).campaign.gangs
        st.caption(ui.plain(f"Joined so far: {', '.join(players) or 'nobody'}."))


def show_players(service: CampaignService) -> None:
    now = service.campaign
    network_panel.show()
    typed = st.text_input("A player's name", placeholder="New or returning, then Enter", width=360)
    show_joined(now.id)
    if not typed.strip():
        return
    player = service.player_named(typed)
    if player not in now.gangs and (joined := respellings([player], list(now.gangs)).get(player)):
        st.warning(ui.plain(f'"{player}" would be a new player. Did you mean "{joined}", who has a gang?'))
    show_code(service, player)
    if player not in now.gangs:
        with st.expander(f"Or enter the gang of {ui.plain(player)} yourself", not server_config().shared):
            joining.show(service, player, None)


def show_cycle(service: CampaignService) -> None:
    now, cycles = service.campaign, service.rules.tables.cycles
    widgets.require_gangs(now)
    widgets.announce_triumphs(service)
    for gang in now.gangs.values():
        played = sum(
            (each.cycle, each.status) == (now.cycle, "counted") and gang.player in each.ratings
            for each in now.battles.values()
        )
        facts = f"{plural(played, 'game')} this cycle, {plural(len(gang.tasks), 'step')} due"
        label = f":primary[**Act for {ui.plain(gang.player)}**] {facts}"
        ui.link("my_gang", label, "person", campaign=now.id, player=gang.player)
    st.caption("Act for a player who is away, or to adjust anything about their gang, with a reason.")
    if not now.ended:
        coming = (
            f"Cycle {now.cycle + 1} is {cycles[now.cycle]}." if cycles[now.cycle :] else "It is the last."
        )
        end = saving.on_press(
            service, None, CampaignService.end_cycle, lambda each: (each.campaign.cycle, each.campaign.ended)
        )
        with st.popover(f"End cycle {now.cycle}", type="primary", key=f"ending {now.id} {now.events}"):
            st.markdown(ui.plain(f"{coming} Steps that are due stay due."))
            st.button("Yes, end it", f"end {now.id} {now.cycle}", on_click=end, type="primary")
    st.subheader("Territories", anchor=False)
    if not now.territories and any(offer.step == "draw" for offer in service.offers(None)):
        st.caption("Draw them once every gang has joined.")
    with st.container(width=640):
        steps.show(service, None)


def _correct(
    key: str, command: Callable[[CampaignService, int, str], Chapter], now: CampaignService
) -> Chapter:
    seq, reason = st.session_state[f"{key} event"], st.session_state[f"{key} why"]
    if seq is None:
        raise BadInput("Choose an event first.")
    return command(now, seq, reason)


def show_corrections(service: CampaignService) -> None:
    now = service.campaign
    widgets.point_out(now.notices)
    noticed = {notice.seq for notice in now.notices}
    events = {
        each.seq: f"{each.seq}. " + f"{each.player}: " * bool(each.step and each.player) + each.title
        for each in sorted(now.story, key=lambda each: (each.seq not in noticed, -each.seq))
        if each.seq in noticed or (each.standing != "undone" and (each.step or not each.game))
    }
    key = f"correct {now.id} {steps.last_step(service, None)}"
    with st.form(key, border=False, width=640, enter_to_submit=False):
        st.selectbox("Event", list(events), None, events.__getitem__, f"{key} event")
        st.text_input("Why? Everyone can read this in the story.", key=f"{key} why")
        with st.container(horizontal=True):
            take_back = saving.on_press(service, None, partial(_correct, key, CampaignService.undo))
            st.form_submit_button("Take it back", on_click=take_back)
            if noticed:
                accept = saving.on_press(service, None, partial(_correct, key, CampaignService.let_stand))
                st.form_submit_button("Let it stand", on_click=accept)
                st.caption("Letting it stand only clears the notice. What has lapsed stays lapsed.")
    st.caption("To change a game, open it, find the step and press **Dispute or rule**. The gangs follow.")
    ui.link("campaigns", "Rule on a game", "gavel", campaign=now.id, show="games")
    ui.download("The campaign and its games, as a zip", service.archive, "campaign.zip", "application/zip")


TASKS: dict[str, Callable[[CampaignService], None]] = {
    "cycle": show_cycle,
    "players": show_players,
    "corrections": show_corrections,
    "new": lambda _: new_campaign(),
}

roles.require()
if service := widgets.choose_campaign():
    widgets.heading(service.campaign.label, service, dated_title(service.campaign.opened.rules))
    if notices := len(service.campaign.notices):
        st.caption(f"See Corrections for {plural(notices, 'notice')}.")
    task = address.choose("task", {task: task.capitalize() for task in TASKS})
    saving.show_outcome(service, None)
    TASKS[task](service)
else:
    ui.heading(
        "Open a campaign", "You are its arbitrator. Next, you give each player a code for their phone."
    )
    new_campaign()
