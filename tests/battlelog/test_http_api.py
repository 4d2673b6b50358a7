import base64
import time
from itertools import count
from pathlib import Path
from threading import Thread, Timer
from types import SimpleNamespace

import httpx
import jsonschema
import pytest
import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware

import battlelog
from battlelog.app import lobbies, tokens
from battlelog.server import sockets
from battlelog.server.api import throttle
from battlelog.server.api.routes import ENDPOINTS
from battlelog.server.middleware import HostOriginMiddleware
from battlelog.server.routes import routes
from battlelog_dashboard.server_config import ServerConfig
from battlelog_events.integrity.commitments import commitment
from battlelog_events.integrity.grants import Grant
from tests.recorded_table import HEADER

ROSTER = Path(__file__).parents[2] / "examples" / "rosters" / "iron-haulers.json"
ROUND = {"type": "line", "text": "round 1"}
SALT = "5a" * 32


class Api:
    """A shared server with one game open."""

    def __init__(self, client, folder):
        self.client, self.keys = client, count()
        self.tokens = {"organiser": battlelog.token(data=folder), "spectator": None, "stranger": "0" * 32}
        self.game = ""
        opened = self.ask("/api/games", "organiser", {"battle": HEADER}).json()
        self.game = opened["game"]
        self.tokens |= opened["tokens"]
        self.tokens["Ash elsewhere"] = tokens.issue(folder, Grant("side", "another game", "Ash"))
        self.tokens["player"] = tokens.issue(folder, Grant("player", self.game, "Ash"))

    def ask(self, path, who="spectator", body=None):
        headers = {"Authorization": f"Bearer {self.tokens[who]}"} if self.tokens[who] else {}
        path = path if path.startswith("/") else f"/api/games/{self.game}/{path}"
        return self.client.request("GET" if body is None else "POST", path, headers=headers, json=body)

    @property
    def seq(self):
        return self.ask("state").json()["seq"]

    def append(self, move, who="Ash", **given):
        return self.ask(
            "events", who, {"expected": self.seq, "key": str(next(self.keys)), "move": move} | given
        )


@pytest.fixture
def api(data):
    site = ServerConfig(data, "http://127.0.0.1:8501", shared=True)
    app = Starlette(routes=routes(site), middleware=[Middleware(HostOriginMiddleware, site)])
    server = uvicorn.Server(uvicorn.Config(app, log_config=None))
    with sockets.listen("127.0.0.1", 0) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        serving = Thread(target=server.run, args=[[listener]], daemon=True)
        serving.start()
        with httpx.Client(base_url=address, trust_env=False, timeout=90) as client:
            yield Api(client, data)
        server.should_exit = True
        serving.join()


def test_every_reply_fits_the_published_description(api):
    description = api.ask("/api/openapi.json").json()
    assert sum(map(len, description["paths"].values())) == len(ENDPOINTS)
    shot = {"type": "declared", "verb": "shoots", "actor": "Lyra", "target": "Holt", "distance": 9}
    replies = [api.append(ROUND), api.append({"type": "play", "event": shot}), api.append(ROUND, expected=1)]
    replies += [api.ask(e.path.format(game=api.game), "Ash") for e in ENDPOINTS if e.method == "GET"]
    for reply in replies:
        path = description["paths"][reply.request.url.path.replace(api.game, "{game}")]
        content = path[reply.request.method.lower()]["responses"][str(reply.status_code)]["content"]
        schema = content["application/json"]["schema"] | {"components": description["components"]}
        jsonschema.Draft202012Validator(schema).validate(reply.json())
    assert [reply.status_code for reply in replies].count(200) == len(replies) - 1


def test_a_preview_stores_nothing_and_is_shown_to_the_other_side(api):
    sketch = {"actor": "Lyra", "target": "Holt"}
    assert api.ask("preview", "spectator", sketch).status_code == 401
    action = api.ask("preview", "Ash", sketch).json()["action"]
    entering = [api.ask("prompt", side).json()["entering"] for side in ("Ash", "Iron")]
    assert (entering, api.seq) == ([{}, {"Ash": "Lyra shoots Holt with lasgun, long range"}], 1)
    moves = [{"type": "play", "event": action}, {"type": "roll", "faces": [7]}]
    assert (api.append({"type": "several", "moves": moves}).status_code, api.seq) == (400, 1)
    assert api.ask("chance?action=[", "Ash").status_code == 400


def test_state_and_audit_are_those_of_the_commands(api, cli):
    api.append({"type": "line", "text": 'Lyra shoots Holt with lasgun at 20": hit 2, firepower 1, wound 1'})
    assert api.ask("state").json() == cli("replay", api.game, "--json").json
    assert api.ask("state?at=2").json() == cli("replay", api.game, "--at", 2, "--json").json
    assert api.ask("audit").json() == cli("audit", api.game, "--json").json
    assert api.ask("audit").json()["violations"]


def test_a_repeated_key_stores_nothing_and_a_stale_writer_is_refused(api):
    first, again = (api.append(ROUND, expected=1, key="k").json() for _ in range(2))
    assert (first["seq"], first["repeated"], again["seq"], again["repeated"]) == (2, False, 2, True)
    stale = api.append(ROUND, "Iron", expected=1, key="k")
    assert (stale.status_code, stale.json()["seq"], api.seq) == (409, 2, 2)
    twice = [api.ask("/api/games", "organiser", {"battle": HEADER, "key": "k"}).json() for _ in range(2)]
    assert twice[0]["game"] == twice[1]["game"] != api.game


def test_following_wakes_for_an_append_and_for_another_programs_ruling(api):
    assert api.ask("events?after=1&wait=0.01").json() == {"seq": 1, "events": []}
    Timer(0.05, api.append, [ROUND]).start()
    (record,) = api.ask("events?after=1&wait=60").json()["events"]
    assert (record["seq"], record["by"]) == (2, "side Ash")
    Timer(0.05, lambda: battlelog.rule(api.game, "void", reason="fire alarm", author="Referee")).start()
    assert api.ask("prompt?after=2&wait=60").json()["prompt"] == {"type": "over"}


ROLES = ("organiser", "Ash", "Iron", "Ash elsewhere", "player", "stranger", "spectator")
# fmt: off
ALLOWED = {
    "open a game":           (200, 403, 403, 403, 403, 401, 401),
    "record play":           (200, 200, 200, 403, 403, 401, 401),
    "dispute":               (200, 200, 200, 403, 403, 401, 401),
    "take a receipt":        (200, 200, 200, 403, 403, 401, 401),
    "hide a card":           (403, 200, 200, 403, 403, 401, 401),
    "reveal Ash's card":     (403, 200, 400, 403, 403, 401, 401),
    "let Iron undo for Ash": (200, 200, 403, 403, 403, 401, 401),
    "read":                  (200, 200, 200, 200, 200, 200, 200),
}
# fmt: on


def _attempt(api, what, who):
    if what == "reveal Ash's card":
        api.append({"type": "hide", "hash": commitment(api.game, "Ash", SALT, who)})
    if what == "let Iron undo for Ash":
        api.append(ROUND), api.append({"type": "undo"}, "Iron")
    moves = {
        "record play": ROUND,
        "dispute": {"type": "dispute", "about": 1, "reason": "why"},
        "hide a card": {"type": "hide", "hash": SALT},
        "reveal Ash's card": {"type": "reveal", "salt": SALT, "text": who},
        "let Iron undo for Ash": {"type": "consent", "agree": True},
    }
    others = {"open a game": ("/api/games", {"battle": HEADER}), "take a receipt": ("receipt", None)}
    before, (path, body) = api.seq, others.get(what, ("prompt", None))
    reply = api.append(moves[what], who) if what in moves else api.ask(path, who, body)
    assert (api.seq > before) == (what in moves and reply.status_code == 200)
    return reply.status_code


@pytest.mark.parametrize("what", ALLOWED)
def test_each_role_is_refused_what_is_not_its_own(api, what):
    assert tuple(_attempt(api, what, who) for who in ROLES) == ALLOWED[what]


def test_a_revoked_token_stops_at_once(api):
    assert api.append(ROUND).status_code == 200
    battlelog.revoke(api.game, "Ash")
    assert api.append(ROUND).status_code == 401


def test_each_side_picks_only_its_own_crew_and_sees_no_other(api, data):
    table = lobbies.open_friendly(data, "necromunda", ["Ash", "Iron"])
    api.game = table.opened.id
    api.tokens |= {side: tokens.issue(data, Grant("side", api.game, side)) for side in table.seats}
    upload = {"side": "Iron", "file": base64.b64encode(ROSTER.read_bytes()).decode()}
    assert [api.ask("roster", who, upload).status_code for who in ("spectator", "Ash", "Iron")] == [
        401,
        403,
        200,
    ]
    picks = [("Ash", "Holt"), ("Iron", "Nobody"), ("Iron", "Holt")]
    assert [api.ask("crew", who, {"side": "Iron", "crew": [n]}).status_code for who, n in picks] == [
        403,
        400,
        200,
    ]
    assert ["Holt" in api.ask("lobby", who).text for who in ("spectator", "Ash", "Iron")] == [
        False,
        False,
        True,
    ]
    typo = api.ask("roster", "Ash", {"side": "Ash", "lines": "gang: Escher\nVex (Gang Quen): boltgun"})
    assert typo.json()["error"].startswith('line 2: "Gang Quen" is not a known fighter type')
    api.ask("roster", "Ash", {"side": "Ash", "lines": "gang: Escher\r\nVex (Gang Queen): boltgun"})
    assert api.ask("crew", "Ash", {"side": "Ash"}).json()["open"]
    assert list(api.ask("state").json()["models"]) == ["Vex", "Holt"]
    assert api.ask("crew", "Ash", {"side": "Ash"}).status_code == 400


@pytest.mark.parametrize(
    ("status", "headers", "content"),
    [
        (415, {"Content-Type": "text/plain"}, b"{}"),
        (413, {}, b" " * 70_000),
        (413, {}, [b" " * 40_000] * 2),
        (403, {"Origin": "http://elsewhere.example"}, b"{}"),
        (403, {"Host": "elsewhere.example"}, b"{}"),
        (400, {}, b"{"),
        (400, {}, b'{"expected": 1, "key": "\xff", "move": {"type": "skip"}}'),
        (400, {}, b'{"expected": 1, "move": {"type": "line", "text": "round 1"}}'),
        (400, {}, b'{"expected": 1, "key": "k", "move": {"type": "play", "event": {"type": "ruled"}}}'),
        (400, {}, b'{"move": {"x": ' + b"[" * 30_000),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_is_refused_and_stores_nothing(api, status, headers, content):
    headers = {"Authorization": f"Bearer {api.tokens['Ash']}", "Content-Type": "application/json"} | headers
    content = iter(content) if isinstance(content, list) else content
    reply = api.client.post(f"/api/games/{api.game}/events", headers=headers, content=content)
    assert (reply.status_code, api.seq) == (status, 1)


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("events?after=x", 400),
        ("state?at=9", 400),
        ("/api/games/x/prompt", 404),
        ("/api/x", 404),
        ("/table/x", 404),
    ],
)
def test_a_bad_address_is_refused(api, path, status):
    assert api.ask(path).status_code == status


def test_a_flood_is_refused_without_holding_up_anyone_else(api, monkeypatch):
    now = time.monotonic()
    monkeypatch.setattr(throttle, "time", SimpleNamespace(monotonic=lambda: now))
    replies = [api.ask("events", "stranger", {}) for _ in range(205)]
    assert (replies[0].status_code, replies[-1].status_code) == (401, 429)
    assert replies[-1].headers["Retry-After"] == "1"
    assert api.append(ROUND).status_code == 200


def test_no_output_holds_a_planted_secret(api, cli, data, tmp_path):
    card, value = "Planted Ambush", "d1ce" * 16
    api.append({"type": "hide", "hash": commitment(api.game, "Ash", SALT, card)})
    api.append({"type": "commit", "hash": commitment(api.game, "Ash", value)})
    api.append(ROUND)
    refused = [
        {"type": "reveal", "salt": SALT, "text": card + "!"},
        {"type": "release", "value": value, "next": SALT},
    ]
    outputs = [api.append(move).content for move in refused]
    paths = [e.path.format(game=api.game) for e in ENDPOINTS if e.method == "GET"] + ["/api/openapi.json"]
    outputs += [api.ask(path, who).content for path in paths for who in ("organiser", "Iron", "spectator")]
    for command in ("export", "export --format battle", "replay", "audit", "verify", "receipt", "case"):
        run = cli(*command.split(), api.game)
        assert run.out
        outputs.append((run.out + run.err).encode())
    outputs.append(battlelog.case_html(api.game).encode())
    battlelog.backup(tmp_path / "backup")
    files = [file for file in tmp_path.rglob("*") if file.is_file() and file.name != "signing.key"]
    outputs += [file.read_bytes() for file in files]
    planted = [card, SALT, value, (data / "signing.key").read_text(), *filter(None, api.tokens.values())]
    planted.remove(api.tokens["stranger"])
    assert [secret for secret in planted if any(secret.encode() in output for output in outputs)] == []
    api.append({"type": "reveal", "salt": SALT, "text": card})
    assert card in api.ask("events").text


def test_a_failing_data_folder_is_never_blamed_on_the_request(api, data):
    waiting = lobbies.open_friendly(data, "necromunda", ["Ash", "Iron"]).opened.id
    (file := data / lobbies.FOLDER / f"{waiting}.json").unlink()
    file.mkdir()
    assert api.ask(f"/api/games/{waiting}/lobby").status_code == 507
    (data / tokens.FILE_NAME).write_text("not a database")
    assert api.append(ROUND).status_code == 507
