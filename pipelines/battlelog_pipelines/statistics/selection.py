"""The filters that select games for a statistic, and running SQL on the selected games."""

import datetime
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Annotated, Concatenate, Literal, ParamSpec, TypeVar, get_type_hints

import msgspec
import pyarrow as pa
from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from battlelog_pipelines.warehouse import Warehouse
from battlelog_pipelines.warehouse.manifest import digest
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas.errors import BadInput, did_you_mean

Kind = Literal["weapon", "type", "skill"]
Row = TypeVar("Row")
P = ParamSpec("P")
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

    @property
    def is_default(self) -> bool:
        """Whether it takes all the real, or all the simulated, games of its rules."""
        return self == Selection(simulated=self.simulated, rules=self.rules)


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
    """A game that a figure is based on. `total` counts all such games, listed or not.

    Where several sides had the gang or the item, `player`, `gang` and `outcome` list them all.
    """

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


def sql_files(*names: str) -> list[Path]:
    return [_SQL / f"{name}.sql" for name in names]


def table(warehouse: Warehouse, selection: Selection, query: str, **more: object) -> pa.Table:
    """Run the named .sql file on the selected games."""
    origin = "simulated" if selection.simulated else "real"
    return warehouse.query(*sql_files("chosen", query), origin=origin, **asdict(selection), **more)


def rows(warehouse: Warehouse, selection: Selection, row: type[Row], query: str, **more: object) -> list[Row]:
    return msgspec.convert(table(warehouse, selection, query, **more).to_pylist(), list[row])  # type: ignore[valid-type]


def stored(question: Callable[Concatenate[Warehouse, P], Row]) -> Callable[Concatenate[Warehouse, P], Row]:
    """Make a question use the answer that the build stored for these arguments, if there is one."""
    shape = get_type_hints(question)["return"]

    @wraps(question)
    def ask(warehouse: Warehouse, /, *args: P.args, **kwargs: P.kwargs) -> Row:
        key = (_source_digest(), warehouse.version, question.__name__, args, kwargs)
        answer: Row | None = warehouse.answers.get(key, shape)
        if answer is None:
            answer = question(warehouse, *args, **kwargs)
            warehouse.answers.put(key, answer)
        return answer

    return ask


@cache
def _source_digest() -> str:
    """A hash of this package's code, so that no stored answer outlives the method that gave it."""
    files = sorted([*_SQL.parent.glob("*.py"), *_SQL.glob("*.sql")])
    return digest([file.read_bytes() for file in files])


def by_ruleset(
    question: Callable[Concatenate[Warehouse, Selection, P], list[Row]],
) -> Callable[Concatenate[Warehouse, Selection, P], list[Row]]:
    """Ask a question of each selected ruleset in turn, so that no figure can pool two of them."""

    @wraps(question)
    def ask(warehouse: Warehouse, selection: Selection, /, *args: P.args, **kwargs: P.kwargs) -> list[Row]:
        offered = sorted(
            group.rules for group in choices(warehouse) if group.simulated == selection.simulated
        )
        return [
            row
            for rules in offered
            if (selection.rules or rules).lower() == rules.lower()
            for row in question(warehouse, replace(selection, rules=rules), *args, **kwargs)
        ]

    return ask


@stored
def choices(warehouse: Warehouse) -> list[Choices]:
    """The filter values on offer: real games first, then the most played ruleset first."""
    return msgspec.convert(warehouse.query(_SQL / "choices.sql").to_pylist(), list[Choices])


def selected(warehouse: Warehouse, filters: Mapping[str, object]) -> Selection:
    """Validate a user's filters. Unknown names and reversed ranges are refused, not shown as empty tables."""
    try:
        selection = msgspec.convert(filters, Selection)
    except msgspec.ValidationError as error:
        raise BadInput(f"a filter cannot be used: {error}. Dates are written as 2026-03-14.") from error
    with suppress(BadInput):  # Results may name rules that battlelog does not have.
        selection = replace(selection, rules=selection.rules and ruleset_named(selection.rules).name)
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


@stored
def games_selected(warehouse: Warehouse, selection: Selection) -> int:
    return int(table(warehouse, selection, "count")["games"][0].as_py())


@stored
def games_behind(
    warehouse: Warehouse, selection: Selection, kind: Kind | Literal["gang", "player"], name: str
) -> list[GameBehind]:
    """The latest games of a gang or player, or in which an item was brought."""
    return rows(warehouse, selection, GameBehind, "games_behind", kind=kind, name=name, most=GAMES_LISTED)


def example_query() -> str:
    return (_SQL / "example.sql").read_text(encoding="utf-8")
