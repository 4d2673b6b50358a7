"""The rules of each game system."""
