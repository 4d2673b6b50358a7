"""The Death-Maiden (p. 160). Chem-alchemy is in gear/stimms.py and gear/poisons.py."""

from battlelog_projections.kernel.abilities import AbilityInstance
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.abilities import patterns
from battlelog_projections.rules.necromunda.declarations import Declarations
from battlelog_projections.rules.necromunda.timings import Hit

declare = Declarations()


@declare.special_rule("Poison Blood", 160).written("`toxin 1>5`").at(when.HIT)
def poison_blood(hit: Hit, _: AbilityInstance) -> None:
    if patterns.has_trait(hit, "Toxin"):
        hit.wound_reroll = "either" if hit.wound_reroll else "ones"
