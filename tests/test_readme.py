"""The README and the guides say what is so, and the links between the docs lead somewhere."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from urllib.request import urlopen

import pytest

from tests.dashboard.conftest import running_server
from tests.disputed_game import store_battle

ROOT = Path(__file__).parent.parent
README = ROOT / "README.md"
DOCS = sorted((ROOT / "docs").rglob("*.md"))
GUIDES = sorted((ROOT / "docs/guides").glob("*.md"))
CODE_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
SERVE = ["battlelog", "serve", "--share"]


def read(page):
    return page.read_text(encoding="utf-8")


def commands(page):
    blocks = [text for language, text in CODE_BLOCK.findall(read(page)) if language == "sh"]
    return [shlex.split(line, comments=True) for text in blocks for line in text.splitlines()]


def links(page):
    """Each local link, as a file and the anchor within it."""
    targets = re.findall(r'(?:\]\(|<img src=")(?!https?:)([^)"]+)', CODE_BLOCK.sub("", read(page)))
    parts = [target.partition("#") for target in targets]
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in parts]


@cache
def anchors(page):
    """The anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)", CODE_BLOCK.sub("", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_audit_in_the_readme_is_a_real_one(cli):
    shown = read(README).split("$ battlelog audit examples/argument.battle\n")[1].split("```")[0]
    assert cli("audit", ROOT / "examples/argument.battle").out.split() == shown.split()


@contextmanager
def serving(command, environment):
    """Starts a command in the checkout, and gives the address that it prints."""
    with subprocess.Popen(
        command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        try:
            yield next(found[0] for line in process.stdout if (found := re.search(r"http://\S+", line)))
        finally:
            os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.skipif(os.environ.get("CI") != "true", reason="it downloads packages, so only .ci/run runs it")
def test_the_readmes_commands_install_and_end_in_the_demo(data, tmp_path):
    make_demo, make_test, uv_demo, *uv_install = commands(README)
    assert make_test == ["make", "test"]  # Which is what runs this.
    tools = str(Path(sys.executable).parent)
    cache = subprocess.check_output([f"{tools}/uv", "cache", "dir"], text=True).strip()
    environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")} | {
        "HOME": str(tmp_path),
        "SHELL": "/bin/bash",
        "PATH": tools + os.pathsep + os.environ["PATH"],
        "UV_CACHE_DIR": cache,
        "UV_CONSTRAINT": "requirements.txt",
    }
    for command in uv_install:
        subprocess.run(command, cwd=ROOT, env=environment, check=True)
    assert ".local/bin" in read(tmp_path / ".bashrc")
    subprocess.run([tmp_path / ".local/bin/battlelog", "coverage"], check=True)

    for command in ([*uv_demo, "--port", "0"], [*make_demo, "ARGS=--port 0"]):
        with serving(command, environment) as address, urlopen(f"{address.rstrip('/')}/api/games") as games:
            assert b"simulated" in games.read()


def test_the_guides_commands_run(cli, data, tmp_path, monkeypatch):
    """They run in one data folder, beside the server that each guide starts."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    store_battle(data)  # A reader has recorded something by the time that a guide says to back it up.
    with running_server(data, shared=True) as server:
        for guide in GUIDES:
            first, *others = commands(guide)
            assert first == SERVE
            for program, *arguments in others:
                run = cli(*arguments)
                assert (program, run.status) == ("battlelog", 0), (guide.name, arguments, run.err)
        with urlopen(server.url) as home:
            assert home.status == 200


@pytest.mark.parametrize("page", [README, ROOT / "CHANGELOG.md", *DOCS], ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    broken = [
        (file, anchor)
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    assert set(DOCS) - {file for file, _ in links(README)} == set()


def test_every_screenshot_is_shown():
    shown = {file for page in DOCS for file, _ in links(page)}
    assert set((ROOT / "docs/guides/images").iterdir()) - shown == set()
