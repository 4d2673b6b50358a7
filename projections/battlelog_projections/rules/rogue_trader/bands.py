"""A unit as it stands. A model outside any unit is a unit of one."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from battlelog_projections.kernel.needs import Need, Rule
from battlelog_projections.replay import slots
from battlelog_projections.rules.rogue_trader import book, words
from battlelog_projections.rules.rogue_trader.fighters import Can, Fighter
from battlelog_projections.rules.rogue_trader.memory import Battle, condition, done, has, note, stat
from battlelog_schemas.catalogue.names import key

T = TypeVar("T")


class Band:
    """`called` is the name that it was asked for by: its own, or one of its models'."""

    def __init__(self, table: Battle, called: str | None) -> None:
        self.table, self.called = table, called or ""
        self.one = table.memory.fighters.get(self.called)
        self.name = self.one.unit if self.one else self.called
        self.members = table.memory.units[self.name]

    @property
    def side(self) -> str:
        own = self.members[0].side
        turned = self.shows(words.TURNED)
        return next((side for side in self.table.state.sides if side != own), own) if turned else own

    @property
    def alive(self) -> list[Fighter]:
        models = self.table.state.models
        return [fighter for fighter in self.members if models[fighter.name].status == words.ACTIVE]

    @property
    def acting(self) -> list[Fighter]:
        return [self.one] if self.one else self.alive

    @property
    def first(self) -> Fighter:
        return (self.acting or self.members)[0]

    @property
    def leader(self) -> Fighter | None:
        """The one marked as such, or else the first listed."""
        leader = next((each for each in self.members if each.can(Can.LEAD)), self.members[0])
        return leader if leader in self.alive and not leader.can(Can.LEADERLESS) else None

    @property
    def pace(self) -> float:
        return (self.first.printed("M") or 0) - self.first.burden

    def singles_out(self, other: "Band", feeling: Can) -> bool:
        """`Fears (X)` and `Hates (X)` name a type, a unit, a side or an army."""
        foe = other.first
        army = next(side.gang for side in self.table.state.opened.sides if side.name == foe.side)
        names = {key(name or "") for name in (foe.model.type, other.name, foe.side, army)} - {""}
        rules = self.first.effects.units
        return any(feeling in held.unit.capabilities and key(held.argument) in names for held in rules)

    def can(self, capability: Can) -> int:
        return self.first.can(capability)

    def shows(self, what: str) -> bool:
        """As recorded, whatever doubt there is."""
        return bool(slots.read(self.table.state, condition(self.table, self.name, what)))

    def has(self, what: str) -> bool:
        alone = self.called != self.name and has(self.table, self.called, what)
        return alone or has(self.table, self.name, what)

    def gain(self, what: str, rule: Rule) -> None:
        self.table.set(condition(self.table, self.name, what), True, rule)

    def lose(self, what: str, rule: Rule) -> None:
        for name in dict.fromkeys((self.name, *(fighter.name for fighter in self.acting))):
            self.table.set(condition(self.table, name, what), False, rule)

    def admit_unknowns(self) -> None:
        for name in (name for fighter in self.acting for name in fighter.unknown):
            self.table.unsupported(name)
        if self.shows(words.SPLIT):
            self.table.unsupported("A unit that has split")

    def passes(self, purpose: str, rule: Rule, value: str, *modifiers: tuple[str, int]) -> bool:
        """2D6 against the leader's value, even if lower, and without one the troops'."""
        table = self.table
        testers = [leader] if (leader := self.leader) else self.alive or self.members
        scores = sorted({stat(table, fighter, value) for fighter in testers})
        score = scores[0] if value == "Cl" else table.choose(f"whose {value}", scores[::-1])
        need = Need(score, f"{value} {score}", modifiers, under=True, dice=2, coarse=True)
        return table.test(purpose, rule, need, testers[0].name, self.name).passed

    @property
    def foes(self) -> list["Band"]:
        """The units that it is in contact with."""
        pairs = self.table.memory.locks if self.shows(words.ENGAGED) else ()
        others = (
            Band(self.table, one if two == self.name else two)
            for one, two in pairs
            if self.name in (one, two)
        )
        return [other for other in others if other.alive and other.shows(words.ENGAGED)]

    @property
    def surely_engaged(self) -> bool:
        return bool(self.foes) and self.name not in self.table.memory.loose

    def engage(self, other: "Band", rule: Rule) -> None:
        memory, pair = self.table.memory, (min(self.name, other.name), max(self.name, other.name))
        memory.locks = tuple(dict.fromkeys((*memory.locks, pair)))
        for band in (self, other):
            band.gain(words.ENGAGED, rule)

    def part(self, rule: Rule, other: "Band | None" = None) -> None:
        """From one foe, or from them all."""
        memory, foes = self.table.memory, self.foes
        ending = {self.name, other.name} if other else {self.name}
        memory.locks = tuple(pair for pair in memory.locks if not ending.issubset(pair))
        for band in (self, *foes):
            if not band.foes:
                band.lose(words.ENGAGED, rule)
                band.lose(words.PURSUING, book.PURSUIT)

    def unspent(self, fighter: Fighter, what: str, allowed: int) -> int:
        """A unit's line does not say which of its like models acted, so one named later swaps with a mate."""
        table, used = self.table, done(self.table, what, fighter.name)
        if self.one and used and done(table, what, fighter.name, "perhaps"):
            kit = fighter.model.weapons
            mates = (f for f in self.alive if f.model.weapons == kit and not done(table, what, f.name))
            if mate := next(mates, None):
                for name, sign in ((mate.name, 1), (fighter.name, -1)):
                    note(table, what, name, by=sign * used)
                    note(table, what, name, "perhaps", by=sign * used)
                return allowed
        return max(allowed - int(used), 0)

    def spend(self, fighter: Fighter, what: str) -> None:
        note(self.table, what, fighter.name)
        if not self.one:
            note(self.table, what, fighter.name, "perhaps")

    def perhaps_alive(self) -> list[Fighter]:
        """Casualties that the log did not name, who may be the ones that a finished line shows acting."""
        if self.one or self.table.dice_left(words.HIT) is None:
            return []
        return [fighter for fighter in self.members if fighter.name in self.table.memory.presumed]


def every_band(table: Battle, side: str | None = None) -> list[Band]:
    bands = (Band(table, name) for name in table.memory.units)
    return [band for band in bands if side in (None, band.side) and band.alive]


def in_some_order(table: Battle, topic: str, items: Sequence[T], kind: Callable[[T], object]) -> list[T]:
    """Where models differ, a log may begin with any run of like ones."""
    kinds = list(map(kind, items))
    starts = [at for at in range(len(items)) if not at or kinds[at] != kinds[at - 1]][:6] or [0]
    start = starts[0] if table.dice_left(words.HIT) is None else table.choose(topic, starts)
    return [*items[start:], *items[:start]]
