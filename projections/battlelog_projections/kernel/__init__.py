"""What every game system shares: rulesets, abilities, and the contexts that rules run in."""
