"""A game as a results file states it."""

from battlelog_schemas.forces import Value
from battlelog_schemas.tournament import NO_ROUND, Result


class Entrant(Value, frozen=True):
    name: str
    gang: str | None = None
    club: str | None = None
    rating: int | None = None


class ResultRow(Value, frozen=True):
    """A row of a results file. One entrant means a bye; several and no `result`, an unplayed game.

    `stage` names a round of the cut.
    """

    entrants: tuple[Entrant, ...]
    result: Result | None = None
    round: int = NO_ROUND
    cut: bool = False
    event: str | None = None
    date: str | None = None
    rules: str | None = None
    scenario: str | None = None
    simulated: bool = False
    place: str = ""
    stage: str | None = None


def winning_seats(scores: tuple[float, ...]) -> tuple[int, ...]:
    """Returns the seats with the highest score, or none if all the scores are level."""
    best = tuple(seat for seat, score in enumerate(scores) if score == max(scores))
    return () if len(best) == len(scores) else best
