"""The viewer's permissions. Tokens are looked up on every run, so revoking one works at once."""

import streamlit as st

from battlelog.app import campaigns, tokens, tournaments
from battlelog_dashboard.server_config import BROWSER_COOKIE, server_config, tokens_in
from battlelog_events.integrity.grants import ORGANISER, SPECTATOR, Grant, Role


def grants() -> list[Grant]:
    """Everything the viewer holds, the organiser's grant first. A spectator holds nothing."""
    if not server_config().shared:
        return [ORGANISER]
    if st.context.cookies.get(BROWSER_COOKIE) in server_config().signed_out:
        return []
    held = [tokens.grant_for(server_config().folder, token) for token in tokens_in(st.context.cookies)]
    return [grant for grant in held if grant != SPECTATOR]


def is_organiser() -> bool:
    return ORGANISER in grants()


def campaign_players() -> list[Grant]:
    """The viewer's places in campaigns, the latest first."""
    held = [grant for grant in grants() if grant.role == "player"]
    ids = {each.id for each in campaigns.campaigns(server_config().folder)} if held else set()
    return [grant for grant in held if grant.stream in ids]


def tournament_player() -> Grant | None:
    """The viewer's place in the tournament whose code they scanned last."""
    held = [grant for grant in grants() if grant.role == "player"]
    ids = tournaments.names(server_config().folder) if held else {}
    return next((grant for grant in held if grant.stream in ids), None)


def acting_as(role: Role = "organiser", stream: str | None = None) -> Grant | None:
    """The viewer's grant, if they are the organiser or have this role in this game, event or campaign."""
    for grant in grants():
        if grant == ORGANISER or (grant.role, grant.stream) == (role, stream):
            return grant
    return None


def require_grant(grant: Grant) -> None:
    """Ends the page unless the viewer still holds exactly this grant."""
    if grant not in grants():
        st.warning("You are no longer signed in. Open your own link or QR code.", icon=":material/lock:")
        st.stop()


def require(role: Role = "organiser", stream: str | None = None) -> Grant:
    """Returns the viewer's grant, or ends the page. Call it inside any fragment or callback that writes."""
    grant = acting_as(role, stream)
    if grant is None:
        who = "this game's players and the organiser" if role == "side" else "the organiser"
        refusal = f"Only {who} can do this. Open your own link or QR code to sign in."
        st.warning(refusal, icon=":material/lock:")
        st.stop()
    return grant
