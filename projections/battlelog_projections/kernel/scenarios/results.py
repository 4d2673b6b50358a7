"""Works out the results that a scenario allows, and judges the one that the players gave."""

from collections.abc import Iterable, Iterator, Sequence
from math import ceil, floor
from typing import TYPE_CHECKING, Any, NamedTuple

from battlelog_projections.kernel.scenarios import formulas, journal
from battlelog_projections.kernel.scenarios.definition import Outcome, Scenario
from battlelog_projections.kernel.scenarios.formulas import Range
from battlelog_projections.kernel.scenarios.readings import Reading, readings
from battlelog_schemas.events import GameEnded

if TYPE_CHECKING:
    from battlelog_projections.kernel.context import RulesContext

_UNDECIDED = Outcome("draw", "no side met a condition for winning")


class Verdict(NamedTuple):
    """A result that the scenario may give. `winners` is None where it leaves that open."""

    winners: tuple[str, ...] | None
    outcome: Outcome

    def __str__(self) -> str:
        return f"{in_words(self.winners or ())}, as {self.outcome.because}"


def in_words(winners: Sequence[str]) -> str:
    return f"a win for {' and '.join(winners)}" if winners else "a draw"


def verdicts(reading: Reading) -> Iterator[Verdict]:
    """Goes down the outcomes, yielding each that may hold, until one surely does."""
    sides = list(reading.ctx.state.sides)
    for outcome in (*reading.scenario.outcomes, _UNDECIDED):
        holds = {side: reading.value(side, outcome.when) for side in sides}
        sure = [side for side in sides if holds[side].surely]
        for side in (side for side in sides if holds[side].maybe):
            others = tuple(other for other in sides if other != side)
            yield Verdict({"wins": (side,), "loses": others, "draw": (), "open": None}[outcome.then], outcome)
        if sure:
            return


def possible(guesses: Iterable[Reading]) -> list[Verdict]:
    """The different results that any of the readings gives."""
    found: dict[tuple[str, ...] | None, Verdict] = {}
    for verdict in (verdict for reading in guesses for verdict in verdicts(reading)):
        found.setdefault(verdict.winners, verdict)
    return list(found.values())


def across(guesses: Sequence[Reading], side: str, formula: str) -> Range:
    """The range of a formula's values over all the readings."""
    return formulas.spanning(*(reading.value(side, formula) for reading in guesses))


def has_ended(guesses: Sequence[Reading]) -> Range:
    """Whether the scenario's end has been reached. One with no `ends` may stop at any time."""
    ends, sides = guesses[0].scenario.ends, guesses[0].ctx.state.sides
    return formulas.greatest(*(across(guesses, side, ends or "between(0, 1)") for side in sides))


def fitting(guesses: Iterable[Reading], result: GameEnded) -> list[Reading]:
    """The readings that allow the result's points, each taking those as given. Halves round either way."""
    fits = []
    for reading in guesses:
        stated = result.scores if reading.scenario.score else {}
        due = {side: reading.measure(side, "points") for side in stated if side in reading.ctx.state.sides}
        if all(floor(due[side].low) <= stated[side] <= ceil(due[side].high) for side in due):
            settled = [side for side, points in due.items() if points.low != points.high]
            fits.append(
                reading.taking({(side, "points"): formulas.exactly(stated[side]) for side in settled})
            )
    return fits


def allows(found: Iterable[Verdict], result: GameEnded) -> bool:
    return any(verdict.winners is None or set(verdict.winners) == set(result.winners) for verdict in found)


def judge(ctx: "RulesContext[Any]", scenario: Scenario, result: GameEnded) -> bool:
    """Judges a result by its scenario. Returns False if the log holds no play to judge it by."""
    rule, sides = scenario.rule, ctx.state.sides
    if journal.logged_at(ctx, "result") or not (journal.PLAYED.get(ctx) or ctx.state.round):
        return False
    if journal.RULED.get(ctx):
        ctx.unchecked(rule, "the result is a referee's")
        return True
    guesses = readings(ctx)
    conceded = guesses[0].fleeing
    # Until the scenario's end, the log may lack a concession or the last of the play.
    early = not conceded and not has_ended(guesses).maybe
    if conceded and set(result.winners) == set(sides) - set(conceded):
        # Whatever the scenario would give, a side may hand the game to its opponent.
        if not fitting([*guesses, *readings(ctx, ())], result):
            ctx.fault(rule, _wrong_points(guesses, result))
    elif (complaint := _complaint(guesses, result)) is None:
        _list_what_is_open(guesses, result, early=early)
    elif early and (side := _left_without_a_line(ctx, result)):
        ctx.unchecked(rule, f"{side} is taken to have left the battle, though no line says so")
    elif early and _could_come_later(guesses, result):
        ctx.query(
            rule, f"The battle had not reached its end. {complaint}", "an unlogged concession or more play"
        )
    elif unless := next(filter(None, (v.outcome.unless for v in possible(fitting(guesses, result)))), None):
        ctx.query(rule, complaint, unless)
    else:
        ctx.fault(rule, complaint)
    return True


def _left_without_a_line(ctx: "RulesContext[Any]", result: GameEnded) -> str | None:
    """A side that may have abandoned the battle, and whose doing so would give this result."""
    shaken = (side for side in ctx.state.sides if ctx.ruleset.scenario_system.may_abandon(ctx, side))
    return next((side for side in shaken if _complaint(readings(ctx, (side,)), result) is None), None)


def _could_come_later(guesses: Sequence[Reading], result: GameEnded) -> bool:
    """Whether more play could give the result's points, which only go up."""
    sides = (side for side in result.scores if side in guesses[0].ctx.state.sides)
    return all(result.scores[side] >= floor(across(guesses, side, "points").low) for side in sides)


def _complaint(guesses: Sequence[Reading], result: GameEnded) -> str | None:
    """What is wrong with the result's points or winner, or None if some reading allows both."""
    fits = fitting(guesses, result)
    if not fits:
        return _wrong_points(guesses, result)
    if allows(found := possible(fits), result):
        return None
    due = ", or ".join(map(str, found))
    points = f" The points are {_points(fits)}." if fits[0].scenario.score else ""
    return f"The result is {due}. It was played as {in_words(result.winners)}.{points}"


def _points(guesses: Sequence[Reading]) -> str:
    def account(side: str) -> str:
        lines = (
            (label, across(guesses, side, formula)) for label, formula in guesses[0].scenario.score.items()
        )
        parts = ", ".join(f"{points} for {label}" for label, points in lines if points.maybe)
        return f"{side} {across(guesses, side, 'points')}" + (parts and f" ({parts})")

    return " and ".join(map(account, guesses[0].ctx.state.sides))


def _wrong_points(guesses: Sequence[Reading], result: GameEnded) -> str:
    given = " and ".join(f"{side} {points}" for side, points in result.scores.items())
    return f"The victory points are {_points(guesses)}. They were given as {given}."


def _list_what_is_open(guesses: Sequence[Reading], result: GameEnded, *, early: bool) -> None:
    ctx, scenario = guesses[0].ctx, guesses[0].scenario
    if early:
        ctx.unchecked(scenario.rule, "the battle stopped before its end, so only the score so far is checked")
    found = possible(fitting(guesses, result))
    if left_open := [verdict for verdict in found if verdict.winners is None]:
        ctx.unchecked(scenario.rule, left_open[0].outcome.because)
    elif len(found) > 1:
        ctx.unchecked(scenario.rule, f"who won depends on what the log does not show: {missing(guesses)}")


def missing(guesses: Sequence[Reading]) -> str:
    """Names what the log would have to say for the result to be sure."""
    scenario, sides = guesses[0].scenario, guesses[0].ctx.state.sides
    wanted = []
    if scenario.roles and any(reading.roles != guesses[0].roles for reading in guesses):
        wanted.append(f"who is the {scenario.roles[0]}")
    if any(reading.choice != guesses[0].choice for reading in guesses):
        wanted.append("the objective in play")
    for name, action in scenario.actions.items():
        if any(len(set(reading.measure(side, name))) > 1 for reading in guesses for side in sides):
            wanted.append(f'each "{action.says}"')
    return ", ".join(wanted) or "the dice for points, or how every model ended"
