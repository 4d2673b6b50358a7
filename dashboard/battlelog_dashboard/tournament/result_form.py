"""The fields in which a table's result is entered."""

from typing import TypeVar

import streamlit as st

from battlelog_dashboard import ui
from battlelog_projections.tournament.state import Pairing
from battlelog_schemas.errors import BadInput
from battlelog_schemas.tournament import Result

_Figure = TypeVar("_Figure", int, float)
_SHARED = "Shared win"
_LARGEST = 1_000_000


def table_key(table: Pairing) -> str:
    """A widget key that changes with the seating, so that nothing typed is stored for another pairing."""
    return f"{table.round} {table.number} {table.seats}"


class ResultFields:
    """Draws the fields, filled in from `start`. `result` reads them."""

    def __init__(self, table: Pairing, key: str, start: Result | None = None, *, organiser: bool) -> None:
        key = f"{key} {table_key(table)} {start}"
        names = [player.name for player in table.players]
        self._seats = range(len(names))
        self._verdicts = _verdicts(table, organiser)
        options = list(self._verdicts)
        shared = start is not None and start.ending == "finished" and len(start.winners) > 1
        begun = start and Result(tuple(self._seats) if shared else start.winners, start.ending)
        index = next((at for at, option in enumerate(options) if self._verdicts[option] == begun), None)
        self._verdict = st.radio("Result", options, index, key=f"{key} verdict", horizontal=True)
        self._sharers = list(self._seats)
        if len(names) > 2:
            sharing = list(start.winners) if start and shared else []
            self._sharers = st.multiselect(
                "If the win is shared, by whom", self._seats, sharing, names.__getitem__, key=f"{key} sharers"
            )
        scores, kills = (start.scores, start.casualties) if start else ((), ())
        self._scores: list[float | None] = []
        self._kills: list[int | None] = []
        score_row, casualty_row = st.container(horizontal=True), st.container(horizontal=True)
        for seat, name in enumerate(map(ui.plain, names)):
            score, killed = scores[seat] if scores else None, kills[seat] if kills else None
            with score_row:
                self._scores.append(score_field(f"Score for {name}", score, f"{key} score {seat}"))
            with casualty_row:
                label = f"Casualties by {name}"
                self._kills.append(st.number_input(label, 0, _LARGEST, killed, key=f"{key} kills {seat}"))
        first = start.first_priority if start else None
        self._first = st.selectbox(
            "First priority", self._seats, first, names.__getitem__, f"{key} first", placeholder="Not noted"
        )

    def result(self) -> Result:
        if self._verdict is None:
            raise BadInput("Choose who won, or how the game ended.")
        verdict = self._verdicts[self._verdict]
        if self._verdict == _SHARED and len(self._sharers) < 2:
            raise BadInput("Choose the players who share the win.")
        winners = tuple(sorted(self._sharers)) if self._verdict == _SHARED else verdict.winners
        scores, kills = _all_or_none(self._scores, "score"), _all_or_none(self._kills, "count of casualties")
        return Result(winners, verdict.ending, scores, kills, self._first)


def score_field(label: str, score: float | None, key: str) -> float | None:
    return st.number_input(
        label, -float(_LARGEST), float(_LARGEST), None if score is None else float(score), 1.0, "%g", key=key
    )


def _verdicts(table: Pairing, organiser: bool) -> dict[str, Result]:
    verdicts = {ui.plain(f"{player.name} wins"): Result((seat,)) for seat, player in enumerate(table.players)}
    for seat, player in enumerate(table.players if organiser else ()):
        others = tuple(other for other in range(len(table.players)) if other != seat)
        verdicts[ui.plain(f"{player.name} forfeits")] = Result(others, "forfeit")
    if not table.cut:
        everyone = tuple(range(len(table.players)))
        verdicts |= {"Draw": Result(), _SHARED: Result(everyone), "Unfinished": Result(ending="unfinished")}
    if organiser:
        verdicts |= {"Double loss": Result(ending="double loss"), "Void": Result(ending="void")}
    return verdicts


def _all_or_none(figures: list[_Figure | None], what: str) -> tuple[_Figure, ...]:
    given = tuple(figure for figure in figures if figure is not None)
    if given and len(given) < len(figures):
        raise BadInput(f"Give a {what} for every player, even if it is 0, or for none.")
    return given
