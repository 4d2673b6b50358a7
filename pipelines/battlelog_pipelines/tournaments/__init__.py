"""Loading a tournament with its linked games, and the statistics of one tournament or a season."""
