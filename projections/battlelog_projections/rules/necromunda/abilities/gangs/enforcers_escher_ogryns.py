"""Special rules of Enforcers (pp. 352-355), Escher Death-Maidens (p. 160) and Slave Ogryns (pp. 376-377)."""

from battlelog_projections.kernel import AbilityInstance
from battlelog_schemas.catalogue.names import key
from ... import melee, timings as when, vocabulary
from ...capabilities import Can
from ...declarations import Declarations
from ...timings import Attack, Casualty, Hit, Observed
from .. import hooks

declare = Declarations()

_SHORT_SUPPLY = frozenset(map(key, ("enforcer boltgun", "enforcer shotgun", "concussion carbine")))

declare.special_rule("Outsider", 355).grants(Can.ACT_ALONE, Can.IGNORE_LEADERS)
_EXPENDABLE = declare.special_rule("Expendable", 355).written("Only other Scum roll `nerve` when one falls")


@declare.special_rule("Broken Supply Lines", 352).at(when.ARMING)
def broken_supply_lines(attack: Attack, _: AbilityInstance) -> None:
    if key(attack.weapon.name) in _SHORT_SUPPLY:
        hooks.give_trait(attack, "Scarce")


@_EXPENDABLE.at(when.CAUSING_NERVE_CHECKS)
def expendable(casualty: Casualty, ability: AbilityInstance) -> None:
    fighters = casualty.ctx.rules_state.fighters
    casualty.onlookers = [name for name in casualty.onlookers if fighters[name].abilities.has(ability.name)]


@declare.special_rule("Poison Blood", 160).written("`toxin 1>5`").at(when.HIT)
def poison_blood(hit: Hit, _: AbilityInstance) -> None:
    if hooks.has_trait(hit, "Toxin"):
        hit.wound_reroll = "either" if hit.wound_reroll else "ones"


declare.special_rule("Slow-Witted", 377).grants(Can.ACT_ALONE)
hooks.never_pinned(declare.special_rule("Lobotomised", 377))
_LOYAL = declare.special_rule("Loyal", 376).written("`assists 1` counts the Ogryn once, and gives +2")


@_LOYAL.at(when.FRIEND_TO_HIT)
def loyal(nearby: Observed[Attack], ability: AbilityInstance) -> None:
    attack, ctx = nearby.of, nearby.of.ctx
    if not attack.melee or not dict(attack.modifiers).get(vocabulary.ASSISTS):
        return
    helps = ctx.state.models[nearby.bearer.name].contacts == (attack.target,)
    counted = melee.helpers(ctx.state, attack.fighter.name, attack.target or "")
    if not helps and counted < dict(attack.modifiers)[vocabulary.ASSISTS]:
        helps = ctx.unknown(ability.rule, "the log does not say who assisted", (False, True), presume=True)
    attack.modifiers.append((ability.name, helps))
