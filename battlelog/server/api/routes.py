"""Every route of the API."""

from functools import cache, partial

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from battlelog.server.api import (
    game_routes,
    lobby_routes,
    openapi,
    phone_page,
    recorder_routes,
    report_routes,
)
from battlelog.server.api.dispatch import Dispatcher, json_response, refuse
from battlelog.server.api.endpoint import LARGE_BODY_BYTES, ROSTER_BODY_BYTES, Endpoint
from battlelog_dashboard.server_config import ServerConfig

ENDPOINTS = [
    Endpoint("GET", "/api/games", game_routes.list_games),
    Endpoint("POST", "/api/games", lobby_routes.open_game, "organiser", LARGE_BODY_BYTES),
    Endpoint("GET", "/api/games/{game}/lobby", lobby_routes.read_lobby),
    Endpoint("POST", "/api/games/{game}/roster", lobby_routes.pick_roster, "table", ROSTER_BODY_BYTES),
    Endpoint("POST", "/api/games/{game}/crew", lobby_routes.pick_crew, "table"),
    Endpoint("GET", "/api/games/{game}/lists", lobby_routes.read_lists, "table"),
    Endpoint("POST", "/api/games/{game}/fighter", lobby_routes.pick_fighter, "table"),
    Endpoint("POST", "/api/games/{game}/lobby", lobby_routes.set_table, "table"),
    Endpoint("POST", "/api/games/{game}/reopen", lobby_routes.reopen, "table"),
    Endpoint("GET", "/api/games/{game}/report", report_routes.read_report),
    Endpoint("GET", "/api/games/{game}/forms", recorder_routes.read_forms),
    Endpoint("GET", "/api/games/{game}/prompt", recorder_routes.read_prompt),
    Endpoint("POST", "/api/games/{game}/events", recorder_routes.append, "table"),
    Endpoint("POST", "/api/games/{game}/preview", recorder_routes.preview_action, "table"),
    Endpoint("GET", "/api/games/{game}/chance", recorder_routes.read_chance),
    Endpoint("GET", "/api/games/{game}/receipt", recorder_routes.read_receipt, "table"),
    Endpoint("GET", "/api/games/{game}/events", game_routes.read_events),
    Endpoint("GET", "/api/games/{game}/state", game_routes.read_state),
    Endpoint("GET", "/api/games/{game}/audit", game_routes.read_audit),
]
_METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]


def api_routes(config: ServerConfig) -> list[BaseRoute]:
    dispatcher = Dispatcher(config)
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
