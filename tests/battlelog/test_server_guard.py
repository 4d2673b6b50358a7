from contextlib import nullcontext

import pytest
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from battlelog.app import tokens
from battlelog.server.middleware import HostOriginMiddleware
from battlelog.server.routes import routes
from battlelog_dashboard.server_config import ServerConfig
from battlelog_events.integrity.grants import ORGANISER, Grant


async def greet(websocket):
    await websocket.accept()
    await websocket.close()


def client(folder, shared):
    """Calls the application directly: no socket is opened, whatever the headers say."""
    site = ServerConfig(folder, "http://127.0.0.1:8501", shared)
    probes = [Route("/probe", lambda _: PlainTextResponse("in")), WebSocketRoute("/probe", greet)]
    app = Starlette(routes=[*probes, *routes(site)], middleware=[Middleware(HostOriginMiddleware, site)])
    return TestClient(app, base_url=site.address, follow_redirects=False)


@pytest.mark.parametrize(
    ("host", "origin", "shared", "allowed"),
    [
        ("127.0.0.1:8501", None, False, True),
        ("localhost:8501", "http://localhost:8501", False, True),
        ("[::1]:8501", "http://[::1]:8501", False, True),
        ("192.0.2.7:8501", "http://192.0.2.7:8501", True, True),
        ("192.0.2.7:8501", None, False, False),
        ("elsewhere.example:8501", "http://elsewhere.example:8501", False, False),
        ("elsewhere.example:8501", "http://elsewhere.example:8501", True, False),
        ("localhost.elsewhere.example", None, True, False),
        ("elsewhere.example@localhost", None, False, False),
        ("localhost/x", None, False, False),
        ("[", None, True, False),
        ("", None, True, False),
        ("localhost:8501", "http://elsewhere.example", False, False),
        ("localhost:8501", "http://localhost:9999", False, False),
        ("localhost:8501", "null", True, False),
    ],
)
def test_host_and_origin_are_checked_on_requests_and_websockets(data, host, origin, shared, allowed):
    headers = {"host": host} | ({"origin": origin} if origin else {})
    visitor = client(data, shared)
    assert visitor.get("/probe", headers=headers).status_code == (200 if allowed else 403)
    outcome = nullcontext() if allowed else pytest.raises(WebSocketDisconnect)
    with outcome, visitor.websocket_connect("/probe", headers=headers):
        pass


@pytest.mark.parametrize(
    ("to", "location"),
    [
        ("/replay?game=g1", "/replay?game=g1"),
        ("//elsewhere.example", "/"),
        ("/\\elsewhere.example", "/"),
        ("http://elsewhere.example", "/"),
        ("/\r\nSet-Cookie: a=b", "/"),
    ],
)
def test_joining_sets_a_cookie_and_stays_on_this_server(data, to, location):
    token = tokens.issue(data, Grant("side", "g1", "Ash"))
    response = client(data, True).get("/join", params={"token": token, "to": to})
    assert response.headers["location"] == location
    assert response.cookies["battlelog_side"] == token
    assert "HttpOnly" in response.headers["set-cookie"]


def test_leaving_signs_out_and_a_revoked_link_is_refused(data):
    visitor, link = client(data, True), f"/join?token={tokens.issue(data, ORGANISER)}"
    visitor.get(link)
    assert visitor.cookies
    visitor.get("/leave")
    assert not visitor.cookies
    tokens.revoke_grant(data, ORGANISER)
    assert visitor.get(link).status_code == 403
