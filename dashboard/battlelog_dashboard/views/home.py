"""The first page: what battlelog is, where each kind of visitor starts, and what is happening now."""

import streamlit as st

from battlelog.app import game_index, tournaments
from battlelog.app.docket import Entry, docket
from battlelog.app.tournament_service import TournamentService
from battlelog_dashboard import navigation, roles, ui
from battlelog_dashboard.server_config import data_folder
from battlelog_projections.replay.describe import plural

LISTED = 3
STARTING_POINTS = {
    "I am playing": [
        ("my_table", "Find my table", "table_restaurant"),
        ("my_gang", "Look after my gang", "groups"),
        ("odds", "Work out the odds", "percent"),
        ("standings", "See the standings", "trophy"),
        ("campaigns", "Follow a campaign", "map"),
        ("gangs", "See what wins", "leaderboard"),
    ],
    "I am refereeing": [
        ("check", "Check a play", "casino"),
        ("cases", "Settle a dispute", "gavel"),
        ("receipt", "Check a receipt", "receipt_long"),
        ("games", "Replay a game", "swords"),
    ],
    "I am organising": [
        ("organise", "Run an event", "edit_calendar"),
        ("arbitrate", "Run a campaign", "map"),
        ("record", "Record a game", "qr_code"),
        ("import", "Import a game", "upload"),
    ],
}


def show_starting_points() -> None:
    columns = st.columns(len(STARTING_POINTS), border=True)
    for column, (who, links) in zip(columns, STARTING_POINTS.items(), strict=True):
        with column.container(gap="xsmall"):
            st.subheader(who, anchor=False)
            offered = [link for link in links if navigation.offers(link[0])]
            for link in offered:
                ui.link(*link)
            if not offered:
                st.caption("Open the organiser's link, which is shown on the computer that runs battlelog.")


def link_to_case(label: str, case: Entry) -> None:
    about = {} if case.seq is None else {"game": case.stream, "event": str(case.seq)}
    ui.link("referee", f":primary[**{ui.plain(label)}**]", "gavel", **about)


def offer_the_demo_case(case: Entry) -> None:
    with st.container(border=True, gap="xsmall"):
        st.markdown(f"**Try it on a simulated dispute.**  \n{ui.plain(case.text)}")
        link_to_case("See what the dice say, and rule", case)


def show_event() -> None:
    if stream := tournaments.current(data_folder()):
        event = TournamentService(data_folder(), stream).state_in_play()
        playing = sum(table.open for table in event.tables())
        status = event.status + f", {plural(playing, 'table')} still playing" * bool(playing)
        ui.link("standings", f":primary[**{ui.plain(event.label)}**]: {status}", "trophy", event=stream)


def show_now(waiting: list[Entry]) -> None:
    stored = game_index.by_origin(data_folder())
    latest = game_index.titles(data_folder(), (stored["real"] or stored["simulated"])[:LISTED])
    if not latest and not tournaments.names(data_folder()):
        st.caption("Nothing yet. Events, disputes and the latest games will appear here.")
    with ui.explained():
        show_event()
    if waiting:
        st.caption("Waiting for a referee")
    for case in waiting[:LISTED]:
        link_to_case(case.subject, case)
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
show_starting_points()
st.header("Happening now", anchor=False)
cases = [
    case
    for case in docket(data_folder(), LISTED).entries
    if case.kind not in ("damaged", "checked", "query", "settled")
]
if roles.is_organiser() and cases and cases[0].simulated:
    with first:
        offer_the_demo_case(cases[0])
with st.container(gap="xsmall"):
    show_now(cases)
