"""The `Power` class: a wyrd power's cost, target and range, and whether it is still in play (p. 98)."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Literal, Self

from battlelog_projections.kernel import Ability, AbilityInstance, C, Flag, Note, Rule, Section, Timing
from battlelog_projections.kernel.abilities import Hook
from ... import core, timings as when, vocabulary
from ...fighters import Fighter
from ...state import Context
from ...timings import ActionContext, Attack, Cost, Hit, HookContext, Observed
from .. import common, hooks

CHOIR_VOICES = Note("game", 0)
_TRACE_LEFT = Flag("game")
KEPT_UP = Flag("activation")
"""The psyker has cast or maintained a Continuous Effect in this activation."""

Effect = Callable[[ActionContext, Fighter], None]
Lasts = Literal["no time", "round", "maintained"]

_DOWN = (vocabulary.SERIOUSLY_INJURED, *vocabulary.GONE)


def _nothing(act: ActionContext, target: Fighter) -> None:
    """Does nothing: the default for a power with no immediate effect or no check on its target."""


@dataclass
class Power:
    """A wyrd power. While it lasts, the psyker has the condition `mark` and its target has `trace`.

    One with a `target` is cast within `inches`; for any other, `inches` is how far it works around the
    psyker. `checks` vets the target before the dice, and `effect` is what happens at once.
    """

    ability: Ability
    cost: Cost
    lasts: Lasts
    target: Literal["enemy", "friend", "anyone", None]
    inches: int
    sight: bool
    mark: Ability | None
    trace: Ability | None = None
    checks: Effect = _nothing
    effect: Effect = _nothing

    @property
    def word(self) -> str:
        return self.ability.name.lower()

    @property
    def rule(self) -> Rule:
        return self.ability.rule

    def does(self, effect: Effect) -> Effect:
        self.effect = effect
        return effect

    def grants(self, *capabilities: Enum, amount: int | None = None) -> Self:
        """Gives the psyker capabilities while the power lasts."""
        assert self.mark, "only a power that lasts can grant anything"
        self.mark.grants(*capabilities, amount=amount)
        return self

    def is_up(self, ctx: Context, psyker: Fighter) -> bool:
        model = ctx.state.models[psyker.name]
        if ctx.state.detail != "every roll":
            # It may have been cast, or dropped, in play that was not logged.
            ctx.unsupported(self.ability.name)
        return self.word in model.conditions and (self.lasts == "round" or model.status not in _DOWN)

    def caster(self, ctx: Context) -> Fighter | None:
        """The first psyker who has the power in play."""
        psykers = (who for who in ctx.rules_state.fighters.values() if who.abilities.has(self.ability.name))
        return next((who for who in psykers if self.is_up(ctx, who)), None)

    def during(self, timing: Timing[C], *, late: bool = False) -> Callable[[Hook[C]], Hook[C]]:
        """Registers a hook that runs only while the power is in play."""

        def register(hook: Hook[C]) -> Hook[C]:
            @self.ability.at(timing, late=late)
            def if_in_play(context: C, ability: AbilityInstance) -> None:
                if self.is_up(*_bearer(context, timing)):
                    hook(context, ability)

            return hook

        return register

    def reaches(self, ctx: Context, psyker: Fighter, other: Fighter) -> bool:
        """Whether someone is within the inches of a power that has no target."""
        extra = CHOIR_VOICES.get(ctx, psyker.name)
        near = common.is_near(ctx, psyker, other, self.inches + extra, self.rule)
        return near and (not self.sight or common.in_sight(ctx, psyker.name, other.name))

    def begin(self, ctx: Context, psyker: Fighter, target: Fighter) -> None:
        if self.lasts == "maintained":
            drop(ctx, psyker)
            KEPT_UP.mark(ctx, psyker.name)
        if self.mark:
            hooks.set_marker(ctx, psyker.name, self.mark)
        if self.trace:
            hooks.set_marker(ctx, target.name, self.trace)
            _TRACE_LEFT.mark(ctx, self.word, psyker.name, target.name)

    def end(self, ctx: Context, psyker: Fighter) -> None:
        if self.mark:
            hooks.set_marker(ctx, psyker.name, self.mark, on=False)
        for name in ctx.rules_state.fighters:
            if self.trace and _TRACE_LEFT.get(ctx, self.word, psyker.name, name):
                hooks.set_marker(ctx, name, self.trace, on=False)
                _TRACE_LEFT.set(ctx, self.word, psyker.name, name, to=False)


POWERS = Section[str, Power]("wyrd power")
"""Every wyrd power, by its lower-case name."""
_OF_THE_ATTACKER = (when.HIT, when.WOUNDED)


def _bearer(context: object, timing: object) -> tuple[Context, Fighter]:
    """Returns the rules context and the fighter whose ability is being run at this timing."""
    if isinstance(context, Observed):
        return context.of.ctx, context.bearer
    if isinstance(context, Hit):
        return context.ctx, context.attacker if timing in _OF_THE_ATTACKER else context.target
    if isinstance(context, Attack) and timing is when.ATTACKED:
        return context.ctx, core.fighter(context.ctx, context.target)
    if isinstance(context, ActionContext) and timing is when.TARGETED:
        return context.ctx, core.fighter(context.ctx, context.action.target)
    if isinstance(context, HookContext):
        return context.ctx, context.fighter
    raise TypeError(f"{context} concerns no fighter")


def maintained(ctx: Context, psyker: Fighter) -> list[Power]:
    conditions, known = ctx.state.models[psyker.name].conditions, ctx.ruleset[POWERS]
    return [known[word] for word in conditions if word in known and known[word].lasts == "maintained"]


def drop(ctx: Context, psyker: Fighter) -> None:
    for power in maintained(ctx, psyker):
        power.end(ctx, psyker)
