"""Slave Ogryns (pp. 376-377)."""

from battlelog_projections.kernel.abilities import AbilityInstance
from battlelog_projections.rules.necromunda import melee, vocabulary
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.abilities import patterns
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.declarations import Declarations
from battlelog_projections.rules.necromunda.timings import Attack, Nearby

declare = Declarations()

declare.special_rule("Slow-Witted", 377).grants(Can.ACT_ALONE)
patterns.never_pinned(declare.special_rule("Lobotomised", 377))
_LOYAL = declare.special_rule("Loyal", 376).written("`assists 1` counts the Ogryn once, and gives +2")


@_LOYAL.at(when.FRIEND_TO_HIT)
def loyal(nearby: Nearby[Attack], ability: AbilityInstance) -> None:
    attack, ctx = nearby.of, nearby.of.ctx
    if not attack.melee or not dict(attack.modifiers).get(vocabulary.ASSISTS):
        return
    helps = ctx.state.models[nearby.bearer.name].contacts == (attack.target,)
    counted = melee.helpers(ctx.state, attack.fighter.name, attack.target or "")
    if not helps and counted < dict(attack.modifiers)[vocabulary.ASSISTS]:
        helps = ctx.unknown(ability.rule, "the log does not say who assisted", (False, True), presume=True)
    attack.modifiers.append((ability.name, helps))
