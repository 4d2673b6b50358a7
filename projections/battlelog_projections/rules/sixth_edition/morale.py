"""Morale checks, falling back, regrouping and Patch Up."""

from msgspec.structs import replace

from battlelog_projections.kernel import Modifier, Rule, TargetNumber
from battlelog_projections.replay import state_paths
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb
from . import casualties, citations, dice, locks, notes, vocabulary
from .actions import Declarations
from .capabilities import Can
from .models import Model
from .state import Context
from .units import Unit
from .vocabulary import CONSOLIDATION, MOVEMENT

declare = Declarations()

_RETREAT = Verb(facts=(vocabulary.EDGE,), roll=vocabulary.FALL_BACK)
_SURROUNDING = Verb(target="required", distance="at", role="aftermath")
_FEARLESS_AGAINST = {vocabulary.MORALE: 1, vocabulary.PINNING: 2, vocabulary.LEADERSHIP: 3}


def leadership_target(leadership: int, *modifiers: Modifier) -> TargetNumber:
    """A double 1 always passes, unless there is no Leadership at all."""
    heroism = (2,) if leadership else ()
    return TargetNumber(leadership, f"Ld {leadership}", modifiers, under=True, always_passes=heroism, dice=2)


def fearlessness(unit: Unit) -> int:
    return max(unit.can(Can.FEARLESS), 2 * all("Ld" not in model.stats for model in unit.models))


def is_immune(unit: Unit, purpose: str) -> bool:
    """Whether it passes this kind of Morale check without a roll."""
    stunned = purpose != vocabulary.LEADERSHIP and unit.has(vocabulary.STUNNED)
    return stunned or fearlessness(unit) >= _FEARLESS_AGAINST[purpose]


def holds(unit: Unit, purpose: str, rule: Rule, *penalties: Modifier) -> bool:
    """Takes a Morale check, and returns whether it is passed."""
    ctx = unit.ctx
    unit.report_unknowns()
    if is_immune(unit, purpose):
        return True
    if purpose != vocabulary.LEADERSHIP and unit.can(Can.COLD_BLOODED) and not ctx.dice_left(purpose):
        return ctx.choose("cold-blooded", ("pass", "fail")) == "pass"
    inspired = purpose == vocabulary.PINNING and unit.can(Can.BATTLE_ADDRESS)
    leadership = 10 if inspired else unit.of_leader("Ld")
    unmoved = unit.can(Can.STUBBORN) or unit.can(Can.FEARLESS)
    to_pass = leadership_target(leadership, *(() if unmoved else penalties))
    return dice.test(ctx, purpose, rule, to_pass, unit.name).passed


def shake(unit: Unit, rule: Rule) -> None:
    if not unit.has(vocabulary.BROKEN):
        unit.gain(vocabulary.SHAKEN, rule)


def rout(unit: Unit, rule: Rule) -> None:
    if fearlessness(unit):
        shake(unit, rule)
    else:
        unit.lose(vocabulary.SHAKEN, rule)
        unit.gain(vocabulary.BROKEN, rule)


def after_shooting(ctx: Context, fire: notes.Fire, *, continued: bool = False) -> None:
    """Takes the target's tests. If the shooting is `continued`, those without dice wait for the next line."""
    target = Unit(ctx, fire.target)
    if target.alive and not target.is_vehicle and not target.foes:
        if not continued or ctx.dice_left(vocabulary.PINNING):
            _test_pinning(target, fire.pinning_wounds)
            fire = replace(fire, pinning_wounds=0)
        if not continued or ctx.dice_left(vocabulary.MORALE):
            _test_heavy_casualties(target, fire.before)
    if continued:
        notes.CONTINUED_FIRE.set(ctx, to=fire)
    elif fire.grounded and target.alive:
        shake(target, citations.GROUND)


def take_continued_fire(ctx: Context) -> notes.Fire | None:
    """The shooting that the line above left unfinished, if any."""
    if fire := notes.CONTINUED_FIRE.get(ctx):
        notes.CONTINUED_FIRE.clear(ctx)
    return fire


def _test_pinning(target: Unit, pinning_wounds: int) -> None:
    ctx, rule = target.ctx, citations.PINNING
    # A broken unit has nothing more to lose by a Pinning test, so it may be left out.
    if pinning_wounds and (
        not target.has(vocabulary.BROKEN)
        or ctx.optional_roll(vocabulary.PINNING, target.name, advisable=False)
    ):
        penalty = ("unsaved wounds", -min(pinning_wounds, 3))
        if not holds(target, vocabulary.PINNING, rule, penalty):
            (rout if target.has(vocabulary.SHAKEN) else shake)(target, rule)


def _test_heavy_casualties(target: Unit, before: int) -> None:
    ctx, lost, rule = target.ctx, before - len(target.alive), citations.HEAVY_CASUALTIES
    if 4 * lost < before or target.has(vocabulary.BROKEN) or notes.CASUALTIES_TESTED.get(ctx, target.name):
        return
    notes.CASUALTIES_TESTED.mark(ctx, target.name)
    tests_logged = ctx.rules_state.fully_logged or ctx.state.opened.detail == ctx.state.detail == "attacks"
    if notes.LOSSES_UNKNOWN.get(ctx, target.name) or not tests_logged:
        why = "the unit may have taken its one test of the turn unlogged"
        if ctx.unknown(rule, why, (False, True), presume=True):
            return
    if not holds(target, vocabulary.MORALE, rule):
        rout(target, rule)
        flee(target)


def flee(unit: Unit) -> None:
    """The Fall Back move of a unit that has just broken."""
    if unit.ctx.setting(vocabulary.FALLS_BACK) != "consolidation":
        _fall_back(unit)


def _fall_back(unit: Unit) -> None:
    ctx = unit.ctx
    notes.FELL_BACK.mark(ctx, unit.name)
    inches = move_value(unit) + dice.number(ctx, vocabulary.FALL_BACK, citations.FALL_BACK, unit.name)
    edge = ctx.marker.number(vocabulary.EDGE) if isinstance(ctx.marker, Declared) else None
    written_off = vocabulary.WITHDRAWN in (ctx.written_value(state_paths.status(m.name)) for m in unit.alive)
    if written_off if edge is None else edge <= inches:
        casualties.remove_all(unit, citations.FALL_BACK, vocabulary.WITHDRAWN)


def move_value(unit: Unit) -> int:
    """The Move of its slowest model."""
    ctx, fleet = unit.ctx, not unit.can(Can.LUMBERING)
    return min(
        model.move
        + 2 * bool(fleet and model.can(Can.FLEET))
        + sum(by for _, by in ctx.effect_modifiers("M", model.name))
        for model in unit.models
    )


def must_fall_back(unit: Unit) -> bool:
    ctx = unit.ctx
    return (
        unit.shows(vocabulary.BROKEN)
        and ctx.setting(vocabulary.FALLS_BACK) != "on breaking"
        and not (notes.FELL_BACK.get(ctx, unit.name) or unit.foes or fearlessness(unit))
    )


def _is_broken(unit: Unit) -> bool:
    return unit.shows(vocabulary.BROKEN)


def _broken_actor(ctx: Context, declared: Declared, rule: Rule) -> Unit:
    unit = Unit(ctx, declared.actor)
    if not unit.has(vocabulary.BROKEN):
        ctx.fault(rule, f"{unit.name} is not broken.")
    return unit


@declare.action("falls back", _RETREAT, citations.FALL_BACK, CONSOLIDATION, once=True, offered=must_fall_back)
def falls_back(ctx: Context, declared: Declared) -> None:
    _fall_back(_broken_actor(ctx, declared, citations.FALL_BACK))


@declare.action(
    "leaves the table", Verb(role="flight"), citations.FALL_BACK, own_turn=False, offered=_is_broken
)
def leaves_the_table(ctx: Context, declared: Declared) -> None:
    unit = Unit(ctx, declared.actor)
    if not unit.has(vocabulary.BROKEN):
        ctx.query(citations.FALL_BACK, f"{unit.name} left the table, and is not broken.", "the mission")
    casualties.remove_all(unit, citations.FALL_BACK, vocabulary.WITHDRAWN)


@declare.action("is surrounded by", _SURROUNDING, citations.SURROUNDED, MOVEMENT, offered=_is_broken)
def is_surrounded(ctx: Context, declared: Declared) -> None:
    unit, enemy = _broken_actor(ctx, declared, citations.SURROUNDED), Unit(ctx, declared.target)
    if enemy.foes or enemy.side == unit.side or (declared.distance or 0) > 12:
        ctx.fault(citations.SURROUNDED, 'Only an enemy within 12" that is not locked in combat destroys it.')
    casualties.remove_all(unit, citations.SURROUNDED)
    locks.release(ctx, lambda _: False)


def may_regroup(unit: Unit) -> bool:
    any_leader = unit.ctx.setting(vocabulary.LEADERS) == "characters"
    return any_leader or unit.any_can(Can.CHARACTER) or bool(unit.can(Can.COLD_BLOODED) or fearlessness(unit))


@declare.action(
    "regroups",
    Verb(distance="at"),
    citations.REGROUP,
    CONSOLIDATION,
    once=True,
    offered=lambda unit: _is_broken(unit) and may_regroup(unit),
    also=("rallies",),
)
def regroups(ctx: Context, declared: Declared) -> None:
    unit, rule = _broken_actor(ctx, declared, citations.REGROUP), citations.REGROUP
    unit.report_unknowns()
    if not may_regroup(unit):
        ctx.fault(rule, f"{unit.name} has no character to regroup it.")
    if unit.foes or (declared.distance is not None and declared.distance <= 12):
        ctx.fault(rule, f'{unit.name} cannot regroup with an enemy within 12".')
    elif declared.distance is None:
        ctx.unchecked(rule, "the distance to the nearest enemy was not logged")
    if (
        fearlessness(unit)
        or dice.test(ctx, vocabulary.MORALE, rule, leadership_target(unit.of_leader("Ld")), unit.name).passed
    ):
        unit.lose(vocabulary.BROKEN, rule)


def injured(unit: Unit) -> list[Model]:
    """Its wounded models, the worst hurt first."""
    pieces = unit.ctx.state.models
    hurt = (model for model in unit.alive if pieces[model.name].wounds < model.stats.get("W", 0))
    return sorted(hurt, key=lambda model: pieces[model.name].wounds)


@declare.action(
    "patches up", Verb(), citations.PATCH_UP, CONSOLIDATION, once=True, offered=lambda unit: injured(unit)[1:]
)
def patches_up(ctx: Context, declared: Declared) -> None:
    """Each Wound taken from one model heals one on another."""
    unit, pieces = Unit(ctx, declared.actor), ctx.state.models
    if ctx.rules_state.without_dice:
        return
    if len(injured(unit)) < 2:
        unit.report_doubtful_losses()
        ctx.fault(citations.PATCH_UP, f"{unit.name} has fewer than two wounded models.")
    while len(hurt := injured(unit)) > 1:
        ctx.set(state_paths.wounds(hurt[-1].name), pieces[hurt[-1].name].wounds + 1, citations.PATCH_UP)
        ctx.set(state_paths.wounds(hurt[0].name), pieces[hurt[0].name].wounds - 1, citations.PATCH_UP)
        if not pieces[hurt[0].name].wounds:
            casualties.remove(ctx, hurt[0], citations.PATCH_UP)
