"""The organiser's laptop on a hall's network. Other platforms are stood in for, as far as Linux allows."""

import asyncio
import os
import socket
import sys
from threading import Thread
from types import SimpleNamespace

import httpx
import psutil
import pytest
import typer.core
import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient

import battlelog
from battlelog.cli import main
from battlelog.server import listening, sockets
from battlelog.server.middleware import HostOriginMiddleware
from battlelog.server.routes import routes
from battlelog_dashboard.network import Network
from battlelog_dashboard.server_config import ServerConfig
from tests.recorded_table import HEADER


@pytest.fixture
def adapters(monkeypatch):
    """This computer's adapters, as a name's address and hardware address. "eth9" is unplugged."""
    found = {"lo": ("127.0.0.1", "")}
    families = (socket.AF_INET, psutil.AF_LINK)

    def entries():
        return {
            name: [SimpleNamespace(family=f, address=a) for f, a in zip(families, its, strict=True)]
            for name, its in found.items()
        }

    monkeypatch.setattr(psutil, "net_if_addrs", entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {n: SimpleNamespace(isup=n != "eth9") for n in found})
    return found


@pytest.fixture
def config(data, adapters):
    return ServerConfig(data, "http://127.0.0.1:8501", True, Network("0.0.0.0", 8501))


def visitor(config, host, device="192.0.2.50"):
    """Calls the application directly: no socket is opened."""
    app = Starlette(routes=routes(config), middleware=[Middleware(HostOriginMiddleware, config)])
    return TestClient(app, f"http://{host}:8501", follow_redirects=False, client=(device, 1))


def open_game(client, data):
    organiser = {"Authorization": f"Bearer {battlelog.token(data=data)}"}
    return client.post("/api/games", json={"battle": HEADER}, headers=organiser).json()


@pytest.mark.parametrize("real", ["wlan0", "en0", "Wi-Fi", "Ethernet"])
@pytest.mark.parametrize(
    ("name", "address", "hardware"),
    [
        ("vboxnet0", "192.168.56.1", ""),
        ("Ethernet 2", "192.168.56.1", "0A-00-27-00-00-0C"),
        ("vEthernet (WSL)", "192.168.80.1", ""),
        ("utun4", "10.8.0.2", ""),
        ("docker0", "172.17.0.1", ""),
        ("en5", "169.254.3.4", ""),
        ("eth9", "192.168.9.9", ""),
    ],
)
def test_codes_carry_the_hotspots_address(config, adapters, real, name, address, hardware):
    adapters |= {name: (address, hardware), real: ("172.20.10.2", "")}
    assert config.address == "http://172.20.10.2:8501"


def test_codes_follow_the_network_and_the_organisers_choice(config, adapters):
    assert config.network.current().doubtful
    adapters |= {"eth0": ("10.0.0.7", ""), "wlan0": ("192.168.1.20", "")}
    assert config.join_link("t").startswith("http://192.168.1.20:8501/")
    config.network.chosen = "10.0.0.7"
    assert config.join_link("t").startswith("http://10.0.0.7:8501/")
    del adapters["eth0"]
    assert config.address == "http://192.168.1.20:8501"


def test_only_another_device_counts_as_getting_through(config, adapters):
    adapters["wlan0"] = ("192.0.2.1", "")
    for device, count in [("192.0.2.1", 0), ("192.0.2.50", 1), ("192.0.2.50", 1), ("192.0.2.51", 2)]:
        visitor(config, "192.0.2.1", device).get("/api/games")
        assert config.network.devices_at(config.network.current()) == count


@pytest.mark.parametrize(("host", "linked"), [("192.0.2.9", "192.0.2.9"), ("localhost", "192.0.2.1")])
def test_links_follow_the_address_arrived_by(config, adapters, data, host, linked):
    adapters["wlan0"] = ("192.0.2.1", "")
    assert open_game(visitor(config, host), data)["links"]["Ash"].startswith(f"http://{linked}:8501/join")


def test_a_phone_keeps_its_last_game_and_is_one_side_of_each(config, data):
    phone = visitor(config, "192.0.2.1")
    last, following = open_game(phone, data), open_game(phone, data)
    for game, side in [(last, "Ash"), (following, "Ash"), (following, "Iron")]:
        phone.get("/join", params={"token": game["tokens"][side]})
    sides = [phone.get(f"/api/games/{each['game']}/prompt").json()["you"] for each in (last, following)]
    assert [side["name"] for side in sides] == ["Ash", "Iron"]
    assert phone.get(f"/api/games/{last['game']}/receipt").status_code == 200


def test_the_server_outlives_connections_that_fail_as_they_are_accepted(monkeypatch):
    failures, accept = [OSError(64, "The network name is gone")] * 3, asyncio.SelectorEventLoop.sock_accept

    async def flaky(loop, listener):
        if failures:
            raise failures.pop()
        return await accept(loop, listener)

    monkeypatch.setattr(asyncio.SelectorEventLoop, "sock_accept", flaky)
    options = uvicorn.Config(PlainTextResponse("here"), log_config=None, lifespan="off")
    with sockets.listen("127.0.0.1", 0) as listener:
        server = listening.Server(options, listener)
        serving = Thread(target=server.serve_until_stopped, daemon=True)
        serving.start()
        reply = httpx.get(f"http://127.0.0.1:{listener.getsockname()[1]}", trust_env=False, timeout=60)
        server.should_exit = True
        serving.join()
    assert (reply.text, failures) == ("here", [])


def test_wildcards_are_expanded_on_windows(tmp_path, monkeypatch):
    for name in ("one", "two"):
        (tmp_path / f"{name}.battle").write_text(HEADER.replace("sump", name) + "round 1\n")
    monkeypatch.setattr(typer.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(main, "_collect_seldom", lambda: None)
    monkeypatch.setattr(sys, "argv", ["battlelog", "import", str(tmp_path / "*.battle")])
    with pytest.raises(SystemExit):
        main.main()
    assert sorted(game.label for game in battlelog.games()) == ["one", "two"]
