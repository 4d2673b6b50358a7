"""The Battle at the Farm: its treasure, its call for help, and who wins."""

from math import ceil, floor

from battlelog_projections.rules.rogue_trader import citations, movement, notes, vocabulary
from battlelog_projections.rules.rogue_trader.actions import Declarations
from battlelog_projections.rules.rogue_trader.bands import Band
from battlelog_projections.rules.rogue_trader.state import Context
from battlelog_schemas.events import Declared, GameEnded
from battlelog_schemas.vocabulary import Verb

declare = Declarations()


LOOTS, RELIEF = "loots", declare.roll("relief")
_LOOTERS = ("thrugg", "hruk")


def _cast(ctx: Context) -> dict[str, str]:
    """The models who play Cantor, Thrugg and Hruk, or nothing in any other game."""
    if "farm" not in (ctx.state.opened.scenario or "").casefold():
        return {}
    parts = ("cantor", *_LOOTERS)
    found = {part: name for name in ctx.state.models for part in parts if part in name.casefold()}
    return found if len(found) == len(parts) else {}


def _looters(band: Band) -> list[str]:
    cast = _cast(band.ctx)
    return [f.name for f in band.acting if f.name in (cast.get(part) for part in _LOOTERS)]


def _shows(ctx: Context, side: str, what: str) -> bool:
    return what in ctx.state.sides[side].conditions


@declare.action(
    LOOTS, Verb(), citations.FARM, offered=lambda band: _looters(band) and movement.may_move(band)
)
def _loots(band: Band, _: Declared) -> None:
    """It takes the pair one whole turn, or either of them two."""
    ctx, looters = band.ctx, _looters(band)
    if not _cast(ctx):
        ctx.unsupported("Looting outside The Battle at the Farm")
    elif not looters:
        ctx.fault(citations.FARM, "Only Thrugg and Hruk know of the treasure.")
    elif any(
        notes.ACTED.get(ctx, LOOTS, name) or notes.MOVED.get(ctx, name) or notes.has_shot(ctx, name)
        for name in looters
    ):
        ctx.fault(citations.FARM, f"Looting takes the whole turn, and {band.called} has already acted.")
    elif ctx.rules_state.round > (notes.RELIEF_ROUND.get(ctx) or ctx.rules_state.round):
        ctx.fault(citations.FARM, "The relief force has come, and the treasure is lost.")
    for name in looters:
        notes.ACTED.mark(ctx, LOOTS, name)
    movement.stop(band, [ctx.rules_state.fighters[name] for name in looters])
    notes.TURNS_LOOTING.add(ctx, by=len(looters))
    if notes.TURNS_LOOTING.get(ctx) >= 2:
        ctx.set_condition(band.side, vocabulary.TREASURE, citations.FARM)


@declare.action(
    "calls base",
    Verb(),
    citations.FARM,
    offered=lambda band: _looters(band) and not notes.RELIEF_ROUND.get(band.ctx),
)
def _calls(band: Band, _: Declared) -> None:
    ctx = band.ctx
    turns = 4 + ctx.number(RELIEF, citations.FARM, band.first.name, band.called)
    notes.RELIEF_ROUND.set(ctx, to=ctx.rules_state.round + turns)
    ctx.set_condition(band.side, vocabulary.CALLED, citations.FARM)


def standing(ctx: Context, cast: dict[str, str]) -> tuple[dict[str, float], list[str]]:
    """Each side's victory points, and the sides that have met their conditions."""
    state = ctx.state
    marines, orks = state.side_of[cast["cantor"]], state.side_of[cast["thrugg"]]
    late = ctx.rules_state.round > (notes.RELIEF_ROUND.get(ctx) or ctx.rules_state.round)
    fighters = [f for f in ctx.rules_state.fighters.values() if not f.lifeless]
    fates = {f.name: state.models[f.name].status for f in fighters}
    fates |= {
        f.name: vocabulary.REMOVED
        for f in fighters
        if late and f.side == marines and fates[f.name] == vocabulary.ACTIVE
    }
    lives = {name: fate in (vocabulary.ACTIVE, vocabulary.WITHDRAWN) for name, fate in fates.items()}
    left = {side: sum(lives[f.name] for f in fighters if f.side == side) for side in (marines, orks)}
    holding = {f.side for f in fighters if lives[f.name] and not Band(ctx, f.name).shows(vocabulary.ROUTING)}
    slain = all(fates[f.name] == vocabulary.REMOVED for f in fighters if f.side == orks)
    cantor, thrugg, hruk = (lives.get(cast[part], False) for part in ("cantor", *_LOOTERS))
    rich = _shows(ctx, orks, vocabulary.TREASURE)
    scores = {
        marines: left[marines] + 5.0 * cantor + (5 if slain else 3 * (orks not in holding)),
        orks: left[orks] / 2 + 2 * hruk + 3 * thrugg + 5 * rich + 3 * (marines not in holding)
        + _shows(ctx, orks, vocabulary.CALLED),
    }  # fmt: skip
    met = {marines: not left[orks] and not late, orks: rich and (thrugg or hruk)}
    return scores, [side for side, won in met.items() if won]


def check_result(ctx: Context, result: GameEnded) -> None:
    """Victory points are optional, and a game may be conceded. Half a point may be rounded either way."""
    cast = _cast(ctx)
    if not cast or ctx.state.detail == "result":
        return
    scores, met = standing(ctx, cast)
    if any(
        points not in (floor(scores[side]), ceil(scores[side]))
        for side, points in result.scores.items()
        if side in scores
    ):
        due = ", ".join(f"{side} {points:g}" for side, points in scores.items())
        ctx.fault(citations.FARM, f"The victory points are {due}.")
    elif len(met) == 1 and result.winners != tuple(met) and not result.scores:
        ctx.fault(citations.FARM, f"{met[0]} met its victory conditions, and its opponent did not.")
    elif (
        result.scores
        and result.winners != tuple(met)
        and any(scores.get(side, 0) < max(scores.values()) for side in result.winners)
    ):
        ctx.fault(citations.FARM, "The winner has fewer victory points, and did not meet its conditions.")
    elif not met and not result.scores:
        ctx.unchecked(
            citations.FARM, "neither side had met its conditions, so the game was conceded or agreed"
        )
