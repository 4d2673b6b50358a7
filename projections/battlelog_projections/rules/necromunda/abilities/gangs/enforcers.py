"""Palanite Enforcers (pp. 352-355)."""

from battlelog_projections.kernel.abilities import AbilityInstance
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.abilities import patterns
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.declarations import Declarations
from battlelog_projections.rules.necromunda.timings import Attack, Casualty
from battlelog_schemas.catalogue.names import key

declare = Declarations()

_SHORT_SUPPLY = frozenset(map(key, ("enforcer boltgun", "enforcer shotgun", "concussion carbine")))

declare.special_rule("Outsider", 355).grants(Can.ACT_ALONE, Can.IGNORE_LEADERS)


@declare.special_rule("Broken Supply Lines", 352).at(when.ARMING)
def broken_supply_lines(attack: Attack, _: AbilityInstance) -> None:
    if key(attack.arms.name) in _SHORT_SUPPLY:
        patterns.give_trait(attack, "Scarce")


@(
    declare.special_rule("Expendable", 355)
    .written("Only other Scum roll `nerve` when one falls")
    .at(when.SHAKING)
)
def expendable(casualty: Casualty, ability: AbilityInstance) -> None:
    fighters = casualty.ctx.rules_state.fighters
    casualty.onlookers = [name for name in casualty.onlookers if fighters[name].abilities.has(ability.name)]
