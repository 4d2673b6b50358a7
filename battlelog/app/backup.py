"""Copies a data folder, even one in use. The copy is itself a data folder."""

import shutil
import tempfile
from pathlib import Path

from msgspec import Struct

from battlelog.app import tokens
from battlelog.app.data_folder import DataFolder, data_folder
from battlelog.app.verification import log_of
from battlelog_events.integrity import receipts
from battlelog_events.store import sqlite
from battlelog_events.store.sqlite import Store
from battlelog_schemas.errors import BadInput, StorageError


class Backup(Struct, frozen=True):
    """`broken` names each copied log whose hash chain does not verify."""

    folder: str
    games: int
    tournaments: int
    events: int
    broken: list[str]


def backup(target: str | Path, *, with_key: bool = False, data: DataFolder = None) -> Backup:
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
            _copy(folder, draft, with_key)
            made = _checked(draft, target)
            target.mkdir(exist_ok=True)
            # The store goes last, so a folder that has one is a whole backup.
            for file in sorted(draft.iterdir(), key=lambda file: file.name == sqlite.FILE_NAME):
                file.replace(target / file.name)
    except OSError as error:
        raise StorageError(f"the backup cannot be written: {error.strerror}", str(target)) from error
    return made


def _copy(folder: Path, draft: Path, with_key: bool) -> None:
    with Store(folder, create=False) as live:
        live.back_up(draft / sqlite.FILE_NAME)
    tokens.back_up(folder, draft)
    for name in ("catalogue.toml", *([receipts.KEY_FILE] if with_key else [])):
        if (folder / name).exists():
            shutil.copy(folder / name, draft)


def _checked(draft: Path, target: Path) -> Backup:
    with Store(draft) as copy:
        games, tournaments = copy.streams("game"), copy.streams("tournament")
        streams = games + tournaments
        broken = [f"{stream.id}, {at}" for stream in streams if (at := log_of(copy, stream).broken)]
    return Backup(str(target), len(games), len(tournaments), sum(stream.events for stream in streams), broken)
