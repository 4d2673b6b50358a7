"""Opens the server's socket, and lists the addresses at which other devices can reach it."""

import errno
import os
import socket
from ipaddress import IPv4Address, ip_address

from battlelog_schemas.errors import BadInput

LOOPBACK = "127.0.0.1"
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


def addresses(listener: socket.socket) -> list[str]:
    """The addresses of a listening socket, the likeliest to work from a phone first."""
    host, port = listener.getsockname()[:2]
    hosts = _network_addresses() if ip_address(host).is_unspecified else [host]
    return [f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}" for host in hosts]


def _network_addresses() -> list[str]:
    import psutil

    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        IPv4Address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in running and entry.family == socket.AF_INET
    ]
    # Wi-Fi is nearly always 192.168 or 10; 172 is more often a bridge to containers.
    preference = {192: 0, 10: 1}
    found.sort(key=lambda address: preference.get(address.packed[0], 2))
    return [str(address) for address in found if not address.is_loopback] or [LOOPBACK]
