"""The hit rolls of a unit's shooting, with following fire, stray hits and area weapons."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from battlelog_projections.kernel import Declarations, TargetNumber
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import numbered
from . import charts, citations, notes, vocabulary, wounding
from .models import Can, Model, Weapon
from .state import Context
from .units import Unit
from .wounding import Victims

declare = Declarations()

INTO_COMBAT, FOLLOWING = declare.fact("into combat"), declare.fact("following")

COVERING, STRAYS = declare.fact("covering", "number"), declare.fact("strays", "number")
ENCLOSED, OPENING = declare.fact("enclosed"), declare.fact("through opening")
AREA_FACTS = (COVERING, vocabulary.CATCHING, ENCLOSED, OPENING)
VICTIM, DEVIATION, DISTANCE = declare.roll("victim"), declare.roll("deviation"), declare.roll("distance")
DIRECTION = declare.roll("direction", numbered(12))
LONGEST_BURST = 12
"""Where no log says when to stop, as in odds and bots' games, a firer stops following after so many shots."""


class Shot(Struct, frozen=True):
    firer: Model
    weapon: Weapon
    to_hit: TargetNumber
    long: bool


def _hits(ctx: Context, shot: Shot, about: str) -> bool:
    most = charts.LONGEST_SHOT if ctx.setting(vocabulary.OVER_SIX) == "allowed" else 6
    return wounding.scores_hit(ctx, citations.TO_HIT, shot.to_hit, shot.firer.name, about, most)


def _strays_onto(victims: Victims, shot: Shot, declared: Declared) -> Model | None:
    """Who is hit in place of the target: one of the firer's friends, a crewman, or the vehicle."""
    ctx, target = victims.ctx, victims.unit
    carrier = target.carrier or target.first
    crew = wounding.occupants(ctx, carrier.name) if shot.long and carrier.can(Can.OPEN_TOPPED) else []
    friends = [model for foe in target.foes for model in foe.alive[::-1]]
    if declared.fact(INTO_COMBAT) and friends:
        rule, low, high = citations.INTO_COMBAT, [], friends
    elif crew:
        rule, low, high = citations.RIDERS, crew, [carrier]
    else:
        return None
    among = low if ctx.number(VICTIM, rule, shot.firer.name, victims.logged_name) <= 3 else high
    named = ctx.named_in_log()
    return next((model for model in among if model.name in named), among[0] if among else None)


def volley(target: Unit, declared: Declared, shots: Sequence[Shot], fire: Callable[[Shot], None]) -> None:
    """Fires direct shots. Unless the line counts its models, as many fire as it has dice for."""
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
            if _hits(ctx, shot, victims.logged_name):
                missed, hit = False, wounding.hit_by(ctx, shot.firer, shot.weapon, close=False)
                wounded, _ = victims.strike(hit, _strays_onto(victims, shot, declared))
            left = ctx.dice_left(vocabulary.HIT)
            earned = wounded and shot.weapon.can(Can.FOLLOWING_FIRE)
            if not (earned and (fired < LONGEST_BURST if left is None else left)):
                if earned and left == 0:
                    notes.FOLLOWING_FIRE.mark(ctx, shot.firer.unit, shot.weapon.name)
                break
            wounding.checkpoint(ctx, index, fired)
        wounding.checkpoint(ctx, index)
    ctx.missed = missed


def _deviates(ctx: Context, shot: Shot, declared: Declared) -> bool:
    by, score = shot.firer.name, shot.weapon.figure("deviates")
    if score:
        to_deviate = TargetNumber(int(score), "to deviate", words=("a deviation", "on target"), coarse=True)
        strayed = ctx.test(DEVIATION, citations.DEVIATION, to_deviate, by).passed
    else:
        rolled = ctx.number(DEVIATION, citations.DEVIATION, by)
        options = [True] if rolled == 6 else [False] if rolled == 1 else [False, True]
        strayed = ctx.unknown(citations.DEVIATION, "the weapon does not say on what it deviates", options)
    if strayed:
        ctx.number(DIRECTION, citations.DEVIATION, by)
        inches: float = ctx.number(DISTANCE, citations.DEVIATION, by)
        wounding.checkpoint(ctx, DEVIATION)
        if declared.distance is not None and (stated := declared.number(STRAYS)) is not None:
            inches = min(inches, declared.distance / 2)
            if stated not in (inches, charts.round_up_to_half(inches)):
                ctx.fault(citations.DEVIATION, f'The shot deviates {inches:g}", not {stated:g}".')
    return strayed


def burst(target: Unit, declared: Declared, shots: Sequence[Shot], fire: Callable[[Shot], None]) -> None:
    """Fires one area weapon. Each model under the marker is rolled for, and in a closed room all are hit."""
    ctx, shot, victims = target.ctx, shots[0], Victims(target)
    fire(shot)
    indoors = declared.fact(ENCLOSED) or declared.fact(OPENING)
    strayed = not declared.fact(ENCLOSED) and _deviates(ctx, shot, declared)
    through = not declared.fact(OPENING) or (not strayed and _hits(ctx, shot, victims.logged_name))
    present = list(dict.fromkeys([*victims.order, *target.alive[::-1]]))
    stated = declared.number(COVERING)
    if stated is not None and (not strayed or ctx.dice_left(vocabulary.HIT) is not None):
        counts = [max(int(stated), 0), *([0] if strayed else [])]
    else:
        counts = [len(present)] if indoors else list(range(0 if strayed else 1, len(present) + 1))
    covered = present[: ctx.choose("models covered", counts)] if through else []
    others = fact.names if through and (fact := declared.fact(vocabulary.CATCHING)) else ()
    covered += [model for name in others for model in Unit(ctx, name).acting if model not in covered]
    ctx.missed = True
    for index in range(len(covered)):
        if indoors or _hits(ctx, shot, victims.logged_name):
            ctx.missed = False
            hit = wounding.hit_by(ctx, shot.firer, shot.weapon, close=False)
            victims.strike(hit, _victim(victims, covered, index))
        wounding.checkpoint(ctx, index, len(covered), *(model.name for model in covered))


def _victim(victims: Victims, covered: list[Model], index: int) -> Model:
    """A log does not say which die was whose, so among like one-wound models the named fall first."""
    victim, first = covered[index], victims.next
    alike = victim.unit == first.unit and wounding.resistance(victim) == wounding.resistance(first)
    return first if alike and victim.printed("W") == 1 else victim
