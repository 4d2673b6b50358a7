"""The organiser's view of the players: registering, dropping, bonuses and personal codes."""

from functools import partial

import streamlit as st

from battlelog.reports import tournament_documents
from battlelog_dashboard import network_panel, roles, ui
from battlelog_dashboard.server_config import server_config
from battlelog_dashboard.tournament import saving, widgets
from battlelog_events.formats.rosters import read_roster
from battlelog_projections.tournament import names, player_commands
from battlelog_projections.tournament.export import players_grid
from battlelog_projections.tournament.state import Player, Tournament
from battlelog_schemas.roster import Roster

# A name, a gang, a club, a rating and a roster, in the order that the commands take them.
Details = tuple[str, str | None, str | None, int | None, Roster | None]


def show(tournament: Tournament) -> None:
    title = "Add a late entry" if tournament.rounds else "Register a player"
    with st.expander(title, expanded=not tournament.rounds), ui.explained():
        if details := _details_form(f"register {tournament.id} {len(tournament.players)}", None, "Register"):
            name, rest = details[0], details[1:]
            news = f"Registered {name}."
            saving.decide(tournament, lambda now: player_commands.register(now, [name], *rest), news)
    with (
        st.expander("Register several at once"),
        st.form(f"several {tournament.id} {len(tournament.players)}", border=False),
    ):
        listed = st.text_area("Names, one on each line")
        st.caption("Columns from a spreadsheet are read as name, gang, club and rating, or by heading.")
        if saving.submit("Register them all"):
            newcomers = [line for line in listed.splitlines() if line.strip()]
            saving.decide(tournament, lambda now: player_commands.register(now, newcomers))
    widgets.warn(player_commands.advice(tournament))
    widgets.grid(*players_grid(tournament))
    if not tournament.players:
        return
    st.subheader("One player", anchor=False)
    if player := widgets.choose_player(
        "Player", list(tournament.players.values()), f"managed {tournament.id}"
    ):
        _manage(tournament, player)
    with st.expander("Personal codes for everyone"):
        _all_codes(tournament)
    with st.expander("Respell a gang"):
        _respell_gang(tournament)


def _details_form(key: str, player: Player | None, action: str) -> Details | None:
    with st.form(key, border=False):
        with st.container(horizontal=True):
            name = st.text_input("Name", player.name if player else "")
            gang = st.text_input("Gang", (player and player.gang) or "")
            club = st.text_input("Club", (player and player.club) or "")
            rating = st.number_input("Gang rating", 0, 1_000_000, player.rating if player else None, 10)
        upload = st.file_uploader("Roster: it fills in the gang and its rating")
        if not saving.submit(action, type="primary"):
            return None
    roster = read_roster(upload.getvalue(), upload.name) if upload else None
    if roster and player:
        # A new roster replaces what the old one filled in, but not what has just been typed.
        return (
            name,
            None if gang == player.gang else gang,
            club,
            None if rating == player.rating else rating,
            roster,
        )
    return name, gang, club, rating, roster


def _manage(tournament: Tournament, player: Player) -> None:
    name = player.name
    if player.dropped and saving.button("Readmit", icon=":material/person_add:"):
        saving.decide(tournament, lambda now: player_commands.readmit(now, name), f"{name} is back.")
    if not player.dropped and saving.button("Drop from the event", icon=":material/person_remove:"):
        saving.decide(tournament, lambda now: player_commands.drop(now, name), f"{name} has dropped.")
    if advice := player_commands.roster_advice(tournament, player):
        with st.expander("Advice on the roster"):
            st.text(advice)
    with st.expander("Personal code"):
        _one_code(tournament, name)
    with st.expander("Details"), ui.explained():
        if details := _details_form(f"amend {tournament.id} {player}", player, "Save details"):
            ask = f"A new name ends any personal code made for {name}. They will need a new one."
            ask = ask if details[0].strip() != name else ""
            saving.decide(
                tournament, lambda now: player_commands.amend(now, name, *details), "Saved.", ask=ask
            )
    if tournament.pack.bonuses:
        with st.expander("Bonuses and penalties"):
            st.text(f"Awarded so far: {tournament.bonuses_of(player) or 'none'}.")
            bonus = st.selectbox("Bonus", list(tournament.pack.bonuses))
            for label, times in (("Award it", 1), ("Take it back", -1)):
                if saving.button(label):
                    award = partial(player_commands.award, name=name, bonus=bonus, times=times)
                    saving.decide(tournament, award, "Done.")
    with st.expander("The same person as another name"):
        others = [other for other in tournament.players.values() if other is not player]
        into = widgets.choose_player("The name to keep", others, f"merge {tournament.id} {player.number}")
        if saving.button("Merge them, for good", disabled=into is None) and into:
            ask = f"{name}'s games go to {into.name}, and {name}'s code ends. This cannot be undone."
            saving.decide(
                tournament, lambda now: player_commands.merge(now, name, into.name), "Merged.", ask=ask
            )


def _own_link(tournament: Tournament, name: str) -> str:
    roles.require()
    return widgets.service(tournament.id).code(name, server_config().address)


def _one_code(tournament: Tournament, name: str) -> None:
    if not network_panel.phones_can_join():
        return
    st.caption("A new code ends the old one. Show it to this player only, never on the venue's screen.")
    if st.button("Show a new code", icon=":material/qr_code:"):
        link = _own_link(tournament, name)
        st.html(f'<img src="{tournament_documents.qr_code(link)}" alt="Personal QR code">')
        st.code(link, language=None, wrap_lines=True)
    if st.button("Revoke their code", icon=":material/block:"):
        roles.require()
        widgets.service(tournament.id).revoke(name)
        st.success("Their code no longer works.")


def _all_codes(tournament: Tournament) -> None:
    if not network_panel.phones_can_join():
        return
    st.caption("A page for each player, to print and hand over in person. This ends all their earlier codes.")
    sure = not tournament.rounds or st.checkbox("The event has begun. End the codes that are in use")
    if st.button("Make new codes for everyone", disabled=not sure):
        links = {player.name: _own_link(tournament, player.name) for player in tournament.active}
        cards = tournament_documents.cards(tournament, links)
        st.download_button("Download the cards", cards, "cards.html", "text/html", on_click="ignore")
        st.caption("Download them now, then open the file and print it. These codes cannot be shown again.")


def _respell_gang(tournament: Tournament) -> None:
    with st.form(f"respell {tournament.id}", border=False):
        gang, to = st.selectbox("As it is spelt", names.gangs(tournament)), st.text_input("As it should be")
        if saving.submit("Respell") and gang:
            saving.decide(tournament, lambda now: player_commands.rename_gang(now, gang, to), "Respelt.")
