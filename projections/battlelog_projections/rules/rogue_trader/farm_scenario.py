"""The Battle at the Farm scenario: its treasure and its call for help. scenarios/farm.toml says who wins."""

from importlib.resources import files
from typing import Any

from battlelog_projections.kernel import RulesContext
from battlelog_projections.kernel.scenarios.definition import SystemWords
from battlelog_projections.kernel.scenarios.formulas import Range, exactly
from battlelog_projections.kernel.scenarios.journal import Tags
from battlelog_projections.kernel.scenarios.library import scenarios_in
from battlelog_projections.kernel.scenarios.system import ScenarioSystem
from battlelog_schemas.events import Declared, GameOpened
from . import citations, movement, notes, vocabulary
from .actions import Declarations
from .state import Context
from .units import Unit

declare = Declarations([scenarios_in(files(__package__) / "scenarios")])

LOOTS, RELIEF = "loots", declare.roll("relief")
_LOOTERS = ("thrugg", "hruk")


def cast(opened: GameOpened) -> dict[str, str]:
    """The models who play Cantor, Thrugg and Hruk, or nothing in any other game."""
    if "farm" not in (opened.scenario or "").casefold():
        return {}
    parts, names = ("cantor", *_LOOTERS), (model.name for side in opened.sides for model in side.models)
    found = {part: name for name in names for part in parts if part in name.casefold()}
    return found if len(found) == len(parts) else {}


def _characters(ctx: Context) -> dict[str, str]:
    return cast(ctx.state.opened)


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


class FarmScenario(ScenarioSystem):
    """Tells scenarios/farm.toml who is who, and what the Orks have done."""

    words = SystemWords(("lifeless",), ("relief_came", "treasure", "called_base"))

    def role(self, ctx: RulesContext[Any], side: str) -> str | None:
        return "marines" if ctx.state.side_of.get(_characters(ctx).get("cantor", "")) == side else None

    def tags(self, ctx: RulesContext[Any], model: str) -> Tags:
        who, status = ctx.rules_state.models[model], ctx.state.models[model].status
        if status == vocabulary.ACTIVE and _relief_has_come(ctx) and self.role(ctx, who.side):
            status = vocabulary.REMOVED
        routing = Unit(ctx, model).shows(vocabulary.ROUTING)
        words = (status, *ctx.state.models[model].conditions, *[vocabulary.ROUTING] * routing)
        return (frozenset((*words, *["lifeless"] * bool(who.lifeless))),)

    def measure(self, ctx: RulesContext[Any], side: str, name: str) -> Range:
        if name == "relief_came":
            return exactly(_relief_has_come(ctx))
        condition = vocabulary.TREASURE if name == "treasure" else vocabulary.CALLED_BASE
        return exactly(condition in ctx.state.sides[side].conditions)
