"""Statistics of one tournament or a season, and the simulated tournaments of the demo."""
