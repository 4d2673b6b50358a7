"""Access tokens for organisers, referees and players. Only their hashes are kept, outside the event log."""

import secrets
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path
from urllib.parse import urlencode

from cachetools import LRUCache

from battlelog.app.data_folder import DataFolder, data_folder
from battlelog.app.game_repository import GameRepository
from battlelog_events.formats.text import fold
from battlelog_events.integrity.grants import ORGANISER, SPECTATOR, Grant
from battlelog_events.store.sqlite import Store
from battlelog_schemas.errors import BadInput, StorageError, refuse_newer

ACCESS_VERSION = 1
FILE_NAME = "access.sqlite"

_TABLE = (
    "CREATE TABLE IF NOT EXISTS tokens (hash BLOB PRIMARY KEY, role TEXT NOT NULL, stream TEXT, name TEXT)"
)
_SETTLED_SECONDS = 2.5  # Some disks keep a file's time only to two seconds.
_looked_up: LRUCache[tuple[object, ...], Grant] = LRUCache(10_000)
_looked_up_lock = threading.Lock()


def token(game: str | None = None, side: str | None = None, *, data: DataFolder = None) -> str:
    """A new token for one side of a stored game, or with neither for the organiser."""
    return issue(data_folder(data), _grant(game, side, data))


def revoke(game: str | None = None, side: str | None = None, *, data: DataFolder = None) -> int:
    """End every token of a side, or of the organiser, and say how many there were."""
    return revoke_grant(data_folder(data), _grant(game, side, data))


def _grant(game: str | None, side: str | None, data: DataFolder) -> Grant:
    if game is None and side is None:
        return ORGANISER
    with Store(data_folder(data), create=False) as store:
        stored = GameRepository(store).load_named(game or "")
    names = {fold(each.name): each.name for each in stored.opened.sides}
    if fold(side or "") not in names:
        raise BadInput(f"name one of this game's sides: {', '.join(names.values())}.", game)
    return Grant("side", stored.id, names[fold(side or "")])


def join_link(address: str, token: str, to: str = "/") -> str:
    """A link, for a QR code, that signs its holder in and goes on to a path on the server."""
    return f"{address}/join?{urlencode({'token': token} | ({} if to == '/' else {'to': to}))}"


def issue(folder: Path, grant: Grant) -> str:
    """A new token. It cannot be shown again, and earlier ones for the same grant stay good."""
    token = secrets.token_hex(16)
    with _tokens(folder) as db:
        row = (_hash(token), grant.role, grant.stream, grant.name)
        db.execute("INSERT INTO tokens VALUES (?, ?, ?, ?)", row)
    return token


def grant_for(folder: Path, token: str | None) -> Grant:
    """A missing, unknown or revoked token makes a spectator."""
    if not token or not (folder / FILE_NAME).exists():
        return SPECTATOR
    if known := known_grant(folder, token):
        return known
    key = _cache_key(folder, token)  # Before the read, so that an old answer is never kept under newer times.
    with _tokens(folder) as db:
        row = db.execute("SELECT role, stream, name FROM tokens WHERE hash = ?", (_hash(token),)).fetchone()
    grant = Grant(*row) if row else SPECTATOR
    if key:
        with _looked_up_lock:
            _looked_up[key] = grant
    return grant


def known_grant(folder: Path, token: str) -> Grant | None:
    """What `grant_for` last found, if no token has been issued or revoked since. It never waits."""
    key = _cache_key(folder, token)
    with _looked_up_lock:
        return _looked_up.get(key) if key else None


def _cache_key(folder: Path, token: str) -> tuple[object, ...] | None:
    """Holds the times of the token file, so that a write by any process ends every cached answer.

    It is None, and nothing is cached, while the file is so new that a further write might not change them."""
    try:
        file = (folder / FILE_NAME).stat()
    except OSError:
        return None
    settled = time.time() - file.st_mtime > _SETTLED_SECONDS
    return (folder, file.st_ino, file.st_mtime_ns, file.st_ctime_ns, _hash(token)) if settled else None


def revoke_grant(folder: Path, grant: Grant) -> int:
    """End every token issued for a grant, and say how many there were."""
    with _tokens(folder) as db:
        query = "DELETE FROM tokens WHERE role = ? AND stream IS ? AND name IS ?"
        return db.execute(query, (grant.role, grant.stream, grant.name)).rowcount


def move_sides(folder: Path, game: str, to: str) -> None:
    """Makes the tokens of a game's sides good for another game instead."""
    with _tokens(folder) as db:
        db.execute("UPDATE tokens SET stream = ? WHERE role = 'side' AND stream = ?", (to, game))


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
        raise StorageError(f"the list of tokens cannot be used: {error}", str(path)) from error
