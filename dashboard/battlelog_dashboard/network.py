"""This computer's addresses on the venue's network, and the devices that have got through to them."""

import re
import socket
import threading
from ipaddress import ip_address
from typing import NamedTuple

import psutil
from cachetools import TTLCache

LOOPBACK = "127.0.0.1"
RECENT_MINUTES = 10

_WIFI = re.compile(r"wl|wi-?fi|wireless|en0$", re.IGNORECASE)
_VIRTUAL = re.compile(
    r"^(br|veth|virbr|docker|vmnet|vmenet|vboxnet|u?tun|tap|ppp|ipsec|wg|zt)"
    r"|virtual|vmware|vpn|tailscale|wireguard|zerotier|nordlynx",
    re.IGNORECASE,
)
# Windows calls VirtualBox's adapter "Ethernet 2", but its hardware address gives it away.
_VIRTUAL_HARDWARE = ("0a:00:27", "00:50:56:c0")


class Interface(NamedTuple):
    host: str
    name: str
    virtual: bool = False

    @property
    def doubtful(self) -> bool:
        """Whether a phone is unlikely to reach it."""
        address = ip_address(self.host)
        return self.virtual or address.is_link_local or address.is_loopback


class Network:
    """`host` and `port` are where the server listens. Interfaces are listed afresh, as they come and go."""

    def __init__(self, host: str, port: int) -> None:
        self.host, self.port = host, port
        self.chosen: str | None = None
        self._arrivals: TTLCache[str, str] = TTLCache(1000, RECENT_MINUTES * 60)
        self._lock = threading.Lock()

    def interfaces(self) -> list[Interface]:
        """The likeliest to work from a phone comes first."""
        if not ip_address(self.host).is_unspecified:
            return [Interface(self.host, "set by --host")]
        found = sorted(_running(), key=lambda each: (each.doubtful, not _WIFI.match(each.name)))
        return found or [Interface(LOOPBACK, "this computer only")]

    def current(self) -> Interface:
        """The one that the organiser chose, for as long as it exists, or else the likeliest."""
        found = self.interfaces()
        return next((each for each in found if each.host == self.chosen), found[0])

    def address(self, interface: Interface) -> str:
        host = interface.host
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"

    def note_arrival(self, device: str, host: str) -> None:
        """Remembers that a device reached this computer at `host`. Its own browser does not count."""
        if device != host:
            with self._lock:
                self._arrivals[device] = host

    def devices_at(self, interface: Interface) -> int:
        with self._lock:
            self._arrivals.expire()
            return sum(self._arrivals.get(device) == interface.host for device in list(self._arrivals))


def _running() -> list[Interface]:
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = []
    for name, entries in psutil.net_if_addrs().items():
        hardware = [
            each.address.lower().replace("-", ":") for each in entries if each.family == psutil.AF_LINK
        ]
        virtual = bool(_VIRTUAL.search(name)) or any(each.startswith(_VIRTUAL_HARDWARE) for each in hardware)
        hosts = [each.address for each in entries if each.family == socket.AF_INET and name in up]
        found += [Interface(host, name, virtual) for host in hosts if not ip_address(host).is_loopback]
    return found
