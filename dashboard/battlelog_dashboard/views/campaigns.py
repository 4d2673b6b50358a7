"""A campaign as anyone may see it: its table, its territories, its games and its story."""

import pandas as pd
import streamlit as st

from battlelog.app.campaigns import CampaignService
from battlelog_dashboard import address, grid, ui
from battlelog_dashboard.campaign import widgets
from battlelog_projections.campaign.state import Battle, Campaign, Chapter
from battlelog_projections.rulesets import dated_title

EVERYONE = ""


def show_table(service: CampaignService) -> None:
    now, table = service.campaign, service.table()
    widgets.announce_triumphs(service)
    rows = [
        {
            "Player": row.player,
            "Territories": row.territories,
            "Reputation": row.reputation,
            "Wealth": row.wealth,
            "Rating": row.rating,
            "Won": f"{row.wins} of {row.battles}",
            "Enemies taken out": row.takedowns,
            "Steps due": row.to_do,
            "Triumphs" if now.ended else "Leads for": ", ".join(row.triumphs),
        }
        for row in table
    ]
    grid.show(pd.DataFrame(rows))
    st.caption("In order of territories won, then Reputation, then wealth. Open a gang to see why.")
    with st.container(gap="xxsmall"):
        for row in table:
            whose = ", ".join(filter(None, (row.player, row.house)))
            label = f":primary[**{ui.plain(row.gang)}**] {ui.plain(whose)}"
            ui.link("campaign_gang", label, "groups", campaign=now.id, player=row.player)


def show_territories(service: CampaignService) -> None:
    holdings = service.territories()
    if not service.campaign.territories:
        st.caption("No territory is in play yet. Each gang has only its home.")
    st.caption("If a boon has not been applied, the arbitrator can adjust the gang.")
    for holder in (*service.campaign.gangs, None):
        lines = [
            f"**{ui.plain(each.name)}**{' (home)' * each.home}. "
            + ui.plain(f"Income: {each.income} credits. " * bool(each.income) + each.boon)
            for each in holdings
            if each.holder == holder
        ]
        if lines:
            st.subheader(ui.plain(holder or "Unclaimed"), anchor=False)
            st.markdown(widgets.bullets(lines))


def result_of(battle: Battle) -> str:
    if battle.status != "counted":
        return battle.status.capitalize()
    return f"{' and '.join(battle.winners)} won" if battle.winners else "A draw"


def show_games(service: CampaignService) -> None:
    now = service.campaign
    if not now.battles:
        st.caption("No game has been played yet. Players open one from their own phones.")
    for battle in reversed(now.battles.values()):
        ratings = " v ".join(f"{player} ({rating:,})" for player, rating in battle.ratings.items())
        stake = battle.stake and f"{battle.stake} at stake"
        facts = filter(None, (f"Cycle {battle.cycle}", battle.date, ratings, battle.scenario, stake))
        st.markdown(
            f"**{widgets.with_game_link(now, battle.title, battle.game)}**: {ui.plain(result_of(battle))}  \n"
            f":small[:gray[{ui.plain(' · '.join(facts))}]]"
        )


def byline(campaign: Campaign, chapter: Chapter) -> str:
    """Who took a step, or how a game ended."""
    if chapter.step is None and chapter.game in campaign.battles:
        return result_of(campaign.battles[chapter.game])
    if chapter.by == "organiser":
        return f"the arbitrator, for {chapter.player}" if chapter.player else "the arbitrator"
    return (chapter.by or "").removeprefix("player ")


def show_story(service: CampaignService) -> None:
    now = service.campaign
    cycles = [str(cycle) for cycle in sorted({each.cycle for each in now.story}, reverse=True)]
    with st.container(horizontal=True):
        cycle = int(address.select("Cycle", "cycle", cycles))
        player = address.select("Gang", "about", [EVERYONE, *now.gangs], lambda name: name or "Everyone")
    for chapter in reversed(now.story):
        concerned = {EVERYONE, chapter.player, *(line.entry.player for line in chapter.lines)}
        if chapter.cycle == cycle and player in concerned:
            about = " · ".join(filter(None, (f"Event {chapter.seq}", byline(now, chapter))))
            text = widgets.chapter_text(now, chapter)
            st.markdown(f":small[:gray[{ui.plain(about)}]]  \n{text}")


PARTS = {"table": show_table, "territories": show_territories, "games": show_games, "story": show_story}

service = widgets.require_campaign("Campaigns")
widgets.heading(service.campaign.label, service, dated_title(service.campaign.opened.rules))
widgets.require_gangs(service.campaign)
widgets.point_out(notice for notice in service.campaign.notices if notice.disturbed)
PARTS[address.choose("show", {part: part.capitalize() for part in PARTS})](service)
