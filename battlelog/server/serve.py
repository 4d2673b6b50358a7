"""Starts the web server on a data folder, and announces its address."""

import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from battlelog.app import tokens
from battlelog.app.data_folder import DataFolder, data_folder
from battlelog.app.games import check_store
from battlelog.server import sockets
from battlelog_dashboard.network import LOOPBACK, Network
from battlelog_dashboard.server_config import ServerConfig
from battlelog_events.integrity.grants import ORGANISER
from battlelog_schemas.errors import StorageError

DEFAULT_PORT = 8501
_NO_NETWORK = (
    "Phones are unlikely to reach that address. Join the hall's Wi-Fi or a phone's hotspot: "
    "new codes will carry its address, with no restart."
)


def serve(
    port: int = DEFAULT_PORT,
    *,
    share: bool = False,
    host: str | None = None,
    announce: Callable[[str], None] = print,
    data: DataFolder = None,
) -> None:
    """Serve the dashboard and the HTTP API until interrupted. Port 0 is any free one.

    Only this computer can connect, unless `share` opens it to the network or `host` to one address.
    """
    folder = data_folder(data).absolute()
    host = host or (sockets.EVERY_INTERFACE if share else LOOPBACK)
    with sockets.listen(host, port) as listener:
        from battlelog.server import application

        check_store(folder)
        network = Network(*listener.getsockname()[:2])
        address, *others = map(network.address, network.interfaces())
        config = ServerConfig(folder, address, share or not sockets.is_loopback(listener), network)
        path, notices = _sign_in(folder, address) if config.shared else ("", [])
        # On loopback, the organiser's own browser stays signed in when the laptop changes network.
        own_link = (
            f"http://{LOOPBACK}:{network.port}" if host == sockets.EVERY_INTERFACE else address
        ) + path
        if host == sockets.EVERY_INTERFACE and network.current().doubtful:
            notices.append(_NO_NETWORK)

        def on_ready() -> None:
            announce(f"battlelog is at {' and '.join([address, *others])}")
            for notice in notices:
                announce(notice)
            announce(f"Data folder: {folder}\nPress Ctrl-C to stop.")
            sys.stdout.flush()
            if sys.stdout.isatty():
                threading.Thread(target=_open_browser, args=[own_link], daemon=True).start()

        application.run(config, listener, on_ready)


def _sign_in(folder: Path, address: str) -> tuple[str, list[str]]:
    """The path that signs the organiser in, and what to say about it. A full disk is no reason to stop."""
    try:
        path = tokens.join_link("", tokens.issue(folder, ORGANISER))
    except StorageError as error:
        return "", [f"No new organiser's link could be made, but earlier ones still work. {error}"]
    return path, [f"Anyone on this network can watch. The organiser's link, to keep secret: {address}{path}"]


def _open_browser(link: str) -> None:
    import webbrowser

    # Without a desktop, Python would start a text browser in the server's own terminal.
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        webbrowser.open(link)
