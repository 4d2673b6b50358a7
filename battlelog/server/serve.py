"""Starts the web server on a data folder, and announces its address."""

import os
import sys
import threading
from collections.abc import Callable

from battlelog.app import tokens
from battlelog.app.data_folder import DataFolder, data_folder
from battlelog.app.games import check_store
from battlelog.server import sockets
from battlelog_dashboard.server_config import ServerConfig
from battlelog_events.integrity.grants import ORGANISER

DEFAULT_PORT = 8501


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
    host = host or (sockets.EVERY_INTERFACE if share else sockets.LOOPBACK)
    with sockets.listen(host, port) as listener:
        from battlelog.server import application

        check_store(folder)
        address, *others = sockets.addresses(listener)
        config = ServerConfig(folder, address, shared=share or not sockets.is_loopback(listener))
        own_link = config.join_link(tokens.issue(folder, ORGANISER)) if config.shared else address

        def on_ready() -> None:
            announce(f"battlelog is at {' and '.join([address, *others])}")
            if config.shared:
                announce(
                    f"Anyone on this network can watch. The organiser's link, to keep secret: {own_link}"
                )
            announce(f"Data folder: {folder}\nPress Ctrl-C to stop.")
            sys.stdout.flush()
            if sys.stdout.isatty():
                threading.Thread(target=_open_browser, args=[own_link], daemon=True).start()

        application.run(config, listener, on_ready)


def _open_browser(link: str) -> None:
    import webbrowser

    # Without a desktop, Python would start a text browser in the server's own terminal.
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        webbrowser.open(link)
