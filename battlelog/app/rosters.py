"""Reads a roster file and checks it against its game system's catalogue."""

from pathlib import Path

from battlelog.app.data_folder import DataFolder, data_folder
from battlelog_events.formats.files import read_bytes, read_club_file
from battlelog_events.formats.rosters import read_roster
from battlelog_projections.rosters import RosterReport, check_roster
from battlelog_schemas.errors import BadInput


def roster(file: str | Path, *, budget: int | None = None, data: DataFolder = None) -> RosterReport:
    """Reads an export, a saved gang page or a spreadsheet: its models, unknown items and advice."""
    stated = read_roster(read_bytes(Path(file).expanduser()), str(file))
    try:
        return check_roster(stated, read_club_file(data_folder(data)), budget)
    except BadInput as error:
        raise error.at(str(file)) from None
