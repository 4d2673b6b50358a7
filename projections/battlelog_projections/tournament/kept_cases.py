"""Keeps a checked play as a case against a table. It changes no result."""

from collections.abc import Iterable

from battlelog_projections.tournament.state import Pairing, Tournament
from battlelog_schemas.errors import Conflict
from battlelog_schemas.tournament import CaseKept, TournamentEvent

NOTE_CHARACTERS = 500


def case(table: Pairing, play: str, dice: Iterable[object], verdict: str, note: str) -> CaseKept:
    return CaseKept(table.round, table.number, play, verdict, tuple(map(str, dice)), " ".join(note.split()))


def keep(tournament: Tournament, kept: CaseKept, seats: tuple[int, ...]) -> list[TournamentEvent]:
    """Keeps a case once, if the table still has the players that the organiser saw at it."""
    if tournament.table(kept.round, kept.table).seats != seats:
        raise Conflict("that table has been paired again. Pick it once more.")
    return [] if any(kept == earlier for _, earlier in tournament.cases) else [kept]
