"""The filters that select games for a statistic, and running SQL on the selected games."""

import datetime
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from battlelog_pipelines.warehouse import Warehouse
from battlelog_schemas.errors import BadInput, did_you_mean

Kind = Literal["weapon", "type", "skill"]
Row = TypeVar("Row")
GAMES_LISTED = 500

_Rating = Annotated[int, Meta(ge=0, lt=2**31)]
_SQL = Path(__file__).with_name("sql")


class Selection(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Filters on games. It takes real or simulated ones, never both. Rating bounds apply to every side."""

    simulated: bool = False
    rules: str | None = None
    event: str | None = None
    scenario: str | None = None
    since: datetime.date | None = None
    until: datetime.date | None = None
    min_rating: _Rating | None = None
    max_rating: _Rating | None = None


class Choices(Struct, frozen=True):
    """The values that filters can take, for the real or the simulated games of one ruleset."""

    rules: str
    simulated: bool
    games: int
    events: list[str]
    scenarios: list[str]
    first_day: datetime.date | None
    last_day: datetime.date | None
    lowest_rating: int | None
    highest_rating: int | None


class GameBehind(Struct, frozen=True):
    """One side of a game that a figure is based on. `total` counts all such sides, listed or not."""

    game_id: str
    logged: bool
    label: str | None
    date: datetime.date | None
    event: str | None
    event_round: int | None
    player: str | None
    gang: str | None
    against: str | None
    outcome: str
    total: int


def rows(
    warehouse: Warehouse, selection: Selection, row: type[Row], *queries: str, **more: object
) -> list[Row]:
    """Run the named .sql files as one query on the selected games."""
    files = [_SQL / f"{query}.sql" for query in ("chosen", *queries)]
    origin = "simulated" if selection.simulated else "real"
    table = warehouse.query(*files, origin=origin, **msgspec.structs.asdict(selection), **more)
    return msgspec.convert(table.to_pylist(), list[row])  # type: ignore[valid-type]


def choices(warehouse: Warehouse) -> list[Choices]:
    """The filter values on offer: real games first, then the most played ruleset first."""
    return msgspec.convert(warehouse.query(_SQL / "choices.sql").to_pylist(), list[Choices])


def selected(warehouse: Warehouse, filters: Mapping[str, object]) -> Selection:
    """Validate a user's filters. Unknown names and reversed ranges are refused, not shown as empty tables."""
    try:
        selection = msgspec.convert(filters, Selection)
    except msgspec.ValidationError as error:
        raise BadInput(f"a filter cannot be used: {error}. Dates are written as 2026-03-14.") from error
    offered = choices(warehouse)
    known = {
        "ruleset": (selection.rules, {choice.rules for choice in offered}),
        "event": (selection.event, {event for choice in offered for event in choice.events}),
        "scenario": (selection.scenario, {scenario for choice in offered for scenario in choice.scenarios}),
    }
    for what, (name, names) in known.items():
        if offered and name is not None and name.lower() not in map(str.lower, names):
            raise BadInput(f'no game has the {what} "{name}".{did_you_mean(name, sorted(names))}')
    if selection.since and selection.until and selection.since > selection.until:
        raise BadInput(f"the first day, {selection.since}, is after the last, {selection.until}")
    lowest, highest = selection.min_rating, selection.max_rating
    if lowest is not None and highest is not None and lowest > highest:
        raise BadInput(f"the lowest rating, {lowest}, is above the highest, {highest}")
    return selection


def games_behind(
    warehouse: Warehouse, selection: Selection, kind: Kind | Literal["gang", "player"], name: str
) -> list[GameBehind]:
    """The latest games of a gang or player, or in which an item was brought."""
    queries = ("brought", "games_behind")
    return rows(warehouse, selection, GameBehind, *queries, kind=kind, name=name, most=GAMES_LISTED)


def example_query() -> str:
    return (_SQL / "example.sql").read_text(encoding="utf-8")
