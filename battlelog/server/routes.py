"""The routes beside Streamlit's pages: signing in, signing out and the HTTP API."""

import re
import secrets
from functools import partial
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route

from battlelog.app import tokens
from battlelog.server.api.routes import api_routes
from battlelog_dashboard.server_config import (
    BROWSER_COOKIE,
    TOKEN_COOKIES,
    TOKEN_SEPARATOR,
    TOKENS_IN_A_COOKIE,
    ServerConfig,
    tokens_in,
)
from battlelog_events.integrity.grants import SPECTATOR

_SIGNED_IN_SECONDS = 30 * 24 * 60 * 60
_PATH_ON_THIS_SERVER = re.compile(r"/(?!/)[^\\\x00-\x20]*")


def routes(config: ServerConfig) -> list[BaseRoute]:
    """Add routes and mounts here. Host and Origin are checked before any of them is reached."""
    return [
        Route("/join", partial(_join, config)),
        Route("/leave", partial(_leave, config)),
        *api_routes(config),
    ]


def _join(config: ServerConfig, request: Request) -> Response:
    """Move a token from the address into a cookie, so that it is in no link copied afterwards."""
    token = request.query_params.get("token", "").strip()
    grant = tokens.grant_for(config.folder, token)
    if grant == SPECTATOR:
        return PlainTextResponse("This link is not valid any more. Ask the organiser for a new one.", 403)
    to = request.query_params.get("to", "/")
    if grant.role == "side" and to.startswith("/table?"):
        # One browser may hold several sides of a game, so each tab's address says which it is.
        to += "&" + urlencode({"side": grant.name})
    response = RedirectResponse(to if _PATH_ON_THIS_SERVER.fullmatch(to) else "/", 303)
    held = [token]
    if grant.role != "organiser":
        earlier = {
            each: tokens.grant_for(config.folder, each) for each in tokens_in(request.cookies, [grant.role])
        }
        # A browser is one player of a tournament or a campaign, but may be every side of a game.
        held += [
            each
            for each, its in earlier.items()
            if its not in (SPECTATOR, grant) and (grant.role == "side" or its.stream != grant.stream)
        ]
    value = TOKEN_SEPARATOR.join(held[:TOKENS_IN_A_COOKIE])
    response.set_cookie(TOKEN_COOKIES[grant.role], value, max_age=_SIGNED_IN_SECONDS, httponly=True)
    browser = request.cookies.get(BROWSER_COOKIE) or secrets.token_hex(16)
    response.set_cookie(BROWSER_COOKIE, browser, max_age=_SIGNED_IN_SECONDS, httponly=True)
    return response


def _leave(config: ServerConfig, request: Request) -> Response:
    signed_in = any(tokens.grant_for(config.folder, each) != SPECTATOR for each in tokens_in(request.cookies))
    if signed_in and (browser := request.cookies.get(BROWSER_COOKIE)):
        config.signed_out.add(browser)
    response = RedirectResponse("/", 303)
    for cookie in (BROWSER_COOKIE, *TOKEN_COOKIES.values()):
        response.delete_cookie(cookie)
    return response
