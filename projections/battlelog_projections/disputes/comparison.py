"""Compares two logs of one game, and finds their first difference."""

import json
from collections.abc import Iterator
from itertools import zip_longest

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from battlelog_projections.games import Game
from battlelog_projections.replay.describe import describe_record, describe_step, plural
from battlelog_projections.replay.steps import Step, steps
from battlelog_schemas import events as ev

_MOST_FIELDS = 10


class Version(Struct, frozen=True):
    """What one log has at a difference. `line` is the line in a battle file."""

    seq: int
    text: str
    line: int | None = None

    def __str__(self) -> str:
        return f"event {self.seq}{f' (line {self.line})' if self.line else ''}: {self.text}"


class Difference(Struct, frozen=True):
    """A version is None where that log has ended. `fields` are the stored values that differ."""

    first: Version | None
    second: Version | None
    fields: list[str] = []


class Comparison(Struct, frozen=True):
    """`event` is the first difference of any kind, after `common` identical events.

    `play` is the first in what the table did, whatever the headers say and whoever wrote it down.
    """

    same: bool
    common: int
    summary: str
    event: Difference | None = None
    play: Difference | None = None


def compare(first: Game, second: Game) -> Comparison:
    pairs = enumerate(zip_longest(first.bodies, second.bodies))
    common = next((index for index, (one, other) in pairs if one != other), None)
    if common is None:
        count = len(first.bodies)
        return Comparison(True, count, f"The logs are the same: {plural(count, 'event')}.")

    event = Difference(_version(first, common), _version(second, common))
    play = _first_in_play(first, second)
    if event.first and event.second:
        values = (msgspec.to_builtins(game.records[common]) for game in (first, second))
        event = replace(event, fields=list(_differing_fields("", *values))[:_MOST_FIELDS])
        summary = f"The logs first differ at event {common + 1}."
        summary += "" if play else " They record the same play."
    else:
        more = abs(len(first.bodies) - len(second.bodies))
        longer = "first" if event.first else "second"
        summary = f"The logs agree up to event {common}, and the {longer} has {more} more."
    return Comparison(False, common, summary, event, play)


def _version(game: Game, index: int) -> Version | None:
    if index >= len(game.records):
        return None
    record = game.records[index]
    return Version(record.seq, describe_record(record), game.lines.get(record.cause or record.seq))


def _first_in_play(first: Game, second: Game) -> Difference | None:
    def version(game: Game, step: Step | None) -> Version | None:
        return Version(step.seq, describe_step(step), game.lines.get(step.seq)) if step else None

    for one, other in zip_longest(_steps_of_play(first), _steps_of_play(second)):
        if one is None or other is None or _comparable(one) != _comparable(other):
            return Difference(version(first, one), version(second, other))
    return None


def _steps_of_play(game: Game) -> list[Step]:
    not_play = ev.GameOpened | ev.Retracted | ev.Disputed
    return [step for step in steps(game.records) if not isinstance(step.marker, not_play)]


def _comparable(step: Step) -> object:
    marker = replace(step.marker, live=False) if isinstance(step.marker, ev.Declared) else step.marker
    # One writer notes an outcome that another leaves to the dice, and in another order.
    outcomes = sorted(repr(outcome) for outcome in step.outcomes if not isinstance(outcome, ev.Missed))
    return marker, step.rolls, step.choices, outcomes


def _differing_fields(path: str, one: object, other: object) -> Iterator[str]:
    if isinstance(one, dict) and isinstance(other, dict):
        inside = f"{path}({one['name']})" if "name" in one and one["name"] == other.get("name") else path
        for key in one | other:
            yield from _differing_fields(f"{inside}.{key}".lstrip("."), one.get(key), other.get(key))
    elif isinstance(one, tuple) and isinstance(other, tuple) and len(one) == len(other):
        for pair in zip(one, other, strict=True):
            yield from _differing_fields(path, *pair)
    elif one != other:
        yield f"{path}: {_brief(one)} against {_brief(other)}"


def _brief(value: object) -> str:
    text = "nothing" if value is None else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 80 else f"{text[:79]}…"
