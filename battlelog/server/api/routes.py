"""Every route of the API."""

from functools import cache, partial

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from battlelog.server.api import openapi, opening, phone_page, reading, recording
from battlelog.server.api.dispatch import Dispatcher, json_response, refuse
from battlelog.server.api.endpoint import LARGE_BODY_BYTES, Endpoint
from battlelog_dashboard.site import Site

ENDPOINTS = [
    Endpoint("GET", "/api/games", reading.list_games),
    Endpoint("POST", "/api/games", opening.open_game, "organiser", LARGE_BODY_BYTES),
    Endpoint("GET", "/api/games/{game}/lobby", opening.read_lobby),
    Endpoint("POST", "/api/games/{game}/roster", opening.pick_roster, "table", LARGE_BODY_BYTES),
    Endpoint("POST", "/api/games/{game}/crew", opening.pick_crew, "table"),
    Endpoint("GET", "/api/games/{game}/forms", recording.read_forms),
    Endpoint("GET", "/api/games/{game}/prompt", recording.read_prompt),
    Endpoint("POST", "/api/games/{game}/events", recording.append, "table"),
    Endpoint("GET", "/api/games/{game}/receipt", recording.read_receipt, "table"),
    Endpoint("GET", "/api/games/{game}/events", reading.read_events),
    Endpoint("GET", "/api/games/{game}/state", reading.read_state),
    Endpoint("GET", "/api/games/{game}/audit", reading.read_audit),
]
_METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]


def api_routes(site: Site) -> list[BaseRoute]:
    dispatcher = Dispatcher(site)
    return [
        Route("/api/openapi.json", lambda _: json_response(_description())),
        *(Route(each.path, partial(dispatcher.answer, each), methods=[each.method]) for each in ENDPOINTS),
        # Otherwise Streamlit would answer a mistyped route with its own page.
        Route("/api/{rest:path}", _no_such_route, methods=_METHODS),
        *phone_page.routes(),
    ]


@cache
def _description() -> openapi.Json:
    return openapi.describe(ENDPOINTS)


async def _no_such_route(request: Request) -> Response:
    return refuse(404, f"There is no such {request.method} route. They are listed at /api/openapi.json.")
