"""State paths, each the address of one value in a game's state, such as a model's wounds."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from battlelog_projections.replay.state import GameState, PieceState, Point
from battlelog_schemas import events as ev

Value = str | int | bool | Point | None


class StatePath(Struct, frozen=True, gc=False):
    """`aspect` is named like its function below. `key` says which condition, counter or the like."""

    aspect: str
    subject: str
    key: tuple[str, ...] = ()
    scope: ev.Scope = "model"


def status(model: str) -> StatePath:
    return StatePath("status", model)


def wounds(model: str) -> StatePath:
    return StatePath("wounds", model)


def position(model: str) -> StatePath:
    return StatePath("position", model)


def condition(subject: str, name: str, scope: ev.Scope = "model") -> StatePath:
    return StatePath("condition", subject, (name,), scope)


def counter(subject: str, name: str, scope: ev.Scope = "model") -> StatePath:
    return StatePath("counter", subject, (name,), scope)


def weapon(model: str, key: str, name: str, profile: str | None = None) -> StatePath:
    return StatePath("weapon", model, (key, profile or "", name))


def contact(one: str, other: str) -> StatePath:
    return StatePath("contact", min(one, other), (max(one, other),))


_PATH_OF_OUTCOME: dict[type, Callable[[Any], StatePath]] = {
    ev.StatusChanged: lambda outcome: StatePath("status", outcome.model),
    ev.WoundsLost: lambda outcome: StatePath("wounds", outcome.model),
    ev.Moved: lambda outcome: StatePath("position", outcome.model),
    ev.ConditionChanged: lambda outcome: condition(outcome.subject, outcome.condition, outcome.scope),
    ev.CounterChanged: lambda outcome: counter(outcome.subject, outcome.counter, outcome.scope),
    ev.WeaponChanged: lambda o: weapon(o.model, o.weapon, o.condition, o.profile),
    ev.ContactChanged: lambda outcome: contact(outcome.model, outcome.other),
}


def path_of(outcome: ev.Outcome) -> StatePath | None:
    address = _PATH_OF_OUTCOME.get(type(outcome))
    return address(outcome) if address else None


def read(state: GameState, path: StatePath) -> Value:
    piece = state.pieces(path.scope).get(path.subject) or PieceState()
    match path.aspect:
        case "status":
            return piece.status
        case "wounds":
            return piece.wounds
        case "position":
            return piece.position
        case "condition":
            return path.key[0] in piece.conditions
        case "counter":
            return piece.counters.get(path.key[0], 0)
        case "weapon":
            return path.key in piece.weapons
    return path.key[0] in piece.contacts


def change(path: StatePath, before: Value, after: Value) -> ev.Outcome:
    """The outcome that changes a path from one value to another."""
    rise = after - before if isinstance(after, int) and isinstance(before, int) else 0
    match path.aspect:
        case "status":
            return ev.StatusChanged(path.subject, str(after))
        case "wounds":
            return ev.WoundsLost(path.subject, -rise)
        case "position":
            return ev.Moved(path.subject, after if isinstance(after, tuple) else None)
        case "condition":
            return ev.ConditionChanged(path.subject, path.key[0], bool(after), path.scope)
        case "counter":
            return ev.CounterChanged(path.subject, path.key[0], rise, path.scope)
        case "weapon":
            return ev.WeaponChanged(path.subject, path.key[0], path.key[2], bool(after), path.key[1] or None)
    return ev.ContactChanged(path.subject, path.key[0], bool(after))


def difference(before: GameState, after: GameState) -> list[ev.Outcome]:
    """The outcomes that turn one state of a game into another."""
    found: dict[StatePath, None] = {}
    scope: ev.Scope
    for scope in ("model", "unit", "side"):
        for name, old in before.pieces(scope).items():
            new = after.pieces(scope)[name]
            if new is not old:
                found |= dict.fromkeys(_paths_in(name, scope, old) + _paths_in(name, scope, new))
    values = ((path, read(before, path), read(after, path)) for path in found)
    return [change(path, old, new) for path, old, new in values if old != new]


def _paths_in(name: str, scope: ev.Scope, piece: PieceState) -> list[StatePath]:
    return [
        *([wounds(name), status(name), position(name)] if scope == "model" else []),
        *(counter(name, key, scope) for key in piece.counters),
        *(condition(name, key, scope) for key in piece.conditions),
        *(StatePath("weapon", name, key) for key in piece.weapons),
        *(contact(name, other) for other in piece.contacts),
    ]
