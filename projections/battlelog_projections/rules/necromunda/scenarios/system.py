"""Describes Necromunda's fighters and gangs to its scenarios."""

from typing import Any

from battlelog_projections.kernel import RulesContext
from battlelog_projections.kernel.common_actions import CONCEDED
from battlelog_projections.kernel.scenarios import journal
from battlelog_projections.kernel.scenarios.definition import SystemWords
from battlelog_projections.kernel.scenarios.formulas import Range
from battlelog_projections.kernel.scenarios.readings import readings
from battlelog_projections.kernel.scenarios.system import ScenarioSystem
from battlelog_schemas.catalogue.necromunda import load
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import ARRIVES
from .. import casualties, citations, vocabulary
from ..capabilities import Can
from ..fighters import Fighter
from ..state import Context
from . import bloodshed, special_rules

LEAVES = "leaves the battlefield"
EXTRAS = ("hired gun", "hanger-on", "beast")
_SENIOR = ("leader", "champion")
_FINISHED, _BLOODED = "finished off", "blooded"


def rank_of(ctx: Context, who: Fighter) -> str | None:
    """A fighter's rank or category, or None if its type is unknown."""
    for rank in _SENIOR:
        if f"Gang Hierarchy ({rank.title()})" in who.model.rules:
            return rank
    if who.abilities.can(Can.FOLLOW_OWNER):
        return "beast"
    gang = next(side.gang for side in ctx.state.opened.sides if side.name == who.side)
    if entry := load(None).fighter(gang, who.model.type):
        return entry.category.lower()
    words = who.model.type.lower().split()
    return next((rank for rank in (*_SENIOR, "ganger", "juve") if rank in words), None)


class NecromundaScenarios(ScenarioSystem):
    words = SystemWords(
        (*_SENIOR, *EXTRAS, "ganger", "juve", "vehicle", _FINISHED, _BLOODED),
        ("bottled",),
        special_rules.NAMES,
    )
    fled = vocabulary.FLED

    def tags(self, ctx: RulesContext[Any], model: str) -> journal.Tags:
        who, piece = ctx.rules_state.fighters[model], ctx.state.models[model]
        found = list(super().tags(ctx, model))
        others = [vocabulary.LEFT] if model in ctx.rules_state.exited else []
        if piece.status not in vocabulary.GONE:
            others += self._unlogged_exits(ctx, who.side)
            if ctx.in_doubt(ctx.condition_path(model, vocabulary.BROKEN)):
                found += [tags ^ {vocabulary.BROKEN} for tags in found]
        found += [frozenset((status,)) for status in others]
        if piece.status == vocabulary.OUT_OF_ACTION:
            finished, cause = [tags | {_FINISHED} for tags in found], casualties.TAKEN_OUT_BY.get(ctx, model)
            if cause == citations.COUP_DE_GRACE:
                found = finished
            elif cause is None:
                found += finished
        drawn = bloodshed.has_drawn_blood(ctx, model)
        found = [tags | {_BLOODED} if blooded else tags for tags in found for blooded in drawn]
        rank = rank_of(ctx, who)
        kind = {"vehicle"} if who.abilities.can(Can.DRIVE) else set()
        return tuple(tags | kind | {each} for tags in found for each in ([rank] if rank else [*_SENIOR, ""]))

    def _unlogged_exits(self, ctx: Context, side: str) -> list[str]:
        """How a fighter whom the log leaves on the table may have gone, where not every step is logged."""
        has_exits = ctx.scenario and any(crew.may_leave for crew in ctx.scenario.crews.values())
        bottled = vocabulary.BOTTLED in ctx.state.sides[side].conditions
        left = has_exits and journal.logged_at(ctx, "attacks", "casualties")
        fled = bottled and journal.logged_at(ctx, "casualties")
        return [vocabulary.LEFT] * bool(left) + [vocabulary.FLED] * fled

    def measure(self, ctx: RulesContext[Any], side: str, name: str) -> Range:
        bottled = not {vocabulary.BOTTLED, CONCEDED}.isdisjoint(ctx.state.sides[side].conditions)
        return Range(bottled, bottled or ctx.in_doubt(ctx.condition_path(side, vocabulary.BOTTLED)))

    def may_abandon(self, ctx: RulesContext[Any], side: str) -> bool:
        """A Bottling gang may abandon the battle (p. 50)."""
        return vocabulary.BOTTLED in ctx.state.sides[side].conditions

    def offers(self, ctx: RulesContext[Any]) -> dict[str, list[Declared]]:
        arriving, leaving, guesses = [], [], readings(ctx)
        for side, crew in ctx.rules_state.crews.items():
            statuses = {name: ctx.state.models[name].status for name in crew}
            if any(reading.crew(side).reinforcements for reading in guesses):
                again = special_rules.may_have(ctx, side, special_rules.OUTNUMBERED)
                waiting = (vocabulary.IN_RESERVE, *[vocabulary.OUT_OF_ACTION] * again)
                arriving += [Declared(ARRIVES, name) for name in crew if statuses[name] in waiting]
            if any(reading.may_leave(side) for reading in guesses):
                leaving += [Declared(LEAVES, name) for name in crew if statuses[name] in vocabulary.IN_PLAY]
        return {"Arrives": arriving, "Leaves the battlefield": leaving}
