"""Mounted fighters and vehicles (pp. 23 and 105-117)."""
