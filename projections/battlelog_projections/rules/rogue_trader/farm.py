"""The Battle at the Farm: its treasure, its call for help, and who wins."""

from math import ceil, floor

from battlelog_projections.replay import slots
from battlelog_projections.rules.rogue_trader import book, movement, words
from battlelog_projections.rules.rogue_trader.actions import action
from battlelog_projections.rules.rogue_trader.bands import Band
from battlelog_projections.rules.rogue_trader.memory import Battle, done, keep, kept, note
from battlelog_schemas.events import Declared, GameEnded
from battlelog_schemas.vocabulary import Verb

LOOTS, RELIEF = "loots", words.roll("relief")
_LOOTERS = ("thrugg", "hruk")


def _cast(table: Battle) -> dict[str, str]:
    """The models who play Cantor, Thrugg and Hruk, or nothing in any other game."""
    if "farm" not in (table.state.opened.scenario or "").casefold():
        return {}
    parts = ("cantor", *_LOOTERS)
    found = {part: name for name in table.state.models for part in parts if part in name.casefold()}
    return found if len(found) == len(parts) else {}


def _looters(band: Band) -> list[str]:
    cast = _cast(band.table)
    return [f.name for f in band.acting if f.name in (cast.get(part) for part in _LOOTERS)]


def _shows(table: Battle, side: str, what: str) -> bool:
    return what in table.state.sides[side].conditions


@action(LOOTS, Verb(), book.FARM, offered=lambda band: _looters(band) and movement.may_move(band))
def _loots(band: Band, _: Declared) -> None:
    """It takes the pair one whole turn, or either of them two."""
    table, looters = band.table, _looters(band)
    if not _cast(table):
        table.unsupported("Looting outside The Battle at the Farm")
    elif not looters:
        table.fault(book.FARM, "Only Thrugg and Hruk know of the treasure.")
    elif any(
        done(table, what, name) for name in looters for what in (LOOTS, movement.STIRRED, movement.SHOT)
    ):
        table.fault(book.FARM, f"Looting takes the whole turn, and {band.called} has already acted.")
    elif table.memory.round > (kept(table, RELIEF) or table.memory.round):
        table.fault(book.FARM, "The relief force has come, and the treasure is lost.")
    for name in looters:
        note(table, LOOTS, name)
    movement.stop(band, [table.memory.fighters[name] for name in looters])
    keep(table, LOOTS, value=(kept(table, LOOTS) or 0) + len(looters))
    if (kept(table, LOOTS) or 0) >= 2:
        table.set(slots.condition(band.side, words.TREASURE, "side"), True, book.FARM)


@action("calls base", Verb(), book.FARM, offered=lambda band: _looters(band) and not kept(band.table, RELIEF))
def _calls(band: Band, _: Declared) -> None:
    table = band.table
    turns = 4 + table.number(RELIEF, book.FARM, band.first.name, band.called)
    keep(table, RELIEF, value=table.memory.round + turns)
    table.set(slots.condition(band.side, words.CALLED, "side"), True, book.FARM)


def standing(table: Battle, cast: dict[str, str]) -> tuple[dict[str, float], list[str]]:
    """Each side's victory points, and the sides that have met their conditions."""
    state = table.state
    marines, orks = state.side_of[cast["cantor"]], state.side_of[cast["thrugg"]]
    late = table.memory.round > (kept(table, RELIEF) or table.memory.round)
    fighters = [f for f in table.memory.fighters.values() if not f.lifeless]
    fates = {f.name: state.models[f.name].status for f in fighters}
    fates |= {
        f.name: words.REMOVED
        for f in fighters
        if late and f.side == marines and fates[f.name] == words.ACTIVE
    }
    lives = {name: fate in (words.ACTIVE, words.WITHDRAWN) for name, fate in fates.items()}
    left = {side: sum(lives[f.name] for f in fighters if f.side == side) for side in (marines, orks)}
    holding = {f.side for f in fighters if lives[f.name] and not Band(table, f.name).shows(words.ROUTING)}
    slain = all(fates[f.name] == words.REMOVED for f in fighters if f.side == orks)
    cantor, thrugg, hruk = (lives.get(cast[part], False) for part in ("cantor", *_LOOTERS))
    rich = _shows(table, orks, words.TREASURE)
    scores = {
        marines: left[marines] + 5.0 * cantor + (5 if slain else 3 * (orks not in holding)),
        orks: left[orks] / 2 + 2 * hruk + 3 * thrugg + 5 * rich + 3 * (marines not in holding)
        + _shows(table, orks, words.CALLED),
    }  # fmt: skip
    met = {marines: not left[orks] and not late, orks: rich and (thrugg or hruk)}
    return scores, [side for side, won in met.items() if won]


def check_result(table: Battle, result: GameEnded) -> None:
    """Victory points are optional, and a game may be conceded. Half a point may be rounded either way."""
    cast = _cast(table)
    if not cast or table.state.detail == "result":
        return
    scores, met = standing(table, cast)
    if any(
        points not in (floor(scores[side]), ceil(scores[side]))
        for side, points in result.scores.items()
        if side in scores
    ):
        due = ", ".join(f"{side} {points:g}" for side, points in scores.items())
        table.fault(book.FARM, f"The victory points are {due}.")
    elif len(met) == 1 and result.winners != tuple(met) and not result.scores:
        table.fault(book.FARM, f"{met[0]} met its victory conditions, and its opponent did not.")
    elif (
        result.scores
        and result.winners != tuple(met)
        and any(scores.get(side, 0) < max(scores.values()) for side in result.winners)
    ):
        table.fault(book.FARM, "The winner has fewer victory points, and did not meet its conditions.")
    elif not met and not result.scores:
        table.unchecked(book.FARM, "neither side had met its conditions, so the game was conceded or agreed")
