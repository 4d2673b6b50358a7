import re
import signal
import socket
import subprocess
import sys

import httpx
import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

# Runs the command with every outbound call reported and stopped before it is made.
WATCHED = """
import sys
def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        print("outbound:", event, arguments, file=sys.stderr)
        raise OSError("refused by the test")
sys.addaudithook(watch)
from battlelog.cli.main import main
main()
"""


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_serving_stays_on_loopback_calls_nobody_and_stops_cleanly(tmp_path, data, stop):
    command = [sys.executable, "-c", WATCHED, "serve", "--port", "0"]
    with subprocess.Popen(
        command, cwd=tmp_path, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as server:
        try:
            host = re.search(r"http://(127\.0\.0\.1:\d+)", server.stdout.readline())[1]
            assert httpx.get(f"http://{host}/replay", trust_env=False).status_code == 200
            assert {each.laddr.ip for each in psutil.Process(server.pid).net_connections()} == {"127.0.0.1"}
            with pytest.raises(InvalidStatus):
                connect(f"ws://{host}/_stcore/stream", origin="http://elsewhere.example", proxy=None).close()
            with connect(f"ws://{host}/_stcore/stream", origin=f"http://{host}", proxy=None):
                server.send_signal(stop)
                assert server.wait(30) == 0
        finally:
            server.kill()
        assert server.stderr.read() == ""
    assert not data.exists()


def test_a_port_in_use_is_one_clear_message(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = cli("serve", "--port", taken.getsockname()[1])
    assert (run.status, run.out) == (2, "")
    assert "already in use" in run.err


@pytest.mark.parametrize("option", [("--port", "70000"), ("--host", "my laptop")])
def test_an_impossible_address_is_refused(cli, option):
    run = cli("serve", *option)
    assert run.status == 2
    assert option[1] in run.err
