"""The special rules that come with a fighter's rank, in every gang. Pages are those of the Goliath list."""

from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.effects import special_rule

OUTSIDE_BATTLE = "it does not act during a battle"

special_rule("Group Activation", 29).grants(Can.GROUP_ACTIVATION)
special_rule("Gang Hierarchy (Leader)", 123).grants(Can.STEADY_FRIENDS, amount=12)
special_rule("Gang Hierarchy (Champion)", 125).grants(Can.STEADY_FRIENDS, amount=6)
for name in ("Gang Leader", "Gang Fighter", "Tools of the Trade", "Promotion", "Fast Learner"):
    special_rule(name, 119).recorded_only(OUTSIDE_BATTLE)
