"""What a wyrd power is, and how long it lasts (p. 98)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from battlelog_projections.kernel.needs import Rule
from battlelog_projections.rules.necromunda import (
    battle,
    words,
)
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.effects import (
    C,
    Held,
    Timing,
    Unit,
    special_rule,
)
from battlelog_projections.rules.necromunda.fighters import Fighter
from battlelog_projections.rules.necromunda.memory import Battle
from battlelog_projections.rules.necromunda.timings import (
    Attack,
    Cost,
    Deed,
    Hit,
    Moment,
    Nearby,
)
from battlelog_projections.rules.necromunda.units import common, patterns

Effect = Callable[[Deed, Fighter], None]
Lasts = Literal["no time", "round", "maintained"]

PSYKER = special_rule("Psyker", 98).grants(Can.DISRUPT)
_DOWN = (words.SERIOUSLY_INJURED, *words.GONE)


def _nothing(deed: Deed, target: Fighter) -> None:
    """For a power that only stays in play."""


@dataclass
class Power:
    """One that `lasts` is the psyker's condition, `mark`, and may leave a `trace` on its target.

    One with a `target` is cast within `inches`; for any other, `inches` is how far it works around the
    psyker. `checks` vets the target before the dice, and `effect` is what happens at once.
    """

    unit: Unit
    cost: Cost
    lasts: Lasts
    target: Literal["enemy", "friend", "anyone", None]
    inches: int
    sight: bool
    mark: Unit | None
    trace: Unit | None = None
    checks: Effect = _nothing
    effect: Effect = _nothing

    @property
    def word(self) -> str:
        return self.unit.name.lower()

    @property
    def rule(self) -> Rule:
        return self.unit.rule

    def does(self, effect: Effect) -> Effect:
        self.effect = effect
        return effect

    def is_up(self, table: Battle, psyker: Fighter) -> bool:
        piece = table.state.models[psyker.name]
        if table.state.detail != "every roll":
            # It may have been cast, or dropped, in play that was not logged.
            table.unsupported(self.unit.name)
        return self.word in piece.conditions and (self.lasts == "round" or piece.status not in _DOWN)

    def during(
        self, timing: Timing[C], *, late: bool = False
    ) -> Callable[[Callable[[C, Held], None]], Callable[[C, Held], None]]:
        """A hook that runs while the power is in play: the psyker's own, or a `Nearby` one."""

        def register(hook: Callable[[C, Held], None]) -> Callable[[C, Held], None]:
            @self.unit.at(timing, late=late)
            def if_in_play(context: C, held: Held) -> None:
                if self.is_up(*_bearer(context, timing)):
                    hook(context, held)

            return hook

        return register

    def reaches(self, table: Battle, psyker: Fighter, other: Fighter) -> bool:
        """Whether someone is within the inches of a power that has no target."""
        extra = table.memory.noted("choir", psyker.name)
        near = common.is_near(table, psyker, other, self.inches + extra, self.rule)
        return near and (not self.sight or common.in_sight(table, psyker.name, other.name))

    def begin(self, table: Battle, psyker: Fighter, target: Fighter) -> None:
        if self.lasts == "maintained":
            drop(table, psyker)
        if self.mark:
            patterns.confer(table, psyker.name, self.mark)
        if self.trace:
            patterns.confer(table, target.name, self.trace)
            table.memory.note("game", self.word, psyker.name, target.name)

    def end(self, table: Battle, psyker: Fighter) -> None:
        if self.mark:
            patterns.confer(table, psyker.name, self.mark, on=False)
        for name in table.memory.fighters:
            if self.trace and table.memory.noted(self.word, psyker.name, name):
                patterns.confer(table, name, self.trace, on=False)
                table.memory.note("game", self.word, psyker.name, name, value=0)


POWERS: dict[str, Power] = {}
"""By their words."""
_OF_THE_ATTACKER = (when.HIT, when.WOUNDED)


def _bearer(context: object, timing: object) -> tuple[Battle, Fighter]:
    """Whose unit a timing point is asking."""
    if isinstance(context, Nearby):
        return context.of.table, context.bearer
    if isinstance(context, Hit):
        return context.table, context.attacker if timing in _OF_THE_ATTACKER else context.target
    if isinstance(context, Attack) and timing is when.ATTACKED:
        return context.table, battle.fighter(context.table, context.target)
    if isinstance(context, Deed) and timing is when.TARGETED:
        return context.table, battle.fighter(context.table, context.action.target)
    if isinstance(context, Moment):
        return context.table, context.fighter
    raise TypeError(f"{context} concerns no fighter")


def maintained(table: Battle, psyker: Fighter) -> list[Power]:
    conditions = table.state.models[psyker.name].conditions
    return [POWERS[word] for word in conditions if word in POWERS and POWERS[word].lasts == "maintained"]


def drop(table: Battle, psyker: Fighter) -> None:
    for power in maintained(table, psyker):
        power.end(table, psyker)
