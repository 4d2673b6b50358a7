"""A player's own page: where they sit, and entering or confirming their result."""

from collections.abc import Callable

import streamlit as st

from battlelog_dashboard import roles, ui
from battlelog_dashboard.tournament import widgets
from battlelog_dashboard.tournament.recorder_link import offer_recorder
from battlelog_dashboard.tournament.result_form import ResultFields, table_key
from battlelog_events.integrity.grants import Grant
from battlelog_projections.tournament import result_commands
from battlelog_projections.tournament.export import shown
from battlelog_projections.tournament.standings import Scoresheet
from battlelog_projections.tournament.state import Pairing, Player, Tournament
from battlelog_schemas.tournament import Result, TournamentEvent

LOOK_AGAIN_SECONDS = 4
ResultCommand = Callable[[Pairing, Player, Result], list[TournamentEvent]]


def own_grant() -> Grant | None:
    return next((grant for grant in roles.grants() if grant.role == "player"), None)


def own_tables(tournament: Tournament, player: Player) -> list[Pairing]:
    """Their table in this round, and any earlier one that still lacks a result."""
    tables = [table for table in tournament.tables() if player in table.players]
    return [table for table in tables if table.open or table.round == tournament.round]


def situation(tournament: Tournament, player: Player) -> str:
    tables = own_tables(tournament, player)
    return repr((tournament.status, [(table_key(table), table.reported, table.result) for table in tables]))


@st.fragment(run_every=LOOK_AGAIN_SECONDS)
def watch(grant: Grant, seen: str) -> None:
    """Redraw only when this player's own table changes, so that nothing being typed is lost."""
    if own_grant() != grant:
        st.rerun()
    now = widgets.load(grant.stream or "")
    if situation(now, now.player(grant.name or "")) != seen:
        st.rerun()


def send(
    tournament: Tournament, table: Pairing, grant: Grant, command: ResultCommand, result: Result
) -> None:
    def decision(now: Tournament) -> list[TournamentEvent]:
        return command(result_commands.still(now, table), now.player(grant.name or ""), result)

    widgets.decide_as(tournament, decision, grant)


def result_form(tournament: Tournament, table: Pairing, grant: Grant) -> None:
    with st.form(f"report {table_key(table)}", border=False), ui.explained():
        fields = ResultFields(table, "report", organiser=False)
        if st.form_submit_button("Send the result", type="primary", width="stretch"):
            send(tournament, table, grant, result_commands.report, fields.result())


def show_table(tournament: Tournament, table: Pairing, player: Player, grant: Grant) -> None:
    if table.bye:
        st.subheader(f"{table.round_title}: you have a bye", anchor=False)
        return
    st.subheader(table.title, anchor=False)
    against = " and ".join(other.name for other in table.opponents(player))
    st.text(f"Against {against}" + (f". Scenario: {table.scenario}" if table.scenario else ""))
    if table.result:
        st.success(ui.plain(table.in_full(table.result)), icon=":material/check:")
        return
    offer_recorder(tournament, table, player)
    if table.reported is None:
        result_form(tournament, table, grant)
        return
    reported = table.reported.result
    if table.reported.player == player.number:
        st.info(ui.plain(f"You sent: {table.in_full(reported)} Waiting for {against} to confirm."))
    else:
        st.info(ui.plain(f"{tournament.players[table.reported.player].name} says: {table.in_full(reported)}"))
        if st.button("Confirm", key=f"confirm {table.reported}", type="primary", width="stretch"):
            send(tournament, table, grant, result_commands.confirm, reported)
    with st.expander("Send a different result"):
        result_form(tournament, table, grant)


grant = own_grant()
if grant is None:
    ui.heading("My table")
    st.info("Scan your personal QR code to see your table. The organiser has it.", icon=":material/qr_code:")
    st.stop()

tournament = widgets.load(grant.stream or "")
player = tournament.player(grant.name or "")
ui.heading(player.name, f"{tournament.label}: {tournament.status}", simulated=tournament.simulated)
watch(grant, situation(tournament, player))
tables = own_tables(tournament, player)
if not tables and not tournament.finished:
    st.info("You have dropped." if player.dropped else "You have no table yet. It will appear here.")
for table in tables:
    show_table(tournament, table, player, grant)

if tournament.rounds:
    sheet = Scoresheet(tournament)
    place = f"Place {sheet.ranks()[player]} of {len(sheet.players)}, on {shown(sheet.points[player])} points"
    st.subheader(place, anchor=False)
    widgets.workings(sheet, player)
ui.link("standings", "Standings", "trophy", event=tournament.id)
