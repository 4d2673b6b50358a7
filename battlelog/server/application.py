"""Runs Streamlit and our own routes under uvicorn."""

import gc
import signal
import socket
import sys
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import streamlit as st
import uvicorn
from starlette.middleware import Middleware
from streamlit.web.bootstrap import load_config_options

import battlelog_dashboard
from battlelog.server import listening
from battlelog.server.api.priority import PRIORITY
from battlelog.server.middleware import HostOriginMiddleware
from battlelog.server.routes import routes
from battlelog_dashboard.server_config import ServerConfig
from battlelog_dashboard.theme import STREAMLIT_THEME
from battlelog_projections.audit import effort
from battlelog_schemas import limits

# These win over any Streamlit settings that the user keeps for other programs.
_SETTINGS = {
    "browser.gatherUsageStats": False,
    "client.disableDataExport": True,  # Our own downloads keep a name from being run as a formula.
    "client.showErrorLinks": False,
    "client.toolbarMode": "minimal",
    "global.developmentMode": False,
    "logger.level": "warning",
    "runner.magicEnabled": False,
    "runner.postScriptGC": False,
    "server.baseUrlPath": "",
    "server.enableAgentApi": False,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "server.maxUploadSize": limits.FILE_BYTES // 2**20,
    "server.showEmailPrompt": False,
}
# macOS lets a program open 256 files at first and this many at most. Each dashboard tab takes four.
_OPEN_FILES = 10_240
# A tap gives up the interpreter at every query, and by default waits 5 ms to get it back from a busy page.
_THREAD_SWITCH_SECONDS = 0.0005
# Every tap waits while garbage is collected, so young objects are swept in small lots, and old ones seldom.
_GARBAGE_THRESHOLDS = (2000, 3, 1000)


def run(config: ServerConfig, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Serve until Ctrl-C or SIGTERM."""

    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        on_ready()
        yield

    ServerConfig.served = config
    allow_many_open_files()
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    gc.set_threshold(*_GARBAGE_THRESHOLDS)
    effort.pauses[:] = [PRIORITY.give_way]
    details = {"client.showErrorDetails": "none" if config.shared else "full"}
    load_config_options({**_SETTINGS, **STREAMLIT_THEME, **details})
    app = st.App(
        Path(battlelog_dashboard.__file__).with_name("app.py"),
        routes=routes(config),
        middleware=[Middleware(HostOriginMiddleware, config)],
        lifespan=lifespan,
    )
    # No access log: a join link holds a token.
    options = uvicorn.Config(
        app, log_level="warning", access_log=False, proxy_headers=False, timeout_graceful_shutdown=3
    )
    if threading.current_thread() is threading.main_thread():
        # uvicorn raises the signal again once it has shut down.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        listening.Server(options, listener).serve_until_stopped()


def allow_many_open_files() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
