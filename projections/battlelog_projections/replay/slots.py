"""Addresses of single values in the state, so that outcomes can be compared by what they change."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from battlelog_projections.replay.state import GameState, Piece, Point
from battlelog_schemas import events as ev

Value = str | int | bool | Point | None


class Slot(Struct, frozen=True, gc=False):
    aspect: str
    subject: str
    key: tuple[str, ...] = ()
    scope: ev.Scope = "model"


def status(model: str) -> Slot:
    return Slot("status", model)


def wounds(model: str) -> Slot:
    return Slot("wounds", model)


def position(model: str) -> Slot:
    return Slot("position", model)


def condition(subject: str, name: str, scope: ev.Scope = "model") -> Slot:
    return Slot("condition", subject, (name,), scope)


def counter(subject: str, name: str, scope: ev.Scope = "model") -> Slot:
    return Slot("counter", subject, (name,), scope)


def weapon(model: str, key: str, name: str, profile: str | None = None) -> Slot:
    return Slot("weapon", model, (key, profile or "", name))


def contact(one: str, other: str) -> Slot:
    return Slot("contact", min(one, other), (max(one, other),))


_SLOTS: dict[type, Callable[[Any], Slot]] = {
    ev.StatusChanged: lambda outcome: Slot("status", outcome.model),
    ev.WoundsLost: lambda outcome: Slot("wounds", outcome.model),
    ev.Moved: lambda outcome: Slot("position", outcome.model),
    ev.ConditionChanged: lambda outcome: condition(outcome.subject, outcome.condition, outcome.scope),
    ev.CounterChanged: lambda outcome: counter(outcome.subject, outcome.counter, outcome.scope),
    ev.WeaponChanged: lambda o: weapon(o.model, o.weapon, o.condition, o.profile),
    ev.ContactChanged: lambda outcome: contact(outcome.model, outcome.other),
}


def slot_of(outcome: ev.Outcome) -> Slot | None:
    address = _SLOTS.get(type(outcome))
    return address(outcome) if address else None


def read(state: GameState, slot: Slot) -> Value:
    piece = state.pieces(slot.scope).get(slot.subject) or Piece()
    match slot.aspect:
        case "status":
            return piece.status
        case "wounds":
            return piece.wounds
        case "position":
            return piece.position
        case "condition":
            return slot.key[0] in piece.conditions
        case "counter":
            return piece.counters.get(slot.key[0], 0)
        case "weapon":
            return slot.key in piece.weapons
    return slot.key[0] in piece.contacts


def change(slot: Slot, before: Value, after: Value) -> ev.Outcome:
    """The outcome that takes a slot from one value to another."""
    rise = after - before if isinstance(after, int) and isinstance(before, int) else 0
    match slot.aspect:
        case "status":
            return ev.StatusChanged(slot.subject, str(after))
        case "wounds":
            return ev.WoundsLost(slot.subject, -rise)
        case "position":
            return ev.Moved(slot.subject, after if isinstance(after, tuple) else None)
        case "condition":
            return ev.ConditionChanged(slot.subject, slot.key[0], bool(after), slot.scope)
        case "counter":
            return ev.CounterChanged(slot.subject, slot.key[0], rise, slot.scope)
        case "weapon":
            return ev.WeaponChanged(slot.subject, slot.key[0], slot.key[2], bool(after), slot.key[1] or None)
    return ev.ContactChanged(slot.subject, slot.key[0], bool(after))


def difference(before: GameState, after: GameState) -> list[ev.Outcome]:
    """The outcomes that turn one state of a game into another."""
    found: dict[Slot, None] = {}
    scope: ev.Scope
    for scope in ("model", "unit", "side"):
        for name, old in before.pieces(scope).items():
            new = after.pieces(scope)[name]
            if new is not old:
                found |= dict.fromkeys(_slots_in(name, scope, old) + _slots_in(name, scope, new))
    values = ((slot, read(before, slot), read(after, slot)) for slot in found)
    return [change(slot, old, new) for slot, old, new in values if old != new]


def _slots_in(name: str, scope: ev.Scope, piece: Piece) -> list[Slot]:
    return [
        *([wounds(name), status(name), position(name)] if scope == "model" else []),
        *(counter(name, key, scope) for key in piece.counters),
        *(condition(name, key, scope) for key in piece.conditions),
        *(Slot("weapon", name, key) for key in piece.weapons),
        *(contact(name, other) for other in piece.contacts),
    ]
