"""Slave Ogryns (pp. 376-377)."""

from battlelog_projections.rules.necromunda import melee, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.effects import Held, special_rule
from battlelog_projections.rules.necromunda.timings import Attack, Nearby
from battlelog_projections.rules.necromunda.units import patterns

special_rule("Slow-Witted", 377).grants(Can.ACT_ALONE)
patterns.never_pinned(special_rule("Lobotomised", 377))
_LOYAL = special_rule("Loyal", 376).written("`assists 1` counts the Ogryn once, and gives +2")


@_LOYAL.at(when.FRIEND_TO_HIT)
def loyal(nearby: Nearby[Attack], held: Held) -> None:
    attack, table = nearby.of, nearby.of.table
    if not attack.melee or not dict(attack.modifiers).get(words.ASSISTS):
        return
    helps = table.state.models[nearby.bearer.name].contacts == (attack.target,)
    counted = melee.helpers(table.state, attack.fighter.name, attack.target or "")
    if not helps and counted < dict(attack.modifiers)[words.ASSISTS]:
        helps = table.unknown(held.rule, "the log does not say who assisted", (False, True), presume=True)
    attack.modifiers.append((held.name, helps))
