"""The running server's data folder and address, and links to its pages."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar
from urllib.parse import urlencode

from battlelog.app import tokens

# A cookie for each role, so that joining a table does not sign a player out of their tournament.
TOKEN_COOKIES = {role: f"battlelog_{role}" for role in ("organiser", "side", "player")}


@dataclass(frozen=True)
class ServerConfig:
    """`address` is where other devices reach the server. Unless it is `shared`, only this computer can."""

    folder: Path
    address: str
    shared: bool = False

    served: ClassVar["ServerConfig | None"] = None

    def join_link(self, token: str, to: str = "/") -> str:
        return tokens.join_link(self.address, token, to)


def server_config() -> ServerConfig:
    if ServerConfig.served is None:
        raise RuntimeError("Start the dashboard with `battlelog serve`.")
    return ServerConfig.served


def data_folder() -> Path:
    return server_config().folder


def table_link(game: str) -> str:
    """The recorder's page for a game."""
    return f"/table?{urlencode({'game': game})}"


def game_link(game: str, event: int | None = None, page: str = "replay") -> str:
    return f"/{page}?{urlencode({'game': game} | ({} if event is None else {'event': str(event)}))}"
