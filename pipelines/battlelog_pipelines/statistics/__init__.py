"""Statistics on the warehouse: win rates, weapons, luck and dice. `docs/statistics.md` gives the methods."""
