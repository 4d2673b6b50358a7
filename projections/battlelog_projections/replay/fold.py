"""Applies events to a game's state. It refuses none: an illegal step is still what the players did."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.steps import Step, opening, standing
from battlelog_schemas import events as ev
from battlelog_schemas.envelope import GameRecord

_Member = TypeVar("_Member", str, tuple[str, ...])


def replay(records: Sequence[GameRecord], at: int | None = None) -> GameState:
    """The state after event `at`, or after the last."""
    state = GameState.opening(opening(records))
    for record in standing(records if at is None else records[:at]):
        # `evolve` is inlined, to save a call for each roll.
        if change := _CHANGES.get(type(record.event)):
            change(state, record.event)
    return state


def evolve(state: GameState, event: ev.GameEvent) -> None:
    if change := _CHANGES.get(type(event)):
        change(state, event)


def apply_step(state: GameState, step: Step) -> None:
    for event in (step.marker, *step.written, *step.derived):
        if change := _CHANGES.get(type(event)):
            change(state, event)


def _with(members: tuple[_Member, ...], member: _Member, present: bool) -> tuple[_Member, ...]:
    kept: set[_Member] = set(members)
    (kept.add if present else kept.discard)(member)
    return tuple(sorted(kept))


def _wounds(state: GameState, event: ev.WoundsLost) -> None:
    if piece := state.models.get(event.model):
        state.models[event.model] = replace(piece, wounds=max(piece.wounds - event.count, 0))


def _status(state: GameState, event: ev.StatusChanged) -> None:
    if piece := state.models.get(event.model):
        state.models[event.model] = replace(piece, status=event.status)


def _condition(state: GameState, event: ev.ConditionChanged) -> None:
    pieces = state.pieces(event.scope)
    if piece := pieces.get(event.subject):
        pieces[event.subject] = replace(piece, conditions=_with(piece.conditions, event.condition, event.on))


def _counter(state: GameState, event: ev.CounterChanged) -> None:
    pieces = state.pieces(event.scope)
    if piece := pieces.get(event.subject):
        totals = piece.counters | {event.counter: piece.counters.get(event.counter, 0) + event.by}
        pieces[event.subject] = replace(piece, counters={k: totals[k] for k in sorted(totals) if totals[k]})


def _weapon(state: GameState, event: ev.WeaponChanged) -> None:
    if piece := state.models.get(event.model):
        entry = (event.weapon, event.profile or "", event.condition)
        state.models[event.model] = replace(piece, weapons=_with(piece.weapons, entry, event.on))


def _contact(state: GameState, event: ev.ContactChanged) -> None:
    if event.model != event.other and event.model in state.models and event.other in state.models:
        for one, other in ((event.model, event.other), (event.other, event.model)):
            piece = state.models[one]
            state.models[one] = replace(piece, contacts=_with(piece.contacts, other, event.on))


def _moved(state: GameState, event: ev.Moved) -> None:
    if piece := state.models.get(event.model):
        state.models[event.model] = replace(piece, position=event.to)


def _round(state: GameState, event: ev.RoundStarted) -> None:
    state.round, state.phase, state.phase_side = event.number, None, None
    state.effects = tuple(effect for effect in state.effects if effect.lasts == "game")


def _phase(state: GameState, event: ev.PhaseStarted) -> None:
    state.phase, state.phase_side = event.phase, event.side


def _detail(state: GameState, event: ev.DetailChanged) -> None:
    state.detail = event.detail


def _effect(state: GameState, event: ev.EffectDeclared) -> None:
    state.effects = (*state.effects, event)
    if event.lasts == "action":
        state.pending_effects = (*state.pending_effects, event)


def _action(state: GameState, _: ev.Declared) -> None:
    """Expires the effects that last one action, once the action that they covered is over."""
    if state.effects:
        state.effects = tuple(e for e in state.effects if e.lasts != "action" or e in state.pending_effects)
        state.pending_effects = ()


def _ended(state: GameState, event: ev.GameEnded) -> None:
    state.result = event


def _ruled(state: GameState, event: ev.Ruled) -> None:
    if event.decision == "result":
        state.void = False
    elif event.decision == "void" and event.about is None:
        state.void = True


_CHANGES: dict[type, Callable[[GameState, Any], None]] = {
    ev.WoundsLost: _wounds,
    ev.StatusChanged: _status,
    ev.ConditionChanged: _condition,
    ev.CounterChanged: _counter,
    ev.WeaponChanged: _weapon,
    ev.ContactChanged: _contact,
    ev.Moved: _moved,
    ev.RoundStarted: _round,
    ev.PhaseStarted: _phase,
    ev.DetailChanged: _detail,
    ev.EffectDeclared: _effect,
    ev.Declared: _action,
    ev.GameEnded: _ended,
    ev.Ruled: _ruled,
}
