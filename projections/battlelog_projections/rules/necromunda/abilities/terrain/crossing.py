"""Moving through terrain: climbing, leaping, jumping down, difficult terrain and falls (pp. 25-26, 34-35)."""

import math
from collections.abc import Callable

from msgspec.structs import replace

from battlelog_projections.kernel import AbilityInstance, Flag, Rule
from battlelog_schemas.vocabulary import Verb
from ... import board, citations, core, timings as when, vocabulary
from ...capabilities import Can
from ...declarations import Declarations, Handler
from ...fighters import Fighter
from ...state import Context
from ...timings import ActionContext
from .. import common
from . import features
from .features import feature

declare = Declarations()

_ENTERED_DANGER = Flag("game")

DROP, LANDING_ON = declare.fact("drop", "number"), declare.fact("landing on", "models")
RAILING = declare.fact("railing")

CLIMBING = feature(
    declare, "Climbing", 34, '`Vex moves 3", climbing 2`: 2 of the 3" were climbed', form="number"
)
DIFFICULT = feature(
    declare, "Difficult Terrain", 34,
    '`Vex moves 3", difficult terrain 2`: 2 of the 3" were in it', form="number",
)  # fmt: skip
DANGEROUS = feature(
    declare, "Dangerous Terrain", 34, '`Vex moves 3", dangerous terrain 2: initiative 4`', form="number"
)
_OBSTACLE = feature(
    declare, "Obstacles", 34, '`Vex moves 4", obstacle 1` gives its height', "obstacle", "number"
)
_LEAP = feature(
    declare, "Leaping Gaps", 34,
    '`Vex moves 5", leaping 2, drop 4: initiative 1, wound 4`. The gap is part of the move, and `drop` is the'
    " fall if she fails",
    "leaping", "number",
)  # fmt: skip
_JUMP = feature(
    declare, "Jumping Down", 34,
    '`Vex moves 3", jumping down 4: initiative 5`. The height costs no Movement; a failure falls it',
    form="number",
)  # fmt: skip
_PITFALL = feature(declare, "Pitfall", 26, "`pitfall` in place of `drop`, on a leap or on `tests footing`")
_STAIRS = feature(
    declare, "Stairs", 25, "`Holt tests footing, on stairs, drop 4: initiative 1, wound 4`", "on stairs"
)
_VAT = feature(declare, "Sludge Vats", 57, "`sludge vat` in place of `drop`: a fall only pins", "sludge vat")
FALLING = declare.cited("terrain", "Falling", 35).needs("the fall")
FALLING.written(
    '`Holt falls 6": wound 4, save 2` is a line of its own. With `landing on Dace`, `wound Dace 4` and so on'
)
EDGES = declare.cited("terrain", "Falling Hazards", 35).needs("who is at an edge")
EDGES.written(
    "After the line that made him Prone, `Holt tests footing, drop 4, railing: initiative 2, wound 4`"
)
_FOOTING = Verb(facts=(DROP, RAILING, _PITFALL.facts_needed, _STAIRS.facts_needed))
declare.special_rule("Flight", 284).grants(Can.FLY).written(
    "No fact about the ground slows it, and it never falls"
)


def fall(ctx: Context, who: Fighter, height: float | None) -> None:
    if core.can(ctx, who, Can.FLY):
        return
    features.stop(ctx, who)
    if ctx.fact(_PITFALL.facts_needed):
        features.take_out(ctx, who, _PITFALL.rule)
        return
    nimble = core.can(ctx, who, Can.CATFALL)
    beneath = common.named_by(ctx, LANDING_ON)
    for name in beneath:
        common.pin(ctx, name, FALLING.rule)
    if hit := _landing(ctx, height, halved=bool(nimble)):
        for name in (who.name, *beneath):
            features.strike(ctx, core.fighter(ctx, name), "fall", hit)
    standing = ctx.status(who.name) in vocabulary.STANDING
    tries = nimble and standing and ctx.optional_roll(vocabulary.INITIATIVE, who.name)
    if not (tries and core.check(ctx, who, "I", citations.cite("Catfall", 87)).passed):
        common.pin(ctx, who.name, FALLING.rule)


def _landing(ctx: Context, height: float | None, *, halved: bool) -> tuple[int, int, int] | None:
    if ctx.fact(_VAT.facts_needed):
        return None
    if height is None:
        height = ctx.unknown(FALLING.rule, "the log does not give the drop", (0, 3, 6, 8, 10, 12, 16, 20))
    if ctx.fact(_STAIRS.facts_needed):
        return features.impact(3) if height > 3 else None
    # The book gives falls in whole inches and no way to round, so either way is accepted.
    height = math.ceil(height / 2) if halved else height
    options = dict.fromkeys(features.impact(whole) for whole in (math.floor(height), math.ceil(height)))
    return ctx.choose("the row of the fall table", list(options))


def _drop(ctx: Context) -> float | None:
    return features.inches(ctx, DROP) if ctx.fact(DROP) else None


def _is_on_foot(act: ActionContext) -> bool:
    """Whether terrain affects this move: it has not been stopped, and is not a flight or a vehicle's."""
    ctx, who = act.ctx, act.fighter
    return not act.stopped and not core.can(ctx, who, Can.FLY) and not core.can(ctx, who, Can.DRIVE)


def _slip(act: ActionContext, height: float | None) -> None:
    """Stops the move and makes the fighter fall."""
    ctx, who = act.ctx, act.fighter
    act.stopped = True
    ctx.move(who.name, core.value(ctx, who, "M") * 2 + 6, FALLING.rule)
    fall(ctx, who, height)


@CLIMBING.at(when.BEGINNING)
def climb(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who = act.ctx, act.fighter
    if core.can(ctx, who, Can.RIDE) or core.can(ctx, who, Can.DRIVE):
        ctx.fault(citations.cite("Mounted", 23), f"{who.name} is riding, and cannot climb.")
    elif _is_on_foot(act) and not core.can(ctx, who, Can.CLAMBER):
        act.extra_inches += features.inches(ctx, ability.definition.facts_needed)


@DIFFICULT.at(when.BEGINNING)
@DANGEROUS.at(when.BEGINNING)
@_OBSTACLE.at(when.BEGINNING)
def slow_down(act: ActionContext, ability: AbilityInstance) -> None:
    if _is_on_foot(act):
        act.extra_inches += features.inches(act.ctx, ability.definition.facts_needed)


@DANGEROUS.at(when.BEGINNING)
def check_dangerous_terrain(act: ActionContext, ability: AbilityInstance) -> None:
    """Checks Initiative on entering dangerous terrain. A fighter already inside may skip the check."""
    ctx, who = act.ctx, act.fighter
    inside = _ENTERED_DANGER.get(ctx, who.name)
    _ENTERED_DANGER.mark(ctx, who.name)
    due = _is_on_foot(act) and (not inside or ctx.optional_roll(vocabulary.INITIATIVE, who.name))
    if due and not core.check(ctx, who, "I", ability.rule).passed:
        act.stopped = True
        ctx.move(who.name, core.value(ctx, who, "M") * 2 + 6, ability.rule, may=True)
        features.take_out(ctx, who, ability.rule)


@_LEAP.at(when.BEGINNING)
def leap(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who, gap = act.ctx, act.fighter, features.inches(act.ctx, ability.definition.facts_needed)
    ignored = core.can(ctx, who, Can.LEAP)
    act.extra_inches -= min(gap, ignored)
    due = _is_on_foot(act) and gap > ignored and gap >= board.BASE
    if due and not core.check(ctx, who, "I", ability.rule).passed:
        _slip(act, _drop(ctx))


def _jump_penalty(height: float) -> int:
    return -max(math.ceil((height - 2) / 2), 0)


@_JUMP.at(when.BEGINNING)
def jump(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, height = act.ctx, features.inches(act.ctx, ability.definition.facts_needed)
    penalty = (f'a drop of {height:g}"', _jump_penalty(height))
    due = _is_on_foot(act) and height > 0.5
    if due and not core.check(ctx, act.fighter, "I", ability.rule, penalty).passed:
        _slip(act, height)


def mishap(declare: Declarations, verb: str, form: Verb, rule: Rule) -> Callable[[Handler], Handler]:
    """Declares a free action for something that happens to a fighter in anyone's turn, such as a fall."""
    return features.free_action(declare, verb, replace(form, role="aftermath"), rule, vocabulary.IN_PLAY)


@mishap(declare, "falls", Verb(distance="direct", facts=(LANDING_ON, _PITFALL.facts_needed)), FALLING.rule)
def falls(act: ActionContext) -> None:
    ctx, who = act.ctx, act.fighter
    if core.can(ctx, who, Can.FLY):
        ctx.fault(FALLING.rule, f"{who.name} flies, and cannot fall.")
    # The line may begin with the check that was failed. Catfall's own check comes after the landing.
    if (ctx.dice_left(vocabulary.INITIATIVE) or 0) > bool(core.can(ctx, who, Can.CATFALL)):
        # A jump down has a penalty for its height, and a stumble at an edge has none.
        penalty = ctx.choose("the modifier for the height", (0, _jump_penalty(act.action.distance or 0)))
        if _keeps_footing(act, ("the height", penalty)):
            ctx.fault(EDGES.rule, f"{who.name} passed the Initiative check, and did not fall.")
    _slip(act, act.action.distance)


def _keeps_footing(act: ActionContext, modifier: tuple[str, int]) -> bool:
    rolled = core.check(act.ctx, act.fighter, "I", EDGES.rule, modifier)
    return rolled.passed and rolled.natural != 1


@mishap(declare, "tests footing", _FOOTING, EDGES.rule)
def keep_footing(act: ActionContext) -> None:
    ctx, who = act.ctx, act.fighter
    if not _keeps_footing(act, (RAILING, bool(act.action.fact(RAILING)))):
        _slip(act, _drop(ctx))
    elif act.action.fact(_PITFALL.facts_needed):
        common.pin(ctx, who.name, _PITFALL.rule)
