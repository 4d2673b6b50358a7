"""What the rules keep between steps, and the small readings of a model that every procedure needs."""

from typing import NoReturn

from msgspec import Struct

from battlelog_projections.kernel.table import CannotFollow, Table
from battlelog_projections.replay import slots
from battlelog_projections.replay.slots import Slot
from battlelog_projections.rules.rogue_trader.fighters import Fighter

Notes = dict[tuple[str, ...], float]
BLIND = "some blows or shots were not followed"


class Memory(Struct):
    """`done` is forgotten when a turn ends and `kept` is not. `moved` is each model's inches in its latest
    turn. `loose` units may or may not be in contact, and `presumed` casualties were not named by the log."""

    fighters: dict[str, Fighter]
    units: dict[str, tuple[Fighter, ...]]
    round: int = 0
    turn: int = 0
    order: tuple[str, ...] = ()
    played: tuple[str, ...] = ()
    side: str | None = None
    phase: int = 0
    ordered: bool = True
    done: Notes = {}
    kept: Notes = {}
    moved: dict[str, float] = {}
    locks: tuple[tuple[str, str], ...] = ()
    aboard: dict[str, str] = {}
    loose: frozenset[str] = frozenset()
    presumed: frozenset[str] = frozenset()
    unmeasured: frozenset[str] = frozenset()
    """Units that may have gone further in their latest turn than the log says."""


Battle = Table[Memory]


def done(table: Battle, *what: str) -> float:
    return table.memory.done.get(what, 0)


def note(table: Battle, *what: str, by: float = 1) -> None:
    table.memory.done = table.memory.done | {what: done(table, *what) + by}


def kept(table: Battle, *what: str) -> float | None:
    return table.memory.kept.get(what)


def keep(table: Battle, *what: str, value: float | None) -> None:
    """None forgets it."""
    others = {name: old for name, old in table.memory.kept.items() if name != what}
    table.memory.kept = others if value is None else others | {what: value}


def give_up(table: Battle, what: str) -> NoReturn:
    """The rest of the step needs a figure that neither the book nor the log gives."""
    table.unsupported(what)
    note(table, BLIND)
    raise CannotFollow


def measure(table: Battle, fighter: Fighter, name: str) -> float:
    printed = fighter.printed(name)
    if printed is None:
        give_up(table, f"{fighter.name}'s {name}")
    raised = kept(table, "raised", fighter.name, name) or 0
    return max(printed + raised + sum(by for _, by in table.declared(name, fighter.name)), 0)


def stat(table: Battle, fighter: Fighter, name: str) -> int:
    return int(measure(table, fighter, name))


def condition(table: Battle, name: str, what: str) -> Slot:
    """Of a unit or of a model, whichever the name is."""
    return slots.condition(name, what, "unit" if name in table.state.units else "model")


def has(table: Battle, name: str, what: str) -> bool:
    slot = condition(table, name, what)
    table.consult(slot)
    return bool(slots.read(table.state, slot))


def count(table: Battle, model: str, counter: str) -> int:
    table.consult(slots.counter(model, counter))
    return table.state.models[model].counters.get(counter, 0)


def wounds_lost(table: Battle, fighter: Fighter) -> int:
    table.consult(slots.wounds(fighter.name))
    return max(int(fighter.printed("W") or 0) - table.state.models[fighter.name].wounds, 0)
