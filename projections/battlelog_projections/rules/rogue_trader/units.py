"""A unit during a step: its models, its conditions and its combats. A lone model is a unit of one."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from battlelog_projections.kernel import Rule, TargetNumber
from battlelog_projections.replay import state_paths
from battlelog_schemas.catalogue.names import key
from . import citations, notes, vocabulary
from .models import Can, Model
from .state import Context, stat

T = TypeVar("T")


class Unit:
    """A view of one unit. `logged_name` is the unit's name, or that of its `named_model`."""

    def __init__(self, ctx: Context, name: str | None) -> None:
        self.ctx, self.logged_name = ctx, name or ""
        self.named_model = ctx.rules_state.models.get(self.logged_name)
        self.name = self.named_model.unit if self.named_model else self.logged_name
        self.members = ctx.rules_state.units[self.name]

    @property
    def side(self) -> str:
        own = self.members[0].side
        turned = self.shows(vocabulary.CHANGED_SIDES)
        return next((side for side in self.ctx.state.sides if side != own), own) if turned else own

    @property
    def alive(self) -> list[Model]:
        models = self.ctx.state.models
        return [model for model in self.members if models[model.name].status == vocabulary.ACTIVE]

    @property
    def acting(self) -> list[Model]:
        """The model that the log names, or else all that are alive."""
        return [self.named_model] if self.named_model else self.alive

    @property
    def first(self) -> Model:
        return (self.acting or self.members)[0]

    @property
    def leader(self) -> Model | None:
        """The model with the Leader rule, or else the first listed. None if it is gone."""
        leader = next((each for each in self.members if each.can(Can.LEADER)), self.members[0])
        return leader if leader in self.alive and not leader.can(Can.LEADERLESS) else None

    @property
    def carrier(self) -> Model | None:
        """The vehicle or building that it is in."""
        rules_state = self.ctx.rules_state
        return rules_state.models.get(rules_state.aboard.get(self.first.name, ""))

    @property
    def pace(self) -> float:
        return (self.first.printed("M") or 0) - self.first.burden

    def feels_towards(self, other: "Unit", feeling: Can) -> bool:
        """Whether its `Fears (X)` or `Hates (X)` names the other's type, unit, side or army."""
        foe = other.first
        army = next(side.gang for side in self.ctx.state.opened.sides if side.name == foe.side)
        names = {key(name or "") for name in (foe.stored.type, other.name, foe.side, army)} - {""}
        felt = (each for each in self.first.abilities.instances if feeling in each.definition.capabilities)
        return any(key(ability.argument) in names for ability in felt)

    def can(self, capability: Can) -> int:
        return self.first.can(capability)

    def shows(self, what: str) -> bool:
        """Whether the log shows the condition. Unlike `has`, this ignores any doubt about it."""
        return bool(state_paths.read(self.ctx.state, self.ctx.condition_path(self.name, what)))

    def has_done(self, verb: str) -> bool:
        """Whether it has taken this action this turn."""
        return notes.ACTED.get(self.ctx, verb, self.name)

    def has(self, what: str) -> bool:
        alone = self.logged_name != self.name and self.ctx.has(self.logged_name, what)
        return alone or self.ctx.has(self.name, what)

    def gain(self, what: str, rule: Rule) -> None:
        self.ctx.set_condition(self.name, what, rule)

    def lose(self, what: str, rule: Rule) -> None:
        for name in dict.fromkeys((self.name, *(model.name for model in self.acting))):
            self.ctx.set_condition(name, what, rule, on=False)

    def report_unknowns(self) -> None:
        """Tells the audit of any rule or kit of its own that the rules cannot follow."""
        self.ctx.unknown_abilities(name for model in self.acting for name in model.unknown)
        if self.shows(vocabulary.SPLIT):
            self.ctx.unsupported("A unit that has split")

    def passes(self, purpose: str, rule: Rule, value: str, *modifiers: tuple[str, int]) -> bool:
        """Tests 2D6 against the leader's characteristic, even if lower, or the troops' without a leader."""
        ctx = self.ctx
        testers = [leader] if (leader := self.leader) else self.alive or self.members
        scores = sorted({stat(ctx, model, value) for model in testers})
        score = scores[0] if value == "Cl" else ctx.choose(f"whose {value}", scores[::-1])
        to_pass = TargetNumber(score, f"{value} {score}", modifiers, under=True, dice=2, coarse=True)
        return ctx.test(purpose, rule, to_pass, testers[0].name, self.name).passed

    @property
    def foes(self) -> list["Unit"]:
        """The units that it is in contact with."""
        pairs = self.ctx.rules_state.combats if self.shows(vocabulary.ENGAGED) else ()
        names = (one if two == self.name else two for one, two in pairs if self.name in (one, two))
        others = (Unit(self.ctx, name) for name in names)
        return [other for other in others if other.alive and other.shows(vocabulary.ENGAGED)]

    @property
    def combat_in_doubt(self) -> bool:
        return self.name in self.ctx.rules_state.combat_in_doubt

    @property
    def surely_engaged(self) -> bool:
        return bool(self.foes) and not self.combat_in_doubt

    def engage(self, other: "Unit", rule: Rule) -> None:
        rules_state, pair = self.ctx.rules_state, (min(self.name, other.name), max(self.name, other.name))
        rules_state.combats = tuple(dict.fromkeys((*rules_state.combats, pair)))
        for unit in (self, other):
            unit.gain(vocabulary.ENGAGED, rule)

    def disengage(self, rule: Rule, other: "Unit | None" = None) -> None:
        """Ends its combat with one enemy, or with all of them."""
        rules_state, foes = self.ctx.rules_state, self.foes
        ending = {self.name, other.name} if other else {self.name}
        rules_state.combats = tuple(pair for pair in rules_state.combats if not ending.issubset(pair))
        for unit in (self, *foes):
            if not unit.foes:
                unit.lose(vocabulary.ENGAGED, rule)
                unit.lose(vocabulary.PURSUING, citations.PURSUIT)

    def unspent(self, model: Model, what: str, allowed: int) -> int:
        """How many of its `allowed` attacks a model has left.

        A unit's line does not say which of its identical models attacked. If a later line names one of those
        presumed to have, the attacks are moved to an identical model that has made none.
        """
        ctx, used = self.ctx, notes.ATTACKS_USED.get(self.ctx, what, model.name)
        if self.named_model and used and notes.ATTACKS_PRESUMED.get(ctx, what, model.name):
            kit = model.stored.weapons
            idle = (m for m in self.alive if not notes.ATTACKS_USED.get(ctx, what, m.name))
            if mate := next((m for m in idle if m.stored.weapons == kit), None):
                for name, sign in ((mate.name, 1), (model.name, -1)):
                    notes.ATTACKS_USED.add(ctx, what, name, by=sign * used)
                    notes.ATTACKS_PRESUMED.add(ctx, what, name, by=sign * used)
                return allowed
        return max(allowed - used, 0)

    def spend(self, model: Model, what: str) -> None:
        notes.ATTACKS_USED.add(self.ctx, what, model.name)
        if not self.named_model:
            notes.ATTACKS_PRESUMED.add(self.ctx, what, model.name)

    def presumed_casualties(self) -> list[Model]:
        """Its presumed casualties. The real ones may have been others, so these may still act in a log."""
        if self.named_model or self.ctx.dice_left(vocabulary.HIT) is None:
            return []
        return [model for model in self.members if model.name in self.ctx.rules_state.presumed_casualties]


def every_unit(ctx: Context, side: str | None = None) -> list[Unit]:
    """The units that still have a model on the table."""
    units = (Unit(ctx, name) for name in ctx.rules_state.units)
    return [unit for unit in units if side in (None, unit.side) and unit.alive]


def in_some_order(ctx: Context, topic: str, items: Sequence[T], kind: Callable[[T], object]) -> list[T]:
    """Lets the log start with any group of identical items, since it does not say whose dice came first."""
    kinds = list(map(kind, items))
    starts = [at for at in range(len(items)) if not at or kinds[at] != kinds[at - 1]][:6] or [0]
    start = starts[0] if ctx.dice_left(vocabulary.HIT) is None else ctx.choose(topic, starts)
    return [*items[start:], *items[:start]]
