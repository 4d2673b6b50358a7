"""Reads users' files from the disk."""

from pathlib import Path

from battlelog_events.formats.decoding import check_size, decode_toml
from battlelog_schemas import limits
from battlelog_schemas.catalogue import ClubFile
from battlelog_schemas.errors import BadInput


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise BadInput(f"cannot be read: {cause}", str(path)) from error
    check_size(data, str(path))
    return data


def read_club_file(folder: Path | None) -> ClubFile | None:
    """Reads a data folder's `catalogue.toml` and `scenarios/*.toml`, if it has any of them."""
    if folder is None:
        return None
    files = (file for file in sorted(folder.glob("scenarios/[!.]*.toml")) if file.is_file())
    scenarios = tuple(ClubFile(_text_of(file), str(file)) for file in files)
    if (path := folder / "catalogue.toml").exists():
        return ClubFile(_text_of(path), str(path), scenarios)
    return ClubFile("", str(path), scenarios) if scenarios else None


def _text_of(path: Path) -> str:
    return decode_toml(read_bytes(path), str(path))


def from_system(argument: str) -> str:
    """Reads a command-line argument or a file's name as UTF-8, even if the locale could not decode it."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")
