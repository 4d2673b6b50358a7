"""The ground, what stands on it and the weather over it (pp. 24-35 and 51-85)."""
