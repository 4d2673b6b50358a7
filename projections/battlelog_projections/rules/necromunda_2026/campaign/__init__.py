"""The 2026 edition's campaign (pp. 25-36)."""
