"""What a recorder shows of a scenario: its objective, the running score, its actions and its result."""

from collections.abc import Callable, Iterator, Sequence
from math import floor
from typing import Any

from msgspec import Struct

from battlelog_projections.kernel.common_actions import CHOOSES
from battlelog_projections.kernel.context import RulesContext
from battlelog_projections.kernel.read_only_context import ReadOnlyContext
from battlelog_projections.kernel.ruleset import Ruleset, S
from battlelog_projections.kernel.scenarios import formulas, results
from battlelog_projections.kernel.scenarios.formulas import Range
from battlelog_projections.kernel.scenarios.readings import Reading, readings
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.state_paths import StatePath
from battlelog_schemas.events import Declared, GameEnded
from battlelog_schemas.vocabulary import CONCEDES, DOES


class Offer(Struct, frozen=True):
    """Something that the scenario lets be done, with a step for each model or side that could do it."""

    label: str
    steps: list[Declared]


class Scoreboard(Struct, frozen=True):
    """`result` is what the scenario gives if the game stops here, or None if the log cannot say. `why`
    explains either. A score is text, since it may be a range: "4 to 6"."""

    name: str
    objective: str
    scores: dict[str, str]
    progress: dict[str, list[str]]
    actions: list[Offer]
    over: bool
    result: GameEnded | None
    why: str


def as_logged(ctx: RulesContext[Any]) -> list[Reading]:
    """The readings in which nothing was done that the log does not show, and a side that left conceded."""
    return [
        reading.taking({
            (side, name): formulas.exactly(reading.measure(side, name).low)
            for side in ctx.state.sides
            for name in reading.scenario.actions
        } | {(side, "conceded"): formulas.YES for side in reading.fleeing})
        for reading in readings(ctx)
    ]  # fmt: skip


def result_as_logged(ctx: RulesContext[Any], pick: Callable[[Range], float] = min) -> GameEnded:
    """A result that the scenario allows, for bots. `pick` settles points that are a range, such as a D3."""
    reading = as_logged(ctx)[0]
    scored = ctx.state.sides if reading.scenario.score else ()
    points = {side: floor(pick(reading.measure(side, "points"))) for side in scored}
    settled = reading.taking({(side, "points"): formulas.exactly(each) for side, each in points.items()})
    return GameEnded(next(results.verdicts(settled)).winners or (), points)


def scoreboard(
    ruleset: Ruleset[S], state: GameState, rules_state: S, doubts: frozenset[StatePath] = frozenset()
) -> Scoreboard | None:
    """None for a game whose scenario the rules do not know."""
    ctx = ReadOnlyContext(ruleset, state, rules_state)
    ctx.doubts = doubts
    if (scenario := ctx.scenario) is None:
        return None
    guesses = as_logged(ctx)
    points = {side: results.across(guesses, side, "points") for side in state.sides if scenario.score}
    found, result = results.possible(guesses), None
    if len(found) > 1:
        why = f"The result depends on {results.missing(guesses)}."
    elif found[0].winners is None:
        why = f"The result is open, as {found[0].outcome.because}."
    else:
        exact = all(each.low == each.high for each in points.values())
        result = GameEnded(
            found[0].winners, {side: floor(each.low) for side, each in points.items() if exact}
        )
        why = f"It is {found[0]}."
    return Scoreboard(
        scenario.name,
        scenario.objective,
        {side: str(each) for side, each in points.items()},
        {side: list(_progress(guesses, side)) for side in state.sides},
        [Offer(label, steps) for label, steps in _offers(guesses) if steps],
        bool(guesses[0].fleeing) or results.has_ended(guesses).surely,
        result,
        why,
    )


def _progress(guesses: Sequence[Reading], side: str) -> Iterator[str]:
    scenario = guesses[0].scenario
    if len(roles := {reading.roles.get(side) for reading in guesses}) == 1:
        yield from filter(None, roles)
    for label, formula in scenario.score.items():
        if (points := results.across(guesses, side, formula)).maybe:
            yield f"{points} for {label}"
    for name, action in scenario.actions.items():
        yield from (f"{model} {action.says}" for model in guesses[0].doers(side, name))


def _offers(guesses: Sequence[Reading]) -> Iterator[tuple[str, list[Declared]]]:
    ctx, scenario = guesses[0].ctx, guesses[0].scenario
    state = ctx.state
    if scenario.roles and any(reading.roles != guesses[0].roles for reading in guesses):
        role = scenario.roles[0]
        yield f"Is the {role}", [Declared(CHOOSES, side, object=role) for side in state.sides]
    elif len(guesses) > 1:
        # The first role picks the objective. With no roles, any side may.
        first = scenario.roles[0] if scenario.roles else None
        choosers = [side for side in state.sides if guesses[0].roles.get(side) == first]
        for choice in scenario.choices:
            yield f"Objective: {choice.capitalize()}", [Declared(CHOOSES, s, object=choice) for s in choosers]
    for name, action in scenario.actions.items():
        sides = [
            side
            for side in state.sides
            if any(r.may(side, action.by) and r.measure(side, name).low < action.most for r in guesses)
        ]
        present = (m for m, piece in state.models.items() if piece.status not in ctx.ruleset.vocabulary.gone)
        able = [model for model in present if action.offered and state.side_of[model] in sides]
        yield action.says.capitalize(), [Declared(DOES, model, object=action.says) for model in able]
    yield from ctx.ruleset.scenario_system.offers(ctx).items()
    yield "Concedes", [Declared(CONCEDES, side) for side in state.sides if side not in guesses[0].fleeing]
