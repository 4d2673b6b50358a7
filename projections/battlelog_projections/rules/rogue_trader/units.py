"""A unit during a step: its models, its conditions and its combats. A lone model is a unit of one."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from battlelog_projections.kernel import Modifier, Rule, TargetNumber
from battlelog_projections.replay import state_paths
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.events import WeaponUse
from . import citations, notes, vocabulary
from .models import Can, Model, Weapon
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
        return any(key(ability.argument) in names for ability in self.first.abilities.granting(feeling))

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

    def passes(self, purpose: str, rule: Rule, value: str, *modifiers: Modifier) -> bool:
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

    def unspent(self, model: Model, what: str, weapon: Weapon, allowed: int) -> int:
        """How many of its `allowed` attacks a model has left, to make with this weapon.

        A unit's line does not say which of its models attacked. If a later line shows that one of those
        presumed to have did not, its attacks are moved to a model that could have made them.
        """
        ctx, used = self.ctx, notes.ATTACKS_USED.get(self.ctx, what, model.name)
        presumed = notes.PRESUMED_WEAPON.get(ctx, what, model.name) if used else ""
        if not presumed or (presumed == weapon.name and not self.named_model):
            return max(allowed - used, 0)
        # On a unit's line, a model that carries this weapon too is needed for it.
        mates = (m for m in self._stand_ins(model, what) if self.named_model or not m.weapon(weapon.use))
        if (mate := next(mates, None)) is None:
            return max(allowed - used, 0)
        for name, attacks, weapon_name in ((mate.name, used, presumed), (model.name, 0, "")):
            notes.ATTACKS_USED.set(ctx, what, name, to=attacks)
            notes.PRESUMED_WEAPON.set(ctx, what, name, to=weapon_name)
        return allowed

    def _stand_ins(self, model: Model, what: str) -> list[Model]:
        """The models that have not attacked, and could have made the attacks presumed of this one."""
        if not (presumed := notes.PRESUMED_WEAPON.get(self.ctx, what, model.name)):
            return []
        idle = [m for m in self.alive if not notes.ATTACKS_USED.get(self.ctx, what, m.name)]
        used = model.weapon(WeaponUse(presumed))
        return [m for m in idle if used is None or any(weapon.stats == used.stats for weapon in m.weapons)]

    def spend(self, model: Model, what: str, weapon: Weapon) -> None:
        notes.ATTACKS_USED.add(self.ctx, what, model.name)
        notes.PRESUMED_WEAPON.set(self.ctx, what, model.name, to="" if self.named_model else weapon.name)

    def surely_shot(self, models: Sequence[Model]) -> bool:
        """Whether any of these models has shot this turn, and no others can have fired in their place."""
        taken = list(models)
        for model in models:
            if notes.has_shot(self.ctx, model.name):
                spare = [mate for mate in self._stand_ins(model, notes.SHOT) if mate not in taken]
                if not spare:
                    return True
                taken.append(spare[0])
        return False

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
