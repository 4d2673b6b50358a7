"""Copies a data folder, even one in use. The copy is itself a data folder."""

import shutil
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from battlelog.app import lobbies, tokens
from battlelog.app.data_folder import DataFolder, data_folder
from battlelog.app.verification import log_of
from battlelog_events.integrity import receipts
from battlelog_events.store import sqlite
from battlelog_events.store.sqlite import Store
from battlelog_schemas.errors import BadInput, StorageError

_SETTINGS = ("catalogue.toml", "storage.toml")
_WHY_LEFT_OUT = {
    receipts.KEY_FILE: "it is secret. The copy signs with a new key, unless you give --with-key",
    tokens.FILE_NAME: "a token revoked later would work again in the copy. It needs new codes, "
    "unless you give --with-tokens",
    "warehouse": "`battlelog build` makes it again",
    "segments": "`battlelog build` makes this club's again. Copy any that other clubs gave you yourself",
}
_WORKING_FILES = (".lock", ".new", "-wal", "-shm", "-journal")


class Backup(Struct, frozen=True):
    """`broken` names what was copied damaged. `left_out` says what was not copied, and why."""

    folder: str
    games: int
    tournaments: int
    events: int
    broken: list[str]
    left_out: list[str]
    campaigns: int


def backup(
    target: str | Path, *, with_key: bool = False, with_tokens: bool = False, data: DataFolder = None
) -> Backup:
    """Copy a data folder, even one in use, into a new or empty folder: completely or not at all."""
    folder, target = data_folder(data), Path(target).expanduser()
    if not (folder / sqlite.FILE_NAME).exists():
        raise BadInput("nothing is stored here, so there is nothing to back up", str(folder))
    try:
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise BadInput("already exists. Name a new folder: a backup never overwrites.", str(target))
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target if target.exists() else target.parent) as scratch:
            draft = Path(scratch)
            _copy(folder, draft, with_key, with_tokens)
            made = _checked(draft, target, _left_out(folder, draft, target))
            target.mkdir(exist_ok=True)
            # The store goes last, so a folder that has one is a whole backup.
            for file in sorted(draft.iterdir(), key=lambda file: file.name == sqlite.FILE_NAME):
                file.replace(target / file.name)
    except OSError as error:
        raise StorageError(f"the backup cannot be written: {error.strerror}", str(target)) from error
    return made


def _copy(folder: Path, draft: Path, with_key: bool, with_tokens: bool) -> None:
    # Lobbies go first, so that a table which opens meanwhile is found in one place or the other.
    for table in (folder / lobbies.FOLDER).rglob("*.json"):
        copy = draft / table.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):
            shutil.copyfile(table, copy)
    with Store(folder, create=False) as live:
        live.back_up(draft / sqlite.FILE_NAME)
    if with_tokens:
        tokens.back_up(folder, draft)
    for name in (*_SETTINGS, *([receipts.KEY_FILE] if with_key else [])):
        if (folder / name).exists():
            shutil.copy(folder / name, draft)
    if (folder / "scenarios").is_dir():
        shutil.copytree(folder / "scenarios", draft / "scenarios")


def _left_out(folder: Path, draft: Path, target: Path) -> list[str]:
    ours = {lobbies.FOLDER, *(file.name for file in draft.iterdir())}
    found = (file for file in folder.iterdir() if file.resolve() not in (draft.resolve(), target.resolve()))
    names = sorted(file.name for file in found if not file.name.endswith(_WORKING_FILES))
    return [
        f"{name}: {_WHY_LEFT_OUT.get(name, 'battlelog does not use it')}."
        for name in names
        if name not in ours
    ]


def _checked(draft: Path, target: Path, left_out: list[str]) -> Backup:
    with Store(draft) as copy:
        streams = copy.all_streams()
        broken = [f"{sqlite.FILE_NAME}, {found}" for found in copy.damage()]
        broken += [f"{stream.id}, {at}" for stream in streams if (at := log_of(copy, stream).broken)]
    kinds, events = Counter(stream.kind for stream in streams), sum(stream.events for stream in streams)
    return Backup(
        str(target), kinds["game"], kinds["tournament"], events, broken, left_out, kinds["campaign"]
    )
