"""Necromunda, as the kernel sees it."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from battlelog_projections.kernel.coverage import Covered
from battlelog_projections.kernel.system import System
from battlelog_projections.kernel.table import CannotFollow
from battlelog_projections.replay import slots
from battlelog_projections.replay.slots import Slot, Value
from battlelog_projections.replay.state import GameState
from battlelog_projections.rules.necromunda import (
    actions,
    casualties,
    close_combat,
    end_phase,
    muster,
    post_battle,
    prompts,
    turns,
    words,
)
from battlelog_projections.rules.necromunda.effects import all_units
from battlelog_projections.rules.necromunda.fighters import Fighter
from battlelog_projections.rules.necromunda.kit import known_names
from battlelog_projections.rules.necromunda.memory import Battle, Memory
from battlelog_projections.rules.necromunda.timings import Witnessed
from battlelog_schemas import events as ev
from battlelog_schemas.catalogue.necromunda import load
from battlelog_schemas.forces import Model
from battlelog_schemas.roster import RosterEntry
from battlelog_schemas.vocabulary import Die

# Units add their own words to the vocabulary as they load.
all_units()


class Necromunda(System[Memory]):
    name = "necromunda"
    title = "Necromunda"
    version = "1"
    vocabulary = words.VOCABULARY

    def begin(self, state: GameState) -> Memory:
        sides = state.opened.sides
        on = tuple(name for name, value in state.opened.settings.items() if value == "on")
        fighters = {model.name: Fighter(model, side.name, on) for side in sides for model in side.models}
        crews = {side.name: tuple(model.name for model in side.models) for side in sides}
        witnesses: dict[object, list[Fighter]] = {}
        for who in fighters.values():
            for timing in who.effects.hooks:
                if isinstance(timing, Witnessed):
                    witnesses.setdefault(timing.of, []).append(who)
        return Memory(fighters, crews, witnesses=witnesses, after_gap=state.detail != "every roll")

    def play(self, table: Battle, marker: ev.Marker) -> None:
        match marker:
            case ev.Declared(verb=turns.PRIORITY):
                turns.roll_priority(table)
            case ev.Declared(verb=post_battle.CONVALESCES):
                post_battle.convalesce(table, marker.actor or "")
            case ev.Declared() if marker.verb in end_phase.TESTS:
                end_phase.take(table, marker)
            case ev.Declared():
                actions.take(table, marker)
                table.memory.after_gap = table.state.detail != "every roll"
            case ev.RoundStarted():
                end_phase.finish(table)
                turns.start_round(table)
            case ev.PhaseStarted():
                end_phase.begin(table)
            case ev.DetailChanged() if marker.detail != "every roll":
                table.memory.ordered, table.memory.after_gap = False, True
            case ev.GameEnded():
                _end_game(table)

    def skim(self, table: Battle, action: ev.Declared) -> None:
        memory = table.memory
        if action.verb == turns.PRIORITY:
            memory.stage, memory.ranking, memory.had_priority = "action", (), None
        elif action.verb in end_phase.TESTS:
            end_phase.declare(table, action)
        elif action.verb in actions.ACTIONS:
            memory.unsure_who_is_ready = True
            with contextlib.suppress(CannotFollow):
                deed = actions.declare(table, action)
                if action.verb in ("charges", "fights"):
                    close_combat.open_reactions(deed, {})

    def offers(self, state: GameState, memory: Memory) -> list[ev.Marker]:
        return prompts.offers(state, memory)

    def settle(self, state: GameState) -> Iterable[ev.Outcome]:
        return casualties.settle(state)

    def doubts(self, state: GameState, action: ev.Declared | None) -> Iterator[Slot]:
        if action is None or action.verb == end_phase.BOTTLE:
            sides = state.sides if action is None else [action.actor or ""]
            yield from (slots.condition(side, words.BOTTLED, "side") for side in sides)
        if action is None:
            for name in state.models:
                yield from (*_health(name), *_ammunition(state, name))
        elif action.actor in state.models:
            yield from _ammunition(state, action.actor)
            yield from _health(action.target or action.actor)
            if action.verb != "shoots":
                yield slots.status(action.actor)

    def possible(self, state: GameState, slot: Slot) -> Sequence[Value]:
        recorded = slots.read(state, slot)
        if slot.aspect == "status":
            return () if recorded in words.GONE else words.ON_THE_TABLE
        if slot.aspect == "wounds" and isinstance(recorded, int):
            return range(min(recorded, 12), -1, -1)
        if slot.aspect == "counter" and isinstance(recorded, int):
            toughness = state.profiles[slot.subject].profile.get("T")
            return range(recorded, min(toughness, 12) if isinstance(toughness, int) else 0)
        return (False, True) if isinstance(recorded, bool) else ()

    def die(self, state: GameState, purpose: str) -> Die:
        if purpose == words.INJURY and self.setting(state, words.INJURY_DIE) == "book":
            return words.INJURY_DIE_AS_PRINTED
        return super().die(state, purpose)

    def coverage(self) -> Iterable[Covered]:
        return (unit.covered() for unit in all_units().values() if unit.kind != "dose")

    def muster(self, gang: str | None, entry: RosterEntry, folder: Path | None) -> Model:
        return muster.muster(gang, entry, folder)

    def gang_name(self, gang: str, folder: Path | None) -> str:
        return muster.gang_name(gang, folder)

    def known_names(self, folder: Path | None) -> Iterator[str]:
        yield from (gang.name for gang in load(folder).gangs())
        yield from (unit.name for unit in all_units().values())
        yield from known_names(load(folder))

    def weapon_name(self, written: str, folder: Path | None) -> str | None:
        if written.lower() in ("unarmed", "fists", "bare hands"):
            return "unarmed"
        found = load(folder).weapon(written)
        return found.name if found else None


def _end_game(table: Battle) -> None:
    """A game may be conceded at any point up to its Bottle tests, and needs no End phase with one gang
    left."""
    memory = table.memory
    turns.close_run(table)
    if memory.stage == "end" and memory.contested and memory.end_step:
        end_phase.finish(table)


def _health(name: str) -> list[Slot]:
    counter, broken = slots.counter(name, words.FLESH_WOUND), slots.condition(name, words.BROKEN)
    return [slots.status(name), slots.wounds(name), counter, broken]


def _ammunition(state: GameState, name: str) -> list[Slot]:
    return [
        slots.weapon(name, key, words.OUT_OF_AMMO, profile)
        for key, weapon in state.profiles[name].weapons_by_key().items()
        for profile in (None, *(profile.name for profile in weapon.profiles))
    ]


SYSTEM = Necromunda()
