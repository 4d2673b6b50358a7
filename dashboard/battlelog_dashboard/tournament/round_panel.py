"""The organiser's view of the round: pairing it, entering its results, and correcting old ones."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from battlelog_dashboard import roles, ui
from battlelog_dashboard.tournament import saving, widgets
from battlelog_dashboard.tournament.result_form import ResultFields, score_field, table_key
from battlelog_projections.tournament import game_links, result_commands, round_commands, safeguards
from battlelog_projections.tournament.export import effect_grid, tables_grid
from battlelog_projections.tournament.pairing import still_in
from battlelog_projections.tournament.state import Pairing, Tournament, stage_name
from battlelog_schemas.errors import BadInput
from battlelog_schemas.tournament import Result, TournamentEvent

_LOOK_AGAIN_SECONDS = 5


def _decide_at(
    tournament: Tournament, table: Pairing, decide: Callable[[Pairing], Sequence[TournamentEvent]], news: str
) -> None:
    saving.decide(tournament, lambda now: decide(safeguards.still(now, table)), news)


def _save_result(tournament: Tournament, table: Pairing, result: Result) -> None:
    _decide_at(
        tournament, table, partial(result_commands.record, result=result), f"{table.describe(result)}."
    )


def show(tournament: Tournament) -> None:
    waiting = [table for table in tournament.tables() if table.open]
    tables = tournament.tables(tournament.round)
    heading, live, warnings = st.container(), st.container(), st.container()
    if tables:
        scenario = f": {tables[0].scenario}" if tables[0].scenario else ""
        heading.subheader(ui.plain(tables[0].round_title + scenario), anchor=False)
    with warnings:
        widgets.warn(round_commands.warnings(tournament))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _next_steps(tournament, waiting)
    if waiting:
        _enter(tournament, waiting)
    if tables:
        for table in tables:
            if table.bye and not table.cut:
                _score_bye(tournament, table)
        with st.expander("Change the pairings"):
            _reseat(tournament)
        with st.expander("Logged games"):
            _links(tournament)
        # Drawn last, since it may run the page again, and that must not come before a press is answered.
        with live:
            _live_tables(tournament.id, len(waiting))


@st.fragment(run_every=_LOOK_AGAIN_SECONDS)
def _live_tables(stream: str, waiting: int) -> None:
    """Results arrive from phones too. The rest of the page is redrawn only when the last one is in."""
    with ui.explained():
        tournament = saving.as_drawn("tables", stream)
        if waiting and not any(table.open for table in tournament.tables()):
            saving.refuse(
                "The last result has just come in. If you were typing one, it was not stored: "
                "check it below, and if need be choose Correct a result."
            )
        widgets.grid(*tables_grid(tournament.tables(tournament.round)))
        for table in tournament.tables():
            if table.open and table.claims:
                _claims(tournament, table)


def _claims(tournament: Tournament, table: Pairing) -> None:
    with st.container(border=True):
        status = ":red-badge[Disputed]" if table.disputed else ":gray-badge[Not confirmed]"
        st.markdown(f"**{ui.plain(table.title)}** {status}")
        for seat, claim in sorted(table.claims.items()):
            name = table.players[seat].name
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(f"{name} says: {table.in_full(claim)}")
                if saving.button(
                    ui.plain(f"Accept {name}'s"), key=f"accept {table_key(table)} {seat} {claim}"
                ):
                    _save_result(tournament, table, claim)


def _next_steps(tournament: Tournament, waiting: list[Pairing]) -> None:
    step, key = round_commands.next_step(tournament), f"{tournament.id} {tournament.round}"

    def button(name: str, label: str) -> bool:
        return saving.button(label, key=f"{name} {key}", type="primary" if step == name else "secondary")

    if tournament.rounds and not tournament.finished:
        slips, name = widgets.service(tournament.id).slips, f"slips-round-{tournament.round}.html"
        ui.download("Slips to print", slips, name, "text/html", icon=":material/print:")
    if any(map(round_commands.is_awaited, waiting)):
        return
    if not tournament.in_cut and button("pair", f"Pair round {tournament.round + 1}"):
        saving.decide(tournament, round_commands.pair)
    if tournament.in_cut and (left := len(still_in(tournament))) > 1:
        if button("pair", f"Pair the {stage_name(math.ceil(left / 2)).lower()}"):
            saving.decide(tournament, round_commands.pair)
    elif tournament.rounds and not tournament.in_cut:
        with st.popover("Top cut", type="primary" if step == "cut" else "secondary"):
            size = st.number_input("Players in the cut", 2, value=tournament.pack.top_cut or 4)
            if button("cut", "Make the cut"):
                saving.decide(tournament, partial(round_commands.cut, size=size))
    if tournament.rounds and not tournament.finished and button("finish", "Finish the event"):
        early = step != "finish" and (tournament.pack.rounds or tournament.pack.top_cut)
        ask = "The pack plans more play. Finishing publishes the podium as it stands." if early else ""
        saving.decide(tournament, round_commands.finish, "The event is finished.", ask=ask)
    if tournament.finished:
        ui.link("standings", "See the podium", "trophy", event=tournament.id)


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
        fields = ResultFields(table, f"enter {tournament.id}", organiser=True)
        if saving.submit("Save the result", type="primary"):
            _save_result(tournament, table, fields.result())


def _score_bye(tournament: Tournament, table: Pairing) -> None:
    key = f"bye {tournament.id} {table_key(table)}"
    with st.expander(ui.plain(f"Give {table.versus}'s bye a score")), st.form(key, border=False):
        score = score_field("Victory points", table.score(table.players[0]), f"{key} score")
        if saving.submit("Save the score") and score is not None:
            _save_result(tournament, table, Result(scores=(score,)))


def _reseat(tournament: Tournament) -> None:
    def move(name: str, table: int | None, news: str) -> None:
        saving.decide(tournament, lambda now: round_commands.move(now, name, table), news)

    key = f"{tournament.id} {[table.seats for table in tournament.tables(tournament.round)]}"
    players = list(tournament.players.values())
    one = widgets.choose_player("Player to move", players, f"mover {key}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        other = widgets.choose_player("Swap places with", players, f"swapped {key}")
        if saving.button("Swap", disabled=not (one and other)) and one and other:
            saving.decide(tournament, lambda now: round_commands.swap(now, one.name, other.name), "Swapped.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        free = [table for table in tournament.tables(tournament.round) if not table.result]
        table = _choose_table("Or join a bye, or a game as a third gang", free, f"joined {key}", None)
        if saving.button("Seat them there", disabled=not (one and table)) and one and table:
            move(one.name, table.number, "Seated.")
    with st.container(horizontal=True):
        if saving.button("Give them a bye", disabled=not one) and one:
            move(one.name, None, "They have a bye.")
        if saving.button("Take back this round", key=f"unpair {key}"):
            ask = "This clears every table of the round, and any result that a player has sent."
            saving.decide(tournament, round_commands.unpair, "The round was taken back.", ask=ask)
        if saving.button("Pair the next round without waiting", key=f"early {key}"):
            ask = "The next round will be paired on the points so far, without the missing results."
            saving.decide(tournament, partial(round_commands.pair, early=True), ask=ask)


def _links(tournament: Tournament) -> None:
    st.caption("A table with a logged game takes its result from the log, and follows any ruling on it.")
    if saving.button("Link the games that name this event"):
        with ui.explained():
            roles.require()
            widgets.service(tournament.id).link()
            saving.redraw("Linked all that match a table.")
    games = [table for table in tournament.tables() if not table.bye]
    table = _choose_table("Or choose a table", games, f"linking {tournament.id}", None)
    if table and table.link and table.link.game:
        ui.link_to_game("Its game", table.link.game)
        if saving.button("Unlink it"):
            _decide_at(tournament, table, game_links.unlink, "Unlinked.")
    elif table:
        reference = st.text_input("The stored game's label or id")
        if saving.button("Link it", disabled=not reference):
            with ui.explained():
                roles.require()
                widgets.service(tournament.id).link_game(partial(safeguards.still, seen=table), reference)
                saving.redraw("Linked.")


def corrections(tournament: Tournament) -> None:
    decided = [table for table in tournament.tables() if table.result and not table.bye]
    key = f"correct {tournament.id} {sum(len(table.corrections) for table in decided)}"
    table = _choose_table("The result to correct", decided, key, None)
    if table is None:
        return
    st.text(f"It stands as: {table.describe(table.result)}. {table.note or ''}")
    try:
        result = ResultFields(table, key, table.result, organiser=True).result()
        events = result_commands.correct(table, result, "a preview")
        changes = result_commands.effect(tournament, events)
    except BadInput as error:
        st.info(ui.plain(ui.capital(error.cause)))
        return
    st.subheader("What this would change", anchor=False)
    st.text(f"{table.describe(result)}. Pairings already made stay as they are.")
    if changes:
        widgets.grid(*effect_grid(changes, tournament.pack))
    else:
        st.text("The standings would not change.")
    with st.container():
        widgets.warn(safeguards.correction_warnings(tournament, events))
    with st.form(f"{key} reason", border=False):
        reason = st.text_input("Reason: it is kept in the log, and published")
        if saving.submit("Correct the result", type="primary"):
            correct = partial(result_commands.correct, result=result, reason=reason)
            _decide_at(tournament, table, correct, "Corrected.")
