"""The weapon traits Knockback, Drag and Impale, which move the target or pass through it."""

from msgspec.structs import replace

from battlelog_projections.kernel import AbilityInstance, Procedure, Rule, TargetNumber, geometry
from battlelog_projections.replay.state import Point
from battlelog_schemas.vocabulary import D3
from ... import board, citations, core, hits, targeting, timings as when
from ...capabilities import Can
from ...declarations import Declarations
from ...timings import Hit
from .. import common

declare = Declarations()

KNOCKBACK, IMPALE = declare.roll("knockback"), declare.roll("impale")
DRAG, DRAG_DISTANCE = declare.roll("drag"), declare.roll("drag distance", D3)
INTO_TERRAIN = declare.fact("knocked into terrain")

_KNOCKBACK = declare.trait("Knockback", 46).needs(f"{INTO_TERRAIN}, or positions")
_KNOCKBACK.written(
    "`knocked into terrain` adds the Damage. A Blast or template rolls `knockback 4` for each fighter."
    " In a fight, `-> Holt pinned` says that the attacker did not follow up"
)
_DRAG = declare.trait("Drag", 44).written("`drag 4`, and if it succeeds `drag distance 2` (a D3)")
_IMPALE = declare.trait("Impale", 46).needs("who is in line, or positions")
_IMPALE.written("`impale Dace 3` for each fighter in line, then `wound Dace 4` and so on")


def _source(hit: Hit) -> Point | None:
    return hit.attack.centre or hit.ctx.state.models[hit.attacker.name].position


@_KNOCKBACK.at(when.HIT, late=True)
def knockback(hit: Hit, ability: AbilityInstance) -> None:
    ctx, name, attack = hit.ctx, hit.target.name, hit.attack
    if not hit.first or not _knocks_back(hit, ability) or core.can(ctx, hit.target, Can.STAND_FIRM):
        return
    start, source = ctx.state.models[name].position, _source(hit)
    walled = start and source and geometry.distance(start, board.away(ctx.state, name, source, 1)) < 0.8
    if ctx.fact(INTO_TERRAIN) or (walled and not attack.melee):
        hit.add_damage(1)
    if attack.melee and ctx.choose("follow up", (True, False)):
        return
    common.push(ctx, name, source, 1, ability.rule)
    land(hit, ability.rule)


@Procedure
def land(hit: Hit, rule: Rule) -> None:
    """Sets the status of a target who has been knocked back."""
    common.pin(hit.ctx, hit.target.name, rule)


def _knocks_back(hit: Hit, ability: AbilityInstance) -> bool:
    ctx, strength = hit.ctx, core.value(hit.ctx, hit.target, "S")
    if not hit.attack.area:
        return hit.natural >= strength
    # Without positions, a push that changes nothing else may go unrolled.
    matters = ctx.state.models[hit.target.name].position or ctx.fact(INTO_TERRAIN)
    if not matters and not ctx.optional_roll(KNOCKBACK, hit.target.name):
        return False
    target_number = TargetNumber(strength, f"Strength {strength}")
    return ctx.test(KNOCKBACK, ability.rule, target_number, hit.attacker.name, hit.target.name).passed


@_DRAG.at(when.AFTER_HIT, late=True)
def drag(hit: Hit, ability: AbilityInstance) -> None:
    ctx, by = hit.ctx, hit.attacker.name
    impaling = hit.attack.weapon.abilities.has("Impale")
    who = core.fighter(ctx, hit.attack.struck[-1]) if impaling else hit.target
    free = core.in_play(ctx, who.name) and not core.can(ctx, who, Can.STAND_FIRM)
    advisable = free and not ctx.state.models[who.name].contacts
    if not hit.first or not ctx.optional_roll(DRAG, who.name, advisable=advisable):
        return
    strength = core.value(ctx, who, "S")
    pulled = ctx.test(DRAG, ability.rule, TargetNumber(strength, f"Strength {strength}"), by, who.name).passed
    located = ctx.state.models[who.name].position is not None
    if pulled and free and (located or ctx.optional_roll(DRAG_DISTANCE, who.name)):
        inches = ctx.number(DRAG_DISTANCE, ability.rule, by, who.name)
        common.push(ctx, who.name, _source(hit), -inches, ability.rule)


@_IMPALE.at(when.AFTER_HIT)
def impale(hit: Hit, ability: AbilityInstance) -> None:
    ctx, attack, strength = hit.ctx, hit.attack, hit.strength or 0
    if not hit.first or hit.target.name not in attack.harmed:
        return
    target_number = TargetNumber(3, ability.name)
    for name in _in_line(hit, ability):
        if strength > 1 and ctx.test(IMPALE, ability.rule, target_number, hit.attacker.name, name).passed:
            strength -= 1
            spent = attack.weapon.changed(remove=(ability.name, _DRAG.name), strength=strength)
            hits.resolve(ctx, hits.hits_on(replace(attack, weapon=spent, strength_bonus=0), name))


def _in_line(hit: Hit, ability: AbilityInstance) -> list[str]:
    """Those beyond the target and within an inch of the projectile's path, the nearest first."""
    ctx, by, target = hit.ctx, hit.attacker.name, hit.target.name
    models = ctx.state.models
    others = [name for name in models if name not in (by, target) and core.in_play(ctx, name)]
    everyone, start, end = board.places(ctx.state), models[by].position, models[target].position
    if everyone is None or not start or not end:
        if others:
            ctx.unchecked(ability.rule, citations.NEEDS_POSITIONS)
        return ctx.who_rolls(IMPALE, others)
    furthest = (targeting.longest_range(hit.attack) or 0) + board.BASE
    offsets = sorted((*geometry.along(start, end, everyone[name]), name) for name in others)
    return [
        name
        for along, aside, name in offsets
        if geometry.distance(start, end) < along <= furthest
        and aside <= 1 + board.BASE / 2
        and board.sees(ctx.state, start, everyone[name])
    ]
