"""Finds the folder that holds a user's data."""

import os
from pathlib import Path

from battlelog_schemas.errors import BadInput

DataFolder = str | os.PathLike[str] | None


def data_folder(data: DataFolder = None) -> Path:
    """The folder given, else `$BATTLELOG_DATA`, else the user's data folder."""
    chosen = data or os.environ.get("BATTLELOG_DATA")
    if chosen:
        return _usable(Path(os.path.expanduser(chosen)))  # noqa: PTH111 - it leaves an unknown ~name alone
    from platformdirs import user_data_path

    return user_data_path("battlelog", appauthor=False)


def _usable(folder: Path) -> Path:
    if any(map(os.path.isfile, (folder, *folder.parents))):
        raise BadInput("cannot be used as a data folder: it is a file, or inside one.", str(folder))
    return folder
