"""A unit as it stands. A model outside any unit is a unit of one."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from battlelog_projections.kernel.citation import Rule
from battlelog_projections.kernel.target_numbers import TargetNumber
from battlelog_projections.replay import state_paths
from battlelog_projections.rules.rogue_trader import citations, notes, vocabulary
from battlelog_projections.rules.rogue_trader.fighters import Can, Fighter
from battlelog_projections.rules.rogue_trader.state import Context, stat
from battlelog_schemas.catalogue.names import key

T = TypeVar("T")


class Band:
    """`called` is the name that it was asked for by: its own, or one of its models'."""

    def __init__(self, ctx: Context, called: str | None) -> None:
        self.ctx, self.called = ctx, called or ""
        self.one = ctx.rules_state.fighters.get(self.called)
        self.name = self.one.unit if self.one else self.called
        self.members = ctx.rules_state.units[self.name]

    @property
    def side(self) -> str:
        own = self.members[0].side
        turned = self.shows(vocabulary.TURNED)
        return next((side for side in self.ctx.state.sides if side != own), own) if turned else own

    @property
    def alive(self) -> list[Fighter]:
        models = self.ctx.state.models
        return [fighter for fighter in self.members if models[fighter.name].status == vocabulary.ACTIVE]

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
        army = next(side.gang for side in self.ctx.state.opened.sides if side.name == foe.side)
        names = {key(name or "") for name in (foe.model.type, other.name, foe.side, army)} - {""}
        rules = self.first.abilities.instances
        return any(
            feeling in ability.definition.capabilities and key(ability.argument) in names for ability in rules
        )

    def can(self, capability: Can) -> int:
        return self.first.can(capability)

    def shows(self, what: str) -> bool:
        """As recorded, whatever doubt there is."""
        return bool(state_paths.read(self.ctx.state, self.ctx.condition_path(self.name, what)))

    def has(self, what: str) -> bool:
        alone = self.called != self.name and self.ctx.has(self.called, what)
        return alone or self.ctx.has(self.name, what)

    def gain(self, what: str, rule: Rule) -> None:
        self.ctx.set_condition(self.name, what, rule)

    def lose(self, what: str, rule: Rule) -> None:
        for name in dict.fromkeys((self.name, *(fighter.name for fighter in self.acting))):
            self.ctx.set_condition(name, what, rule, on=False)

    def admit_unknowns(self) -> None:
        for name in (name for fighter in self.acting for name in fighter.unknown):
            self.ctx.unsupported(name)
        if self.shows(vocabulary.SPLIT):
            self.ctx.unsupported("A unit that has split")

    def passes(self, purpose: str, rule: Rule, value: str, *modifiers: tuple[str, int]) -> bool:
        """2D6 against the leader's value, even if lower, and without one the troops'."""
        ctx = self.ctx
        testers = [leader] if (leader := self.leader) else self.alive or self.members
        scores = sorted({stat(ctx, fighter, value) for fighter in testers})
        score = scores[0] if value == "Cl" else ctx.choose(f"whose {value}", scores[::-1])
        need = TargetNumber(score, f"{value} {score}", modifiers, under=True, dice=2, coarse=True)
        return ctx.test(purpose, rule, need, testers[0].name, self.name).passed

    @property
    def foes(self) -> list["Band"]:
        """The units that it is in contact with."""
        pairs = self.ctx.rules_state.locks if self.shows(vocabulary.ENGAGED) else ()
        others = (
            Band(self.ctx, one if two == self.name else two) for one, two in pairs if self.name in (one, two)
        )
        return [other for other in others if other.alive and other.shows(vocabulary.ENGAGED)]

    @property
    def surely_engaged(self) -> bool:
        return bool(self.foes) and self.name not in self.ctx.rules_state.loose

    def engage(self, other: "Band", rule: Rule) -> None:
        rules_state, pair = self.ctx.rules_state, (min(self.name, other.name), max(self.name, other.name))
        rules_state.locks = tuple(dict.fromkeys((*rules_state.locks, pair)))
        for band in (self, other):
            band.gain(vocabulary.ENGAGED, rule)

    def part(self, rule: Rule, other: "Band | None" = None) -> None:
        """From one foe, or from them all."""
        rules_state, foes = self.ctx.rules_state, self.foes
        ending = {self.name, other.name} if other else {self.name}
        rules_state.locks = tuple(pair for pair in rules_state.locks if not ending.issubset(pair))
        for band in (self, *foes):
            if not band.foes:
                band.lose(vocabulary.ENGAGED, rule)
                band.lose(vocabulary.PURSUING, citations.PURSUIT)

    def unspent(self, fighter: Fighter, what: str, allowed: int) -> int:
        """A unit's line does not say which of its like models acted, so one named later swaps with a mate."""
        ctx, used = self.ctx, notes.ATTACKS_USED.get(self.ctx, what, fighter.name)
        if self.one and used and notes.ATTACKS_PRESUMED.get(ctx, what, fighter.name):
            kit = fighter.model.weapons
            idle = (f for f in self.alive if not notes.ATTACKS_USED.get(ctx, what, f.name))
            if mate := next((f for f in idle if f.model.weapons == kit), None):
                for name, sign in ((mate.name, 1), (fighter.name, -1)):
                    notes.ATTACKS_USED.add(ctx, what, name, by=sign * used)
                    notes.ATTACKS_PRESUMED.add(ctx, what, name, by=sign * used)
                return allowed
        return max(allowed - used, 0)

    def spend(self, fighter: Fighter, what: str) -> None:
        notes.ATTACKS_USED.add(self.ctx, what, fighter.name)
        if not self.one:
            notes.ATTACKS_PRESUMED.add(self.ctx, what, fighter.name)

    def perhaps_alive(self) -> list[Fighter]:
        """Casualties that the log did not name, who may be the ones that a finished line shows acting."""
        if self.one or self.ctx.dice_left(vocabulary.HIT) is None:
            return []
        return [fighter for fighter in self.members if fighter.name in self.ctx.rules_state.presumed]


def every_band(ctx: Context, side: str | None = None) -> list[Band]:
    bands = (Band(ctx, name) for name in ctx.rules_state.units)
    return [band for band in bands if side in (None, band.side) and band.alive]


def in_some_order(ctx: Context, topic: str, items: Sequence[T], kind: Callable[[T], object]) -> list[T]:
    """Where models differ, a log may begin with any run of like ones."""
    kinds = list(map(kind, items))
    starts = [at for at in range(len(items)) if not at or kinds[at] != kinds[at - 1]][:6] or [0]
    start = starts[0] if ctx.dice_left(vocabulary.HIT) is None else ctx.choose(topic, starts)
    return [*items[start:], *items[:start]]
