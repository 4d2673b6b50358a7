"""One gang of a campaign, with its fighters' careers. Every figure opens to the entries behind it."""

from collections.abc import Iterable
from functools import partial

import streamlit as st

from battlelog.app.campaigns import CampaignService
from battlelog.reports import fighter_cards
from battlelog_dashboard import ui
from battlelog_dashboard.campaign import widgets
from battlelog_projections.campaign.state import FIT, Campaign, Fighter, Gang, Line
from battlelog_schemas.forces import Model

CAREER = {
    "Career": (),
    "XP": ("xp",),
    "Value": ("value",),
    "Profile": ("profile", "injury", "advancement", "skill"),
}


def entries(campaign: Campaign, lines: Iterable[Line]) -> list[str]:
    return [widgets.entry_text(campaign, line) for line in lines]


def figures(campaign: Campaign, gang: Gang) -> list[tuple[str, str, list[str]]]:
    """Each of a gang's figures, with its name and what makes it up."""
    everyones = [line for chapter in campaign.story for line in chapter.lines]
    claims = [line for line in everyones if line.entry.kind == "territory" and line.entry.player]
    once_held = {line.entry.name for line in claims if line.entry.player == gang.player}
    claims = gang.behind("home") + [line for line in claims if line.entry.name in once_held]
    taken_out = [
        line for line in everyones if (line.entry.kind, line.entry.other) == ("casualty", gang.player)
    ]
    battles = [
        widgets.with_game_link(campaign, each.title, each.game) + ": won" * (gang.player in each.winners)
        for each in campaign.battles.values()
        if each.status == "counted" and gang.player in each.ratings
    ]
    worth = {"Rating": gang.rating, "Credits": gang.credits, "Stash": sum(item.price for item in gang.stash)}
    stashed = [line for line in gang.behind("kit") if line.entry.fighter is None]
    traded = entries(campaign, gang.behind("trade_points"))
    return [
        ("Credits", f"{gang.credits:,}", entries(campaign, gang.behind("credits"))),
        *([("Trade Points", str(gang.trade_points), traded)] if traded else []),
        ("Reputation", str(gang.reputation), entries(campaign, gang.behind("reputation"))),
        ("Rating", f"{gang.rating:,}", [ui.plain(f"{each.name}: {each.value:,}") for each in gang.living]),
        ("Wealth", f"{gang.wealth:,}", [f"{part}: {amount:,}" for part, amount in worth.items()]),
        ("Territories won", ", ".join(campaign.held_by(gang)) or "none", entries(campaign, claims)),
        ("Stash", ", ".join(item.name for item in gang.stash) or "empty", entries(campaign, stashed)),
        ("Games won", f"{gang.wins} of {gang.battles}", battles),
        ("Enemies taken out", str(gang.takedowns), entries(campaign, taken_out)),
    ]


def show_fighter(service: CampaignService, gang: Gang, fighter: Fighter, model: Model | None) -> None:
    status = f" :{'gray' if fighter.gone else 'orange'}-badge[{fighter.status}]" * (fighter.status != FIT)
    with st.expander(f"**{ui.plain(fighter.name)}**, {ui.plain(fighter.type)}, {fighter.xp} XP{status}"):
        st.html(fighter_cards.card(fighter, model, service.rules.ruleset.vocabulary))
        for tab, kinds in zip(st.tabs(list(CAREER)), CAREER.values(), strict=True):
            lines = [line for line in gang.behind(None, fighter.id) if not kinds or line.entry.kind in kinds]
            tab.markdown(widgets.bullets(entries(service.campaign, lines)) or "Nothing yet.")


def printed(service: CampaignService, player: str) -> str:
    gang = service.campaign.gang(player)
    return fighter_cards.page(service.campaign, gang, service.cards(player), service.rules.ruleset.vocabulary)


service = widgets.require_campaign("Gangs")
widgets.require_gangs(service.campaign)
player = widgets.choose_gang(service)
campaign, gang, sheet = service.campaign, service.campaign.gang(player), service.gang(player)
widgets.heading(gang.name, service, gang.house or "")
widgets.point_out(notice for notice in sheet.notices if notice.player)
if sheet.to_do:
    st.caption(ui.plain(f"Still to do: {'; '.join(sheet.to_do)}."))
left, right = st.columns([3, 2])
with left.container(gap="xsmall"):
    st.subheader("Fighters", anchor=False)
    st.html(f"<style>{fighter_cards.style()}</style>")
    models = dict(zip((each.id for each in gang.living), service.cards(player), strict=True))
    for fighter in sorted(gang.fighters.values(), key=lambda each: each.gone):
        show_fighter(service, gang, fighter, models.get(fighter.id))
    if gang.fighters:
        stem = ui.file_stem(player, "my")
        with st.container(horizontal=True):
            ui.download(
                "Cards to print", partial(printed, service, player), f"{stem}-cards.html", "text/html"
            )
            ui.download("Spreadsheet", partial(service.spreadsheet, player), f"{stem}-gang.csv", "text/csv")
        widgets.advise(sheet.advice)
    else:
        st.caption("Nobody has been hired yet.")
with right.container(gap="xsmall"):
    st.subheader("The gang", anchor=False)
    for name, figure, parts in figures(campaign, gang):
        with st.expander(f"{name}: **{ui.plain(figure)}**"):
            st.markdown(widgets.bullets(parts) or "Nothing yet.")
