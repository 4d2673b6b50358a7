"""Measures a game for its scenario, under each reading of what the log leaves open."""

import operator
from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING, Any

from battlelog_projections.kernel.common_actions import CONCEDED, VICTORY_POINT
from battlelog_projections.kernel.scenarios import formulas, journal
from battlelog_projections.kernel.scenarios.definition import EACH, ENEMY, Crew, Scenario, Tally
from battlelog_projections.kernel.scenarios.formulas import NO, Range, exactly
from battlelog_schemas.forces import IN_RESERVE

if TYPE_CHECKING:
    from battlelog_projections.kernel.context import RulesContext


class Reading:
    """One guess at the sides' roles and the objective in play. The sides in `fleeing` have all run away.

    `given` holds figures that are taken as stated, by side and name.
    """

    def __init__(
        self,
        ctx: "RulesContext[Any]",
        scenario: Scenario,
        roles: dict[str, str],
        choice: str | None,
        fleeing: tuple[str, ...],
        given: dict[tuple[str, str], Range] | None = None,
    ) -> None:
        self.ctx, self.scenario, self.roles, self.choice, self.fleeing = ctx, scenario, roles, choice, fleeing
        self.given = given or {}
        self._known = dict(self.given)

    def taking(self, given: dict[tuple[str, str], Range]) -> "Reading":
        return Reading(self.ctx, self.scenario, self.roles, self.choice, self.fleeing, self.given | given)

    def crew(self, side: str) -> Crew:
        return self.scenario.crew(self.roles.get(side))

    def may(self, side: str, role: str) -> bool:
        return role in (EACH, self.roles.get(side))

    def may_leave(self, side: str) -> bool:
        """Whether a side's models may be allowed out by an exit now."""
        return self.value(side, self.crew(side).may_leave or "0").maybe

    def value(self, side: str, formula: str) -> Range:
        def look_up(whose: str | None, name: str) -> Range:
            if whose is None:
                return self.measure(side, name)
            sides = self.ctx.state.sides
            meant = [s for s in sides if (s != side if whose == ENEMY else self.roles.get(s) == whose)]
            return formulas.greatest(*(self.measure(each, name) for each in meant))

        return formulas.evaluate(formula, look_up)

    def measure(self, side: str, name: str) -> Range:
        if (side, name) not in self._known:
            self._known[side, name] = self._measure(side, name)
        return self._known[side, name]

    def _measure(self, side: str, name: str) -> Range:
        ctx, scenario = self.ctx, self.scenario
        if name in scenario.tallies:
            return self._count(side, scenario.tallies[name])
        if name in scenario.actions:
            return self._times_done(side, name)
        if name in scenario.measures:
            return self.value(side, scenario.measures[name])
        if name in (*(scenario.roles or ()), *scenario.choices):
            return exactly(name in (self.roles.get(side), self.choice))
        piece, result = ctx.state.sides[side], ctx.state.result
        match name:
            case "round":
                unlogged = not ctx.state.round and journal.logged_at(ctx, "attacks", "casualties", "result")
                return Range(1, formulas.MANY) if unlogged else exactly(ctx.state.round)
            case "present":
                return self._count(side, Tally(unless=ctx.ruleset.vocabulary.gone))
            case "crew":
                return self._count(side, Tally(unless=(IN_RESERVE,)))
            case "conceded":
                fled = side in self.fleeing
                return Range(fled and not journal.FORCED_BACK.get(ctx, side), fled)
            case "victory_points":
                return exactly(piece.counters.get(VICTORY_POINT, 0))
            case "points_given":
                return exactly(bool(result and result.scores))
            case "points":
                return self._points(side)
        return ctx.ruleset.scenario_system.measure(ctx, side, name)

    def _points(self, side: str) -> Range:
        lines = self.scenario.score.values()
        total = formulas.combine(operator.add, NO, *(self.value(side, formula) for formula in lines))
        if any("victory_points" in formula for formula in (*lines, *self.scenario.measures.values())):
            return total
        # A `scores` line may repeat points that are already counted, or add those of a card.
        written = formulas.spanning(NO, self.measure(side, "victory_points"))
        return formulas.combine(operator.add, total, written)

    def _logged(self, side: str, action: str | None) -> list[journal.LoggedAction]:
        side_of = self.ctx.state.side_of
        logged = journal.ACTIONS.get(self.ctx)
        return [line for line in logged if line.action == action and side_of[line.model] == side]

    def _may_be_unlogged(self, action: str) -> bool:
        if self.scenario.actions[action].optional:
            return not any(line.action == action for line in journal.ACTIONS.get(self.ctx))
        return journal.logged_at(self.ctx, "attacks", "casualties", "result")

    def _times_done(self, side: str, name: str) -> Range:
        action = self.scenario.actions[name]
        if not self.may(side, action.by):
            return NO
        logged = self._logged(side, name)
        low = sum(line.count for line in logged if line.sure)
        high = sum(line.count for line in logged + self._logged(side, None))
        return Range(
            min(low, action.most), action.most if self._may_be_unlogged(name) else min(high, action.most)
        )

    def _count(self, side: str, tally: Tally) -> Range:
        counted = self.counted(side, tally).values()
        return Range(sum(counted), len(counted))

    def counted(self, side: str, tally: Tally) -> dict[str, bool]:
        """The models that a tally may count, and whether it surely does."""
        found = {}
        doers = {line.model for line in self._logged(side, tally.did) if line.count} if tally.did else set()
        anyone = bool(tally.did and not doers and self.measure(side, tally.did).maybe)
        for name in self.ctx.state.models:
            if self.ctx.state.side_of[name] != side or (tally.named or "").casefold() not in name.casefold():
                continue
            fits = [
                (not tally.are or not tags.isdisjoint(tally.are))
                and tags.issuperset(tally.also)
                and tags.isdisjoint(tally.unless)
                for tags in journal.TAGS_AT.get(self.ctx, str(tally.at_round), name) or self._tags(side, name)
            ]
            if any(fits) and (not tally.did or name in doers or anyone):
                found[name] = all(fits) and not anyone
        return found

    def _tags(self, side: str, model: str) -> journal.Tags:
        system, words = self.ctx.ruleset.scenario_system, self.ctx.ruleset.vocabulary
        tags = system.tags(self.ctx, model)
        if side not in self.fleeing or not system.fled or self.ctx.state.models[model].status in words.gone:
            return tags
        # A casualty who cannot run may be left lying.
        lying = (each for each in tags if not each.isdisjoint(words.down))
        return (*(each.difference(words.statuses) | {system.fled} for each in tags), *lying)

    def doers(self, side: str, action: str) -> list[str]:
        """Who took an action, once for each time that counts."""
        done = (line for line in self._logged(side, action) if line.sure)
        doers = [line.model for line in done for _ in range(min(line.count, 100))]
        return doers[: int(self.measure(side, action).low)]


def readings(ctx: "RulesContext[Any]", fleeing: tuple[str, ...] | None = None) -> list[Reading]:
    """Every reading that the log allows. By default, the sides that have conceded are fleeing."""
    scenario, sides = ctx.scenario, ctx.state.sides
    if scenario is None:
        return []
    if fleeing is None:
        fleeing = tuple(s for s in sides if CONCEDED in sides[s].conditions or journal.ABANDONED.get(ctx, s))
    chosen = journal.CHOICE.get(ctx)
    choices: tuple[str | None, ...] = (chosen,) if chosen or not scenario.choices else scenario.choices
    guesses = product(_role_guesses(ctx, scenario), choices)
    return [Reading(ctx, scenario, roles, choice, fleeing) for roles, choice in guesses]


def _role_guesses(ctx: "RulesContext[Any]", scenario: Scenario) -> list[dict[str, str]]:
    if scenario.roles is None:
        return [{}]
    guesses = [
        dict(zip(ctx.state.sides, order, strict=True)) for order in (scenario.roles, scenario.roles[::-1])
    ]
    for side, role in _clues(ctx, scenario):
        if role in scenario.roles:
            return [guess for guess in guesses if guess[side] == role]
    return guesses


def _clues(ctx: "RulesContext[Any]", scenario: Scenario) -> Iterator[tuple[str, str | None]]:
    """What shows a side's role, best first: a line that says so, its name, or an action of that role's."""
    sides = ctx.state.sides
    yield from ((side, journal.ROLE.get(ctx, side)) for side in sides)
    yield from ((side, ctx.ruleset.scenario_system.role(ctx, side)) for side in sides)
    yield from ((side, side.casefold().removesuffix("s")) for side in sides)
    logged = (line for line in journal.ACTIONS.get(ctx) if line.action)
    shown = {(ctx.state.side_of[line.model], scenario.actions[line.action or ""].by) for line in logged}
    clues = sorted((side, role) for side, role in shown if role != EACH)
    # Actions that contradict each other show nothing.
    if len(clues) == len(dict(clues)) == len({role for _, role in clues}):
        yield from clues
