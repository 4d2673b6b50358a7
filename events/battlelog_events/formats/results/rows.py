"""A game as a results file states it."""

from battlelog_schemas.forces import Value
from battlelog_schemas.tournament import NO_ROUND, Result


class Entrant(Value, frozen=True):
    name: str
    gang: str | None = None
    club: str | None = None
    rating: int | None = None


class ResultRow(Value, frozen=True):
    """One entrant is a bye. With several and no `result`, the game is still to be played."""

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


def best_seats(scores: tuple[float, ...]) -> tuple[int, ...]:
    """The winners when only the scores are given: nobody, if all are level."""
    best = tuple(seat for seat, score in enumerate(scores) if score == max(scores))
    return () if len(best) == len(scores) else best
