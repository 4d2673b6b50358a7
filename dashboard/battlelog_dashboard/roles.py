"""Who is looking at a page. Tokens are looked up on every run, so revoking one works at once."""

import streamlit as st

from battlelog.app import tokens
from battlelog_dashboard.site import TOKEN_COOKIES, site
from battlelog_events.integrity.grants import ORGANISER, SPECTATOR, Grant, Role


def grants() -> list[Grant]:
    """Everything the viewer holds, the organiser's grant first. A spectator holds nothing."""
    if not site().shared:
        return [ORGANISER]
    cookies = [st.context.cookies.get(cookie) for cookie in TOKEN_COOKIES.values()]
    held = [tokens.grant_for(site().folder, token) for token in cookies]
    return [grant for grant in held if grant != SPECTATOR]


def is_organiser() -> bool:
    return ORGANISER in grants()


def acting_as(role: Role = "organiser", stream: str | None = None) -> Grant | None:
    """The viewer's grant, if they are the organiser or have this role in this game or tournament."""
    for grant in grants():
        if grant == ORGANISER or (grant.role, grant.stream) == (role, stream):
            return grant
    return None


def require(role: Role = "organiser", stream: str | None = None) -> Grant:
    """`acting_as`, or end the page with a refusal. Call it inside any fragment or callback that writes."""
    grant = acting_as(role, stream)
    if grant is None:
        who = {
            "side": "this game's players and the organiser",
            "player": "this event's players and the organiser",
        }
        st.warning(
            f"Only {who.get(role, 'the organiser')} can do this. Open your own link or QR code to sign in.",
            icon=":material/lock:",
        )
        st.stop()
    return grant
