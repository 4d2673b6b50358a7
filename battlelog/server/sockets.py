"""Opens the server's socket."""

import errno
import os
import socket
from ipaddress import ip_address

from battlelog_dashboard.network import LOOPBACK
from battlelog_schemas.errors import BadInput

EVERY_INTERFACE = "0.0.0.0"


def listen(host: str, port: int) -> socket.socket:
    try:
        address = ip_address(LOOPBACK if host == "localhost" else host)
    except ValueError:
        raise BadInput(f'--host needs an IP address of this computer, not "{host}"') from None
    if not 0 <= port <= 65535:
        raise BadInput(f"there is no port {port}: choose one from 1024 to 65535")
    family = socket.AF_INET if address.version == 4 else socket.AF_INET6
    try:
        listener = socket.create_server((str(address), port), family=family, backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise BadInput(
                f"port {port} is already in use, perhaps by another battlelog. "
                "Stop that, or choose another with --port."
            ) from error
        raise BadInput(f"cannot listen on {host}, port {port}: {os.strerror(error.errno or 0)}") from error
    # asyncio sets this only on sockets that it made. Without it, small replies wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def is_loopback(listener: socket.socket) -> bool:
    return ip_address(listener.getsockname()[0]).is_loopback
