"""Objectives, kill points, and the length of the game. scenarios/standard-mission.toml says who wins."""

from importlib.resources import files
from typing import Any

from battlelog_projections.kernel import RulesContext, TargetNumber
from battlelog_projections.kernel.common_actions import VP
from battlelog_projections.kernel.scenarios.definition import SystemWords
from battlelog_projections.kernel.scenarios.formulas import MANY, Range, exactly
from battlelog_projections.kernel.scenarios.library import scenarios_in
from battlelog_projections.kernel.scenarios.system import ScenarioSystem
from battlelog_projections.replay import state_paths
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb
from . import charts, citations, dice, notes, turns, vocabulary
from .actions import SET_UP, Declarations, check_distance, count_of
from .capabilities import Can
from .state import Context
from .units import Unit, add

declare = Declarations([scenarios_in(files(__package__) / "scenarios")])

KILL_POINTS, LENGTH = declare.roll("kill points"), declare.roll("game length")
SCORING, AT_THE_END = declare.fact("scoring", "number"), declare.fact("after the last turn")

_CLAIM = Verb(distance="at", facts=(SCORING, AT_THE_END))
HOLDS = "holds objective"


@declare.action(KILL_POINTS, Verb(actor="nobody"), citations.VICTORY, SET_UP, once=True)
def sets_kill_points(ctx: Context, _: Declared) -> None:
    roll = dice.number(ctx, KILL_POINTS, citations.VICTORY, _roller(ctx, KILL_POINTS))
    notes.KILL_POINTS_ROLL.add(ctx, by=roll)


def _roller(ctx: Context, purpose: str) -> str:
    sides = (*ctx.rules_state.order, *ctx.state.sides, "")
    return next((side for side in sides if ctx.dice_left(purpose, side)), sides[0])


@declare.action(LENGTH, Verb(actor="nobody"), citations.GAME_LENGTH)
def rolls_for_length(ctx: Context, _: Declared) -> None:
    cycle, rule = ctx.rules_state.round, citations.GAME_LENGTH
    due = ctx.setting(vocabulary.LENGTH) == "random" and cycle in (5, 6)
    if not due or notes.LENGTH_ROLLED.get(ctx, str(cycle)):
        ctx.fault(rule, "The roll is made once after cycles 5 and 6, and only with Random Game Length.")
    notes.LENGTH_ROLLED.mark(ctx, str(cycle))
    to_pass = TargetNumber(3 if cycle <= 5 else 4, f"after game cycle {cycle}", words=("play on", "the end"))
    if not dice.test(ctx, LENGTH, rule, to_pass, _roller(ctx, LENGTH)).passed:
        notes.LAST_CYCLE.set(ctx, to=cycle)


def why_it_cannot_hold(unit: Unit) -> str | None:
    if unit.is_vehicle and not unit.can(Can.CALL_TO_DUTY):
        return "a vehicle"
    barring = (vocabulary.BROKEN, vocabulary.STUNNED, vocabulary.EMBARKED)
    return next(filter(unit.has, barring), None)


def _may_hold(unit: Unit) -> bool:
    ctx = unit.ctx
    moving = ctx.rules_state.side == unit.side and ctx.state.phase == vocabulary.MOVEMENT
    fresh = moving and ctx.rules_state.round > 1 and not notes.CLAIMED_OBJECTIVE.get(ctx, unit.name)
    last_phase = ctx.state.phase == vocabulary.CONSOLIDATION and is_over(ctx)
    ending = last_phase and not notes.CLAIMED_AT_END.get(ctx, unit.name)
    return (fresh or ending) and why_it_cannot_hold(unit) is None


def is_over(ctx: Context) -> bool:
    """Whether the last turn of the game has at least begun."""
    rules_state = ctx.rules_state
    return rules_state.round == turns.last_cycle(ctx) and len(rules_state.played) == len(ctx.state.sides)


@declare.action(
    HOLDS, _CLAIM, citations.OBJECTIVES, own_turn=False, offered=_may_hold, also=("holds an objective",)
)
def holds_objective(ctx: Context, declared: Declared) -> None:
    """Scores an objective. The fact `scoring` is the points that the players gave for it."""
    rule, final = citations.OBJECTIVES, bool(declared.fact(AT_THE_END))
    if final:
        turns.SEQUENCE.finish_round(ctx)
    unit, claimed = Unit(ctx, declared.actor), count_of(declared, SCORING if declared.fact(SCORING) else VP)
    (_check_final_claim if final else _check_claim)(unit)
    if why := why_it_cannot_hold(unit):
        ctx.fault(rule, f"{unit.name} is {why}, and cannot hold an objective.")
    check_distance(ctx, rule, declared.distance, 3, "An objective is held from")
    worth: tuple[int, ...] = (3,) if unit.any_can(Can.SCORING) else (1,) if unit.any_can(Can.ROLE) else (1, 3)
    if len(worth) > 1 and claimed is None:
        notes.SCORE_UNKNOWN.mark(ctx)
    why = "the unit's role, such as Troops, is not given"
    points = ctx.unknown(rule, why, worth, presume=True) * (1 + final)
    if claimed not in (None, points):
        ctx.fault(rule, f"The objective is worth {points} to {unit.name}, not {claimed}.")
    add(ctx, unit.side, vocabulary.VICTORY_POINT, points if claimed is None else claimed, rule)


def _check_claim(unit: Unit) -> None:
    ctx, rule = unit.ctx, citations.OBJECTIVES
    if ctx.state.phase is None:
        turns.SEQUENCE.enter(ctx, unit.side, 0)
    rules_state = ctx.rules_state
    in_time = rules_state.side == unit.side and not rules_state.phase and unit.name not in rules_state.moves
    if rules_state.round < 2:
        ctx.fault(rule, "Objectives score from the second game cycle.")
    elif rules_state.fully_logged and not in_time:
        ctx.fault(rule, "An objective is scored at the start of the unit's own Movement phase.")
    elif notes.CLAIMED_OBJECTIVE.get(ctx, unit.name) or notes.ARRIVED.get(ctx, unit.name):
        ctx.fault(rule, f"{unit.name} has already claimed an objective this turn, or has only just arrived.")
    notes.CLAIMED_OBJECTIVE.mark(ctx, unit.name)


def _check_final_claim(unit: Unit) -> None:
    ctx = unit.ctx
    if notes.CLAIMED_AT_END.get(ctx, unit.name):
        ctx.fault(citations.OBJECTIVES, f"{unit.name} can hold only one objective.")
    notes.CLAIMED_AT_END.mark(ctx, unit.name)


def note_finisher(ctx: Context, declared: Declared) -> None:
    """Among three or more sides, a unit's kill points go to whoever's attack left it destroyed."""
    attack = ctx.ruleset.vocabulary.verbs[declared.verb].role == "attack"
    if len(ctx.state.sides) > 2 and attack and declared.actor and declared.target:
        target = Unit(ctx, declared.target, apart=True)
        if not target.alive:
            notes.DESTROYED_BY.mark(ctx, target.name, ctx.state.side_of[declared.actor])


def kill_points(ctx: Context) -> dict[str, int] | None:
    """Each side's kill points, or None if the log lacks what they need.

    A broken unit counts as destroyed, and a withdrawn one does not.
    """
    roll, earned = notes.KILL_POINTS_ROLL.get(ctx), dict.fromkeys(ctx.state.sides, 0)
    if not 1 <= roll <= 6 or len(earned) < 2:
        return None
    for name in ctx.rules_state.units:
        unit = Unit(ctx, name, apart=True)
        statuses = [ctx.state.models[model.name].status for model in unit.members]
        if unit.has_doubtful_losses or unit.in_doubt(vocabulary.BROKEN):
            return None
        if unit.shows(vocabulary.BROKEN) if unit.alive else vocabulary.WITHDRAWN not in statuses:
            if all(model.cost is None for model in unit.members):
                return None
            enemies = [side for side in earned if side != unit.side]
            finishers = [side for side in enemies if notes.DESTROYED_BY.get(ctx, name, side)]
            scorers = enemies if len(enemies) == 1 else finishers
            if not scorers:
                return None
            for side in scorers:
                earned[side] += charts.kill_points(sum(model.cost or 0 for model in unit.members), roll)
    return earned


def end_game(ctx: Context) -> None:
    for side, points in (kill_points(ctx) or {}).items():
        ctx.set(state_paths.counter(side, vocabulary.KILL_POINT, "side"), points, citations.VICTORY)


def lacks_figures(ctx: Context) -> bool:
    return kill_points(ctx) is None or ctx.rules_state.had_gap or notes.SCORE_UNKNOWN.get(ctx)


class Missions(ScenarioSystem):
    """Tells scenarios/standard-mission.toml the kill points, and whether the game is over."""

    words = SystemWords(measures=("kill_points", "last_turn"))
    usual = citations.VICTORY.name

    def measure(self, ctx: RulesContext[Any], side: str, name: str) -> Range:
        if name == "last_turn":
            return exactly(is_over(ctx))
        points = (kill_points(ctx) or {}).get(side, 0)
        return Range(points, MANY) if lacks_figures(ctx) else exactly(points)
