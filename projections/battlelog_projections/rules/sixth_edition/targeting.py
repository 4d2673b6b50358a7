"""How hard a unit is to shoot: its Evasion, its cover, and whether it can be made out at all."""

from math import ceil

from battlelog_projections.kernel.declarations import Declarations
from battlelog_projections.kernel.target_numbers import TargetNumber
from battlelog_projections.rules.sixth_edition import charts, citations, dice, notes, vocabulary
from battlelog_projections.rules.sixth_edition.actions import SUPPORT, bars
from battlelog_projections.rules.sixth_edition.arms import Arm
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.movement import is_flying
from battlelog_projections.rules.sixth_edition.squads import Squad, granted
from battlelog_schemas.events import Declared

declare = Declarations()


COVER, GROUND = declare.fact("cover", "number"), declare.fact("going to ground")
PREFERRED = declare.fact("preferred enemy")
SPOTTING = declare.roll("spotting", dice=(2,))
POINT_BLANK = 12


def evasion(squad: Squad, target: Squad, arm: Arm, inches: float) -> tuple[int, str]:
    """The value, and how it came about."""
    if is_flying(target):
        return (
            (3, "flyer, Anti-Aircraft")
            if arm.can(Can.HIT_FLYERS) or squad.can(Can.HIT_FLYERS)
            else (6, "flyer")
        )
    still = bool(arm.can(Can.TRACK)) or target.is_sitting_target
    terms = {
        "massive": -target.any_can(Can.MASSIVE),
        "swarm": int(target.all_can(Can.SWARM)),
        "stationary": -still,
        "jink": int(not still and target.all_can(Can.JINK)),
    }
    value = 3 + sum(terms.values())
    told = ", ".join(["base 3", *(f"{name} {by:+}" for name, by in terms.items() if by)])
    return (3, f"{told}, at most 3 at point blank") if value > 3 and inches <= POINT_BLANK else (value, told)


def hates(squad: Squad, target: Squad, declared: Declared) -> bool:
    """Whether the target is its Preferred Enemy."""
    ctx = squad.ctx
    if granted(ctx, target.name, Can.BE_HATED):
        return True
    if declared.fact(PREFERRED) and not squad.can(Can.HATE):
        ctx.fault(ctx.governing, f"{squad.name} has no Preferred Enemy.")
    return bool(declared.fact(PREFERRED))


def goes_to_ground(target: Squad, declared: Declared) -> bool:
    ctx = target.ctx
    if not declared.fact(GROUND):
        return False
    if barred := next(bars(target, frozenset({SUPPORT})), None):
        ctx.fault(citations.GROUND, f"{target.name} cannot go to ground: it {barred[1]}.")
    elif target.is_vehicle and target.troopers[0].type != "Walker":
        ctx.fault(citations.GROUND, "No vehicle but a walker can go to ground.")
    if declared.fact(COVER):
        ctx.unsupported("Going to Ground when already in cover, which is lost from the draft")
    return True


def cover_save(squad: Squad, target: Squad, declared: Declared) -> int:
    """0 for none."""
    smoke = notes.SMOKE.get(target.ctx, target.name, notes.own_turn(target.ctx, target.side))
    stated = (int(save) for fact in declared.facts if fact.name == COVER for save in fact.numbers)
    saves = (*stated, 6 * bool(declared.fact(GROUND)), 5 * bool(smoke))
    best = min((save for save in saves if 0 < save <= 6), default=0)
    return best and max(best - target.can(Can.STEALTH), 5 if squad.can(Can.EXPOSE) else 2)


def _veil(target: Squad) -> int:
    ctx = target.ctx
    night = ctx.setting(vocabulary.NIGHT) == "on" or any(
        granted(ctx, side, Can.NIGHT) or (ctx.rules_state.round == 1 and granted(ctx, side, Can.DAWN))
        for side in ctx.state.sides
    )
    hidden = target.can(Can.HIDE) and not notes.TURNS_BEGUN.get(ctx, target.side)
    return max(target.can(Can.VEILED), night, 2 * hidden)


def is_spotted(squad: Squad, target: Squad, inches: float) -> bool:
    if not (veil := _veil(target)):
        return True
    times = (3, 2, 1.5)[charts.within(veil, 1, 3) - 1]
    label = f'Veiled ({veil}): 2D6 × {times:g}" to reach {inches:g}"'
    need = TargetNumber(ceil(inches / times), label, dice=2, words=("spotted", "not spotted"))
    keen = squad.can(Can.SEE_IN_THE_DARK) >= veil
    tested = dice.test(
        squad.ctx, SPOTTING, citations.RANGE, need, squad.name, None, "failed" if keen else None
    )
    return tested.passed
