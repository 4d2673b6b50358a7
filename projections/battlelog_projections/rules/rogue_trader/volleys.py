"""Rolling a line's shots: following fire, hits that stray among crews and combats, and area weapons."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec import Struct

from battlelog_projections.kernel.declarations import Declarations
from battlelog_projections.kernel.target_numbers import TargetNumber
from battlelog_projections.rules.rogue_trader import charts, citations, harm, notes, vocabulary
from battlelog_projections.rules.rogue_trader.bands import Band
from battlelog_projections.rules.rogue_trader.fighters import Arm, Can, Fighter
from battlelog_projections.rules.rogue_trader.harm import Victims
from battlelog_projections.rules.rogue_trader.state import Context
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import numbered

declare = Declarations()


INTO_COMBAT, FOLLOWING = declare.fact("into combat"), declare.fact("following")

COVERING, STRAYS = declare.fact("covering", "number"), declare.fact("strays", "number")
ENCLOSED, OPENING = declare.fact("enclosed"), declare.fact("through opening")
AREA_FACTS = (COVERING, vocabulary.CATCHING, ENCLOSED, OPENING)
VICTIM, DEVIATION, DISTANCE = (declare.roll("victim"), declare.roll("deviation"), declare.roll("distance"))
DIRECTION = declare.roll("direction", numbered(12))
LONGEST_BURST = 12
"""Where no log says when to stop, as in odds and bots' games, a firer stops following after so many shots."""


class Shot(Struct, frozen=True):
    firer: Fighter
    arm: Arm
    need: TargetNumber
    long: bool


def _hits(ctx: Context, shot: Shot, about: str) -> bool:
    most = charts.LONGEST_SHOT if ctx.setting(vocabulary.OVER_SIX) == "allowed" else 6
    return harm.scores_hit(ctx, citations.TO_HIT, shot.need, shot.firer.name, about, most)


def _strays_onto(victims: Victims, shot: Shot, declared: Declared) -> Fighter | None:
    """Who is hit in place of the target: one of the firer's friends, a crewman, or the vehicle."""
    ctx, target = victims.ctx, victims.band
    carrier = ctx.rules_state.fighters.get(ctx.rules_state.aboard.get(target.first.name, "")) or target.first
    crew = harm.occupants(ctx, carrier.name) if shot.long and carrier.can(Can.OPEN) else []
    friends = [fighter for foe in target.foes for fighter in foe.alive[::-1]]
    if declared.fact(INTO_COMBAT) and friends:
        rule, low, high = citations.INTO_COMBAT, [], friends
    elif crew:
        rule, low, high = citations.RIDERS, crew, [carrier]
    else:
        return None
    among = low if ctx.number(VICTIM, rule, shot.firer.name, victims.called) <= 3 else high
    named = ctx.named_in_log()
    return next((fighter for fighter in among if fighter.name in named), among[0] if among else None)


def volley(target: Band, declared: Declared, shots: Sequence[Shot], fire: Callable[[Shot], None]) -> None:
    """Unless the line counts its models, as many fire as it has dice for."""
    ctx, victims = target.ctx, Victims(target)
    missed = True
    for index, shot in enumerate(shots):
        if index and ctx.dice_left(vocabulary.HIT) == 0 and not declared.fact(vocabulary.MODELS):
            break
        fire(shot)
        fired = 0
        while True:
            fired += 1
            wounded = False
            if _hits(ctx, shot, victims.called):
                missed, hit = False, harm.hit_by(ctx, shot.firer, shot.arm, close=False)
                wounded, _ = victims.strike(hit, _strays_onto(victims, shot, declared))
            left = ctx.dice_left(vocabulary.HIT)
            if not (
                wounded and shot.arm.can(Can.FOLLOW) and (fired < LONGEST_BURST if left is None else left)
            ):
                if wounded and shot.arm.can(Can.FOLLOW) and left == 0:
                    notes.FOLLOWING_FIRE.mark(ctx, shot.firer.unit, shot.arm.name)
                break
            ctx.checkpoint(partial(tuple, (index, fired)))
        ctx.checkpoint(partial(tuple, (index,)))
    ctx.missed = missed


def _deviates(ctx: Context, shot: Shot, declared: Declared) -> bool:
    by, score = shot.firer.name, shot.arm.figure("deviates")
    if score:
        need = TargetNumber(int(score), "to deviate", words=("a deviation", "on target"), coarse=True)
        strayed = ctx.test(DEVIATION, citations.DEVIATION, need, by).passed
    else:
        rolled = ctx.number(DEVIATION, citations.DEVIATION, by)
        options = [True] if rolled == 6 else [False] if rolled == 1 else [False, True]
        strayed = ctx.unknown(citations.DEVIATION, "the weapon does not say on what it deviates", options)
    if strayed:
        ctx.number(DIRECTION, citations.DEVIATION, by)
        inches: float = ctx.number(DISTANCE, citations.DEVIATION, by)
        ctx.checkpoint(lambda: DEVIATION)
        if declared.distance is not None and (stated := declared.number(STRAYS)) is not None:
            inches = min(inches, declared.distance / 2)
            if stated not in (inches, charts.up_to_half(inches)):
                ctx.fault(citations.DEVIATION, f'The shot deviates {inches:g}", not {stated:g}".')
    return strayed


def burst(target: Band, declared: Declared, shots: Sequence[Shot], fire: Callable[[Shot], None]) -> None:
    """One marker. Each model under it is rolled for, and in a closed room all are hit."""
    ctx, shot, victims = target.ctx, shots[0], Victims(target)
    fire(shot)
    indoors = declared.fact(ENCLOSED) or declared.fact(OPENING)
    strayed = not declared.fact(ENCLOSED) and _deviates(ctx, shot, declared)
    through = not declared.fact(OPENING) or (not strayed and _hits(ctx, shot, victims.called))
    present = list(dict.fromkeys([*victims.order, *target.alive[::-1]]))
    stated = declared.number(COVERING)
    if stated is not None and (not strayed or ctx.dice_left(vocabulary.HIT) is not None):
        counts = [max(int(stated), 0), *([0] if strayed else [])]
    else:
        counts = [len(present)] if indoors else list(range(0 if strayed else 1, len(present) + 1))
    covered = present[: ctx.choose("models covered", counts)] if through else []
    others = fact.names if through and (fact := declared.fact(vocabulary.CATCHING)) else ()
    covered += [fighter for name in others for fighter in Band(ctx, name).acting if fighter not in covered]
    ctx.missed = True
    for index in range(len(covered)):
        if indoors or _hits(ctx, shot, victims.called):
            ctx.missed = False
            victims.strike(
                harm.hit_by(ctx, shot.firer, shot.arm, close=False), _next(victims, covered, index)
            )
        ctx.checkpoint(partial(tuple, (index, len(covered), *(fighter.name for fighter in covered))))


def _next(victims: Victims, covered: list[Fighter], index: int) -> Fighter:
    """A log does not say which die was whose, so among like one-wound models the named fall first."""
    victim, first = covered[index], victims.next
    alike = victim.unit == first.unit and harm.resistance(victim) == harm.resistance(first)
    return first if alike and victim.printed("W") == 1 else victim
