"""A unit during a step: its models, any characters that have joined it, its conditions and its combats."""

from battlelog_projections.kernel import Rule
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.state_paths import StatePath
from . import charts, citations, vocabulary
from .capabilities import Can, abilities_of
from .models import Model
from .state import Context


def add(ctx: Context, subject: str, counter: str, by: int, rule: Rule) -> None:
    """Adds to a counter of a model, a unit or a side."""
    if by:
        path = state_paths.counter(subject, counter, ctx.ruleset.vocabulary.counters[counter])
        ctx.apply(state_paths.change(path, 0, by), rule)


def granted(ctx: Context, name: str, capability: Can) -> int:
    """What stratagems have given a side or a unit."""
    names = ctx.rules_state.granted.get(name)
    return abilities_of(ctx.ruleset, names).can(capability) if names else 0


def stat(ctx: Context, model: Model, key: str) -> int:
    """A characteristic, with any declared effects."""
    value = model.stats.get(key, 0)
    if ctx.state.effects:
        value += sum(by for _, by in ctx.effect_modifiers(key, model.name))
    return charts.within(value, 0, 10)


def unit_of(ctx: Context, name: str | None) -> str:
    model = ctx.rules_state.models.get(name or "")
    return model.unit if model else name or ""


def every_unit(ctx: Context, side: str | None = None) -> list["Unit"]:
    """The units that still have a model in play."""
    rules_state = ctx.rules_state
    names = (name for name, members in rules_state.units.items() if side in (None, members[0].side))
    return [unit for name in names if name not in rules_state.joined and (unit := Unit(ctx, name)).alive]


class Unit:
    """A view of the unit of this name or model. With `apart`, a joined character is a unit of its own."""

    def __init__(self, ctx: Context, name: str | None, *, apart: bool = False) -> None:
        rules_state, own = ctx.rules_state, unit_of(ctx, name)
        self.ctx = ctx
        self.host = rules_state.joined.get(own, own)
        self.name = own if apart else self.host
        guests = [] if apart else [guest for guest, host in rules_state.joined.items() if host == self.name]
        self.parts = [self.name, *guests]
        self.members = [model for part in self.parts for model in rules_state.units[part]]
        self.side = self.members[0].side

    @property
    def alive(self) -> list[Model]:
        pieces = self.ctx.state.models
        return [model for model in self.members if pieces[model.name].status == vocabulary.ACTIVE]

    @property
    def models(self) -> list[Model]:
        """Its living models. If there are none, all of them, since a log may wrongly play on with it."""
        return self.alive or self.members

    @property
    def is_vehicle(self) -> bool:
        return self.members[0].is_vehicle

    def can(self, capability: Can) -> int:
        """Its level of a universal rule."""
        ctx, levels = self.ctx, [model.can(capability) for model in self.models]
        level = max(levels)
        if level and ctx.setting(vocabulary.UNIVERSAL) == "all models":
            level = min(levels)
        if ctx.rules_state.granted:
            return max(level, granted(ctx, self.side, capability), granted(ctx, self.name, capability))
        return level

    def all_can(self, capability: Can) -> bool:
        return all(model.can(capability) for model in self.models)

    def any_can(self, capability: Can) -> bool:
        return any(model.can(capability) for model in self.models)

    @property
    def unknowns(self) -> list[str]:
        return [what for model in self.models for what in model.unknown]

    def report_unknowns(self) -> None:
        for model in self.models:
            if model.lacking:
                self.ctx.unsupported(model.lacking[0])
            elif model.unknown:
                self.ctx.unknown_abilities(model.unknown)

    @property
    def has_doubtful_losses(self) -> bool:
        paths = (of(model.name) for model in self.members for of in (state_paths.status, state_paths.wounds))
        return self.ctx.rules_state.casualties_unknown or any(map(self.ctx.in_doubt, paths))

    def report_doubtful_losses(self) -> None:
        """Leaves the step unchecked if its casualties are in doubt. Call it before relying on them."""
        if self.has_doubtful_losses:
            self.ctx.unsupported("Earlier casualties that the log leaves in doubt")

    # Conditions

    def _paths(self, condition: str) -> list[StatePath]:
        """The paths of a condition. For a unit of one model it may be written under either name."""
        models = self.ctx.rules_state.units[self.host]
        own = self.ctx.condition_path(self.host, condition)
        alone = len(models) == 1 and models[0].name != self.host
        return [own, state_paths.condition(models[0].name, condition)] if alone else [own]

    def shows(self, condition: str) -> bool:
        """Whether the log shows the condition. Unlike `has`, this ignores any doubt about it."""
        return any(state_paths.read(self.ctx.state, path) for path in self._paths(condition))

    def has(self, condition: str) -> bool:
        self.ctx.resolve_uncertain(self._paths(condition)[0])
        return self.shows(condition)

    def in_doubt(self, condition: str) -> bool:
        return self.ctx.in_doubt(self._paths(condition)[0])

    def stated(self, condition: str) -> bool | None:
        said = (self.ctx.written_value(path) for path in self._paths(condition))
        return next((bool(value) for value in said if value is not None), None)

    def gain(self, condition: str, rule: Rule) -> None:
        choices = self._paths(condition)
        path = next((path for path in choices if self.ctx.written_value(path)), choices[0])
        self.ctx.apply(state_paths.change(path, False, True), rule)

    def lose(self, condition: str, rule: Rule) -> None:
        for path in self._paths(condition):
            if state_paths.read(self.ctx.state, path) or self.ctx.in_doubt(path):
                self.ctx.apply(state_paths.change(path, True, False), rule)

    @property
    def is_immobile(self) -> bool:
        if self.any_can(Can.IMMOBILE) or self.has(vocabulary.IMMOBILE):
            return True
        if not self.is_vehicle:
            return False
        crippled = [state_paths.condition(model.name, vocabulary.IMMOBILISED) for model in self.models]
        self.ctx.resolve_uncertain(*crippled)
        return any(state_paths.read(self.ctx.state, path) for path in crippled)

    @property
    def last_move(self) -> str | None:
        """The Move action of its last Movement phase."""
        rules_state = self.ctx.rules_state
        if self.host in rules_state.moves or self.host not in rules_state.move_unknown:
            return rules_state.moves.get(self.host)
        guess = self.ctx.unknown(citations.MOVE, "the unit's last move was not logged", ("turns", "moves"))
        rules_state.moves = rules_state.moves | {self.host: guess}
        return guess

    @property
    def has_moved(self) -> bool:
        return self.last_move not in (None, "turns")

    @property
    def is_sitting_target(self) -> bool:
        return not self.has_moved or self.has(vocabulary.STUNNED) or self.is_immobile

    @property
    def foes(self) -> list["Unit"]:
        """The units that it is locked with."""
        pairs = (pair for pair in self.ctx.rules_state.locks if self.host in pair)
        others = (Unit(self.ctx, pair[pair[0] == self.host]) for pair in pairs)
        return [other for other in others if other.alive]

    def of_leader(self, key: str) -> int:
        """A characteristic of the squad leader. The log does not say whom the enemy named in its place."""
        ctx, models = self.ctx, self.models
        first = max(ctx.rules_state.units[self.name], key=_rank)
        leaders = [first] if first in models else []
        if not leaders or ctx.rules_state.presumes_any(self.members):
            leaders += sorted(models, key=_rank)
        guests = [model for model in models if model.unit != self.name]
        if guests:
            values = {stat(ctx, model, key) for model in guests + leaders}
            return ctx.choose(f"leader's {key}", sorted(values, reverse=True))
        options = list(dict.fromkeys(stat(ctx, model, key) for model in leaders))
        return ctx.unknown(citations.LEADER, "the log does not say who leads the unit", options, presume=True)


def _rank(model: Model) -> tuple[int, ...]:
    return model.can(Can.SQUAD_LEADER), model.can(Can.CHARACTER), model.stats.get("Ld", 0)
