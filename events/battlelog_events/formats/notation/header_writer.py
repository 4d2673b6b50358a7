"""Writes a game's header with every profile frozen, so that reading it back needs no catalogue."""

from collections.abc import Iterator

from battlelog_events.formats.notation.profiles import stat_value
from battlelog_events.formats.notation.quoting import SAFE_ITEM, bare_or_quoted, decimal, quoted
from battlelog_schemas.events import GameOpened
from battlelog_schemas.forces import Model, Side, Stat


def header(opened: GameOpened) -> Iterator[str]:
    values = {
        "game": opened.label,
        "id": opened.id,
        "rules": opened.rules,
        "version": opened.rules_version,
        "origin": None if opened.origin == "real" else opened.origin,
        "date": opened.date,
        "event": opened.event,
        "scenario": opened.scenario,
        "scoring": opened.scoring,
        "campaign": opened.campaign,
        "detail": None if opened.detail == "every roll" else opened.detail,
    }
    yield from (f"{key}: {bare_or_quoted(value)}" for key, value in values.items() if value)
    yield from (f"setting: {name} = {bare_or_quoted(value)}" for name, value in opened.settings.items())
    if board := opened.board:
        yield f"board: {decimal(board.width)} x {decimal(board.height)}"
        for piece in board.terrain:
            yield f"terrain: {piece.kind} " + " ".join(map(decimal, (piece.x1, piece.y1, piece.x2, piece.y2)))
    for side in opened.sides:
        yield from ("", f"side {bare_or_quoted(side.name)}")
        yield from (f"  {line}" for line in _side(side))


def _side(side: Side) -> Iterator[str]:
    if side.player:
        yield f"player: {bare_or_quoted(side.player)}"
    if side.gang:
        yield f"gang: {quoted(side.gang)}"
    if side.rating is not None:
        yield f"rating: {side.rating}"
    if side.reserve:
        yield f"reserve: {', '.join(map(bare_or_quoted, side.reserve))}"
    unit = None
    for model in side.models:
        if model.unit != unit:
            unit = model.unit
            yield f"unit: {bare_or_quoted(unit or '')}"
        yield from _model(model)


def _model(model: Model) -> Iterator[str]:
    profile = ", ".join([bare_or_quoted(model.type), *_stats(model.profile)])
    clauses = _clauses(model.cost, skills=model.skills, rules=model.rules, unknown=model.unknown)
    yield f"frozen: {bare_or_quoted(model.name)} ({profile}){clauses}"
    for weapon in model.weapons:
        if [profile.name for profile in weapon.profiles] == [""]:
            only = weapon.profiles[0]
            yield f"  weapon: {_kit(weapon.name, only.stats)}{_clauses(weapon.cost, traits=only.traits)}"
            continue
        yield f"  weapon: {bare_or_quoted(weapon.name)}{_clauses(weapon.cost)}"
        for mode in weapon.profiles:
            yield f"    profile: {_kit(mode.name, mode.stats)}{_clauses(None, traits=mode.traits)}"
    for gear in model.gear:
        yield f"  gear: {_kit(gear.name, gear.stats)}{_clauses(gear.cost, traits=gear.traits)}"


def _kit(name: str, stats: dict[str, Stat]) -> str:
    return f"{bare_or_quoted(name)} ({', '.join(_stats(stats))})"


def _stats(stats: dict[str, Stat]) -> list[str]:
    return [f"{bare_or_quoted(key)} {_stat(value)}" for key, value in stats.items()]


def _stat(value: Stat) -> str:
    if isinstance(value, str):
        return bare_or_quoted(value) if " " not in value and stat_value(value) == value else quoted(value)
    return "-" if value is None else str(value)


def _clauses(cost: int | None, **lists: tuple[str, ...]) -> str:
    listed = (
        f"; {key}: {', '.join(bare_or_quoted(item, SAFE_ITEM) for item in items)}"
        for key, items in lists.items()
        if items
    )
    return "".join(listed) + ("" if cost is None else f"; cost: {cost}")
