"""Widgets shared by the tournament pages: choosing an event or a player, and showing a table."""

from collections.abc import Callable, Sequence

import pandas as pd
import streamlit as st

from battlelog.app import receipts, tournaments
from battlelog.app.tournament_service import TournamentService
from battlelog_dashboard import address, roles, ui
from battlelog_dashboard.grid import show as show_grid
from battlelog_dashboard.server_config import data_folder, server_config
from battlelog_projections.tournament.export import shown
from battlelog_projections.tournament.season import rescored
from battlelog_projections.tournament.standings import Scoresheet
from battlelog_projections.tournament.state import Player, Tournament

_CHOSEN = "tournament chosen"


def service(stream: str) -> TournamentService:
    return TournamentService(data_folder(), stream)


def load(stream: str) -> Tournament:
    return service(stream).state()


def remember(stream: str) -> None:
    st.session_state[_CHOSEN] = st.query_params["event"] = stream


def current_event() -> str | None:
    """The event in the address, else the one last looked at, else the one being run.

    None if there is no event, or if the one in the address is missing or withdrawn.
    """
    events = tournaments.names(data_folder())
    if linked := st.query_params.get("event"):
        return linked if linked in events else None
    last = st.session_state.get(_CHOSEN)
    return last if last in events else tournaments.current(data_folder()) or next(iter(events), None)


def choose_event(read: Callable[[str], Tournament] = load) -> Tournament | None:
    if current := current_event():
        remember(current)
    if not st.query_params.get("event"):
        return None
    events = tournaments.names(data_folder())
    chosen = address.select("Tournament", "event", list(events), events.__getitem__, 360, clears=["events"])
    return read(chosen)


def require_event() -> Tournament:
    tournament = choose_event()
    if tournament is None:
        st.info("There is no tournament yet.", icon=":material/info:")
        if roles.is_organiser():
            ui.link("organise", "Run an event", "edit_calendar")
            ui.link("import", "Import past results", "upload")
        st.stop()
    about(tournament)
    return tournament


def about(tournament: Tournament) -> None:
    if tournament.simulated:
        ui.simulated_badge()
    facts = (tournament.status.capitalize(), tournament.opened.date, tournament.pack.rules)
    st.caption(ui.plain(" · ".join(fact for fact in facts if fact)))


def show_damage(tournament: Tournament) -> None:
    with ui.explained():
        tournament.require_intact()


def season_notices(events: Sequence[Tournament]) -> None:
    """Says which events a season leaves out as damaged, and whether it rescores the rest."""
    warn(tournaments.intact_and_damaged(data_folder())[1] + rescored(events))


def offer_receipt(stream: str) -> None:
    if st.button("Get a receipt", icon=":material/receipt_long:"):
        with ui.explained():
            receipt = receipts.receipt(stream, data=data_folder())
            picture = receipt.qr_data_uri(server_config().address)
            st.html(f'<img src="{picture}" alt="The signed receipt as a QR code" width="285">')
            st.code(receipt.code, language=None, wrap_lines=True)
            st.caption("Take a screenshot. It will show if the event's log so far is ever changed.")


def warn(notices: Sequence[str]) -> None:
    if notices:
        st.warning("  \n".join(map(ui.plain, notices)), icon=":material/warning:")


def grid(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    if rows:
        show_grid(pd.DataFrame(list(rows), columns=list(columns)))


def choose_player(label: str, players: Sequence[Player], key: str, first: str | None = None) -> Player | None:
    by_name = {player.name: player for player in players}
    names = sorted(by_name, key=str.casefold)
    index = names.index(first) if first in by_name else None
    name = st.selectbox(label, names, index, key=key, placeholder="Choose a player", width=360)
    return by_name[name] if name else None


def workings(sheet: Scoresheet, player: Player) -> None:
    for working in sheet.workings(player):
        with st.expander(f"{working.name}: **{shown(working.total)}**"):
            rows = [(term.label, term.working, shown(term.value)) for term in working.terms]
            grid(["From", "Working", "Adds"], [*rows, ("Total", "", shown(working.total))])
