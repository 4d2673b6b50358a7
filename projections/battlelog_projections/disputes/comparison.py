"""Compares two logs of one game, and finds their first difference."""

from collections.abc import Iterator
from itertools import zip_longest

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from battlelog_projections.games import Game
from battlelog_projections.replay.describe import describe_event, describe_step, plural
from battlelog_projections.replay.steps import Step, steps
from battlelog_projections.rulesets import distances_in
from battlelog_schemas import events as ev

_MOST_FIELDS = 10
_FIELD_NAMES = {
    "faces": "the roll",
    "first": "the roll before the re-roll",
    "by": "the writer",
    "at": "the time",
    "id": "the game's id",
    "derived": "the version of the rules that filled it in",
}


class Version(Struct, frozen=True):
    """What one log has at a difference. `line` is the line in a battle file."""

    seq: int
    text: str
    line: int | None = None

    def __str__(self) -> str:
        return f"event {self.seq}{f' (line {self.line})' if self.line else ''}: {self.text}"


class Difference(Struct, frozen=True):
    """A version is None where that log has ended. `fields` say in words which stored values differ."""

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
        one, other = (msgspec.to_builtins(game.records[common]) for game in (first, second))
        event = replace(event, fields=list(_differences((), "", one, other))[:_MOST_FIELDS])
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
    text = describe_event(record.event, distances_in(game.opened)) + " (from the dice)" * bool(record.derived)
    return Version(record.seq, text, game.lines.get(record.cause or record.seq))


def _first_in_play(first: Game, second: Game) -> Difference | None:
    def version(game: Game, step: Step | None) -> Version | None:
        if step is None:
            return None
        return Version(step.seq, describe_step(step, distances_in(game.opened)), game.lines.get(step.seq))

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


def _differences(owners: tuple[str, ...], field: str, one: object, other: object) -> Iterator[str]:
    """Says how two stored values differ. `owners` are the named things that hold them: a side, a model."""
    where = f"{', '.join(owners[-2:])}: " if owners else ""
    named = _by_name(one), _by_name(other)
    if one == other:
        return
    if isinstance(one or {}, dict) and isinstance(other or {}, dict) and (one or other):
        ours, theirs = (value if isinstance(value, dict) else {} for value in (one, other))
        if ours.get("type") != theirs.get("type") and not owners:
            yield "They are different kinds of event."
            return
        for key in ours | theirs:
            yield from _differences(owners, key, ours.get(key), theirs.get(key))
    elif named[0] is not None and named[1] is not None and named[0] != named[1]:
        for name in named[0] | named[1]:
            if name in named[0] and name in named[1]:
                yield from _differences((*owners, name), "", named[0][name], named[1][name])
            else:
                yield f"{where}{name} is only in the {'first' if name in named[0] else 'second'} log."
    else:
        what = "the amount" if field == "by" and isinstance(one, int) else _FIELD_NAMES.get(field)
        what = what or field.replace("_", " ")
        sentence = f"{what} is {_brief(one)} in the first log and {_brief(other)} in the second."
        yield where + sentence if where else sentence[0].upper() + sentence[1:]


def _by_name(value: object) -> dict[str, object] | None:
    """A list of things that each have a name of their own, such as models, by that name."""
    items = value if isinstance(value, tuple) else () if value is None else [None]
    named: dict[str, object] = {i["name"]: i for i in items if isinstance(i, dict) and "name" in i}
    return named if len(named) == len(items) else None


def _brief(value: object) -> str:
    if isinstance(value, dict):
        value = tuple(value.values())
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None:
        return "not given"
    text = ", ".join(map(_brief, value)) if isinstance(value, tuple) else str(value)
    return text if len(text) <= 80 else f"{text[:79]}…"
