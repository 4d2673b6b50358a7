"""How hard a unit is to shoot: its Evasion, its cover, and whether it is spotted."""

from math import ceil

from battlelog_projections.kernel import Declarations, TargetNumber
from battlelog_schemas.events import Declared
from . import charts, citations, dice, notes, vocabulary
from .actions import SUPPORT, why_barred
from .capabilities import Can
from .movement import is_flying
from .units import Unit, granted
from .weapons import Weapon

declare = Declarations()

COVER, GROUND = declare.fact("cover", "number"), declare.fact("going to ground")
PREFERRED = declare.fact("preferred enemy")
SPOTTING = declare.roll("spotting", dice=(2,))
POINT_BLANK = 12


def evasion(unit: Unit, target: Unit, weapon: Weapon, inches: float) -> tuple[int, str]:
    """The target's Evasion, and how it is made up."""
    if is_flying(target):
        tracked = weapon.can(Can.ANTI_AIRCRAFT) or unit.can(Can.ANTI_AIRCRAFT)
        return (3, "flyer, Anti-Aircraft") if tracked else (6, "flyer")
    still = bool(weapon.can(Can.TARGETER)) or target.is_sitting_target
    terms = {
        "massive": -target.any_can(Can.MASSIVE),
        "swarm": int(target.all_can(Can.SWARM)),
        "stationary": -still,
        "jink": int(not still and target.all_can(Can.JINK)),
    }
    value = 3 + sum(terms.values())
    told = ", ".join(["base 3", *(f"{name} {by:+}" for name, by in terms.items() if by)])
    return (3, f"{told}, at most 3 at point blank") if value > 3 and inches <= POINT_BLANK else (value, told)


def hates(unit: Unit, target: Unit, declared: Declared) -> bool:
    """Whether the target is its Preferred Enemy."""
    ctx = unit.ctx
    if granted(ctx, target.name, Can.PROPAGANDA):
        return True
    if declared.fact(PREFERRED) and not unit.can(Can.PREFERRED_ENEMY):
        ctx.fault(ctx.default_rule, f"{unit.name} has no Preferred Enemy.")
    return bool(declared.fact(PREFERRED))


def goes_to_ground(target: Unit, declared: Declared) -> bool:
    ctx = target.ctx
    if not declared.fact(GROUND):
        return False
    if barred := why_barred(target, SUPPORT):
        ctx.fault(citations.GROUND, f"{target.name} cannot go to ground: it {barred}.")
    elif target.is_vehicle and target.members[0].type != "Walker":
        ctx.fault(citations.GROUND, "No vehicle but a walker can go to ground.")
    if declared.fact(COVER):
        ctx.unsupported("Going to Ground when already in cover, which is lost from the draft")
    return True


def cover_save(unit: Unit, target: Unit, declared: Declared) -> int:
    """The target's cover save, or 0 for none."""
    smoke = notes.SMOKE.get(target.ctx, target.name, notes.own_turn(target.ctx, target.side))
    stated = (int(save) for fact in declared.facts if fact.name == COVER for save in fact.numbers)
    saves = (*stated, 6 * bool(declared.fact(GROUND)), 5 * bool(smoke))
    best = min((save for save in saves if 0 < save <= 6), default=0)
    return best and max(best - target.can(Can.STEALTH), 5 if unit.can(Can.BATTLEFIELD_ANALYSIS) else 2)


def _veil(target: Unit) -> int:
    ctx = target.ctx
    night = ctx.setting(vocabulary.NIGHT) == "on" or any(
        granted(ctx, side, Can.NIGHT_RAID)
        or (ctx.rules_state.round == 1 and granted(ctx, side, Can.COUNTER_OFFENSIVE))
        for side in ctx.state.sides
    )
    hidden = target.can(Can.CAMOUFLAGE) and not notes.TURNS_BEGUN.get(ctx, target.side)
    return max(target.can(Can.VEILED), night, 2 * hidden)


def is_spotted(unit: Unit, target: Unit, inches: float) -> bool:
    if not (veil := _veil(target)):
        return True
    times = (3, 2, 1.5)[charts.within(veil, 1, 3) - 1]
    label = f'Veiled ({veil}): 2D6 × {times:g}" to reach {inches:g}"'
    to_pass = TargetNumber(ceil(inches / times), label, dice=2, words=("spotted", "not spotted"))
    keen = unit.can(Can.NIGHT_VISION) >= veil
    tested = dice.test(
        unit.ctx, SPOTTING, citations.RANGE, to_pass, unit.name, None, "failed" if keen else None
    )
    return tested.passed
