"""How bots play a scenario: their crews, roles, Reinforcements, errands to an objective, and the result."""

from collections.abc import Iterator
from random import Random

from msgspec.structs import replace

from battlelog_projections.kernel import Ruleset, geometry
from battlelog_projections.kernel.common_actions import CHOOSES
from battlelog_projections.kernel.read_only_context import ReadOnlyContext
from battlelog_projections.kernel.scenarios import results
from battlelog_projections.kernel.scenarios.formulas import Range
from battlelog_projections.kernel.scenarios.readings import Reading, readings
from battlelog_projections.kernel.scenarios.scoreboard import as_logged, result_as_logged
from battlelog_projections.kernel.seeded_game import SeededGame
from battlelog_projections.replay.state import GameState
from battlelog_schemas.events import Declared, GameEnded, GameOpened
from battlelog_schemas.forces import Side
from battlelog_schemas.vocabulary import ARRIVES, CONCEDES, DOES
from .. import turns, vocabulary
from ..scenarios import special_rules
from ..state import Context, NecromundaState
from . import positioning
from .tactics import Idea, Tactics

Match = SeededGame[NecromundaState]
_ERRANDS = ("defiles", "opened")
"""The scenario actions that bots take, at a spot in the enemy's half."""
_REACH = 2


def _context(match: Match) -> Context:
    return ReadOnlyContext(match.ruleset, match.state, match.rules_state)


def _roll(figure: Range, rng: Random) -> int:
    return rng.randint(int(figure.low), int(figure.high))


def with_crews(ruleset: Ruleset[NecromundaState], opened: GameOpened, rng: Random) -> GameOpened:
    """Cuts each side down to its crew, keeping the rest as Reinforcements if it has any."""
    state = GameState.opening(opened)
    guesses = readings(ReadOnlyContext(ruleset, state, ruleset.initial_state(state)))
    if not guesses:
        return opened
    return replace(opened, sides=tuple(_crew(guesses[0], side, rng) for side in opened.sides))


def _crew(reading: Reading, side: Side, rng: Random) -> Side:
    crew = reading.crew(side.name)
    size = _roll(reading.value(side.name, crew.size), rng) if crew.size else len(side.models)
    if crew.reinforcements:
        return replace(side, reserve=tuple(model.name for model in side.models[size:]))
    models = side.models[:size]
    return replace(side, models=models, rating=sum(model.cost or 0 for model in models))


def take_roles(match: Match, rng: Random) -> None:
    """Makes the first side the attacker, and picks its objective, unless the log has settled them."""
    guesses, first = readings(_context(match)), next(iter(match.state.sides))
    if guesses and guesses[0].roles != guesses[-1].roles:
        match.play(Declared(CHOOSES, first, object=guesses[0].roles[first]))
    if guesses and guesses[0].choice != guesses[-1].choice:
        match.play(Declared(CHOOSES, first, object=rng.choice(guesses[0].scenario.choices)))


def is_sentry(match: Match, name: str) -> bool:
    side = match.state.side_of[name]
    return bool(match.state.opened.scenario) and turns.may_be_a_sentry(_context(match), side)


def raise_alarm(match: Match) -> bool:
    """Raises the alarm after a shot or in round 3. Returns True if it did, which ends the Action phase."""
    rules_state = match.rules_state
    due = match.state.opened.scenario and (rules_state.first_shot or match.state.round >= 3)
    if not due or not special_rules.sentry_round(_context(match)):
        return False
    sentry = next(name for name in rules_state.fighters if is_sentry(match, name))
    match.play(Declared(DOES, sentry, object="raises alarm"))
    return True


def errands(match: Match, tactics: Tactics) -> Iterator[Idea]:
    """Sends two fighters in three to the objective, and the rest once no enemy stands."""
    name, side = tactics.name, tactics.fighter.side
    runner = match.rules_state.crews[side].index(name) % 3 or not tactics.threats
    if not match.state.opened.scenario or match.state.models[name].status != vocabulary.ACTIVE or not runner:
        return
    for reading in as_logged(_context(match))[:1]:
        for key in (key for key in _ERRANDS if key in reading.scenario.actions):
            action = reading.scenario.actions[key]
            if not reading.may(side, action.by) or reading.measure(side, key).low >= action.most:
                continue
            spot = positioning.objective(match.state, side)
            if geometry.distance(tactics.place, spot) > _REACH:
                yield from tactics.move_towards(spot)
            elif key == "opened":
                yield from (Idea(Declared(verb, name)) for verb in ("smashes casket", "bypasses lock"))
            else:
                yield Idea(Declared(DOES, name, object=action.says))


def reinforce(match: Match, rng: Random) -> None:
    ctx = _context(match)
    if ctx.rules_state.alarm or not special_rules.sentry_round(ctx):
        reading = readings(ctx)[0]
        for side, crew in match.rules_state.crews.items():
            waiting = [name for name in crew if match.state.models[name].status == vocabulary.IN_RESERVE]
            count = _roll(reading.value(side, reading.crew(side).reinforcements or "0"), rng)
            for name in waiting[:count]:
                match.attempt(Declared(ARRIVES, name))
    if places := positioning.deployment(match.state, rng):
        match.place(places)


def result(match: Match, staying: list[str], time_is_up: bool, rng: Random) -> GameEnded | None:
    """The scenario's result, if the battle is over. A gang that is not `staying` concedes."""
    over = results.has_ended(readings(_context(match))).maybe
    leaving = [side for side in turns.sides_in_play(match.state, match.rules_state) if side not in staying]
    if leaving and not over:
        match.play(Declared(CONCEDES, leaving[0]))
    if over or leaving or time_is_up:
        return result_as_logged(_context(match), lambda points: _roll(points, rng))
    return None
