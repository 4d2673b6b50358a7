"""Widgets shared by the pages about one game. The page's address holds the game and the event shown."""

import re

import streamlit as st

from battlelog.app import proof, tokens
from battlelog.app.game_index import by_origin, review_of, search, titles
from battlelog.app.withdrawals import Status, status_of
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
    """Draws one of the parts in `reports/markup`, if it has anything to show."""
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


def search_box() -> str:
    """Asks for words to search by, if there are more games than a list offers."""
    crowded = max(map(len, by_origin(data_folder()).values())) > GAMES_OFFERED
    return st.text_input("Search for an older game", placeholder=SEARCH_HINT) if crowded else ""


def listed_as(title: str, game: str) -> str:
    """A game's line in a select box. Copies of one game differ only in the end of their ids."""
    return f"{title} · {game[-6:]}"


def games_offered(typed: str, linked: str | None = None) -> dict[str, str]:
    """The latest games that fit a search, and the `linked` one, each with its line in a select box."""
    folder = data_folder()
    stored = by_origin(folder)
    listed = [game for games in stored.values() for game in search(folder, games, typed)[:GAMES_OFFERED]]
    simulated = set(stored["simulated"])
    return {
        game: listed_as(f"{title} (simulated)" if game in simulated else title, game)
        for game, title in titles(folder, [*listed, linked] if linked else listed).items()
    }


def pick_game(if_none: str) -> Review | None:
    """Offers the latest games. The one in the address is chosen at first, even if it is withdrawn."""
    typed, reference = search_box(), st.query_params.get("game")
    linked = review_of(data_folder(), reference).game.id if reference and not typed else None
    offered = games_offered(typed, linked)
    if not offered:
        st.info("No game has all of those words." if typed else if_none)
        return None
    first = list(offered).index(linked) if linked else 0
    picked = st.selectbox("Game", list(offered), first, offered.__getitem__)
    warn_if_not_counted(picked)
    return review_of(data_folder(), picked)


def warn_if_not_counted(game: str) -> Status:
    status = status_of(data_folder(), game)
    if not status.counted:
        kind = "a diverging copy of a stored game" if status.instead else "withdrawn"
        st.warning(ui.plain(f"This is {kind}. It is kept as evidence, and not counted. {status.reason}"))
    return status


def open_review(reference: str, *, as_played: bool = False) -> Review:
    """Shows a game's heading, its verdict, and whether a receipt vouches for it."""
    review = review_of(data_folder(), reference)
    opened = review.game.opened
    ui.heading(title_of(opened), simulated=opened.origin == "simulated")
    show("facts", opened, review.ruleset.title)
    if counted := warn_if_not_counted(review.game.id).instead:
        ui.link("compare", "Compare the two", "difference", first=counted, second=review.game.id)
    show("verdict", review, replay(without_rulings(review.game.records)) if as_played else None)
    game = review.game
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        vouching = proof.vouching(data_folder(), game.id, game.bodies)
        st.html(markup.part("vouching", vouching, len(game.bodies)), width="content")
        ui.link("receipt", "Check a player's receipt", "verified", game=game.id)
    return review


def linked_step(review: Review, default: int) -> int:
    """The index of the step that the address names. If the game has no such event, ends the page."""
    event = st.query_params.get("event")
    if event is None:
        return default
    try:
        if not re.fullmatch(r"[0-9]{1,9}", event):
            raise BadInput(f'the link names event "{event[:40]}", which is not an event number.')
        return review.index_of(int(event))
    except BadInput as error:
        ui.show_bad_input(error)
        ui.link_to_game("Open the game in Replay", review.game.id)
        st.stop()


def side_token(game: str, side: str) -> str:
    """This tab's token for one side of a game. If it has been revoked, a new one is made."""
    grant, key = Grant("side", game, side), f"recorder token {game} {side}"
    if tokens.grant_for(data_folder(), st.session_state.get(key)) != grant:
        st.session_state[key] = tokens.issue(data_folder(), grant)
    return str(st.session_state[key])


def file_name(review: Review, suffix: str) -> str:
    return ui.file_stem(review.game.opened.label or review.game.id, "game") + suffix
