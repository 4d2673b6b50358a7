"""A player's own page: where they sit, and entering or confirming their result."""

from collections.abc import Callable

import streamlit as st

from battlelog_dashboard import roles, ui
from battlelog_dashboard.tournament import saving, widgets
from battlelog_dashboard.tournament.recorder_link import offer_recorder
from battlelog_dashboard.tournament.result_form import ResultFields, table_key
from battlelog_events.integrity.grants import Grant
from battlelog_projections.tournament import result_commands, safeguards
from battlelog_projections.tournament.export import shown
from battlelog_projections.tournament.pairing import still_in
from battlelog_projections.tournament.standings import Scoresheet, cut_caveat
from battlelog_projections.tournament.state import Pairing, Player, Tournament
from battlelog_schemas.tournament import Result, TournamentEvent

LOOK_AGAIN_SECONDS = 4
ResultCommand = Callable[[Pairing, Player, Result], list[TournamentEvent]]


def own_tables(tournament: Tournament, player: Player) -> list[Pairing]:
    """Their table in this round, and any earlier one that still lacks a result."""
    tables = [table for table in tournament.tables() if player in table.players]
    return [table for table in tables if table.open or table.round == tournament.round]


def situation(tournament: Tournament, player: Player) -> object:
    """All that the page must be redrawn for, if it changes."""
    tables = own_tables(tournament, player)
    return tournament.status, [(table_key(t), dict(t.claims), t.result, t.damage) for t in tables]


@st.fragment(run_every=LOOK_AGAIN_SECONDS)
def watch(grant: Grant, seen: object) -> None:
    """Redraws only when this player's own table changes, so that nothing being typed is lost."""
    if roles.tournament_player() != grant:
        st.rerun()
    with ui.explained():
        now = widgets.service(grant.stream or "").watched_by(grant.name or "")
        if situation(now, now.player(grant.name or "")) != seen:
            st.rerun()


def send(
    tournament: Tournament, table: Pairing, grant: Grant, command: ResultCommand, result: Result
) -> None:
    def decision(now: Tournament) -> list[TournamentEvent]:
        return command(safeguards.still(now, table), now.player(grant.name or ""), result)

    saving.decide(tournament, decision, "Sent.", by=grant)


def result_form(tournament: Tournament, table: Pairing, player: Player, grant: Grant) -> None:
    with st.form(f"report {table_key(table)}", border=False), ui.explained():
        fields = ResultFields(table, "report", organiser=False)
        if saving.submit("Send the result", type="primary", width="stretch"):
            send(tournament, table, grant, result_commands.report, fields.result())
    # On a phone the reports are off the top of the screen by the time the button is in reach.
    if table.players.index(player) in table.claims:
        st.text(
            "Sent, but your results differ: see above."
            if table.disputed
            else "Sent. It counts once your opponent confirms it."
        )


def show_table(tournament: Tournament, table: Pairing, player: Player, grant: Grant) -> None:
    if table.bye:
        st.subheader(ui.plain(f"{table.round_title}: you have a bye"), anchor=False)
        return
    st.subheader(ui.plain(table.title), anchor=False)
    against = " and ".join(other.name for other in table.opponents(player))
    st.text(f"Against {against}" + (f". Scenario: {table.scenario}" if table.scenario else ""))
    if table.result:
        st.success(ui.plain(table.in_full(table.result)), icon=":material/check:")
        return
    # The form keeps its place when a report arrives, so that nothing typed in it is lost.
    with st.container():
        offer_recorder(tournament, table, player)
        show_claims(tournament, table, player, grant)
    result_form(tournament, table, player, grant)


def show_claims(tournament: Tournament, table: Pairing, player: Player, grant: Grant) -> None:
    own = table.claims.get(table.players.index(player))
    if table.disputed:
        st.warning("Your results differ. The organiser can see both.", icon=":material/gavel:")
    if own:
        others = [each.name for seat, each in enumerate(table.players) if seat not in table.claims]
        waiting = f" Waiting for {' or '.join(others)} to confirm." if others else ""
        st.info(ui.plain(f"You sent: {table.in_full(own)}{waiting}"))
    for seat, claim in sorted(table.claims.items()):
        if claim != own:
            st.info(ui.plain(f"{table.players[seat].name} says: {table.in_full(claim)}"))
            if saving.button(
                "Confirm", key=f"confirm {table_key(table)} {seat} {claim}", type="primary", width="stretch"
            ):
                send(tournament, table, grant, result_commands.confirm, claim)
    if table.claims:
        st.caption("Or send a different result:")


def why_no_game(tournament: Tournament, player: Player, tables: list[Pairing]) -> str | None:
    if tournament.finished or any(table.open for table in tables):
        return None
    if player.dropped:
        return "You have dropped."
    if tournament.in_cut and player not in still_in(tournament):
        played = [table for table in tournament.tables() if table.cut and player in table.players]
        if not played:
            return "You did not make the cut, so you have no more games."
        return f"You were knocked out in the {played[-1].round_title.lower()}, so you have no more games."
    return None if tables else "You have no table yet. It will appear here."


grant = roles.tournament_player()
if grant is None:
    ui.heading("My table")
    st.info("Scan your personal QR code to see your table. The organiser has it.", icon=":material/qr_code:")
    st.stop()

tournament = saving.as_drawn("my table", grant.stream or "")
player = tournament.player(grant.name or "")
ui.heading(player.name, f"{tournament.label}: {tournament.status}", simulated=tournament.simulated)
saving.show_news()
tables = own_tables(tournament, player)
for table in tables:
    show_table(tournament, table, player, grant)
if news := why_no_game(tournament, player, tables):
    st.info(ui.plain(news))

widgets.show_damage(tournament)
if tournament.rounds and not tournament.damage:
    sheet = Scoresheet(tournament)
    ranks = sheet.ranks()
    place = "Joint place" if list(ranks.values()).count(ranks[player]) > 1 else "Place"
    points = shown(sheet.points[player])
    unit = "point" if points == 1 else "points"
    st.subheader(f"{place} {ranks[player]} of {len(ranks)}, on {points} {unit}", anchor=False)
    if caveat := cut_caveat(tournament):
        st.caption(caveat)
    widgets.workings(sheet, player)
    if any(table.result and player in table.players for table in tournament.tables()):
        widgets.offer_receipt(tournament.id)
ui.link("standings", "Standings", "trophy", event=tournament.id)
# Last, since it may run the page again, and that must not come before a press is answered.
watch(grant, situation(tournament, player))
