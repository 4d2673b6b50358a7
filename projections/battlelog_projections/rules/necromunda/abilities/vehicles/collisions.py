"""Collisions and falling vehicles (pp. 109-110), and those who ride on them (pp. 109 and 115)."""

import math
from functools import partial

from battlelog_projections.kernel import AbilityInstance, TargetNumber
from battlelog_schemas.vocabulary import D3, Verb
from ... import casualties, core, vocabulary
from ...capabilities import Can
from ...declarations import Declarations
from ...fighters import Fighter
from ...state import Context
from ...timings import ActionContext
from .. import common
from ..terrain import features
from . import damage
from .damage import STALLED

declare = Declarations()

SIDE_ON, FLIMSY = declare.fact("side-on"), declare.fact("flimsy")
T_BONE = declare.roll("t-bone", D3)

_COLLISIONS = declare.special_rule("Collisions", 110).needs("what it ran into")
_COLLISIONS.written(
    "After the move, `Rig collides with Holt: initiative Holt 2, wound 4`. Against a vehicle, give"
    " its facing and perhaps `side-on` (with `handling`); each then has a `wound`. Terrain is"
    " `Rig crashes`, perhaps `flimsy`"
)
_RULE = _COLLISIONS.rule
_FALLING = declare.special_rule("Falling Vehicles", 109).written(
    '`Rig falls 4": handling 3+3, wound 4, save 2, damage glancing`'
)
declare.special_rule("Riding on Vehicles", 109).recorded_only(
    "who is aboard is not kept; write each check as `tests footing`, with its `drop`"
)
_T_BONE = declare.skill("T-Bone", 89).grants(Can.T_BONE).written("`t-bone 2` (a D3) in a head-on collision")


def _force(ctx: Context, who: Fighter) -> tuple[int, int, int]:
    speed = 3 if ctx.has(who.name, STALLED) else core.value(ctx, who, "M")
    return features.impact(max(speed, 3)) or (0, 0, 0)


def _own_force(act: ActionContext) -> tuple[int, int, int]:
    """Returns the hit that the moving vehicle suffers. A head-on ram counts half its Movement."""
    ctx, who, activation = act.ctx, act.fighter, act.ctx.rules_state.activation
    rammed = activation and activation.fighter == who.name and activation.taken[-1:] == ("rams",)
    halved = features.impact(max(casualties.half(core.value(ctx, who, "M")), 3))
    return halved if halved and rammed and not act.action.fact(SIDE_ON) else _force(ctx, who)


def _own_toughness(act: ActionContext) -> int:
    ctx, who = act.ctx, act.fighter
    if act.action.fact(SIDE_ON):
        return who.base("Side")
    braced = core.can(ctx, who, Can.T_BONE) and ctx.optional_roll(T_BONE, who.name)
    return who.base("Front") + (ctx.number(T_BONE, _T_BONE.rule, who.name) if braced else 0)


def _suffer_collision(
    ctx: Context, who: Fighter, force: tuple[int, int, int], toughness: int, *, weaker: bool
) -> None:
    strength, ap, harm = force
    damage.suffer(ctx, who, "collision", (strength + weaker, ap - weaker, harm + weaker), toughness)


_CONTACT = Verb(target="required", facts=(SIDE_ON, *damage.FACINGS), role="attack")
_collision = partial(declare.action, prepare=common.make_free, needs=Can.DRIVE, when_broken=True)


@_collision("collides with", _CONTACT, _RULE, "free")
def collide(act: ActionContext) -> None:
    ctx, who, other = act.ctx, act.fighter, core.fighter(act.ctx, act.action.target)
    force = _force(ctx, who)
    if not core.can(ctx, other, Can.DRIVE):
        _run_over(ctx, other, force)
        return
    mine, theirs, own_force = _own_toughness(act), damage.facing(ctx, other), _own_force(act)
    if act.action.fact(SIDE_ON):
        damage.check_handling(ctx, who, _RULE, ("the tougher vehicle", mine > theirs))
    ctx.move(other.name, core.value(ctx, who, "M") * 3, _RULE, may=True)
    _suffer_collision(ctx, other, force, theirs, weaker=theirs < mine)
    _suffer_collision(ctx, who, own_force, mine, weaker=mine < theirs)


def _run_over(ctx: Context, victim: Fighter, force: tuple[int, int, int]) -> None:
    status = ctx.status(victim.name)
    ctx.move(victim.name, 6, _RULE, may=True)
    if status == vocabulary.SERIOUSLY_INJURED:
        target_number = TargetNumber(6, "Seriously Injured")
        clear = ctx.test(vocabulary.INITIATIVE, _RULE, target_number, victim.name).passed
    else:
        clear = core.check(ctx, victim, "I", _RULE, ("standing", status in vocabulary.STANDING)).passed
    if not clear:
        common.pin(ctx, victim.name, _RULE)
        features.strike(ctx, victim, "collision", force)


@_collision("crashes", Verb(facts=(FLIMSY,)), _RULE, "free")
def crash(act: ActionContext) -> None:
    solid = not act.action.fact(FLIMSY)
    _suffer_collision(act.ctx, act.fighter, _own_force(act), _own_toughness(act), weaker=solid)


def resolve_fall(act: ActionContext, _: AbilityInstance) -> None:
    ctx, who, height = act.ctx, act.fighter, act.action.distance
    if act.action.verb != "falls":
        return
    act.stopped = True
    if height is None:
        height = ctx.unknown(_FALLING.rule, "the log does not give the drop", (1, 3, 4, 6, 7, 8, 10))
    ctx.move(who.name, core.value(ctx, who, "M") * 3, _FALLING.rule, may=True)
    damage.keep_control(ctx, who, -math.ceil(height / 3))
    if force := features.impact(height):
        damage.suffer(ctx, who, "fall", force, who.base("Rear"), "drive")
