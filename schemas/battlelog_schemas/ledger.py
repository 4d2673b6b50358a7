"""The events of the ledger: a data folder's own record of which games and tournaments count."""

import msgspec

from battlelog_schemas.envelope import Record
from battlelog_schemas.events import Event


class Withdrawn(Event, frozen=True, tag="withdrawn"):
    """Takes a game or tournament out of every list and figure. `replaced_by` is another copy of it."""

    stream: str
    reason: str
    replaced_by: str | None = None


class Restored(Event, frozen=True, tag="restored"):
    """Counts a game or tournament that was withdrawn, kept as a diverging copy, or taken for a repeat."""

    stream: str


class Renamed(Event, frozen=True, tag="renamed"):
    stream: str
    name: str


class FileImported(Event, frozen=True, tag="file_imported"):
    """The name of a game's battle file, which tells the same file from a rematch that reads the same."""

    stream: str
    file: str


class Vouched(Event, frozen=True, tag="vouched"):
    """A receipt that this log must match. Unless it was `signed_here`, the organiser chose to trust it."""

    stream: str
    receipt: str
    signed_here: bool = False


LedgerEvent = Withdrawn | Restored | Renamed | FileImported | Vouched
LEDGER_DECODER = msgspec.json.Decoder(Record[LedgerEvent])
