"""Widgets shared by the campaign pages: choosing a campaign and a gang, and showing events and entries."""

from collections.abc import Iterable

import streamlit as st

from battlelog.app import campaigns
from battlelog.app.campaigns import CampaignService
from battlelog_dashboard import address, roles, ui
from battlelog_dashboard.server_config import data_folder, game_link
from battlelog_events.integrity.grants import SPECTATOR
from battlelog_projections.campaign.state import Campaign, Chapter, Line, Notice
from battlelog_schemas.campaign import Roll

LOOK_AGAIN_SECONDS = 4
_NOT_STANDING = {"lapsed": "No longer counts", "undone": "Taken back"}


def choose_campaign() -> CampaignService | None:
    """The campaign in the address, else the visitor's own, else the newest. A box offers any others."""
    names = {each.id: each.name for each in reversed(campaigns.campaigns(data_folder()))}
    linked = st.query_params.get("campaign")
    if not names:
        if linked:
            address.say_missing(linked)
        return None
    own = {grant.stream for grant in roles.campaign_players()}
    ids = sorted(names, key=lambda each: each not in own)
    chosen = ids[0]
    if len(ids) > 1 or (linked and linked != chosen):
        chosen = address.select(
            "Campaign", "campaign", ids, names.__getitem__, clears=("player", "about", "cycle")
        )
    return CampaignService(data_folder(), chosen, roles.acting_as("player", chosen) or SPECTATOR)


def require_campaign(title: str) -> CampaignService:
    """Ends the page, under this title, if there is no campaign."""
    if (service := choose_campaign()) is None:
        ui.heading(title)
        st.info(
            "There is no campaign yet. A campaign carries each gang's XP, injuries, credits and territories "
            "from game to game, and works them out from the games that you record.",
            icon=":material/info:",
        )
        if roles.is_organiser():
            ui.link("arbitrate", "Open a campaign", "add")
        st.stop()
    return service


def heading(title: str, service: CampaignService, about: str = "") -> None:
    """Draws the top of a page, with the stage that the campaign has reached."""
    now = service.campaign
    stage = "Ended" if now.ended else f"Cycle {now.cycle} of {len(service.rules.tables.cycles)}, {now.phase}"
    facts = (about, now.label * (title != now.label), stage)
    ui.heading(title, " · ".join(filter(None, facts)), simulated=now.opened.origin == "simulated")


def require_gangs(campaign: Campaign) -> None:
    if not campaign.gangs:
        st.info(
            "No gang has joined yet. Each player needs a code from the arbitrator.", icon=":material/info:"
        )
        if roles.is_organiser():
            ui.link("arbitrate", "Invite the players", "qr_code", campaign=campaign.id, task="players")
        st.stop()


def choose_gang(service: CampaignService, label: str = "Gang") -> str:
    """Asks for a gang, the visitor's own at first, and returns its player."""
    gangs = service.campaign.gangs
    players = sorted(gangs, key=lambda player: (player != service.grant.name, player.casefold()))
    return address.select(label, "player", players, lambda player: f"{player}: {gangs[player].name}")


def bullets(texts: Iterable[str]) -> str:
    """A Markdown list of texts that are Markdown already."""
    return "".join(f"\n- {text}" for text in texts)


def announce_triumphs(service: CampaignService) -> None:
    """Says who won what, once the campaign has ended."""
    if not service.campaign.ended:
        return
    table = service.table()
    winners = {
        triumph: " and ".join(row.player for row in table if triumph in row.triumphs) or "nobody leads alone"
        for triumph in service.rules.tables.triumphs
    }
    lines = (ui.plain(f"{triumph}: {players}") for triumph, players in winners.items())
    st.success("**Triumphs**" + bullets(lines), icon=":material/trophy:")


def advise(remarks: Iterable[str]) -> None:
    if text := "  \n".join(map(ui.plain, remarks)):
        st.info(text, icon=":material/lightbulb:")


def point_out(notices: Iterable[Notice]) -> None:
    """Shows what a ruling, a void or an undone step has disturbed, and then the lesser notices."""
    for notice in sorted(notices, key=lambda notice: not notice.disturbed):
        text = ui.plain(f"Event {notice.seq}. {notice.text}")
        if notice.disturbed:
            st.warning(f"**Disturbed by a later change.** {text}", icon=":material/history:")
        else:
            st.info(text, icon=":material/flag:")


def with_game_link(campaign: Campaign, text: str, game: str | None) -> str:
    """Markdown for a text, which links to the game if that can be replayed."""
    battle = campaign.battles.get(game or "")
    if battle is None or battle.status in ("missing", "withdrawn"):
        return ui.plain(text)
    return f"[{ui.plain(text)}]({game_link(battle.copy)})"


def entry_text(campaign: Campaign, line: Line) -> str:
    """Markdown for an entry, and the event that it came from."""
    source = with_game_link(campaign, line.source, line.game)
    return f"{ui.plain(line.text)}  \n  :small[:gray[Cycle {line.cycle}, event {line.seq}:] {source}]"


def _roll_text(roll: Roll) -> str:
    who = "The app rolled" if roll.by_app else "Rolled"
    faces = f" ({', '.join(map(str, roll.faces))})" if roll.faces not in ((), (roll.result,)) else ""
    return f"{who} {roll.result} on {roll.dice}{faces}"


def chapter_text(campaign: Campaign, chapter: Chapter) -> str:
    """Markdown for one event of the story: its title, its dice, its entries and its advice."""
    title = f"**{with_game_link(campaign, chapter.title, None if chapter.step else chapter.game)}**"
    if chapter.standing in _NOT_STANDING:
        title = f"~~{title}~~ :gray-badge[{_NOT_STANDING[chapter.standing]}]"
    # A joining's entries are a whole roster, which the gang's page shows better.
    joining = chapter.player is not None and chapter.step is None
    lines = [] if joining else [line.text for line in chapter.lines]
    return title + bullets(map(ui.plain, [*map(_roll_text, chapter.rolls), *lines, *chapter.advice]))
