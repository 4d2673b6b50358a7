"""Finds who is hit by a Blast marker or a Flame template (p. 39), from the log or from positions."""

import math

from battlelog_projections.kernel import Rule, TestResult, geometry
from battlelog_projections.replay.state import Point
from battlelog_schemas.vocabulary import Die, numbered
from . import board, citations, core, hits, targeting
from .capabilities import WeaponCan
from .declarations import Declarations
from .state import Context
from .timings import Attack, Hit

declare = Declarations()

CATCHING = declare.fact("catching", "models", "hitting", "catches", "covering", "clipping")
AIMED_AT = declare.fact("aimed at", "point")
SCATTER = declare.roll("scatter", Die("Scatter", ("hit",) * 2 + ("arrow",) * 4))
DISTANCE, MISFIRE = declare.roll("distance"), declare.roll("misfire")
DIRECTION = declare.roll("direction", numbered(12))


def template(attack: Attack, inches: float | None, count: int) -> list[Hit]:
    ctx, name = attack.ctx, attack.fighter.name
    everyone, towards = board.places(ctx.state, name), _aim_point(attack)
    if inches is not None and inches > board.TEMPLATE_LENGTH + attack.template_lead:
        message = f'The template is {board.TEMPLATE_LENGTH}" long, and {attack.target} was {inches:g}" away.'
        ctx.fault(citations.TEMPLATE, message)
    if everyone and towards and name in everyone and not ctx.fact(CATCHING):
        caught = board.under_template(ctx.state, everyone, name, towards)
        caught.sort(key=lambda other: geometry.distance(everyone[name], everyone[other]))
    else:
        caught = _named(attack, citations.TEMPLATE, on_target=True)
    return _hits(attack, caught, ctx.state.models[name].position, count, 0)


def blast(attack: Attack, rolled: TestResult, count: int, *, falls_short: bool) -> list[Hit]:
    """A marker that `falls_short` was aimed beyond the weapon's range and has been drawn back."""
    ctx, name = attack.ctx, attack.fighter.name
    everyone, centre = board.places(ctx.state), _aim_point(attack)
    start = ctx.state.models[name].position
    located = bool(everyone and centre and start and not ctx.fact(CATCHING))
    if centre and start and falls_short:
        reach = (targeting.longest_range(attack) or 0) + board.BASE / 2
        centre = geometry.ahead(start, geometry.bearing(start, centre), reach)

    misfired = False
    if not rolled.passed and (located or ctx.optional_roll(SCATTER, name)):
        on_the_hit_face = ctx.face(SCATTER, citations.BLAST, name) == "hit"
        inches = ctx.number(DISTANCE, citations.BLAST, name)
        misfired = on_the_hit_face and inches == 1
        if misfired and ctx.number(MISFIRE, citations.BLAST, name) != 1:
            return []
        if misfired:
            centre = start
        elif located and centre:
            bearing = clock_direction(ctx, name, citations.BLAST)
            centre = geometry.travel(centre, bearing, inches, ctx.state.opened.board, 0.1)

    if located and everyone and centre:
        caught = board.under_blast(ctx.state, everyone, centre, attack.weapon.can(WeaponCan.BLAST))
    else:
        caught = _named(attack, citations.BLAST, on_target=rolled.passed and not falls_short)
        caught = list(dict.fromkeys([name, *caught])) if misfired else caught
    attack.centre = centre if located else None
    return _hits(attack, caught, attack.centre, count, rolled.natural if rolled.passed else 0)


def clock_direction(ctx: Context, by: str, rule: Rule) -> float:
    """The Scatter die's arrow, logged as an hour on a clock whose 12 points up the board."""
    hour = ctx.number(DIRECTION, rule, by)
    return math.pi / 2 - hour * math.tau / 12


def _aim_point(attack: Attack) -> Point | None:
    if fact := attack.ctx.fact(AIMED_AT):
        return fact.numbers[0], fact.numbers[1]
    return attack.ctx.state.models[attack.target].position if attack.target else None


def _named(attack: Attack, rule: Rule, *, on_target: bool) -> list[str]:
    """Without positions: those declared to be caught, or else the target and whoever the rolls name."""
    ctx, target = attack.ctx, attack.target
    ctx.unchecked(rule, citations.NEEDS_POSITIONS)
    aimed = [target] if target and on_target else []
    if fact := ctx.fact(CATCHING):
        return list(dict.fromkeys([*aimed, *fact.names]))
    named = [name for name in ctx.named_in_log() if name not in (target, attack.fighter.name)]
    if target and not on_target and ctx.choose(f"{target} is still under the marker", (False, True)):
        aimed = [target]
    return aimed + [name for name in named if ctx.choose(f"{name} is caught", (True, False))]


def _hits(attack: Attack, caught: list[str], source: Point | None, count: int, natural: int) -> list[Hit]:
    """Makes the hits on those caught. Cover improves their saves, and does not modify the hit roll."""
    ctx = attack.ctx
    scored: list[Hit] = []
    for name in caught:
        place = ctx.state.models[name].position
        if name == attack.target:
            cover = attack.cover
        elif source and place:
            cover = board.cover(ctx.state, source, place)
        else:
            cover = ctx.unknown(citations.BLAST, citations.NEEDS_POSITIONS, (0, 1, 2), presume=True)
        if core.in_play(ctx, name):
            scored += hits.hits_on(attack, name, 1 if scored else count, natural, cover)
    return scored
