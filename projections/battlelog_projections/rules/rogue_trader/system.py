"""Rogue Trader, as the kernel sees it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from battlelog_projections.kernel.coverage import Covered
from battlelog_projections.kernel.glance import Glance
from battlelog_projections.kernel.system import System
from battlelog_projections.replay import slots
from battlelog_projections.replay.slots import Slot, Value
from battlelog_projections.replay.state import GameState, starting_wounds
from battlelog_projections.rules.rogue_trader import book, farm, muster, playing, turns, words
from battlelog_projections.rules.rogue_trader.fighters import Fighter
from battlelog_projections.rules.rogue_trader.memory import Battle, Memory
from battlelog_schemas import events as ev
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.forces import Model
from battlelog_schemas.roster import RosterEntry

_OF_UNITS = (words.ROUTING, words.CONFUSED, words.FRENZIED, words.HIDING, words.PRONE, words.RALLIED)
_OF_MACHINES = (words.WILD, words.HALTED, words.BURNING, words.CLUMSY)
# The powers add their verbs to the vocabulary as they load.
book.REGISTRY.all()


class RogueTrader(System[Memory]):
    name = "rogue-trader"
    title = "Rogue Trader (1987)"
    version = "1"
    vocabulary = words.VOCABULARY

    def begin(self, state: GameState) -> Memory:
        fighters = {name: Fighter(model, state.side_of[name]) for name, model in state.profiles.items()}
        units = {
            f.unit: tuple(fighters[name] for name in state.members.get(f.unit, (f.name,)))
            for f in fighters.values()
        }
        logged = state.detail == "every roll"
        return Memory(fighters, units, ordered=logged, loose=frozenset(() if logged else units))

    def play(self, table: Battle, marker: ev.Marker) -> None:
        if isinstance(marker, ev.Declared):
            playing.take(table, marker)
        elif isinstance(marker, ev.PhaseStarted):
            turns.start_phase(table, marker.phase, marker.side)
        elif isinstance(marker, ev.RoundStarted):
            turns.start_round(table, marker.number)
        elif isinstance(marker, ev.GameEnded):
            farm.check_result(table, marker)
        elif isinstance(marker, ev.DetailChanged) and marker.detail != "every roll":
            turns.lose_track(table)

    def skim(self, table: Battle, action: ev.Declared) -> None:
        playing.skim(table, action)

    def offers(self, state: GameState, memory: Memory) -> list[ev.Marker]:
        return playing.offers(Glance(self, state, memory))

    def settle(self, state: GameState) -> Iterator[ev.Outcome]:
        for name, piece in state.models.items():
            if piece.status == words.ACTIVE and not piece.wounds and starting_wounds(state.profiles[name]):
                yield ev.StatusChanged(name, words.REMOVED)

    def doubts(self, state: GameState, action: ev.Declared | None) -> Iterator[Slot]:
        """Casualties are logged at every level but the last, so only lesser harm can go unseen."""
        for name, model in state.profiles.items():
            unit = model.unit or name
            struck = action is None or (action.target or action.actor) in (name, unit)
            if "Psi" in model.profile and (struck or (action and action.actor in (name, unit))):
                yield from (slots.counter(name, words.PSI_USED), slots.counter(name, words.AURA))
                yield slots.condition(name, words.HAMMERHAND)
            if not struck:
                continue
            moods = _OF_UNITS if action is None or not action.target else (words.ROUTING,)
            yield from (slots.condition(unit, each, "unit" if model.unit else "model") for each in moods)
            if starting_wounds(model) > 1:
                yield slots.wounds(name)
            if (action is None or not action.target) and Fighter(model, "").machine:
                yield from (slots.condition(name, each) for each in _OF_MACHINES)
                yield slots.counter(name, words.POWER_LOSS)

    def possible(self, state: GameState, slot: Slot) -> Sequence[Value]:
        if slot.aspect == "wounds":
            return range(state.models[slot.subject].wounds, 0, -1)
        if slot.aspect != "counter":
            return (False, True) if slot.aspect == "condition" else ()
        points = state.profiles[slot.subject].profile.get("Psi")
        return range(min(points, 100) + 1 if slot.key == (words.PSI_USED,) and isinstance(points, int) else 5)

    def muster(self, gang: str | None, entry: RosterEntry, folder: Path | None) -> Model:
        return muster.muster(entry)

    def weapon_name(self, written: str, folder: Path | None) -> str | None:
        return weapon.name if (weapon := muster.WEAPONS.get(key(written))) else None

    def coverage(self) -> Iterator[Covered]:
        units = book.REGISTRY.all().values()
        kinds = ("core rule", "special rule", "trait", "power", "mutation")
        yield from (unit.covered() for kind in kinds for unit in units if unit.kind == kind)
        for name, setting in words.VOCABULARY.settings.items():
            choices = " or ".join(f"`{value}`" for value in setting.values)
            yield Covered("setting", name, "Rogue Trader", written=f"{choices}. {setting.about}")


SYSTEM = RogueTrader()
