"""Revocable tokens. Only their hashes are kept, in a file of their own, outside the event log."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Literal

from msgspec import Struct

from battlelog_schemas.errors import BadInput, refuse_newer

ACCESS_VERSION = 1
FILE_NAME = "access.sqlite"
Role = Literal["organiser", "side", "player", "spectator"]

_TABLE = (
    "CREATE TABLE IF NOT EXISTS tokens (hash BLOB PRIMARY KEY, role TEXT NOT NULL, stream TEXT, name TEXT)"
)


class Grant(Struct, frozen=True):
    """What a token allows. A side's `stream` is its game's id, and a player's is their tournament's."""

    role: Role
    stream: str | None = None
    name: str | None = None

    def __str__(self) -> str:
        """Who this is, as written in the `by` of an event."""
        return f"{self.role} {self.name}" if self.name else self.role


ORGANISER = Grant("organiser")
SPECTATOR = Grant("spectator")


def side(game: str, name: str) -> Grant:
    return Grant("side", game, name)


def player(tournament: str, name: str) -> Grant:
    return Grant("player", tournament, name)


def issue(folder: Path, grant: Grant) -> str:
    """A new token. It cannot be shown again, and earlier ones for the same grant stay good."""
    token = secrets.token_hex(16)
    with _tokens(folder) as db:
        db.execute(
            "INSERT INTO tokens VALUES (?, ?, ?, ?)", (_hash(token), grant.role, grant.stream, grant.name)
        )
    return token


def grant_for(folder: Path, token: str | None) -> Grant:
    """A missing, unknown or revoked token makes a spectator."""
    if not token or not (folder / FILE_NAME).exists():
        return SPECTATOR
    with _tokens(folder) as db:
        row = db.execute("SELECT role, stream, name FROM tokens WHERE hash = ?", (_hash(token),)).fetchone()
    return Grant(*row) if row else SPECTATOR


def revoke(folder: Path, grant: Grant) -> int:
    """End every token issued for a grant, and say how many there were."""
    with _tokens(folder) as db:
        query = "DELETE FROM tokens WHERE role = ? AND stream IS ? AND name IS ?"
        return db.execute(query, (grant.role, grant.stream, grant.name)).rowcount


def back_up(folder: Path, target: Path) -> None:
    if (folder / FILE_NAME).exists():
        with _tokens(folder) as db:
            db.execute("VACUUM INTO ?", (str(target / FILE_NAME),))


def _hash(token: str) -> bytes:
    return sha256(token.strip().encode(errors="replace")).digest()


@contextmanager
def _tokens(folder: Path) -> Iterator[sqlite3.Connection]:
    path = folder / FILE_NAME
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=30)) as db, db:
            version = db.execute("PRAGMA user_version").fetchone()[0]
            refuse_newer("token list", version, ACCESS_VERSION, str(path))
            if version == 0:
                db.execute(_TABLE)
                db.execute(f"PRAGMA user_version = {ACCESS_VERSION}")
            yield db
    except (sqlite3.DatabaseError, OSError) as error:
        raise BadInput(f"the list of tokens cannot be used: {error}", str(path)) from error
