"""The organiser's view of the round: pairing it, entering its results, and correcting old ones."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from battlelog.reports import tournament_documents
from battlelog_dashboard import roles, ui
from battlelog_dashboard.tournament import widgets
from battlelog_dashboard.tournament.result_form import ResultFields, table_key
from battlelog_projections.tournament import game_links, result_commands, round_commands
from battlelog_projections.tournament.export import effect_grid, tables_grid
from battlelog_projections.tournament.state import Pairing, Tournament
from battlelog_schemas.errors import BadInput
from battlelog_schemas.tournament import TournamentEvent

_LOOK_AGAIN_SECONDS = 5


def _decide_at(
    tournament: Tournament, table: Pairing, decide: Callable[[Pairing], Sequence[TournamentEvent]], news: str
) -> None:
    widgets.decide(tournament, lambda now: decide(result_commands.still(now, table)), news)


def show(tournament: Tournament) -> None:
    waiting = [table for table in tournament.tables() if table.open]
    if tournament.rounds:
        tables = tournament.tables(tournament.round)
        scenario = f": {tables[0].scenario}" if tables[0].scenario else ""
        st.subheader(ui.plain(tables[0].round_title + scenario), anchor=False)
        _live_tables(tournament.id, len(waiting))
        widgets.warn(round_commands.warnings(tournament))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _next_steps(tournament, waiting)
    if waiting:
        _enter(tournament, waiting)
    if tournament.rounds:
        with st.expander("Change the pairings"):
            _reseat(tournament)
        with st.expander("Logged games"):
            _links(tournament)


@st.fragment(run_every=_LOOK_AGAIN_SECONDS)
def _live_tables(stream: str, waiting: int) -> None:
    """Results arrive from phones too. The rest of the page is redrawn only when the last one is in."""
    tournament = widgets.load(stream)
    if waiting and not any(table.open for table in tournament.tables()):
        st.rerun()
    widgets.grid(*tables_grid(tournament.tables(tournament.round)))


def _next_steps(tournament: Tournament, waiting: list[Pairing]) -> None:
    step, key = round_commands.next_step(tournament), f"{tournament.id} {tournament.round}"

    def button(name: str, label: str) -> bool:
        return st.button(label, key=f"{name} {key}", type="primary" if step == name else "secondary")

    if tournament.rounds and not tournament.finished:
        slips = tournament_documents.slips(tournament, tournament.tables(tournament.round))
        name = f"slips-round-{tournament.round}.html"
        ui.download("Slips to print", slips, name, "text/html", icon=":material/print:")
    if waiting:
        return
    if button("pair", f"Pair round {tournament.round + 1}"):
        widgets.decide(tournament, round_commands.pair)
    if tournament.rounds and not tournament.in_cut:
        with st.popover("Top cut", type="primary" if step == "cut" else "secondary"):
            size = st.number_input("Players in the cut", 2, value=tournament.pack.top_cut or 4)
            if button("cut", "Make the cut"):
                widgets.decide(tournament, partial(round_commands.cut, size=size))
    if tournament.rounds and not tournament.finished and button("finish", "Finish the event"):
        widgets.decide(tournament, round_commands.finish, "The event is finished.")
    if tournament.finished:
        ui.link("standings", "See the podium", "trophy")


def _choose_table(label: str, tables: Sequence[Pairing], key: str, index: int | None = 0) -> Pairing | None:
    titled = {f"{table.title}: {table.versus}": table for table in tables}
    title = st.selectbox(label, list(titled), index, key=key, placeholder="Choose a table")
    return titled.get(title or "")


def _enter(tournament: Tournament, waiting: list[Pairing]) -> None:
    st.subheader("Enter a result", anchor=False)
    table = _choose_table("Table", waiting, f"entering {tournament.id}")
    if table is None:
        return
    with st.form(f"result {tournament.id} {table_key(table)}"), ui.explained():
        reported = table.reported.result if table.reported else None
        fields = ResultFields(table, f"enter {tournament.id}", reported, organiser=True)
        if st.form_submit_button("Save the result", type="primary"):
            result = fields.result()
            record = partial(result_commands.record, result=result)
            _decide_at(tournament, table, record, f"{table.describe(result)}.")


def _reseat(tournament: Tournament) -> None:
    def move(name: str, table: int | None, news: str) -> None:
        widgets.decide(tournament, lambda now: round_commands.move(now, name, table), news)

    key, players = f"{tournament.id} {tournament.events}", list(tournament.players.values())
    one = widgets.choose_player("Player to move", players, f"mover {key}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        other = widgets.choose_player("Swap places with", players, f"swapped {key}")
        if st.button("Swap", disabled=not (one and other)) and one and other:
            widgets.decide(tournament, lambda now: round_commands.swap(now, one.name, other.name), "Swapped.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        free = [table for table in tournament.tables(tournament.round) if not table.result]
        table = _choose_table("Or join a bye, or a game as a third gang", free, f"joined {key}", None)
        if st.button("Seat them there", disabled=not (one and table)) and one and table:
            move(one.name, table.number, "Seated.")
    with st.container(horizontal=True):
        if st.button("Give them a bye", disabled=not one) and one:
            move(one.name, None, "They have a bye.")
        if st.button("Take back this round", key=f"unpair {key}"):
            widgets.decide(tournament, round_commands.unpair, "The round was taken back.")
        if st.button("Pair the next round without waiting", key=f"early {key}"):
            widgets.decide(tournament, partial(round_commands.pair, early=True))


def _links(tournament: Tournament) -> None:
    st.caption("A table with a logged game takes its result from the log, and follows any ruling on it.")
    if st.button("Link the games that name this event"):
        with ui.explained():
            roles.require()
            widgets.service(tournament.id).link()
            widgets.redraw("Linked all that match a table.")
    games = [table for table in tournament.tables() if not table.bye]
    table = _choose_table("Or choose a table", games, f"linking {tournament.id}", None)
    if table and table.link and table.link.game:
        ui.link_to_game("Its game", table.link.game)
        if st.button("Unlink it"):
            _decide_at(tournament, table, game_links.unlink, "Unlinked.")
    elif table:
        reference = st.text_input("The stored game's label or id")
        if st.button("Link it", disabled=not reference):
            with ui.explained():
                roles.require()
                widgets.service(tournament.id).link_game(
                    partial(result_commands.still, seen=table), reference
                )
                widgets.redraw("Linked.")


def corrections(tournament: Tournament) -> None:
    decided = [table for table in tournament.tables() if table.result]
    key = f"correct {tournament.id} {sum(len(table.corrections) for table in decided)}"
    table = _choose_table("The result to correct", decided, key, None)
    if table is None:
        return
    st.text(f"It stands as: {table.describe(table.result)}. {table.note or ''}")
    try:
        result = ResultFields(table, key, table.result, organiser=True).result()
        changes = result_commands.effect(tournament, result_commands.correct(table, result, "a preview"))
    except BadInput as error:
        st.info(ui.plain(error.cause[:1].upper() + error.cause[1:]))
        return
    st.subheader("What this would change", anchor=False)
    st.text(f"{table.describe(result)}. Pairings already made stay as they are.")
    if changes:
        widgets.grid(*effect_grid(changes, tournament.pack))
    else:
        st.text("The standings would not change.")
    with st.form(f"{key} reason", border=False):
        reason = st.text_input("Reason: it is kept in the log, and published")
        if st.form_submit_button("Correct the result", type="primary"):
            correct = partial(result_commands.correct, result=result, reason=reason)
            _decide_at(tournament, table, correct, "Corrected.")
