"""Special rules, weapon rules and stratagems, each a small named unit."""
