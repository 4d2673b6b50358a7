"""The rules for terrain, environments and weather (pp. 24-35 and 51-85)."""
