"""Widgets shared by the pages about one game. The page's address holds the game and the event shown."""

import re

import streamlit as st

from battlelog.app import proof, tokens, withdrawals
from battlelog.app.game_index import by_origin, review_of, search, titles
from battlelog.reports import markup
from battlelog_dashboard import ui
from battlelog_dashboard.server_config import data_folder
from battlelog_events.integrity.grants import Grant
from battlelog_projections.disputes.review import Review, without_rulings
from battlelog_projections.replay.describe import title_of
from battlelog_projections.replay.fold import replay
from battlelog_schemas.errors import BadInput

SEARCH_HINT = "Player, gang, fighter, event, date or label"
GAMES_OFFERED = 200


def use_style() -> None:
    st.html(f"<style>{markup.asset('style.css')}</style>")


def show(part: str, *arguments: object) -> None:
    if html := markup.part(part, *arguments).strip():
        st.html(html)


def clickable(part: str, *arguments: object) -> None:
    """As `show`, but it may hold SVG, and a click on one of its events goes to that event."""
    component = st.components.v2.component(
        "clickable", html="<div></div>", js=markup.asset("clickable.js"), isolate_styles=False
    )
    key = f"clickable-{part}"
    html = markup.part(part, *arguments)
    component(key=key, data=html, on_event_change=lambda: go_to(st.session_state[key].event))


def go_to(event: int | None) -> None:
    if event is not None:
        st.query_params["event"] = str(event)


def pick_game(if_none: str) -> Review | None:
    """Offer the latest games, and a search if there are more. The game in the address is chosen at first."""
    folder = data_folder()
    stored = by_origin(folder)
    if not any(stored.values()):
        st.info(if_none)
        return None
    crowded = max(map(len, stored.values())) > GAMES_OFFERED
    typed = st.text_input("Search for an older game", placeholder=SEARCH_HINT) if crowded else ""
    reference = st.query_params.get("game")
    linked = review_of(folder, reference).game.id if reference and not typed else None
    offered = {}
    for origin, games in stored.items():
        listed = search(folder, games, typed)[:GAMES_OFFERED]
        listed += [linked] if linked and linked in games else []
        for game, title in titles(folder, listed).items():
            offered[game] = f"{title} (simulated)" if origin == "simulated" else title
    if not offered:
        st.info("No game has all of those words.")
        return None
    first = list(offered).index(linked) if linked in offered else 0
    picked = st.selectbox("Game", list(offered), first, lambda game: f"{offered[game]} · {game[:6]}")
    return review_of(folder, picked)


def open_review(reference: str, *, as_played: bool = False) -> Review:
    """Shows a game's heading, its verdict, and whether a receipt vouches for it."""
    review = review_of(data_folder(), reference)
    opened = review.game.opened
    ui.heading(title_of(opened), simulated=opened.origin == "simulated")
    show("facts", opened, review.ruleset.title)
    status = withdrawals.status_of(data_folder(), review.game.id)
    if not status.counted:
        kind = "a diverging copy of a stored game" if status.instead else "withdrawn"
        st.warning(ui.plain(f"This is {kind}. It is kept as evidence, and not counted. {status.reason}"))
    if status.instead:
        ui.link("compare", "Compare the two", "difference", first=status.instead, second=review.game.id)
    show("verdict", review, replay(without_rulings(review.game.records)) if as_played else None)
    game = review.game
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        vouching = proof.vouching(data_folder(), game.id, game.bodies)
        st.html(markup.part("vouching", vouching, len(game.bodies)), width="content")
        ui.link("receipt", "Check a player's receipt", "verified", game=game.id)
    return review


def linked_step(review: Review, default: int) -> int:
    """The index of the step that the address names."""
    event = st.query_params.get("event")
    if event is not None:
        with ui.explained():
            if not re.fullmatch(r"[0-9]{1,9}", event):
                raise BadInput(f'the link names event "{event[:40]}", which is not an event number.')
            return review.index_of(int(event))
    return default


def side_token(game: str, side: str) -> str:
    """This tab's token for one side of a game. If it has been revoked, a new one is made."""
    grant, key = Grant("side", game, side), f"recorder token {game} {side}"
    if tokens.grant_for(data_folder(), st.session_state.get(key)) != grant:
        st.session_state[key] = tokens.issue(data_folder(), grant)
    return str(st.session_state[key])


def file_name(review: Review, suffix: str) -> str:
    name = re.sub(r"[^A-Za-z0-9]+", "-", review.game.opened.label or review.game.id).strip("-")
    return f"{name[:60] or 'game'}{suffix}"
