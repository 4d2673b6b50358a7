"""Where a user's data lives."""

import os
from pathlib import Path

DataFolder = str | os.PathLike[str] | None


def data_folder(data: DataFolder = None) -> Path:
    """The folder given, else `$BATTLELOG_DATA`, else the user's data folder."""
    chosen = data or os.environ.get("BATTLELOG_DATA")
    if chosen:
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("battlelog", appauthor=False)
