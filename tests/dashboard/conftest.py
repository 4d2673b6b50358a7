"""A real server and a real Chromium, and Streamlit's much cheaper AppTest for what needs neither."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect, sync_playwright

import battlelog_dashboard
from battlelog.app import lobbies, tokens
from battlelog_dashboard.server_config import TOKEN_COOKIES, ServerConfig, table_link
from battlelog_events.integrity.grants import SPECTATOR, Grant
from tests.phone import HEIGHT, WIDTH, Phone

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE_MS = 60_000


@dataclass
class Server:
    url: str
    folder: Path

    def link_for(self, grant, to="/"):
        return ServerConfig(self.folder, self.url).join_link(tokens.issue(self.folder, grant), to)

    def start_game(self, opened):
        """Opens a game with no lobby, under a new id, which it returns."""
        game = lobbies.new_id()
        lobbies.start_game(self.folder, replace(opened, id=game))
        return game


@contextmanager
def running_server(folder, shared):
    """A shared server asks for tokens, but in tests it too listens on loopback only."""
    command = [sys.executable, "-m", "battlelog", "serve", "--port", "0", "--data", str(folder)]
    command += ["--share", "--host", "127.0.0.1"] if shared else []
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://\S+", process.stdout.readline())
            assert address, "the server did not start"
            yield Server(address[0], folder)
        finally:
            process.terminate()
            try:
                process.wait(20)
            finally:
                process.kill()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One shared server for a whole test file, since each takes seconds to start."""
    with running_server(tmp_path_factory.mktemp("served"), shared=True) as started:
        yield started


@pytest.fixture(scope="module")
def browser():
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if executable is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Chromium is not on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=executable, args=CHROMIUM_FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """`visit(url, width=1280)` opens a page as a new visitor. A request to another server fails the test."""
    contexts, elsewhere = [], []

    def open_page(url, width=1280, height=900):
        context = browser.new_context(viewport={"width": width, "height": height})
        context.set_default_timeout(PATIENCE_MS)
        contexts.append(context)
        ours = ("http://127.0.0.1:", "data:", "blob:", "file:")
        context.on("request", lambda request: request.url.startswith(ours) or elsewhere.append(request.url))
        page = context.new_page()
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert elsewhere == []


@pytest.fixture
def join(server, visit):
    """`join(game, side)` is a new phone at a table, or a spectator's. A script's error fails the test."""
    phones = []

    def scan(game, side=None):
        to = table_link(game)
        link = server.link_for(Grant("side", game, side), to) if side else server.url + to
        phones.append(Phone(visit(link, WIDTH, HEIGHT)))
        return phones[-1]

    yield scan
    assert [error for phone in phones for error in phone.errors] == []


@pytest.fixture
def open_view(data, monkeypatch):
    """`open_view("games", grant=None, **query)` runs a page on `data` and returns its AppTest.

    With a grant, the server is shared and the viewer holds a token for it.
    """
    from streamlit.runtime.context import ContextProxy
    from streamlit.testing.v1 import AppTest

    # We install no components, and searching every package for them takes ten times as long as a page does.
    monkeypatch.setattr("streamlit.components.v2.manifest_scanner.scan_component_manifests", list)

    def run(view, grant=None, **query):
        monkeypatch.setattr(
            ServerConfig, "served", ServerConfig(data, "http://127.0.0.1:8501", shared=grant is not None)
        )
        signed_in = grant not in (None, SPECTATOR)
        cookies = {TOKEN_COOKIES[grant.role]: tokens.issue(data, grant)} if signed_in else {}
        monkeypatch.setattr(ContextProxy, "cookies", cookies)
        app = AppTest.from_file(Path(battlelog_dashboard.__file__).with_name("app.py"), default_timeout=60)
        app.switch_page(f"views/{view}.py")
        app.query_params.update({name: str(value) for name, value in query.items()})
        app.run()
        assert not app.exception
        return app

    return run
