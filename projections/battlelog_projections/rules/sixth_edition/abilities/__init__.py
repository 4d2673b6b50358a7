"""The draft's special rules, weapon rules and stratagems."""
