"""The sixth-edition draft of January 2012, as the kernel sees it. It is not the published game."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from battlelog_projections.kernel.coverage import Covered
from battlelog_projections.kernel.glance import Glance
from battlelog_projections.kernel.system import System
from battlelog_projections.kernel.table import CannotFollow
from battlelog_projections.replay import slots
from battlelog_projections.replay.slots import Slot, Value
from battlelog_projections.replay.state import GameState
from battlelog_projections.rosters import printed_model
from battlelog_projections.rules.sixth_edition import (
    armoury,
    casualties,
    listing,
    mustering,
    playing,
    prompts,
    scoring,
    turns,
    words,
)
from battlelog_projections.rules.sixth_edition.memory import Battle, Memory
from battlelog_projections.rules.sixth_edition.troopers import Trooper
from battlelog_schemas import events as ev
from battlelog_schemas.forces import Model
from battlelog_schemas.roster import RosterEntry

_MORALE = (words.SHAKEN, words.BROKEN, words.STUNNED)


class SixthEditionDraft(System[Memory]):
    name = "sixth-edition"
    title = "Sixth-edition draft (January 2012, not the published game)"
    version = "1"
    vocabulary = words.VOCABULARY

    def begin(self, state: GameState) -> Memory:
        troopers = {m.name: Trooper(m, side.name) for side in state.opened.sides for m in side.models}
        units: dict[str, tuple[Trooper, ...]] = {}
        for trooper in troopers.values():
            units[trooper.unit] = (*units.get(trooper.unit, ()), trooper)
        gap = state.detail != "every roll"
        unseen = frozenset(units if gap else ())
        return Memory(troopers, units, unseen=unseen, had_gap=gap, uncounted=state.detail == "result")

    def play(self, table: Battle, marker: ev.Marker) -> None:
        playing.admit_mission(table)
        match marker:
            case ev.Declared():
                playing.take(table, marker)
                scoring.note_finisher(table, marker)
            case ev.RoundStarted():
                turns.start_cycle(table, marker.number)
            case ev.PhaseStarted():
                turns.start_phase(table, marker.phase, marker.side)
            case ev.DetailChanged() if marker.detail != "every roll" or table.memory.in_gap:
                turns.lose_track(table)
                table.memory.uncounted |= marker.detail == "result"
            case ev.GameEnded():
                scoring.end_game(table, marker)
        table.memory.in_gap = table.state.detail != "every roll"

    def skim(self, table: Battle, action: ev.Declared) -> None:
        table.memory.dry = True
        with contextlib.suppress(CannotFollow):
            playing.take(table, action)
        table.memory.dry = False

    def offers(self, state: GameState, memory: Memory) -> list[ev.Marker]:
        return prompts.offers(Glance(self, state, memory))

    def settle(self, state: GameState) -> Iterable[ev.Outcome]:
        return casualties.settle(state)

    def doubts(self, state: GameState, action: ev.Declared | None) -> Iterator[Slot]:
        """Casualties are logged at every level but the last, so only lesser harm can go unseen."""
        named = (action.target or action.actor or "") if action else None
        for name, model in state.profiles.items():
            unit = model.unit or name
            if named not in (None, name, unit):
                continue
            yield from (slots.condition(unit, each, "unit" if model.unit else "model") for each in _MORALE)
            if "T" not in model.profile:
                yield from (
                    slots.condition(name, words.IMMOBILISED),
                    slots.counter(name, words.WEAPON_DAMAGE),
                )
            elif model.profile.get("W") != 1:
                yield slots.wounds(name)

    def possible(self, state: GameState, slot: Slot) -> Sequence[Value]:
        recorded = slots.read(state, slot)
        if isinstance(recorded, bool):
            return False, True
        return range(recorded, 5) if isinstance(recorded, int) and slot.aspect == "counter" else ()

    def muster(self, gang: str | None, entry: RosterEntry, folder: Path | None) -> Model:
        return mustering.equipped(printed_model(entry, entry.name))

    def weapon_name(self, written: str, folder: Path | None) -> str | None:
        found = armoury.weapon_named(written)
        return found.name if found else None

    def coverage(self) -> Iterable[Covered]:
        return listing.coverage()


SYSTEM = SixthEditionDraft()
