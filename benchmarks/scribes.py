"""A real server, and bots that record games on it through the HTTP API as a phone would."""

import http.client
import json
import re
import subprocess
import sys
import time
from pathlib import Path
from random import Random
from typing import Any

import battlelog

Json = dict[str, Any]
_FIGHTERS = {"Escher": ("Gang Sister", "lasgun"), "Orlock": ("Gunner", "autogun")}
BATTLE = "rules: necromunda\n" + "\n".join(
    f"side {gang}\ngang: {gang}\n8 x {kind} ({kind}, W 3): {gun}, flak armour"
    for gang, (kind, gun) in _FIGHTERS.items()
)


class Server:
    """On loopback, at a port that changes with each start. `open_files` is the soft limit it starts under."""

    def __init__(self, folder: Path, open_files: int | None = None) -> None:
        self.folder = folder
        self.open_files = open_files
        self.start()

    def start(self) -> None:
        command = [sys.executable, "-m", "battlelog", "serve", "--port", "0", "--data", str(self.folder)]
        command += ["--share", "--host", "127.0.0.1"]
        if self.open_files:
            command = ["sh", "-c", f'ulimit -Sn {self.open_files} && exec "$@"', "sh", *command]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        assert self.process.stdout
        port = re.search(r"127\.0\.0\.1:(\d+)", self.process.stdout.readline())
        if port is None:
            raise SystemExit("The server did not start.")
        self.port = int(port[1])

    def kill(self) -> None:
        self.process.kill()
        self.process.communicate()


class Client:
    def __init__(self, server: Server, token: str) -> None:
        self.server = server
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self.connection: http.client.HTTPConnection | None = None

    def ask(self, path: str, body: Json | None = None) -> Json:
        """Sends the same request until it is answered."""
        while True:
            status, reply = self.attempt(path, body)
            if status == 200:
                return reply
            if status not in (0, 429):
                raise SystemExit(f"{path} was refused with {status}: {reply}")
            time.sleep(0.02)

    def attempt(self, path: str, body: Json | None = None) -> tuple[int, Json]:
        self.connection = self.connection or http.client.HTTPConnection("127.0.0.1", self.server.port, 60)
        try:
            self.connection.request("POST" if body else "GET", path, body and json.dumps(body), self.headers)
            reply = self.connection.getresponse()
            return reply.status, json.loads(reply.read())
        except (OSError, http.client.HTTPException):
            self.connection.close()
            self.connection = None
            return 0, {}


class Scribe:
    """Records one game. `acknowledged` are the events that it has been told are stored."""

    def __init__(self, server: Server, seed: int, battle: str = BATTLE) -> None:
        organiser = Client(server, battlelog.token(data=server.folder))
        opened = organiser.ask("/api/games", {"battle": battle})
        self.game: str = opened["game"]
        self.path = f"/api/games/{self.game}"
        self.client = Client(server, opened["tokens"]["Escher"])
        self.random = Random(seed)
        self.forms = self.client.ask(f"{self.path}/forms")
        self.screen = self.client.ask(f"{self.path}/prompt")
        self.acknowledged: list[tuple[int, Json]] = []
        self.repeats = 0

    def next_append(self) -> Json:
        return {"expected": self.screen["seq"], "key": str(len(self.acknowledged)), "move": self._move()}

    def record(self, append: Json | None = None) -> float:
        """Make one move, and return the seconds that its append took."""
        append = append or self.next_append()
        began = time.perf_counter()
        reply = self.client.ask(f"{self.path}/events", append)
        took = time.perf_counter() - began
        self.acknowledged.append((append["expected"] + 1, append["move"]))
        self.screen = reply["screen"]
        self.repeats += reply["repeated"]
        return took

    def _move(self) -> Json:
        prompt, choice = self.screen["prompt"], self.random.choice
        if prompt["type"] == "roll":
            return {"type": "roll", "faces": [choice(prompt["faces"]) for _ in range(prompt["dice"])]}
        if prompt["type"] == "choice":
            return {"type": "choose", "topic": prompt["topic"], "option": prompt["options"][0]}
        shots = [offer for offer in prompt["offers"] if offer.get("verb") == "shoots"]
        event = choice(shots) if shots else prompt["offers"][0]
        if shots:
            models, actor = self.screen["state"]["models"], event["actor"]
            enemies = [name for name, model in models.items() if model["side"] != models[actor]["side"]]
            event |= {"target": choice(enemies), "weapons": self.forms["weapons"][actor], "distance": 12}
        return {"type": "play", "event": event}

    def check(self, folder: Path, *, complete: bool) -> None:
        """The chain verifies, and holds each acknowledged move in its place. If `complete`, no other."""
        acknowledged = list(self.acknowledged)
        verified = battlelog.verify(self.game, data=folder)
        records = [json.loads(line) for line in battlelog.export(self.game, data=folder).splitlines()[1:-1]]
        entered = [(record["seq"], record["event"]) for record in records if "derived" not in record]
        if not verified.ok:
            raise SystemExit(verified.message)
        if len(entered) < len(acknowledged) or (complete and len(entered) > len(acknowledged)):
            raise SystemExit(f"{self.game} holds {len(entered)} moves, of {len(acknowledged)} acknowledged.")
        for (seq, move), (stored_at, event) in zip(acknowledged, entered, strict=False):
            sent = move.get("event") or {name: value for name, value in move.items() if name != "type"}
            if seq != stored_at or any(event.get(name) != value for name, value in sent.items()):
                raise SystemExit(f"Event {stored_at} of {self.game} is {event}, and {move} was sent.")
