"""Skills, by their sets (pp. 86-97)."""
