"""What wins, how sure we are, and whether it was the dice. `docs/statistics.md` gives the methods."""
