"""A tournament as a projection of its events: pairings, results and standings."""
