"""The page on which the organiser opens a table, and shows each player the QR code that joins it."""

from pathlib import Path

import streamlit as st

from battlelog.app import game_index, lobbies, tokens
from battlelog.reports.tournament_documents import qr_code
from battlelog_dashboard import edition, game_ui, network_panel, roles, ui
from battlelog_dashboard.server_config import data_folder, server_config, table_link
from battlelog_dashboard.tournament import widgets
from battlelog_events.formats.rosters import read_roster
from battlelog_events.integrity.grants import Grant
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas import limits
from battlelog_schemas.errors import NotFound

RECENT_GAMES = 100


def go_to(game: str) -> None:
    st.query_params["game"] = game
    st.rerun()


def house_rules(rules: str) -> dict[str, str]:
    """The settings that were changed, of those that are a choice."""
    settings = ruleset_named(rules).vocabulary.settings
    offered = {name: each for name, each in settings.items() if each.values[1:]}
    with st.expander("House rules"):
        chosen = {
            name: st.selectbox(name.capitalize(), each.values, help=each.about)
            for name, each in offered.items()
        }
    return {name: value for name, value in chosen.items() if value != offered[name].values[0]}


def friendly_form(folder: Path) -> None:
    with st.container(horizontal=True):
        rules = edition.pick("a table")
        seats = st.number_input("Players", 2, limits.SIDES_IN_A_GAME, width=160)
    with st.form("table", border=False), ui.explained():
        players, files = [], []
        for seat in range(1, seats + 1):
            name, roster = st.columns(2)
            players.append(name.text_input(f"Player {seat}"))
            asked = f"Roster of player {seat}, unless they bring it on their phone"
            files.append(roster.file_uploader(asked))
        label = st.text_input("A name for the game, if you like")
        settings = house_rules(rules)
        if st.form_submit_button("Open the table", type="primary"):
            rosters = [read_roster(file.getvalue(), file.name) if file else None for file in files]
            table = lobbies.open_friendly(folder, rules, players, rosters, label=label, settings=settings)
            go_to(table.opened.id)


def tournament_form(folder: Path) -> None:
    tournament = widgets.choose_event()
    tables = [] if tournament is None or tournament.simulated else tournament.tables()
    unlogged = {f"{table.title}: {table.versus}": table for table in tables if table.open and not table.link}
    if tournament is None or not unlogged:
        st.info("No table of a real tournament is waiting for a game.")
        return
    chosen = st.selectbox("Table", list(unlogged))
    if st.button("Open this table", type="primary"):
        go_to(lobbies.open_pairing(folder, tournament, unlogged[chosen])[0])


def earlier_form(folder: Path) -> None:
    labels = game_index.latest_labels(folder, RECENT_GAMES)
    titles = {table.opened.id: f"{table.opened.label}, picking crews" for table in lobbies.waiting(folder)}
    titles |= {game: label or "Game" for game, label in labels.items()}
    games = {game: game_ui.listed_as(title, game) for game, title in titles.items()}
    if game := st.selectbox("Game", list(games), None, format_func=games.__getitem__):
        go_to(game)


def show_code(folder: Path, game: str, side: str, *, with_qr: bool) -> None:
    token = game_ui.side_token(game, side)
    st.subheader(ui.plain(side), anchor=False)
    if with_qr:
        st.image(qr_code(server_config().join_link(token, table_link(game))), width=260)
    st.link_button(
        "Open on this device", tokens.join_link("", token, table_link(game)), icon=":material/open_in_new:"
    )
    if st.button("Replace this code", key=f"replace {side}", help="Signs out every phone of this side."):
        tokens.revoke_grant(folder, Grant("side", game, side))
        st.rerun()


def show_table(folder: Path, game: str) -> None:
    game = lobbies.current_id(folder, game)
    try:
        waiting = lobbies.load(folder, game)
        opened, sides = waiting.opened, list(waiting.seats)
    except NotFound:
        waiting, opened = None, game_index.opening_of(folder, game)
        sides = [side.name for side in opened.sides]
    ui.heading(opened.label or game, "Each player opens their own side. One device can hold a tab for each.")
    if waiting is None:
        game_ui.warn_if_not_counted(opened.id)
    shared = network_panel.phones_can_join()
    network_panel.show()
    with st.container(horizontal=True, gap="large"):
        for side in sides:
            with st.container(width=280):
                show_code(folder, opened.id, side, with_qr=shared)
    st.divider()
    with st.container(horizontal=True, vertical_alignment="center"):
        ui.link("record", "Open another table", "add")
        if waiting is None:
            ui.link_to_game("Watch this game", game)
        elif st.button("Close this table unplayed", type="tertiary"):
            lobbies.discard(folder, game)
            del st.query_params["game"]
            st.rerun()


if "game" in st.query_params and roles.is_organiser():
    show_table(data_folder(), st.query_params["game"])
else:
    ui.heading("Record a game", "Open a table, and its players record on their phones.")
    roles.require()
    friendly, at_event, earlier = st.tabs(["A friendly game", "A tournament table", "Show codes again"])
    with friendly:
        friendly_form(data_folder())
    with at_event, ui.explained():
        tournament_form(data_folder())
    with earlier:
        earlier_form(data_folder())
