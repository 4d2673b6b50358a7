"""The first page: what battlelog is, where each kind of visitor starts, and what is happening now."""

import streamlit as st

from battlelog.app import disputes, game_index, tournaments
from battlelog.app.tournament_service import TournamentService
from battlelog_dashboard import navigation, roles, ui
from battlelog_dashboard.server_config import data_folder
from battlelog_projections.disputes.cases import Dispute
from battlelog_projections.replay.describe import plural

LISTED = 3
DOORS = {
    "I am playing": [
        ("my_table", "Find my table", "table_restaurant"),
        ("odds", "Work out the odds", "percent"),
        ("standings", "See the standings", "trophy"),
        ("gangs", "See what wins", "leaderboard"),
    ],
    "I am refereeing": [
        ("referee", "Settle a dispute", "gavel"),
        ("games", "Replay a game", "swords"),
    ],
    "I am organising": [
        ("organise", "Run an event", "edit_calendar"),
        ("record", "Record a game", "qr_code"),
        ("import", "Import a game or results", "upload"),
    ],
}


def show_doors() -> None:
    for column, (who, links) in zip(st.columns(len(DOORS), border=True), DOORS.items(), strict=True):
        with column.container(gap="xxsmall"):
            st.subheader(who, anchor=False)
            offered = [link for link in links if navigation.offers(link[0])]
            for link in offered:
                ui.link(*link)
            if not offered:
                st.caption("Open the organiser's link, which is shown on the computer that runs battlelog.")


def link_to_dispute(label: str, dispute: Dispute) -> None:
    ui.link(
        "referee", f":primary[**{ui.plain(label)}**]", "gavel", game=dispute.game, event=str(dispute.about)
    )


def offer_a_try(dispute: Dispute) -> None:
    with st.container(border=True, gap="xxsmall"):
        st.markdown(
            f"**Try it on a simulated game.** {ui.plain(f'{dispute.author} asks: “{dispute.reason}”')}"
        )
        link_to_dispute("See what the dice say, and rule", dispute)


def show_event() -> None:
    if stream := tournaments.current(data_folder()):
        event = TournamentService(data_folder(), stream).state_in_play()
        playing = sum(table.open for table in event.tables())
        status = event.status + f", {plural(playing, 'table')} still playing" * bool(playing)
        ui.link("standings", f":primary[**{ui.plain(event.label)}**]: {status}", "trophy", event=stream)


def show_now(waiting: list[Dispute]) -> None:
    stored = game_index.by_origin(data_folder())
    latest = game_index.titles(data_folder(), (stored["real"] or stored["simulated"])[:LISTED])
    if not latest and not tournaments.names(data_folder()):
        st.caption("Nothing yet. Events, disputes and the latest games will appear here.")
    with ui.explained():
        show_event()
    if waiting:
        st.caption(f"{plural(len(waiting), 'dispute')} waiting for a referee")
    for dispute in waiting[:LISTED]:
        link_to_dispute(dispute.step, dispute)
    if latest:
        st.caption("The latest games" if stored["real"] else "The latest simulated games")
    for game, title in latest.items():
        ui.link_to_game(title, game)


if "game" in st.query_params:
    st.switch_page("views/replay.py", query_params=st.query_params.to_dict())
ui.heading("Settle it from the dice")
st.markdown(
    "battlelog keeps a record of Necromunda and other tabletop battles, and checks each roll against the "
    "rulebook. It also runs your events, and shows which gangs and weapons win."
)
first = st.container()
show_doors()
st.header("Happening now", anchor=False)
open_disputes = disputes.disputes(data=data_folder())
if roles.is_organiser() and open_disputes and open_disputes[0].origin == "simulated":
    with first:
        offer_a_try(open_disputes[0])
with st.container(gap="xsmall"):
    show_now(open_disputes)
