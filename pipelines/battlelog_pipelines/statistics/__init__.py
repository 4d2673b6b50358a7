"""Statistics on the warehouse: win rates, weapons, luck and dice.

`docs/reference/statistics.md` gives the methods.
"""
