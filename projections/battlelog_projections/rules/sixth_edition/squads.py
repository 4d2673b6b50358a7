"""A unit as it stands on the table, with any characters that have joined it."""

from msgspec.structs import replace

from battlelog_projections.kernel.needs import Rule
from battlelog_projections.replay import slots
from battlelog_projections.replay.slots import Slot
from battlelog_projections.rules.sixth_edition import book, charts, words
from battlelog_projections.rules.sixth_edition.effects import Can, effects_of
from battlelog_projections.rules.sixth_edition.memory import Battle
from battlelog_projections.rules.sixth_edition.troopers import Trooper
from battlelog_schemas.events import Scope


def note(table: Battle, *key: str, by: int = 1) -> None:
    """Remember something until the end of the turn."""
    turn = table.memory.turn
    table.memory.turn = replace(turn, notes=turn.notes.plus(*key, by=by))


def noted(table: Battle, *key: str) -> int:
    return table.memory.turn.notes(*key)


def keep(table: Battle, *key: str, by: int = 1) -> None:
    """Remember something for the rest of the game."""
    table.memory.game = table.memory.game.plus(*key, by=by)


def add(table: Battle, slot: Slot, by: int, rule: Rule) -> None:
    if by:
        table.apply(slots.change(slot, 0, by), rule)


def granted(table: Battle, name: str, capability: Can) -> int:
    """What stratagems have given a side or a unit."""
    names = table.memory.granted.get(name)
    return effects_of(names).can(capability) if names else 0


def stat(table: Battle, trooper: Trooper, key: str) -> int:
    """A characteristic, with any declared effects."""
    value = trooper.stats.get(key, 0)
    if table.state.effects:
        value += sum(by for _, by in table.declared(key, trooper.name))
    return charts.within(value, 0, 10)


def unit_of(table: Battle, name: str | None) -> str:
    trooper = table.memory.troopers.get(name or "")
    return trooper.unit if trooper else name or ""


def every_squad(table: Battle, side: str | None = None) -> list["Squad"]:
    """The units that still have a model in play."""
    memory = table.memory
    names = (n for n, unit in memory.units.items() if side in (None, unit[0].side) and n not in memory.joined)
    return [squad for name in names if (squad := Squad(table, name)).alive]


class Squad:
    """It may be named by any of its models. In close combat a joined character stands `apart`."""

    def __init__(self, table: Battle, name: str | None, *, apart: bool = False) -> None:
        memory, own = table.memory, unit_of(table, name)
        self.table = table
        self.host = memory.joined.get(own, own)
        self.name = own if apart else self.host
        self.parts = [self.name]
        self.parts += [] if apart else [guest for guest, host in memory.joined.items() if host == self.name]
        self.troopers = [trooper for part in self.parts for trooper in memory.units[part]]
        self.side = self.troopers[0].side

    @property
    def alive(self) -> list[Trooper]:
        pieces = self.table.state.models
        return [trooper for trooper in self.troopers if pieces[trooper.name].status == words.ACTIVE]

    @property
    def models(self) -> list[Trooper]:
        """Those alive, or all of a unit that is played on after its end."""
        return self.alive or self.troopers

    @property
    def is_vehicle(self) -> bool:
        return self.troopers[0].is_vehicle

    def can(self, capability: Can) -> int:
        """Its level of a universal rule."""
        table, levels = self.table, [trooper.can(capability) for trooper in self.models]
        level = max(levels)
        if level and table.setting(words.UNIVERSAL) == "all models":
            level = min(levels)
        if table.memory.granted:
            return max(level, granted(table, self.side, capability), granted(table, self.name, capability))
        return level

    def all_can(self, capability: Can) -> bool:
        return all(trooper.can(capability) for trooper in self.models)

    def any_can(self, capability: Can) -> bool:
        return any(trooper.can(capability) for trooper in self.models)

    @property
    def unknowns(self) -> list[str]:
        return [what for trooper in self.models for what in trooper.unknown]

    def admit_unknowns(self) -> None:
        for what in self.unknowns[:1]:
            self.table.unsupported(what)

    @property
    def has_doubtful_losses(self) -> bool:
        table, aspects = self.table, (slots.status, slots.wounds)
        return table.memory.uncounted or any(
            table.doubted(of(t.name)) for t in self.troopers for of in aspects
        )

    def admit_doubtful_losses(self) -> None:
        """Call before relying on how many models and Wounds it has left."""
        if self.has_doubtful_losses:
            self.table.unsupported("Earlier casualties that the log leaves in doubt")

    # Conditions

    def _slots(self, condition: str) -> list[Slot]:
        """The condition of a unit of one may be written under either name."""
        troopers = self.table.memory.units[self.host]
        own = slots.condition(self.host, condition, scope_of(self.table, self.host))
        alone = len(troopers) == 1 and troopers[0].name != self.host
        return [own, slots.condition(troopers[0].name, condition)] if alone else [own]

    def shows(self, condition: str) -> bool:
        """Whether the record has the condition, in doubt or not."""
        pieces = self.table.state.pieces
        return any(
            condition in pieces(slot.scope)[slot.subject].conditions for slot in self._slots(condition)
        )

    def has(self, condition: str) -> bool:
        self.table.consult(self._slots(condition)[0])
        return self.shows(condition)

    def doubted(self, condition: str) -> bool:
        return self.table.doubted(self._slots(condition)[0])

    def stated(self, condition: str) -> bool | None:
        said = (self.table.stated(slot) for slot in self._slots(condition))
        return next((bool(value) for value in said if value is not None), None)

    def gain(self, condition: str, rule: Rule) -> None:
        choices = self._slots(condition)
        slot = next((slot for slot in choices if self.table.stated(slot)), choices[0])
        self.table.apply(slots.change(slot, False, True), rule)

    def lose(self, condition: str, rule: Rule) -> None:
        for slot in self._slots(condition):
            if slots.read(self.table.state, slot) or self.table.doubted(slot):
                self.table.apply(slots.change(slot, True, False), rule)

    @property
    def is_immobile(self) -> bool:
        if self.any_can(Can.NEVER_MOVE) or self.has(words.IMMOBILE):
            return True
        if not self.is_vehicle:
            return False
        crippled = [slots.condition(trooper.name, words.IMMOBILISED) for trooper in self.models]
        self.table.consult(*crippled)
        return any(slots.read(self.table.state, slot) for slot in crippled)

    @property
    def last_move(self) -> str | None:
        """The Move action of its last Movement phase."""
        memory = self.table.memory
        if self.host in memory.moves or self.host not in memory.unseen:
            return memory.moves.get(self.host)
        guess = self.table.unknown(book.MOVE, "the unit's last move was not logged", ("turns", "moves"))
        memory.moves = memory.moves | {self.host: guess}
        return guess

    @property
    def has_moved(self) -> bool:
        return self.last_move not in (None, "turns")

    @property
    def is_sitting_target(self) -> bool:
        return not self.has_moved or self.has(words.STUNNED) or self.is_immobile

    @property
    def foes(self) -> list["Squad"]:
        """The units that it is locked with."""
        pairs = (pair for pair in self.table.memory.locks if self.host in pair)
        others = (Squad(self.table, pair[pair[0] == self.host]) for pair in pairs)
        return [other for other in others if other.alive]

    def of_leader(self, key: str) -> int:
        """A characteristic of the squad leader. The log does not say whom the enemy named in its place."""
        table, models = self.table, self.models
        first = max(table.memory.units[self.name], key=_rank)
        leaders = [first] if first in models else []
        if not leaders or table.memory.presumed.intersection(trooper.name for trooper in self.troopers):
            leaders += sorted(models, key=_rank)
        guests = [trooper for trooper in models if trooper.unit != self.name]
        if guests:
            values = {stat(table, trooper, key) for trooper in guests + leaders}
            return table.choose(f"leader's {key}", sorted(values, reverse=True))
        options = list(dict.fromkeys(stat(table, trooper, key) for trooper in leaders))
        return table.unknown(book.LEADER, "the log does not say who leads the unit", options, presume=True)


def scope_of(table: Battle, unit: str) -> Scope:
    return "unit" if unit in table.state.units else "model"


def _rank(trooper: Trooper) -> tuple[int, ...]:
    return trooper.can(Can.LEAD), trooper.can(Can.CHARACTER), trooper.stats.get("Ld", 0)
