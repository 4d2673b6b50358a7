"""The Battle at the Farm scenario: its treasure, its call for help, and who wins."""

from math import ceil, floor

from battlelog_schemas.events import Declared, GameEnded
from . import citations, movement, notes, vocabulary
from .actions import Declarations
from .state import Context
from .units import Unit

declare = Declarations()

LOOTS, RELIEF = "loots", declare.roll("relief")
_LOOTERS = ("thrugg", "hruk")


def _characters(ctx: Context) -> dict[str, str]:
    """The models who play Cantor, Thrugg and Hruk, or nothing in any other game."""
    if "farm" not in (ctx.state.opened.scenario or "").casefold():
        return {}
    parts = ("cantor", *_LOOTERS)
    found = {part: name for name in ctx.state.models for part in parts if part in name.casefold()}
    return found if len(found) == len(parts) else {}


def _looters(unit: Unit) -> list[str]:
    characters = _characters(unit.ctx)
    return [m.name for m in unit.acting if m.name in (characters.get(part) for part in _LOOTERS)]


def _relief_has_come(ctx: Context) -> bool:
    return 0 < notes.RELIEF_ROUND.get(ctx) < ctx.rules_state.round


@declare.action(LOOTS, citations.FARM, offered=lambda unit: _looters(unit) and movement.may_move(unit))
def _loots(unit: Unit, _: Declared) -> None:
    """Looting takes Thrugg and Hruk one whole turn together, or either of them two."""
    ctx, looters = unit.ctx, _looters(unit)
    if not _characters(ctx):
        ctx.unsupported("Looting outside The Battle at the Farm")
    elif not looters:
        ctx.fault(citations.FARM, "Only Thrugg and Hruk know of the treasure.")
    elif any(
        notes.ACTED.get(ctx, LOOTS, name) or notes.MOVED.get(ctx, name) or notes.has_shot(ctx, name)
        for name in looters
    ):
        ctx.fault(citations.FARM, f"Looting takes the whole turn, and {unit.logged_name} has already acted.")
    elif _relief_has_come(ctx):
        ctx.fault(citations.FARM, "The relief force has come, and the treasure is lost.")
    for name in looters:
        notes.ACTED.mark(ctx, LOOTS, name)
    movement.stop(unit, [ctx.rules_state.models[name] for name in looters])
    notes.TURNS_LOOTING.add(ctx, by=len(looters))
    if notes.TURNS_LOOTING.get(ctx) >= 2:
        ctx.set_condition(unit.side, vocabulary.TREASURE, citations.FARM)


def _may_call(unit: Unit) -> bool:
    return bool(_looters(unit)) and not notes.RELIEF_ROUND.get(unit.ctx)


@declare.action("calls base", citations.FARM, offered=_may_call)
def _calls(unit: Unit, _: Declared) -> None:
    ctx = unit.ctx
    turns = 4 + ctx.number(RELIEF, citations.FARM, unit.first.name, unit.logged_name)
    notes.RELIEF_ROUND.set(ctx, to=ctx.rules_state.round + turns)
    ctx.set_condition(unit.side, vocabulary.CALLED_BASE, citations.FARM)


def victory_points(ctx: Context, characters: dict[str, str]) -> tuple[dict[str, float], list[str]]:
    """Each side's victory points, and the sides that have met their conditions."""
    state = ctx.state
    marines, orks = state.side_of[characters["cantor"]], state.side_of[characters["thrugg"]]
    late = _relief_has_come(ctx)
    models = [m for m in ctx.rules_state.models.values() if not m.lifeless]
    fates = {m.name: state.models[m.name].status for m in models}
    stranded = (m.name for m in models if late and m.side == marines and fates[m.name] == vocabulary.ACTIVE)
    fates |= dict.fromkeys(stranded, vocabulary.REMOVED)
    lives = {name: fate in (vocabulary.ACTIVE, vocabulary.WITHDRAWN) for name, fate in fates.items()}
    left = {side: sum(lives[m.name] for m in models if m.side == side) for side in (marines, orks)}
    holding = {m.side for m in models if lives[m.name] and not Unit(ctx, m.name).shows(vocabulary.ROUTING)}
    slain = all(fates[m.name] == vocabulary.REMOVED for m in models if m.side == orks)
    cantor, thrugg, hruk = (lives.get(characters[part], False) for part in ("cantor", *_LOOTERS))
    achieved = state.sides[orks].conditions
    rich, called = vocabulary.TREASURE in achieved, vocabulary.CALLED_BASE in achieved
    marine_points = left[marines] + 5.0 * cantor + (5 if slain else 3 * (orks not in holding))
    ork_points = left[orks] / 2 + 2 * hruk + 3 * thrugg + 5 * rich + 3 * (marines not in holding) + called
    met = {marines: not left[orks] and not late, orks: rich and (thrugg or hruk)}
    return {marines: marine_points, orks: ork_points}, [side for side, won in met.items() if won]


def check_result(ctx: Context, result: GameEnded) -> bool:
    """Checks the result of this scenario. Returns False for any other game.

    Victory points are optional, and a game may be conceded. Half a point may be rounded either way.
    """
    characters = _characters(ctx)
    if not characters or ctx.state.detail == "result":
        return False
    scores, met = victory_points(ctx, characters)
    claimed = {side: points for side, points in result.scores.items() if side in scores}
    outscored = any(scores.get(side, 0) < max(scores.values()) for side in result.winners)
    if any(points not in (floor(scores[side]), ceil(scores[side])) for side, points in claimed.items()):
        due = ", ".join(f"{side} {points:g}" for side, points in scores.items())
        ctx.fault(citations.FARM, f"The victory points are {due}.")
    elif len(met) == 1 and result.winners != tuple(met) and not result.scores:
        ctx.fault(citations.FARM, f"{met[0]} met its victory conditions, and its opponent did not.")
    elif result.scores and result.winners != tuple(met) and outscored:
        ctx.fault(citations.FARM, "The winner has fewer victory points, and did not meet its conditions.")
    elif not met and not result.scores:
        why = "neither side had met its conditions, so the game was conceded or agreed"
        ctx.unchecked(citations.FARM, why)
    return True
