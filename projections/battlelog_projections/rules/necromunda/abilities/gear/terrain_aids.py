"""Gear and special rules that change climbs, falls, doors and terminals."""

from battlelog_projections.kernel import AbilityInstance
from battlelog_schemas.events import Declared
from ... import timings as when
from ...capabilities import Can
from ...declarations import Declarations
from ...timings import ActionContext, Check, Hit, Observed, StatLookup
from ..terrain import crossing, features

declare = Declarations()

AGAINST_DEFENCES = declare.fact("against defences")
_LOCKS = ("Access Terminal", "Bypass Loot Casket Lock")

declare.special_rule("Wall Scuttler", None).grants(Can.CLAMBER).needs(crossing.CLIMBING.facts_needed)
_SECURITY_MEASURES = declare.special_rule("Security Measures", 247).needs("against defences")
_SECURITY_MEASURES.written("`against defences` on an attacker's `accesses terminal` or `bypasses lock`")


def _is_a_fall(hit: Hit) -> bool:
    return hit.attack.hazard and hit.attack.weapon.name == "fall"


@declare.gear("grav chute", 252).written('`Vex falls 6"` has no `wound` roll').at(when.STRUCK)
def grav_chute(hit: Hit, _: AbilityInstance) -> None:
    hit.negated |= _is_a_fall(hit)


@declare.special_rule("Lands on their Feet", 171).written('`Cat falls 6": wound 4`').at(when.STRUCK)
def lands_on_their_feet(hit: Hit, _: AbilityInstance) -> None:
    if _is_a_fall(hit) and hit.strength:
        hit.strength = max(hit.strength - 2, 1)


@declare.gear("lock punch", 364).written("`Vex forces door, opened: force 2`").at(when.STAT_LOOKUP)
def lock_punch(reading: StatLookup, ability: AbilityInstance) -> None:
    marker = reading.ctx.marker
    if reading.key == "S" and isinstance(marker, Declared) and marker.verb == "forces door":
        reading.modifiers.append((ability.name, 4))


@declare.gear("strip kit", None).written("+2 to `accesses terminal` and `bypasses lock`").at(when.CHECKING)
def strip_kit(check: Check, ability: AbilityInstance) -> None:
    if check.rule.name in _LOCKS:
        check.modifiers.append((ability.name, 2))


@_SECURITY_MEASURES.at(when.witnessed(when.CHECKING))
def security_measures(nearby: Observed[Check], ability: AbilityInstance) -> None:
    check = nearby.of
    intruder = check.fighter.side != nearby.bearer.side and check.ctx.fact(AGAINST_DEFENCES)
    if intruder and check.rule.name in _LOCKS:
        check.modifiers.append((ability.name, -1))


def stride(act: ActionContext, ability: AbilityInstance) -> None:
    """Ignores difficult terrain and, above the alpha tier, adds 2" to a climb."""
    if act.action.fact(crossing.DIFFICULT.facts_needed):
        act.extra_inches -= features.inches(act.ctx, crossing.DIFFICULT.facts_needed)
    if act.action.fact(crossing.CLIMBING.facts_needed) and "alpha" not in ability.name:
        act.extra_inches -= 2


_LEGS = {tier: declare.gear(f"motive cyberteknika ({tier})", 244) for tier in ("alpha", "gamma", "omega")}
for legs in _LEGS.values():
    legs.needs("difficult terrain, climbing").at(when.BEGINNING)(stride)


@_LEGS["omega"].written("`Vex tests footing: initiative 1>5`").at(when.CHECKING)
def keep_ones_feet(check: Check, _: AbilityInstance) -> None:
    if check.rule == crossing.EDGES.rule:
        check.reroll = "failed"
