"""The event pack: how a tournament is scored and what is played at it."""

from typing import Annotated, Literal

from msgspec import Meta, field

from battlelog_schemas.forces import Value

Amount = Annotated[float, Meta(ge=-1_000_000, le=1_000_000)]
TieBreak = Literal["margin", "sos", "esos", "buchholz", "head_to_head", "victory_points", "casualties"]
Format = Literal["swiss", "round robin"]

TIE_BREAK_NAMES: dict[TieBreak, str] = {
    "margin": "Margin",
    "sos": "Strength of schedule",
    "esos": "Extended strength of schedule",
    "buchholz": "Buchholz",
    "head_to_head": "Head to head",
    "victory_points": "Victory points",
    "casualties": "Casualties",
}


class Points(Value, frozen=True):
    """Points for each result. By default a bye is a win, and a shared win is halfway from a draw to a win."""

    win: Amount = 3
    draw: Amount = 1
    loss: Amount = 0
    bye: Amount | None = None
    shared_win: Amount | None = None
    unfinished: Amount = 0


class Margin(Value, frozen=True):
    """A game's margin is `base` + own score - the best opponent's score. A bye earns `bye`, else `base`."""

    base: Amount = 0
    bye: Amount | None = None


class Pack(Value, frozen=True):
    """A tournament's rules. `scenarios` go one to a round. `bonuses` are named points, negative or not.

    `bye_score` is the victory points of a bye, or of a win by forfeit, that has no score of its own.
    """

    points: Points = Points()
    margin: Margin = Margin()
    tie_breaks: tuple[TieBreak, ...] = ("margin", "sos")
    bonuses: dict[str, Amount] = field(default_factory=dict)
    format: Format = "swiss"
    rounds: Annotated[int, Meta(ge=1, le=1_000)] | None = None
    top_cut: Annotated[int, Meta(ge=2, le=1_024)] | None = None
    budget: Annotated[int, Meta(ge=0, le=1_000_000)] | None = None
    scenarios: tuple[str, ...] = ()
    rules: str | None = None
    settings: dict[str, str] = field(default_factory=dict)
    bye_score: Amount | None = None
