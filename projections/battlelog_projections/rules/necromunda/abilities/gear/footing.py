"""Gear and special rules that change climbs, falls, doors and terminals."""

from battlelog_projections.kernel.abilities import AbilityInstance
from battlelog_projections.rules.necromunda import battle, vocabulary
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.abilities.terrain import features, ground
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.declarations import gear, special_rule
from battlelog_projections.rules.necromunda.timings import ActionContext, Check, Hit, Nearby, Reading
from battlelog_schemas.events import Declared

AGAINST_DEFENCES = vocabulary.fact("against defences")
_LOCKS = ("Access Terminal", "Bypass Loot Casket Lock")

special_rule("Wall Scuttler", None).grants(Can.CLAMBER).needs(ground.CLIMBING.given)


def _is_a_fall(hit: Hit) -> bool:
    return hit.attack.hazard and hit.attack.arms.name == "fall"


@gear("grav chute", 252).written('`Vex falls 6"` has no `wound` roll').at(when.STRUCK)
def grav_chute(hit: Hit, _: AbilityInstance) -> None:
    hit.negated |= _is_a_fall(hit)


@special_rule("Lands on their Feet", 171).written('`Cat falls 6": wound 4`').at(when.STRUCK)
def lands_on_their_feet(hit: Hit, _: AbilityInstance) -> None:
    if _is_a_fall(hit) and hit.strength:
        hit.strength = max(hit.strength - 2, 1)


@gear("lock punch", 364).written("`Vex forces door, opened: force 2`").at(when.READING)
def lock_punch(reading: Reading, ability: AbilityInstance) -> None:
    marker = reading.ctx.marker
    if reading.key == "S" and isinstance(marker, Declared) and marker.verb == "forces door":
        reading.modifiers.append((ability.name, 4))


@gear("strip kit", None).written("+2 to `accesses terminal` and `bypasses lock`").at(when.CHECKING)
def strip_kit(check: Check, ability: AbilityInstance) -> None:
    if check.rule.name in _LOCKS:
        check.modifiers.append((ability.name, 2))


@(
    special_rule("Security Measures", 247)
    .needs("against defences")
    .written("`against defences` on an attacker's `accesses terminal` or `bypasses lock`")
    .at(when.witnessed(when.CHECKING))
)
def security_measures(nearby: Nearby[Check], ability: AbilityInstance) -> None:
    check = nearby.of
    intruder = check.fighter.side != nearby.bearer.side and battle.declared_fact(check.ctx, AGAINST_DEFENCES)
    if intruder and check.rule.name in _LOCKS:
        check.modifiers.append((ability.name, -1))


def stride(act: ActionContext, ability: AbilityInstance) -> None:
    if act.action.fact(ground.DIFFICULT.given):
        act.extra_inches -= features.inches(act.ctx, ground.DIFFICULT.given)
    if act.action.fact(ground.CLIMBING.given) and "alpha" not in ability.name:
        act.extra_inches -= 2


for tier in ("alpha", "gamma", "omega"):
    legs = gear(f"motive cyberteknika ({tier})", 244).needs("difficult terrain, climbing")
    legs.at(when.BEGINNING)(stride)


@gear("motive cyberteknika (omega)", 244).written("`Vex tests footing: initiative 1>5`").at(when.CHECKING)
def keep_ones_feet(check: Check, _: AbilityInstance) -> None:
    if check.rule == ground.EDGES.rule:
        check.reroll = "failed"
