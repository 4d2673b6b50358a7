"""The running server's data folder and address, and links to its pages."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar
from urllib.parse import urlencode, urlsplit

from battlelog.app import tokens
from battlelog_dashboard.network import Network

# A cookie for each role, so that joining a table does not sign a player out of their tournament.
TOKEN_COOKIES = {role: f"battlelog_{role}" for role in ("organiser", "side", "player")}
# Each holds several tokens: a side's for each recent seat, so that older tabs go on working, and a player's
# for each tournament and campaign.
TOKEN_SEPARATOR = "."
TOKENS_IN_A_COOKIE = 8
# An open tab keeps the cookies that it connected with, so signing out is noted against this random id.
BROWSER_COOKIE = "battlelog_browser"


def tokens_in(cookies: Mapping[str, str], roles: Iterable[str] = TOKEN_COOKIES) -> list[str]:
    values = (cookies.get(TOKEN_COOKIES[role]) or "" for role in roles)
    return [token for value in values for token in value.split(TOKEN_SEPARATOR)[:TOKENS_IN_A_COOKIE] if token]


@dataclass(frozen=True)
class ServerConfig:
    """Unless the server is `shared`, only this computer can reach it. A `network` can change its address."""

    folder: Path
    first_address: str
    shared: bool = False
    network: Network | None = None
    signed_out: set[str] = field(default_factory=set, compare=False)

    served: ClassVar["ServerConfig | None"] = None

    @property
    def address(self) -> str:
        """Where other devices reach the server, which is what QR codes carry."""
        return self.network.address(self.network.current()) if self.network else self.first_address

    def address_for(self, host: str | None) -> str:
        """The address for a link that a visitor will pass on: the Host they came by, if others can use it."""
        is_local = not host or urlsplit(f"//{host}").hostname in ("localhost", "127.0.0.1", "::1")
        return self.address if is_local else f"http://{host}"

    def join_link(self, token: str, to: str = "/") -> str:
        return tokens.join_link(self.address, token, to)


def server_config() -> ServerConfig:
    if ServerConfig.served is None:
        raise RuntimeError("Start the dashboard with `battlelog serve`.")
    return ServerConfig.served


def data_folder() -> Path:
    return server_config().folder


def table_link(game: str) -> str:
    """The recorder's page for a game. `/join` adds the side."""
    return f"/table?{urlencode({'game': game})}"


def game_link(game: str, event: int | None = None, page: str = "replay") -> str:
    return f"/{page}?{urlencode({'game': game} | ({} if event is None else {'event': str(event)}))}"
